// The table of sites. Its state is the URL's parameters.

const PAGE_SIZE = 100;

/** @typedef {Column<number> & {name: string, descending?: boolean, keys: () => ArrayLike<number>}} SiteColumn */

/** The place of each text in alphabetical order. @param {string[]} texts */
function alphabeticalKeys(texts) {
  const keys = new Uint32Array(texts.length);
  const order = [...texts.keys()].sort((left, right) => (texts[left] < texts[right] ? -1 : 1));
  order.forEach((position, key) => (keys[position] = key));
  return keys;
}

/** @param {Model} model @returns {SiteColumn[]} */
function siteColumns(model) {
  const {index, sites} = model;
  /** @param {string[]} texts @param {number[]} column */
  const byText = (texts, column) => {
    const keys = alphabeticalKeys(texts);
    return column.map((text) => keys[text]);
  };
  const reason = (/** @type {number} */ site) => index.reasons[sites.reason[site]];
  const methodNames = () => index.methods.name.map((_, method) => model.methodName(method));
  /** @type {SiteColumn[]} */
  const columns = [
    {
      name: "rank",
      title: "#",
      class: "number quiet",
      keys: () => sites.rank,
      cell: (site) => formatCount(sites.rank[site]),
    },
    {
      name: "bytes",
      title: "Bytes in profile",
      class: "number",
      descending: true,
      keys: () => sites.bytes,
      cell: (site) => sites.bytes[site] > 0 && formatBytes(sites.bytes[site]),
    },
    {
      name: "where",
      title: "Where",
      class: "place",
      keys: () => sites.line.map((line, site) => model.fileOf(site) * 2 ** 16 + line),
      cell: (site) => model.siteLink(site),
    },
    {
      name: "method",
      title: "Method",
      keys: () => byText(methodNames(), sites.method),
      cell: (site) =>
        html(
          "code",
          {},
          model
            .shortMethodName(site)
            .split(/(?=[#$])/)
            .flatMap((part) => [html("wbr"), part]),
        ),
    },
    {
      name: "object",
      title: "Object",
      keys: () => byText(index.labels, sites.label),
      cell: (site) => prose(model.label(site)),
    },
    {
      name: "size",
      title: "Size",
      class: "number",
      descending: true,
      keys: () => sites.size,
      cell: (site) => model.size(site),
    },
    {
      name: "loops",
      title: "Loops",
      class: "number",
      descending: true,
      keys: () => sites.loopDepth,
      cell: (site) => String(sites.loopDepth[site] || ""),
    },
    {name: "verdict", title: "Verdict", keys: () => sites.verdict, cell: (site) => model.badge(site)},
    {
      name: "reason",
      title: "Reason",
      class: "place",
      keys: () => sites.reason,
      cell: (site) => html("span", {title: reason(site).text}, reason(site).code),
    },
    {
      name: "fate",
      title: "Fate under C2",
      class: "place",
      keys: () => sites.fate,
      cell: (site) => model.fate(site).text,
    },
  ];
  return columns.filter((column) => column.name !== "bytes" || index.heap.measured);
}

class SiteTable {
  /** @param {Model} model @param {URLSearchParams} state */
  constructor(model, state) {
    this.model = model;
    this.state = state;
    this.columns = siteColumns(model);
    this.headers = this.columns.map((column) => this.header(column));
    this.body = html("tbody");
    this.status = html("span", {id: "status", role: "status", class: "quiet"});
    this.previous = this.pageButton("Previous", -1);
    this.next = this.pageButton("Next", 1);
    /** @type {Map<string, Uint32Array>} */
    this.orders = new Map([["rank", model.ranked]]);
    /** @type {{methods: string[], labels: string[]} | undefined} */
    this.searched = undefined;
  }

  render() {
    this.refresh();
    return html(
      "section",
      {class: "card"},
      html("div", {class: "controls", role: "search"}, this.filters()),
      html("table", {"aria-label": "Sites"}, html("thead", {}, html("tr", {}, this.headers)), this.body),
      html("div", {class: "controls"}, this.previous, this.next),
    );
  }

  /** @param {string} name @param {string} value */
  set(name, value) {
    this.state.delete("page");
    if (value) this.state.set(name, value);
    else this.state.delete(name);
    history.replaceState(null, "", `#${this.state}`);
    this.refresh();
  }

  filters() {
    const {index} = this.model;
    const search = html("input", {
      id: "search",
      type: "search",
      "aria-label": "Search",
      placeholder: "Search methods, files and types ( / )",
      value: this.state.get("search"),
    });
    search.oninput = () => this.set("search", search.value);
    const loops = html("input", {id: "loops", type: "checkbox", checked: this.state.has("loops")});
    loops.onchange = () => this.set("loops", loops.checked ? "1" : "");
    const packages = [
      ...new Set(index.files.filter((file) => file.siteCount > 0).map((file) => file.package)),
    ].sort();
    return [
      search,
      this.choice("verdict", index.verdicts),
      this.choice(
        "fate",
        index.fates.map((fate) => fate.code),
        index.fates.map((fate) => fate.text),
      ),
      this.choice(
        "reason",
        index.reasons.slice(1).map((reason) => reason.code),
      ),
      this.choice("kind", index.kinds),
      this.choice("package", packages),
      html("label", {}, loops, " in loops"),
      this.status,
    ];
  }

  /** @param {string} name @param {string[]} values @param {string[]} texts */
  choice(name, values, texts = values) {
    const options = values.map((value, position) =>
      html("option", {value, selected: this.state.get(name) === value}, texts[position]),
    );
    const select = html(
      "select",
      {id: name, "aria-label": capitalised(name)},
      html("option", {value: ""}, `Any ${name}`),
      options,
    );
    select.onchange = () => this.set(name, select.value);
    return select;
  }

  /** @param {SiteColumn} column */
  header(column) {
    const button = html("button", {type: "button", "data-sort": column.name}, column.title);
    button.onclick = () => this.set("sort", this.sorting() === column.name ? `-${column.name}` : column.name);
    return html("th", {scope: "col", class: column.class}, button);
  }

  /** @param {string} text @param {number} step */
  pageButton(text, step) {
    const button = html("button", {type: "button", id: text.toLowerCase()}, text);
    button.onclick = () => {
      this.set("page", String(this.page() + step));
      scrollTo(0, 0);
    };
    return button;
  }

  page() {
    return Math.max(1, Math.trunc(Number(this.state.get("page"))) || 1);
  }

  /** A column's name; after a minus sign, against its natural direction. */
  sorting() {
    return this.state.get("sort") ?? "rank";
  }

  /** Equal keys stay in the order of their rank. @param {SiteColumn} column @param {number} sign */
  order(column, sign) {
    let order = this.orders.get(this.sorting());
    if (!order) {
      const keys = column.keys();
      order = this.model.ranked.slice().sort((left, right) => sign * (keys[left] - keys[right]));
      this.orders.set(this.sorting(), order);
    }
    return order;
  }

  /** Each word is looked for once in each method and label, not in each site. @param {string} word */
  wordTest(word) {
    const {model} = this;
    const {methods, labels, files} = model.index;
    this.searched ??= {
      methods: methods.file.map((file, method) =>
        `${model.methodName(method)} ${files[file].path}`.toLowerCase().replaceAll("#", "."),
      ),
      labels: labels.map((label) => label.toLowerCase()),
    };
    const inMethod = this.searched.methods.map((text) => text.includes(word));
    const inLabel = this.searched.labels.map((text) => text.includes(word));
    return (/** @type {number} */ site) =>
      inMethod[model.sites.method[site]] || inLabel[model.sites.label[site]];
  }

  tests() {
    const {model, state} = this;
    const {index, sites} = model;
    const words = (state.get("search") ?? "").toLowerCase().replaceAll("#", ".").split(/\s+/).filter(Boolean);
    const tests = words.map((word) => this.wordTest(word));
    /** @type {Record<string, (site: number) => string>} */
    const values = {
      verdict: (site) => model.verdict(site),
      fate: (site) => model.fate(site).code,
      reason: (site) => index.reasons[sites.reason[site]].code,
      kind: (site) => index.kinds[sites.kind[site]],
      package: (site) => index.files[model.fileOf(site)].package,
      loops: (site) => (sites.loopDepth[site] > 0 ? "1" : ""),
    };
    for (const [name, valueOf] of Object.entries(values)) {
      const wanted = state.get(name);
      if (wanted) tests.push((site) => valueOf(site) === wanted);
    }
    return tests;
  }

  refresh() {
    const reversed = this.sorting().startsWith("-");
    const sorted = Math.max(
      0,
      this.columns.findIndex((column) => column.name === this.sorting().slice(reversed ? 1 : 0)),
    );
    const descending = reversed !== Boolean(this.columns[sorted].descending);
    for (const header of this.headers) header.removeAttribute("aria-sort");
    this.headers[sorted].setAttribute("aria-sort", descending ? "descending" : "ascending");

    const all = this.order(this.columns[sorted], descending ? -1 : 1);
    const found = this.tests().reduce((sites, test) => sites.filter(test), all);
    const start = (Math.min(this.page(), Math.ceil(found.length / PAGE_SIZE)) - 1) * PAGE_SIZE;
    const shown = [...found.subarray(start, start + PAGE_SIZE)];
    this.body.replaceChildren(...tableRows(this.columns, shown));
    this.previous.disabled = start <= 0;
    this.next.disabled = start + PAGE_SIZE >= found.length || found.length === 0;
    this.status.textContent = found.length
      ? `${formatCount(start + 1)}\u2013${formatCount(start + shown.length)} of ${formatCount(found.length)}`
      : "No site matches";
  }
}
