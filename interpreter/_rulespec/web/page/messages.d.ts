// What the server sends. It and the page ship together, so none of this is a public interface.

export type Target = number | string;
export type Send = (type: string, fields?: object) => void;

export interface Player {
  name: string;
  label: string;
  colour: string;
}

export interface Zone {
  name: string;
  label: string;
  holder: string | null;
  size: number;
}

/** An edge or a corner. Each sighting has its ends from a cell's middle; that of a link has just the cell. */
export interface Border {
  cell: number;
  name: string;
  sort: "edge" | "corner";
  sightings: [cell: number, ends: [east: number, north: number][]][];
  links: number | null;
}

export interface Layout {
  isHex: boolean;
  isMap: boolean;
  isStacking: boolean;
  wraps: [east: boolean, north: boolean];
  columns: string[];
  rows: string[];
  cells: [cell: number, name: string, column: number, row: number][];
  borders: Border[];
  links: [label: string, pairs: [from: number, to: number][]][];
  zones: Zone[];
  players: Player[];
}

export interface Figure {
  name: string;
  owner: string | null;
  caption: string;
  picture: string | null;
  isBare: boolean;
  kind: string | null;
  isTile: boolean;
  pips: number;
  arrows: [east: number, north: number][];
  isBack: boolean;
  isTurnedDown: boolean;
}

export interface Scene {
  figures: Figure[];
  pieces: Record<number, number>;
  /** The figures beneath each top piece, from the bottom up. */
  stacks: Record<number, number[]>;
  names: Record<number, [typed: string, shown: string]>;
  captions: Record<number, string>;
  notes: Record<number, string>;
  window: [columns: number[], rows: number[]] | null;
  slots: Record<string, [slot: number, name: string][]>;
  marks: Record<number, string>;
  shades: Record<number, string>;
  fences: number[][];
  isLined: boolean;
  panels: Record<string, string[]>;
  dice: number[];
}

/** Picking the target plays `step`, or else leads to the `next` offer. */
export interface Choice {
  target: Target;
  move: number;
  label?: string;
  about?: string;
  isShortcut?: boolean;
  /** These two are the page's own: a cell of a set, and the word that ends a set which could go on. */
  isMember?: boolean;
  isConfirmation?: boolean;
  step?: string;
  next?: Offer;
}

/** Cells that are picked in any order. */
export interface CellSet extends Pick<Choice, "move" | "step" | "next"> {
  cells: number[];
}

export interface Offer {
  question: string;
  picks: Choice[];
  sets?: CellSet[];
}

export interface Seat {
  kind: string;
  name: string;
  isAway: boolean;
  isOut: boolean;
  hasResigned: boolean;
  score: string[];
}

export interface Entry {
  step: number;
  by: string | null;
  told: string;
  typed: string;
  said: string[];
  /** Whether it was chosen together with the step before. */
  isWithLast: boolean;
}

export interface Stage {
  scene: Scene;
  lines: string[];
}

export interface Workshop {
  file: string;
  error: string;
  failure: string;
  cut: string;
  news: string;
  isBehind: boolean;
  warnings: string[];
  tests: "idle" | "running" | "passed" | "failed";
  failures: {
    kind: string;
    name: string | null;
    message: string;
    file: string | null;
    line: number | null;
    values: Record<string, string>;
    steps: string[];
    opens: boolean;
  }[];
}

export interface Setting {
  type: "setting";
  title: string;
  about: string;
  advice: string;
  rules: [heading: string, items: [label: string, text: string][]][];
  layout: Layout;
  farPlayers: string[];
  hasSecrets: boolean;
}

export interface View {
  type: "view";
  version: number;
  /** The version since which the same steps have been on offer. */
  since: number;
  game: number;
  index: number;
  steps: number;
  isLive: boolean;
  isInTurn: boolean;
  you: string[];
  viewer: string;
  handOver: string | false;
  asked: string | null;
  /** Those who have a step to choose. In a turn taken together, others `haveChosen`, and the viewer their `choice`. */
  awaited: string[];
  haveChosen: string[];
  choice: string;
  outcome: { text: string; reason: string; winners: string[]; tally: string } | null;
  scene: Scene;
  stages: Stage[];
  seats: Seat[];
  offer: Offer | null;
  moves: string[];
  leftOut: number;
  log: { from: number; entries: Entry[] };
  notes: { step: number; by: string; text: string }[];
  canUndo: boolean;
  undo: { by: string; waitsFor: string[] } | null;
  peeked: boolean;
  isStopped: boolean;
  isCounterexample: boolean;
  caption: string;
  host: {
    links: { seats: string[]; watch: string; isShared: boolean };
    isReferee: boolean;
    workshop: Workshop;
  } | null;
}

export interface Notice {
  type: "notice";
  text: string;
  detail: string;
  isRefusal?: boolean;
}

export interface Game {
  game: string;
  title: string;
  about: string;
  group: string;
}

export interface Lobby {
  type: "lobby";
  library: Game[];
  files: Game[];
  tables: { id: string; title: string; steps: number; standing: string }[];
}

export interface GameOption {
  name: string;
  label: string;
  about: string;
  value: string | boolean;
  bounds: string[];
  choices: [value: string, label: string][];
}

export interface Form {
  type: "form";
  game: string;
  title: string;
  about: string;
  options: GameOption[];
  layout: Layout;
  scene: Scene;
}

export type Message =
  | Setting
  | View
  | Notice
  | Lobby
  | Form
  | { type: "hint"; since: number; steps: [step: string, prospect: string][] }
  | { type: "go"; table: string; replays: boolean }
  | { type: "file"; name: string; text: string }
  | { type: "qr_code"; link: string; rows: string[] }
  | { type: "dismissed"; text: string }
  | { type: "joined" }
  | { type: "pong" };
