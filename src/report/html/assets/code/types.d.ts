// The data of the extract page, as src/report/html/code writes it.

export interface CodeData {
  name: string;
  files: { path: string; language: string; layers: string[]; cycle: number }[];
  links: [from: number, to: number][];
  symbols: [
    name: string,
    kind: string,
    file: number,
    line: number,
    lines: number,
    parent: number | null,
  ][];
  /** An end counts through the symbols, and on through the files. */
  edges: [source: number, target: number, type: number][];
  edgeTypes: string[];
  packages: [name: string, files: number][];
  byFolder: Folding;
  byLayer: Folding | null;
  routes: Route[];
  calls: Call[];
  architecture: Architecture | null;
  diagnostics: Diagnostic[];
  toolCalls?: ToolCall[];
}

export interface ToolCall {
  time: number;
  tool: string;
  arguments: string;
  ms: number;
  tokens: number;
  isError: boolean;
}

export interface Folding {
  items: Item[];
  views: View[];
}

export interface Item {
  key: string;
  name: string;
  folder: string;
  path: string;
  parent: number | null;
  /** Null for a group. */
  file: number | null;
  files: number;
  language: string;
}

export interface View {
  item: number;
  width: number;
  height: number;
  circles: Circle[];
  /** Between circles, the heaviest first. */
  links: { from: number; to: number; count: number; strong: boolean }[];
}

export interface Circle {
  item: number;
  x: number;
  y: number;
  radius: number;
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
  findings: Finding[];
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
  rule?: string;
  severity: string;
  source?: FindingEnd;
  target?: FindingEnd;
  edgeType?: string;
  message: string;
}

export interface FindingEnd {
  element: string;
  file: string;
  layer?: string;
  line?: number;
}

export interface Smell {
  type: string;
  severity: string;
  description: string;
  involvedFiles: string[];
}
