const { languages } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const server = { command: "rulespec", args: ["lsp"] };
// Not `git:` and the like: an old revision would be checked without its parents.
const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "rulespec" }));
const client = new LanguageClient("rulespec", server, { documentSelector });

exports.activate = () => {
  languages.setLanguageConfiguration("rulespec", { comments: { lineComment: "#" } });
  return client.start();
};
exports.deactivate = () => client.stop();
