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
  failures: string[];
  scanErrors: string[];
  weakenings: { message: string; reason: string }[];
  faults: ShownFault[];
  only: { suite: string; tool: string; labels: Fault[] }[];
  history: { commits: { id: string; date: string; subject: string }[]; floors: Series[] };
}

/** One tool on one suite. */
export interface Run {
  suite: string;
  tool: string;
  scorer: string;
  ratios: string[];
  headline: [labels: string, recall: string, precision: string];
  ok: boolean;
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
  steps: [commit: number, value: number | null][];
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
  line: number;
  start: number;
  lines: string[];
}
