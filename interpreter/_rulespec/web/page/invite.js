// The host's dialog of seats and links.

/** @import { Layout, Send, View } from "./messages.d.ts" */
import { button, changeDetector, el, fill, openDialog, prose, svg } from "./dom.js";
import { chip, kindSelect } from "./seats.js";

const QUIET_ZONE = 3;

export class Invitations {
  #rows = el("div", { class: "invitations" });
  #changes = changeDetector();

  /** @param {Send} send */
  constructor(send) {
    this.send = send;
  }

  open() {
    openDialog("Seats and links", this.#rows);
  }

  /**
   * @param {Layout} layout
   * @param {View} view
   */
  update(layout, { host, seats }) {
    if (!host || !this.#changes([host.links, seats.map(({ kind }) => kind), layout.players])) return;
    const rows = layout.players.map(({ name, label }, seat) => {
      const select = kindSelect(label, seats[seat].kind);
      select.addEventListener("change", () => this.send("reseat", { seat, kind: select.value }));
      return this.#row(`play ${label}`, host.links.seats[seat], chip(layout, name), el("b", {}, label), select);
    });
    const advice = host.links.isShared
      ? "Whoever has a seat’s link plays there and sees its secrets. It takes the seat over from the computer."
      : "These links work on this computer alone. For other devices, start again with `rulespec serve --share`, or `make serve FLAGS=--share`.";
    fill(
      this.#rows,
      el("p", {}, ...prose(advice)),
      ...rows,
      this.#row("watch", host.links.watch, el("b", {}, "Watchers")),
    );
  }

  /**
   * @param {string} purpose
   * @param {string} link
   * @param {Node[]} heading
   */
  #row(purpose, link, ...heading) {
    const input = el("input", { readonly: true, value: link, "aria-label": `Link to ${purpose}` });
    input.addEventListener("focus", () => input.select());
    const copy = button("Copy", async () => {
      input.select();
      await navigator.clipboard?.writeText(link);
      copy.textContent = navigator.clipboard ? "Copied" : "Selected";
    });
    const code = button("QR code", () => this.send("qr_code", { link }));
    return el(
      "section",
      { "data-link": link },
      el("p", { class: "who" }, ...heading),
      el("p", { class: "line" }, input, copy, code),
    );
  }

  showCode(/** @type {string} */ link, /** @type {string[]} */ rows) {
    const side = rows.length + 2 * QUIET_ZONE;
    const d = rows.flatMap((row, y) => [...row].map((bit, x) => (bit === "1" ? `M${x},${y}h1v1h-1z` : ""))).join("");
    const frame = {
      class: "qr",
      role: "img",
      "aria-label": "QR code",
      viewBox: `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`,
    };
    this.#rows.querySelector(".qr")?.remove();
    this.#rows.querySelector(`[data-link="${CSS.escape(link)}"]`)?.append(svg("svg", frame, svg("path", { d })));
  }
}
