// The parts of the API's answers that the console reads, and the console's own records.

/** Options by the API's names, as they go into a query. */
export type Options = Record<string, string>;

export interface Problem { title?: string; detail?: string; code?: string; status?: number; fixes?: Options[] }

export interface ReadAs {
  input?: string;
  header?: boolean;
  charset?: string;
  source?: string;
  target?: string;
  weight?: string;
  directed?: boolean;
  bipartite?: boolean;
}

export interface Graph {
  id?: string;
  title?: string;
  nodes: number;
  edges: number;
  /** Only vectors have it. */
  dimensions?: number;
  weighted: boolean;
  self_loops: number;
  merged_rows: number;
  read_as?: ReadAs;
  notes?: string[];
}

export interface StoredGraph extends Graph { id: string; expires_at: string }

export interface Choice { rule: string; signals: number[] | null }

export interface Result {
  k: number;
  level?: number;
  /** The number of communities on each level. */
  levels?: number[];
  components: number;
  unassigned: number;
  modularity: number;
  weighting?: string;
  converged: boolean;
  eigenvalues?: number[];
  choice?: Choice;
  /** The weight from each of the first communities, by number, to each. */
  flows?: number[][];
  changes?: { compared: number; moved: number };
  recovery?: { nmi: number; misclassified: number };
  notes?: string[];
}

export interface Job {
  id: string;
  name?: string;
  status: "queued" | "running" | "succeeded" | "failed" | "canceled";
  progress: { stage: string; fraction: number };
  options?: Record<string, string | number | boolean>;
  graph?: Graph;
  result?: Result;
  error?: Problem;
  created_at: string;
  started_at?: string;
  finished_at?: string;
}

export interface FinishedJob extends Job { graph: Graph; result: Result }

export type Side = "left" | "right";

export interface Row {
  node: string;
  label?: string;
  community: number;
  confidence?: number | null;
  side?: Side;
  memberships?: { community: number; share: number }[];
  [level: `level_${number}`]: number;
}

/** A community's nodes, or those on one side. */
type Members<Prefix extends string> = Record<`${Prefix}size`, number> & Record<`${Prefix}central`, string[]> &
  Partial<Record<`${Prefix}central_labels`, string[]>>;

export interface Community extends Members<"">, Partial<Members<`${Side}_`>> {
  community: number;
  volume: number;
  cut_weight: number;
  mean_confidence?: number;
}

/** The weight of the edges from one community to another. */
export interface Flow { source: number; target: number; weight: number }

export interface Explanation {
  degree: number;
  weight: number;
  communities: { community: number; edges: number; weight: number }[];
  neighbors: (Row & { weight: number })[];
}

export type Edge = [string, string] | [string, string, number];

export interface Page<T> { items: T[]; next?: string }

/** A graph to cluster. */
export interface Source {
  kind: "file" | "sample" | "model";
  title: string;
  /** A file, or the text of a JSON request. A graph that only the server has lacks it. */
  body?: File | string;
  /** The server's copy, and the options that it was read with. */
  stored?: { id: string; reading: Options };
}

/** What the form holds. */
export interface Request {
  tab: Source["kind"];
  source: Source | null;
  model: Options;
  /** Those for reading the file, and those of the job. */
  options: Options;
  /** The options that were edited since the last run, and so are meant for whichever graph comes next. */
  edited: string[];
}

/** A community, and the level on which it is counted. */
export interface Branch { level: number; community: number }

/** What is on show, as the page's address records it. */
export interface Address {
  job?: string;
  /** The job that it is compared with. */
  against?: string;
  /** The level on which the whole graph is shown. */
  level?: number;
  open?: Branch;
  /** The node around which an open community is drawn, if that is too large to draw in full. */
  near?: string;
  /** The selected community, and the selected node if there is one. */
  community?: number;
  node?: string;
}

export type Task =
  | { section: "welcome" | "canceled" | "error" | "result" }
  | { section: "progress"; title: string; stage: string; fraction?: number; ended?: boolean };

export interface Remedy { label: string; preview?: string; apply(): void | Promise<void> }

export interface Failure { problem: Problem; remedies: Remedy[] }

export interface State {
  request: Request;
  address: Address;
  task: Task;
  failure: Failure | null;
  /** Whether a request is waiting for the connection to come back. */
  offline: boolean;
  /** The page of recent jobs that is listed. */
  jobs: Job[];
  picture: Picture | null;
  /** The order of the table of communities, as the API names it. */
  sort: string;
}

/** Nodes, and edges between them. */
export interface Subgraph { rows: Row[]; edges: [Row, Row][] }

export interface Comparison {
  earlier: FinishedJob;
  /** The nodes that have a community in both runs, and those of them that moved. */
  compared: number;
  moved: number;
  /** Whether the lists below rest on every node, and not on a sample. */
  whole: boolean;
  movers: { row: Row; from: number }[];
  /** The earlier community that each one continues. */
  continues: Map<number, number>;
}

/** What the panels draw: the whole graph on one level, or the inside of one community. */
export interface Picture {
  job: FinishedJob;
  /** Names the part of the result that is on show. */
  scope: string;
  /** The way down to the open community, which comes last. */
  trail: Branch[];
  /** The level of the communities on show. Each row's community is of that level. */
  level: number;
  /** Whether the open community has no parts, and so is itself the only community on show. */
  undivided: boolean;
  nodes: number;
  /** The largest, largest first. */
  communities: Community[];
  /** Whether rows and edges are complete. If not, each is a uniform sample. */
  whole: boolean;
  rows: Row[];
  /** Null if the graph is not stored. */
  edges: [Row, Row][] | null;
  /** What can be drawn node by node: everything, or a connected part of a large open community. */
  detail: Subgraph | null;
  /** For a directed graph. They are exact, and of the whole graph. */
  flows: Flow[] | null;
  /** For a graph of vectors. */
  points: Map<Row, Point> | null;
  comparison: Comparison | null;
  /** The number that decides a community's colour, shape and place, where that is not its own. */
  looks: Map<number, number>;
}

export interface Selection { community?: number; node?: string }

export interface Point { x: number; y: number }

export interface Circle extends Point { radius: number }

export interface Disc extends Circle { community: number; size: number; members: Row[] }

export interface Dot extends Circle { row: Row; degree: number }

/** Something that the graph panel can show. Its coordinates are its own; the viewport maps them to the screen. */
export interface Scene {
  caption: string;
  /** What must be in view for the scene to fit. */
  extent: Circle[];
  dots: Dot[];
  discs: Disc[];
  /** Improves the layout a little at each step, and ends once it has settled. */
  layout: Iterator<void>;
  paint(context: CanvasRenderingContext2D, view: View, selection: Selection): void;
}

export interface View { scale: number; project(point: Point): Point }

interface SwaggerUI {
  specSelectors: { specJson(): { toJS(): object } };
  specActions: { updateJsonSpec(contract: object): void };
}

declare global {
  function SwaggerUIBundle(options: { url: string; dom_id: string; deepLinking: boolean; validatorUrl: null; onComplete(): void }): SwaggerUI;
}
