// Builds elements. Text only ever goes in as text nodes and attribute values, so it can never be markup.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/**
 * Sets attributes, and removes those that are false or missing. One that begins with `--` is a CSS property.
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (value === false || value === null || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

/**
 * Replaces an element's children. The focus stays with the child that has the same `data-key`.
 * @template {Element} E
 * @param {E} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const focused = document.activeElement;
  const key = parent.contains(focused) && focused?.getAttribute("data-key");
  parent.replaceChildren(...children.filter((child) => child !== null && child !== undefined && child !== false));
  const heir = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
  return parent;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  return fill(set(document.createElement(tag), attributes), ...children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  return fill(set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), ...children);
}

/**
 * @param {string} label
 * @param {() => void} action
 * @param {Attributes} attributes
 */
export function button(label, action, attributes = {}) {
  const element = el("button", { type: "button", "data-key": label, ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

/**
 * Makes a form of one line of text.
 * @param {HTMLInputElement} input
 * @param {string} verb
 * @param {(text: string) => void} action
 */
export function lineForm(input, verb, action) {
  const form = el("form", { class: "line" }, input, el("button", {}, verb));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action(input.value.trim());
  });
  return form;
}

/**
 * Shows what stands between backticks as code.
 * @param {string} text
 */
export function prose(text) {
  return text.split("`").map((part, index) => (index % 2 ? el("code", {}, part) : part));
}

/**
 * Tells whether a value differs from the last one that it was given, so that an unchanged part is not drawn again.
 * @returns {(value: unknown) => boolean}
 */
export function changeDetector() {
  let last = "";
  return (value) => {
    const before = last;
    last = JSON.stringify(value);
    return last !== before;
  };
}

/**
 * Opens a modal dialog, which goes away when it is closed.
 * @param {string} title
 * @param {Child[]} children
 */
export function openDialog(title, ...children) {
  const close = button("×", () => dialog.close(), { class: "close", "aria-label": "Close" });
  const dialog = el("dialog", { "aria-label": title }, el("h2", {}, title), ...children, close);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks before something that cannot be undone.
 * @param {string} question
 * @param {string} verb
 * @param {() => void} action
 */
export function confirm(question, verb, action) {
  const answers = el("div", { class: "buttons" });
  const dialog = openDialog(question, answers);
  const agree = () => {
    dialog.close();
    action();
  };
  answers.append(
    button(verb, agree, { class: "primary" }),
    button("Cancel", () => dialog.close()),
  );
}
