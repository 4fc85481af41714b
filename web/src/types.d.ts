// The engine's requests and answers, as crates/web has them, and what the page stores.

/** A form's fields by name. */
type Settings = Record<string, string>;
type Outcome = "miss" | "hit" | "sunk";
type Point = { x: number; y: number };
/** A ship, by its top left cell. */
type Placement = { x: number; y: number; length: number; down: boolean };
type Moves = { ships: Placement[]; shots: string[] };
/** A count, and a word of ■ × □ for each ship. */
type FleetState = [string, string];
type Chance = { cell: string; percent: string };

type Menu = {
  style: string;
  ruleSets: Record<string, Settings>;
  strategies: string[];
  placers: string[];
  /** Each strategy's latest revision. */
  revisions: Record<string, string>;
};
/** Names a board's size and the ships' lengths. A fleet can be moved between rules of the same shape. */
type Shape = string;
type Arrangement = {
  board: string;
  columns: number;
  rows: number;
  shape: Shape;
  ships: { name: string; fault: string | null }[];
};
type Side = { board: string; fleet: FleetState; latest: string[]; outcome: Outcome | null };
type Battle = {
  enemy: Side;
  own: Side;
  /** The shots of the person's unfinished salvo. */
  aimed: string[];
  /** The person's answered shots, as `review --log` reads them. */
  log: string;
  request: string;
  verdict: string | null;
  isWon: boolean;
  wins: [number, number];
};
type Review = {
  shots: number;
  isSunk: boolean;
  par: number;
  mistakes: number | null;
  luck: number;
  planner: number[];
  costliest: { board: string; title: string; story: string; remedy: string }[];
};
/** A turn, by the number of shots before it and in it. */
type Salvo = { start: number; size: number };
type AdviseStep = { pick: string } | { answer: string } | { afloat: number } | "undo";
type Advice = {
  board: string;
  fleet: FleetState;
  log: string;
  notes: string[];
  salvos: Salvo[];
  /** The advised shots of this turn that have no answer yet. There are none once the fleet is sunk. */
  advised: Chance[];
  isMidSalvo: boolean;
  /** The person's own ships, if a salvo has a shot for each that is afloat. */
  ownShips: { afloat: number; all: number } | null;
  likeliest: Chance[];
  /** The number of layouts that fit, unless they were sampled. */
  layouts: string | null;
  cell: string | null;
  /** The lines that a shot at the cell may add to the log. */
  answers: string[];
};

type Requests = {
  menu: { fields: object; answer: Menu };
  deal: { fields: { settings: Settings; game: number; deals: number }; answer: { ships: Placement[]; shape: Shape } };
  arrange: { fields: { settings: Settings; ships: Placement[] }; answer: Arrangement };
  battle: { fields: { settings: Settings; games: Moves[]; heat: boolean }; answer: Battle };
  review: { fields: { settings: Settings; games: Moves[] }; answer: Review };
  advise: { fields: AdvisedGame & { step?: AdviseStep }; answer: Advice };
};

/** A fleet that is being placed. */
type Draft = {
  ships: Placement[];
  /** How many random fleets have been drawn for this game. */
  deals: number;
  /** Whether it is the first of those, so that replacing it loses nothing of the person's. */
  isUntouched?: boolean;
};
type Match = {
  settings: Settings;
  games: Moves[];
  /** The next game's fleet, while it is being placed. */
  draft: Draft | null;
  /** The fleets that the person placed under rules of other shapes. */
  setAside?: Record<Shape, Draft>;
};
type AdvisedGame = { settings: Settings; log: string; salvos?: Salvo[] };
type Stored = {
  version: number;
  sound: boolean;
  heat: boolean;
  match?: Match;
  desk?: AdvisedGame;
  /** What the person has typed in the adviser's box, and has not yet used. */
  logText?: string | null;
};
