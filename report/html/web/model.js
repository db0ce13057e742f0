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

/** Shapes, so that colour is never the only signal. */
const VERDICT_SIGNS = ["\u25CF", "\u25C6", "\u25B2"];

const STACK_FATE = "could-be-on-stack";
const COSTLY_FATES = [STACK_FATE, "heap"];

class Model {
  /** @param {Index} index */
  constructor(index) {
    this.index = index;
    this.sites = index.sites;
    this.count = index.sites.method.length;
    this.fileByPath = new Map(index.files.map((file, number) => [file.path, number]));
    /** @type {Map<number, Promise<FileDetail>>} */
    this.details = new Map();
    /** All sites, those that deserve a look first. */
    this.ranked = new Uint32Array(this.count);
    index.sites.rank.forEach((rank, site) => (this.ranked[rank - 1] = site));
  }

  /** @param {number} file */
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
    return this.sites.bci.findIndex((each, site) => each === bci && this.siteKey(site) === key);
  }

  /** @param {number} site */
  siteLink(site) {
    const name = this.index.files[this.fileOf(site)].path.split("/").pop();
    const line = this.sites.line[site];
    return html("a", {href: url({site: this.siteKey(site)})}, line ? `${name}:${line}` : name);
  }

  /** A link, if the file is part of the report. @param {Spot} spot */
  spotLink(spot) {
    if (!this.fileByPath.has(spot.file)) return spot.label;
    return html("a", {href: url({view: "source", file: spot.file, line: spot.line})}, spot.label);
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
