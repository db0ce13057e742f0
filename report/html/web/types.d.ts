// The data that report/html/ writes into the page. Texts may hold `code` in backticks.

declare const Chart: typeof import("chart.js").Chart;
declare const d3: typeof import("d3-hierarchy");

/**
 * A site is an index into each of these columns. The sites of a file are adjacent. After all sites come the
 * lines that cost bytes and have none; their bci, kind, verdict and fate are -1.
 */
interface SiteColumns {
  method: number[];
  bci: number[];
  /** 0 if unknown. */
  line: number[];
  label: number[];
  /** Its full name, among the labels. */
  type: number[];
  kind: number[];
  verdict: number[];
  reason: number[];
  fate: number[];
  /** The shallow size; 0 if it is no constant. */
  size: number[];
  loopDepth: number[];
  /** Its line among `Index.lines`, or -1. */
  cost: number[];
}

interface SourceEntry {
  path: string;
  package: string;
  firstSite: number;
  siteCount: number;
}

/** A line of code that a text refers to. */
interface Spot {
  file: string;
  line: number;
  /** `com.acme.Checkout#total`, where it stands in for a line that is unknown. */
  method?: string;
  label: string;
  text: string;
}

/** A line that the profile blames for bytes. Its text is their figure. */
interface CostlyLine extends Spot {
  bytes: number;
  onHeap: number;
}

/** Its text is the diagnosis. Figures are worded as in every command; an empty one is in doubt. */
interface LineDetail extends Spot {
  inMethod: string;
  standsOut: boolean;
  /** The bytes alone, and with their share and samples. */
  total: string;
  totalFigure: string;
  cost?: string;
  costFigure?: string;
  /** Where it is not the cost. */
  own?: string;
  removed?: string;
  isRough?: boolean;
  humongous?: string;
  advice: string[];
  /** The first few, and how many there are. */
  parts: (Spot & {bytes: string; objects: [string, string][]})[];
  partCount: number;
  callers: (Spot & {bytes: string})[];
  callerCount: number;
}

/** The root comes first, and a parent before its children. */
interface StackFrame {
  parent: number;
  name: string;
  /** For a frame of the input. */
  spot?: Spot;
  /** For a type, which ends a stack. */
  cause?: string;
  figure: string;
  /** By fate. */
  bytes: number[];
}

interface Notice {
  title: string;
  text: string;
}

interface Scenario {
  name: string;
  meaning: string;
  /** Seconds, then the bytes of eden, survivors and old. */
  timeline: number[][];
}

interface Heap {
  measured: boolean;
  timed: boolean;
  summary: string;
  notes: string[];
  warnings: string[];
  scenarios: Scenario[];
  /** A label, then a cell for each scenario. */
  rows: string[][];
  /** The titles, then the rows. */
  savings: string[][];
  sites: (Spot & {site: number | null; type: string; bytes: number; share: string})[];
}

interface Index {
  title: string;
  assumptions: string;
  wholeBytes: number;
  verdicts: string[];
  kinds: string[];
  reasons: {code: string; text: string}[];
  fates: {code: string; text: string}[];
  labels: string[];
  classes: string[];
  methods: {file: number[]; class: number[]; name: string[]; descriptor: string[]};
  files: SourceEntry[];
  sites: SiteColumns;
  siteCount: number;
  /** All rows of `sites`, those that deserve a look first. */
  ranked: number[];
  /** The costliest first. */
  lines: CostlyLine[];
  locks: {total: number; elidable: number};
  heap: Heap;
}

interface SiteDetail {
  outcome: string;
  cause?: string;
  extent?: string;
  help?: string;
  path?: Spot[];
  capturedBy?: Spot[];
  /** Names, each with the field by which it holds the one before. */
  holders: [string, string][];
}

/** Inflated when its file is opened. */
interface FileDetail {
  /** Null if there is no source that fits; `note` says why. */
  text: string | null;
  note: string;
  sites: SiteDetail[];
  lines: LineDetail[];
  locks: {line: number; text: string; count: number}[];
}
