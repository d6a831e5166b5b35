// Lays out the links between cells as lines, and finds where the piece on each one stands.

/** @import { Plan, Point } from "./plan.js" */
import { between, distance, written } from "./plan.js";

/** @typedef {{links: number, cell?: number, path: string, seat: Point}} Line `cell` is its edge, if it has one. */

// How far apart the middles of links between the same two cells are.
const LANE = 0.75;
// Where along a link its piece may stand, the best first.
const SEATS = [0.5, 0.42, 0.58, 0.34, 0.66];

/**
 * A link bends round any cell in its way, and has an arrow if it leads one way only.
 * @param {Plan} plan
 * @returns {Line[]}
 */
export function linesOf(plan) {
  const all = plan.layout.links.flatMap(([, pairs], links) => {
    const known = new Set(pairs.map(String));
    const edges = plan.layout.borders.filter((border) => border.links === links);
    const own = edges.length
      ? edges.map(({ cell, sightings: [[one], [other]] }) => ({ cell, one, other }))
      : pairs
          .filter(([one, other]) => one < other || !known.has(`${other},${one}`))
          .map(([one, other]) => ({ cell: undefined, one, other }));
    return own.map((link) => ({
      ...link,
      links,
      isBothWays: known.has(`${link.other},${link.one}`),
      pair: String([link.one, link.other].sort()),
    }));
  });
  const centres = [...plan.centres.values()];
  // A map has each place's name below it.
  const taken = centres.flatMap(
    ([x, y]) =>
      /** @type {Point[]} */ ([
        [x, y],
        [x - 0.4, y + 0.65],
        [x + 0.4, y + 0.65],
      ]),
  );
  return all.flatMap((link) => {
    const { cell, links, one, other, isBothWays, pair } = link;
    if (!plan.centres.has(one) || !plan.centres.has(other)) return [];
    const [from, to] = [plan.at(one), plan.at(other)];
    const length = distance(from, to) || 1;
    const detour = (plan.layout.isMap ? 0.6 : 0.1) / length;
    const isInTheWay = (/** @type {Point} */ point) =>
      point !== from && point !== to && distance(from, point) + distance(point, to) < length + detour;
    const twins = plan.layout.isMap || cell !== undefined ? all.filter((each) => each.pair === pair) : [link];
    const lane = twins.indexOf(link) - (twins.length - 1) / 2;
    const obstacle = centres.find(isInTheWay);
    // On a map it passes on the side where it has more room.
    const side =
      obstacle && plan.layout.isMap
        ? (obstacle[0] - from[0]) * (to[1] - from[1]) - (obstacle[1] - from[1]) * (to[0] - from[0])
        : 0;
    const round = !obstacle ? 0 : (side > 0 ? -1 : 1) * (plan.layout.isMap ? 0.9 : 0.5);
    const bend = (2 * (round + (one < other ? lane : -lane) * LANE)) / length;
    const [x, y] = between(from, to);
    /** @type {Point} */
    const control = [x + bend * (to[1] - from[1]), y - bend * (to[0] - from[0])];
    const along = (/** @type {number} */ share) =>
      between(between(from, control, share), between(control, to, share), share);
    const room = (/** @type {Point} */ seat) => Math.min(0.7, ...taken.map((point) => distance(point, seat)));
    const [seat] = cell === undefined ? [from] : SEATS.map(along).sort((a, b) => room(b) - room(a));
    if (cell !== undefined) taken.push(seat);
    const head = along(cell === undefined ? 0.5 : 1 - Math.min(0.3, 0.65 / length));
    const arrow = isBothWays
      ? ""
      : `M${arrowhead(head, from, to, plan.layout.isMap ? 0.22 : 0.1)
          .map(written)
          .join("L")}`;
    return [{ links, cell, seat, path: `M${written(from)}Q${written(control)} ${written(to)}${arrow}` }];
  });
}

/**
 * Gives the three points of an arrowhead on a link.
 * @param {Point} middle
 * @param {Point} from
 * @param {Point} to
 * @param {number} size
 * @returns {Point[]}
 */
function arrowhead([x, y], from, to, size) {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const reach = (/** @type {number} */ turn, /** @type {number} */ length) =>
    /** @type {Point} */ ([x + length * Math.cos(angle + turn), y + length * Math.sin(angle + turn)]);
  return [reach(2, size), reach(0, size / 2), reach(-2, size)];
}
