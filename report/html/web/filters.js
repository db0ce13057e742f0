// Which rows of the table of sites the URL's parameters let through.

const LINE_KIND = "line with no site";

/** @typedef {{name: string, values: string[], texts?: string[], test: (value: string) => (row: number) => boolean}} Choice */

/** Each package that has rows, and those above it. @param {Model} model */
function packageNames(model) {
  const own = new Set(model.index.methods.file.map((file) => model.index.files[file].package));
  const withParents = [...own].flatMap((name) =>
    name.split(".").map((_, last, parts) => parts.slice(0, last + 1).join(".")),
  );
  return [...new Set(withParents)].sort();
}

/** @param {Model} model @param {URLSearchParams} state @returns {Choice[]} */
function siteChoices(model, state) {
  const {index, sites} = model;
  /** @param {string} name @param {string[]} values @param {number[]} column @param {number} first @returns {Choice} */
  const byColumn = (name, values, column, first = 0) => ({
    name,
    values,
    test: (value) => {
      const wanted = values.indexOf(value) + first;
      return (row) => column[row] === wanted;
    },
  });
  const inPackage = (/** @type {string} */ name) => {
    const below = state.get("subpackages") !== "no";
    const fits = index.files.map(
      (file) => file.package === name || (below && file.package.startsWith(`${name}.`)),
    );
    return (/** @type {number} */ row) => fits[model.fileOf(row)];
  };
  return [
    byColumn("verdict", index.verdicts, sites.verdict),
    {
      ...byColumn(
        "fate",
        index.fates.map((fate) => fate.code),
        sites.fate,
      ),
      texts: index.fates.map((fate) => fate.text),
    },
    byColumn(
      "reason",
      index.reasons.slice(1).map((reason) => reason.code),
      sites.reason,
      1,
    ),
    index.heap.measured
      ? {...byColumn("kind", ["line", ...index.kinds], sites.kind, -1), texts: [LINE_KIND, ...index.kinds]}
      : byColumn("kind", index.kinds, sites.kind),
    {name: "package", values: packageNames(model), test: inPackage},
  ];
}

/** Names are found however their parts are joined. @param {string} text */
function searchable(text) {
  return text.toLowerCase().replace(/[#$]/g, ".").replaceAll("`", "");
}

class SiteSearch {
  /** @param {Model} model */
  constructor(model) {
    const {methods, labels, files} = model.index;
    this.model = model;
    this.methods = methods.file.map((file, method) =>
      searchable(`${model.methodName(method)} ${files[file].path}`),
    );
    this.labels = labels.map(searchable);
  }

  /** Each word is looked for once in each method and label, not in each site. @param {string} word */
  test(word) {
    const {model} = this;
    const {sites} = model;
    const [, path, line] = /^(.*):(\d*)$/.exec(word) ?? [];
    if (path !== undefined) {
      // A path from an editor or a terminal may start above the package.
      const wanted = `/${searchable(path)}`;
      const inFile = model.index.files
        .map((file) => `/${searchable(file.path)}`)
        .map((own) => !path || own.endsWith(wanted) || wanted.endsWith(own));
      return (/** @type {number} */ row) =>
        inFile[model.fileOf(row)] && (!line || sites.line[row] === Number(line));
    }
    const text = searchable(word);
    const inMethod = this.methods.map((method) => method.includes(text));
    const inLabel = this.labels.map((label) => label.includes(text));
    return (/** @type {number} */ row) =>
      inMethod[sites.method[row]] || inLabel[sites.label[row]] || inLabel[sites.type[row]];
  }
}
