// Reads the link, and shows the page that it opens. A key is in the fragment, which no server or proxy logs.

/** @import { Message } from "./messages.d.ts" */
import { connect } from "./connection.js";
import { el, fill } from "./dom.js";
import { LobbyPage } from "./lobby.js";
import { TablePage } from "./table.js";

const HOST_KEY = "rulespec host";
const [page, offline] = ["page", "offline"].map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));
let leave = () => {};
let hostKey = "";

/**
 * Takes the host's key out of the address bar, where it would be copied and sent to a friend.
 * @param {URLSearchParams} link
 */
function keepHostKey(link) {
  hostKey = link.get("host") ?? hostKey;
  try {
    if (link.has("host")) localStorage.setItem(HOST_KEY, hostKey);
    hostKey = localStorage.getItem(HOST_KEY) ?? "";
    link.delete("host");
    history.replaceState(null, "", `#${link}`);
  } catch {
    // The browser stores nothing, so only the link can bring the host back after a reload.
  }
}

function explain(/** @type {string} */ text, isHost = false) {
  const home = isHost && el("a", { href: "#" }, "All games and tables");
  fill(page, el("main", { class: "closed" }, el("h1", {}, "rulespec"), el("p", { role: "alert" }, text), home));
}

function route() {
  const link = new URLSearchParams(location.hash.slice(1));
  leave();
  offline.hidden = true;
  keepHostKey(link);
  const [key, table] = [link.get("key") ?? hostKey, link.get("table") ?? ""];
  if (!key) {
    explain("Each seat has a link of its own. Ask the host for yours: it is under Invite, at their table.");
    return;
  }
  const { send, hangUp } = connect({ key, table }, hear, (isOnline) => {
    offline.hidden = isOnline;
  });
  const shown = link.has("key") || table ? new TablePage(send, link.has("replay")) : new LobbyPage(send);
  leave = () => {
    hangUp();
    shown.close();
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  };
  fill(page, shown.element);

  function hear(/** @type {Message} */ message) {
    if (message.type === "go") {
      location.hash = `table=${message.table}${message.replays ? "&replay" : ""}`;
    } else if (message.type === "dismissed") {
      leave();
      explain(message.text, Boolean(table));
    } else {
      shown.hear(message);
    }
  }
}

addEventListener("hashchange", route);
route();
