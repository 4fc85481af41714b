// The engine's requests and answers, as crates/web has them, and what the page stores.

/** A form's fields by name. */
type Settings = Record<string, string>;
type Outcome = "miss" | "hit" | "sunk";
/** A ship, by its top left cell. */
type Placement = { x: number; y: number; length: number; down: boolean };
type Moves = { ships: Placement[]; shots: string[] };
/** A count, and a word of ■ × □ for each ship. */
type FleetState = [string, string];
type Chance = { cell: string; percent: string };

type Menu = { style: string; ruleSets: Record<string, Settings>; strategies: string[]; placers: string[] };
type Arrangement = { board: string; columns: number; rows: number; ships: { name: string; fault: string | null }[] };
type Side = { board: string; fleet: FleetState; latest: string[]; outcome: Outcome | null };
type Battle = {
  enemy: Side;
  own: Side;
  /** Whether a salvo is under way, so that the latest shots are no news. */
  isAiming: boolean;
  request: string;
  verdict: string | null;
  isWon: boolean;
  wins: [number, number];
};
type Review = {
  shots: number;
  isSunk: boolean;
  par: number;
  mistakes: number;
  luck: number;
  planner: number[];
  costliest: { board: string; title: string; story: string; remedy: string }[];
};
type Advice = {
  board: string;
  fleet: FleetState;
  log: string;
  notes: string[];
  advised: Chance | null;
  likeliest: Chance[];
  /** Unless they were sampled. */
  layouts: string | null;
  cell: string | null;
  /** The lines that a shot at the cell may add to the log. */
  answers: string[];
};

/** Each request's fields, and its answer. */
type Requests = {
  menu: [object, Menu];
  deal: [{ settings: Settings; game: number; deals: number }, Placement[]];
  arrange: [{ settings: Settings; ships: Placement[] }, Arrangement];
  battle: [{ settings: Settings; games: Moves[]; heat: boolean }, Battle];
  review: [{ settings: Settings; games: Moves[] }, Review];
  advise: [{ settings: Settings; log: string; line?: string; cell?: string }, Advice];
};

/** A match. `draft` is the next game's fleet while it is being placed. */
type Match = { settings: Settings; games: Moves[]; draft: { ships: Placement[]; deals: number } | null };
type Stored = {
  version: number;
  sound: boolean;
  heat: boolean;
  match?: Match;
  desk?: { settings: Settings; log: string };
};
