// The data that report/html/ writes into the page. Texts may hold `code` in backticks.

declare const Chart: typeof import("chart.js").Chart;

/** A site is an index into each of these columns. The sites of a file are adjacent. */
interface SiteColumns {
  method: number[];
  bci: number[];
  /** 0 if unknown. */
  line: number[];
  label: number[];
  kind: number[];
  verdict: number[];
  reason: number[];
  fate: number[];
  /** The shallow size; 0 if it is no constant. */
  size: number[];
  loopDepth: number[];
  /** What the profile saw on the heap. */
  bytes: number[];
  /** 1 deserves a look first. */
  rank: number[];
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
  label: string;
  text: string;
}

interface Scenario {
  name: string;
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
  sites: (Spot & {site: number | null; type: string; bytes: number; share: string})[];
}

interface Index {
  title: string;
  assumptions: string;
  warnings: string[];
  verdicts: string[];
  kinds: string[];
  reasons: {code: string; text: string}[];
  fates: {code: string; text: string}[];
  labels: string[];
  classes: string[];
  methods: {file: number[]; class: number[]; name: string[]; descriptor: string[]};
  files: SourceEntry[];
  sites: SiteColumns;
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
  locks: {line: number; text: string; count: number}[];
}
