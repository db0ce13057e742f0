// The report's data, and the URLs of its parts.

/** The blocks of data are deflated JSON in Base64. @param {string} id */
async function inflateBlock(id) {
  const binary = atob(byId(id).textContent ?? "");
  const bytes = new Uint8Array(binary.length);
  for (let offset = 0; offset < binary.length; offset++) bytes[offset] = binary.charCodeAt(offset);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/** @param {Record<string, string | number>} parameters */
function url(parameters) {
  const pairs = Object.entries(parameters).map(([name, value]) => [name, String(value)]);
  return `#${new URLSearchParams(pairs)}`;
}

/** @param {Spot} spot */
function spotUrl({file, line, method}) {
  return url({view: "source", file, line, ...(method ? {method} : {})});
}

/** Changes the URL without a new entry in the history. @param {URLSearchParams} state @param {string} name @param {string} value */
function setParameter(state, name, value) {
  if (value) state.set(name, value);
  else state.delete(name);
  history.replaceState(history.state, "", `#${state}`);
}

/** Takes out a value that the report does not know, and says so. @param {URLSearchParams} state @param {string} name @param {(value: string) => boolean} isKnown */
function dropUnknown(state, name, isKnown) {
  const value = state.get(name);
  if (!value || isKnown(value)) return null;
  state.delete(name);
  return notice(`This report has no ${name} \u201C${value}\u201D, so that part of the link is ignored.`);
}

/** Shapes, so that colour is never the only signal. */
const VERDICT_SIGNS = ["\u25CF", "\u25C6", "\u25B2"];

const STACK_FATE = "could-be-on-stack";
const COSTLY_FATES = [STACK_FATE, "heap"];

class Model {
  /** @param {Index} index */
  constructor(index) {
    this.index = index;
    this.sites = index.sites;
    this.count = index.siteCount;
    this.fileByPath = new Map(index.files.map((file, number) => [file.path, number]));
    /** @type {Map<number, Promise<FileDetail>>} */
    this.details = new Map();
    this.ranked = Uint32Array.from(index.ranked);
    /** @type {Promise<StackFrame[]> | undefined} */
    this.frames = undefined;
  }

  stacks() {
    return (this.frames ??= inflateBlock("stacks"));
  }

  /** If not, it is a line that costs bytes and has no site. @param {number} row */
  isSite(row) {
    return row < this.count;
  }

  /** @param {number} file @returns {Promise<FileDetail>} */
  fileDetail(file) {
    const detail = this.details.get(file) ?? inflateBlock(`file-${file}`);
    this.details.set(file, detail);
    return detail;
  }

  /** @param {number} site */
  async siteDetail(site) {
    const file = this.fileOf(site);
    return (await this.fileDetail(file)).sites[site - this.index.files[file].firstSite];
  }

  /** @param {number} site */
  fileOf(site) {
    return this.index.methods.file[this.sites.method[site]];
  }

  /** `com.acme.Checkout#total` @param {number} method */
  methodName(method) {
    const {classes, methods} = this.index;
    return `${classes[methods.class[method]]}#${methods.name[method]}`;
  }

  /** `Checkout#total` @param {number} site */
  shortMethodName(site) {
    const name = this.methodName(this.sites.method[site]);
    return name.slice(name.lastIndexOf(".") + 1);
  }

  /** The same in every report on the same code. @param {number} site */
  siteKey(site) {
    const method = this.sites.method[site];
    return `${this.methodName(method)}${this.index.methods.descriptor[method]}@${this.sites.bci[site]}`;
  }

  /** -1 if there is none. @param {string} key */
  findSite(key) {
    const bci = Number(key.slice(key.lastIndexOf("@") + 1));
    return this.sites.bci.findIndex(
      (each, site) => each === bci && this.isSite(site) && this.siteKey(site) === key,
    );
  }

  /** @param {number} site */
  siteLink(site) {
    if (!this.isSite(site)) return this.spotLink(this.index.lines[this.sites.cost[site]]);
    const name = this.index.files[this.fileOf(site)].path.split("/").pop();
    const line = this.sites.line[site];
    return html(
      "a",
      {href: url({site: this.siteKey(site)})},
      breakable(line ? `${name}:${line}` : `${name}`),
    );
  }

  /** A link, if the file is part of the report. @param {Spot} spot @param {Child[]} content */
  spotLink(spot, content = breakable(spot.label)) {
    if (!this.fileByPath.has(spot.file)) return html("span", {}, content);
    return html("a", {href: spotUrl(spot)}, content);
  }

  /** @param {number} site */
  label(site) {
    return this.index.labels[this.sites.label[site]];
  }

  /** @param {number} site */
  verdict(site) {
    return this.index.verdicts[this.sites.verdict[site]];
  }

  /** @param {number} site */
  fate(site) {
    return this.index.fates[this.sites.fate[site]];
  }

  /** @param {number} site */
  verdictText(site) {
    return `${VERDICT_SIGNS[this.sites.verdict[site]]} ${this.verdict(site)}`;
  }

  /** @param {number} site */
  badge(site) {
    return html("span", {class: `badge ${this.verdict(site)}`}, this.verdictText(site));
  }

  /** @param {number} site */
  size(site) {
    return this.sites.size[site] ? formatBytes(this.sites.size[site]) : "";
  }
}
