// The data of the eval and compare pages, as src/report/html/scores writes it.

export interface ScoreData {
  name: string;
  /** Empty unless tools are compared. */
  tools: string[];
  /** Those of them that no other beats on any ratio. */
  best: string[];
  extractor: string;
  notes: string[];
  runs: Run[];
  failures: Failure[];
  scanErrors: { tool: string; suite: string; message: string }[];
  weakenings: { message: string; reason: string }[];
  faults: ShownFault[];
  only: { suite: string; tool: string; labels: Fault[] }[];
  history: { commits: Commit[]; floors: Series[]; gaps: string[] };
}

export interface Failure {
  /** Null unless it is about a suite that was run. */
  suite: string | null;
  check: Check | null;
  text: string;
}

export interface Commit {
  id: string;
  date: string;
  subject: string;
  /** What came before it is not known. */
  cut: boolean;
}

/** One tool on one suite. */
export interface Run {
  suite: string;
  tool: string;
  scorer: string;
  ratios: string[];
  headline: [labels: string, recall: string, precision: string];
  attempted: boolean;
  unsupported: string[];
  partial: boolean;
  whole: boolean;
  recorded: boolean;
  remarks: string[];
  unscored: string;
  totals: Figures;
  patterns: Record<string, Figures>;
  checks: Check[];
  raises: (Floor & { from: number; to: number })[];
  flips: (Fault & { rewrite: string; broke: boolean })[] | null;
  seconds: number;
  peakBytes: number | null;
}

export type Figures = Record<string, number | null> & {
  fractions: Record<string, Fraction | undefined>;
};

export interface Fraction {
  numerator: number;
  denominator: number;
  interval: [low: number, high: number];
}

export interface Floor {
  scope: string;
  metric: string;
  kind: "min" | "max";
}

export interface Check extends Floor {
  pattern: string | null;
  floor: number;
  value: number | null;
  ok: boolean;
}

export interface Series extends Floor {
  suite: string;
  latest: number | null;
  steps: Step[];
}

/** A change to a floor, at the commit with that index. */
export interface Step {
  at: number;
  from: number | null;
  to: number | null;
}

export interface Sighting {
  file: string | null;
  line: number | null;
  text: string;
}

export interface Fault extends Sighting {
  id: string | null;
  pattern: string;
  problem: string;
  known: boolean;
}

export interface ShownFault extends Fault {
  tool: string;
  suite: string;
  missed: boolean;
  nearest: Sighting | null;
  excerpt: Excerpt | null;
}

export interface Excerpt {
  file: string;
  line: number | null;
  guessed: boolean;
  start: number;
  lines: string[];
}
