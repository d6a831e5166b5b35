const { languages } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const server = { command: "rulespec", args: ["lsp"] };
const client = new LanguageClient("rulespec", server, { documentSelector: [{ language: "rulespec" }] });

exports.activate = () => {
  languages.setLanguageConfiguration("rulespec", { comments: { lineComment: "#" } });
  return client.start();
};
exports.deactivate = () => client.stop();
