// The data of the extract page, as src/report/html/code writes it.

export interface CodeData {
  name: string;
  files: Columns<FileRow>;
  /** For each file, the files that it uses. */
  links: Lists;
  /** The files of each import cycle, the largest first. */
  cycles: number[][];
  symbols: Columns<SymbolRow> & { line: number[] };
  /** For each symbol and then each file, its edges as `target * edgeTypes.length + type`. */
  edges: Lists;
  edgeTypes: string[];
  packages: [name: string, files: number][];
  unread: { language: string; files: number }[];
  routes: Route[];
  calls: Call[];
  architecture: Architecture | null;
  diagnostics: Diagnostic[];
  toolCalls?: ToolCall[];
}

export type Column<Value> = Value[] | { values: Value[]; picks: number[] };
export type Columns<Row> = { [Key in keyof Row]: Column<Row[Key]> };
/** Sets of numbers, each as the steps from 0 through them. */
export type Lists = number[][];

export interface FileRow {
  folder: string;
  name: string;
  language: string;
  layers: string[];
  /** How many it declares. The symbols are in the order of their files. */
  symbols: number;
}

export interface SymbolRow {
  name: string;
  kind: string;
  line: number;
  lines: number;
  /** How far before it the declaration around it is; 0 for none. */
  above: number;
  uses: number;
  possible: number;
}

export interface ToolCall {
  time: number;
  tool: string;
  arguments: string;
  ms: number;
  tokens: number;
  isError: boolean;
}

export interface Route {
  method: string;
  uri: string;
  handler: string | null;
  name: string | null;
  domain: string | null;
  middleware: string[];
  status: string;
  dynamic: boolean;
  file: string | null;
  line: number | null;
  handlerFile: string | null;
  handlerLine: number | null;
  handlerFault?: "missing" | "unseen";
  /** Its files are in a tree that `--backend` names. */
  isOfOtherTree: boolean;
}

export interface Call {
  file: string;
  line: number;
  method: string;
  url: string | null;
  route: string | null;
  handler: string | null;
  state: "unserved" | "unknown" | "elsewhere" | "served";
  /** Why no route serves it. */
  reason: string | null;
}

export interface Diagnostic {
  file: string;
  line: number | null;
  message: string;
  kind: string;
}

export interface Architecture {
  counts: Record<"violations" | "skipped" | "uncovered" | "allowed", number>;
  layers: Layer[];
  layerEdges: LayerEdge[];
  findings: Columns<Finding>;
  /** The gravest first. */
  smells: Smell[];
  /** Why the rules could not be judged. */
  problems: string[];
}

export interface Layer {
  name: string;
  description?: string;
  overlay: boolean;
  files: number;
  afferent: number;
  efferent: number;
  instability: number;
  abstractness: number;
}

export interface LayerEdge {
  from: string;
  to: string;
  allowed: number;
  violations: number;
  warnings: number;
  skipped: number;
}

export interface Finding {
  kind: string;
  rule: string | null;
  severity: string;
  file: string | null;
  line: number | null;
  /** The layers of its two ends. */
  from: string | null;
  to: string | null;
  edgeType: string | null;
  target: string | null;
  /** Null where the other fields say it all. */
  message: string | null;
}

export interface Smell {
  type: string;
  severity: string;
  description: string;
  involvedFiles: string[];
}
