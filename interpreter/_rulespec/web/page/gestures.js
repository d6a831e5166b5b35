// Turns taps, drags and keys on the felt into picks.

const DRAG_BEGINS = 8;
/** @type {Record<string, [east: number, south: number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const spotOf = (/** @type {EventTarget | null} */ target, selector = ".spot") =>
  target instanceof Element ? /** @type {HTMLElement | null} */ (target.closest(selector)) : null;
const cellOf = (/** @type {HTMLElement} */ spot) => Number(spot.dataset.cell);

/**
 * @param {HTMLElement} area
 * @param {{tap(cell: number): void, lift(cell: number): void, drop(from: number, to: number | null): void}} hand
 */
export function listenForPointers(area, hand) {
  let isDragging = false;
  area.addEventListener("click", (event) => {
    // The line of a link stands for its spot.
    const spot = spotOf(event.target, "[data-cell]");
    if (spot && !isDragging) hand.tap(cellOf(spot));
  });
  area.addEventListener("pointerdown", (down) => {
    const spot = spotOf(down.target);
    const piece = spot?.querySelector(":scope > .piece");
    if (!spot?.hasAttribute("data-draggable") || !(piece instanceof HTMLElement) || down.button) return;
    const ended = new AbortController();
    const follow = (/** @type {PointerEvent} */ { clientX, clientY }) => {
      const [east, south] = [clientX - down.clientX, clientY - down.clientY];
      if (!isDragging && Math.hypot(east, south) < DRAG_BEGINS) return;
      if (!isDragging) hand.lift(cellOf(spot));
      isDragging = true;
      piece.classList.add("dragged");
      piece.style.translate = `${east}px ${south}px`;
    };
    const letGo = (/** @type {PointerEvent} */ { type, clientX, clientY }) => {
      ended.abort();
      piece.classList.remove("dragged");
      piece.style.translate = "";
      if (!isDragging) return;
      const below = document.elementFromPoint(clientX, clientY);
      const [to, zone] = [spotOf(below), spot.closest(".zone")];
      if (type === "pointerup" && to !== spot && !zone?.contains(below)) hand.drop(cellOf(spot), to && cellOf(to));
      // The click that follows a drag is no tap.
      setTimeout(() => {
        isDragging = false;
      });
    };
    addEventListener("pointermove", follow, { signal: ended.signal });
    addEventListener("pointerup", letGo, { signal: ended.signal });
    addEventListener("pointercancel", letGo, { signal: ended.signal });
  });
}

/**
 * Lets the arrow keys walk the cells and the menu, by where they lie on the screen.
 * @param {HTMLElement} area
 */
export function listenForArrows(area) {
  area.addEventListener("keydown", (event) => {
    const [from, direction] = [event.target, ARROWS[event.key]];
    const isPlain = !(event.altKey || event.ctrlKey || event.metaKey);
    if (!direction || !isPlain || !(from instanceof HTMLElement) || !from.matches(".spot, .choice")) return;
    event.preventDefault();
    const centre = (/** @type {Element} */ element) => {
      const box = element.getBoundingClientRect();
      return [box.x + box.width / 2, box.y + box.height / 2];
    };
    const [[x, y], [east, south]] = [centre(from), direction];
    const ranked = [...area.querySelectorAll(".spot, .choice")].flatMap((other) => {
      const [across, down] = [centre(other)[0] - x, centre(other)[1] - y];
      const [ahead, aside] = [across * east + down * south, Math.abs(across * south + down * east)];
      // On a board of hexagons two cells are as near, and the one in the same column should win.
      const lean = (across * south + down * east) / 100;
      return ahead > 2 && other.getClientRects().length
        ? [{ other, cost: ahead + (east ? 20 : 2) * aside + lean }]
        : [];
    });
    const nearest = ranked.sort((a, b) => a.cost - b.cost)[0]?.other;
    if (nearest instanceof HTMLElement) nearest.focus();
  });
}
