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
  const ranks = new Uint32Array(model.ranked.length);
  model.ranked.forEach((site, position) => (ranks[site] = position + 1));
  /** @type {SiteColumn[]} */
  const columns = [
    {
      name: "rank",
      title: "#",
      class: "number quiet rank",
      keys: () => ranks,
      cell: (site) => formatCount(ranks[site]),
    },
    {
      name: "bytes",
      title: "Line's cost",
      class: "number cost",
      descending: true,
      keys: () => sites.cost.map((line) => index.lines[line]?.bytes ?? 0),
      cell: (site) => index.lines[sites.cost[site]]?.text,
    },
    {
      name: "where",
      title: "Where",
      class: "where",
      keys: () => sites.line.map((line, site) => model.fileOf(site) * 2 ** 16 + line),
      cell: (site) => model.siteLink(site),
    },
    {
      name: "method",
      title: "Method",
      class: "method",
      keys: () => byText(methodNames(), sites.method),
      cell: (site) => html("code", {}, breakable(model.shortMethodName(site))),
    },
    {
      name: "object",
      title: "Object",
      class: "object",
      keys: () => byText(index.labels, sites.label),
      cell: (site) => prose(model.label(site)),
    },
    {
      name: "size",
      title: "Size",
      class: "number size",
      descending: true,
      keys: () => sites.size,
      cell: (site) => model.size(site),
    },
    {
      name: "loops",
      title: "Loops",
      class: "number loops",
      descending: true,
      keys: () => sites.loopDepth,
      cell: (site) => String(sites.loopDepth[site] || ""),
    },
    {
      name: "verdict",
      title: "Verdict",
      class: "verdict",
      keys: () => sites.verdict,
      cell: (site) => model.badge(site),
    },
    {
      name: "reason",
      title: "Reason",
      class: "reason",
      keys: () => sites.reason,
      cell: (site) => reason(site).code && html("span", {title: reason(site).text}, reason(site).code),
    },
    {
      name: "fate",
      title: "Fate under C2",
      class: "fate",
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
    this.choices = siteChoices(model, state);
    this.headers = this.columns.map((column) => this.header(column));
    this.body = html("tbody");
    this.status = html("span", {id: "status", role: "status", class: "quiet"});
    this.previous = this.pageButton("Previous", -1);
    this.next = this.pageButton("Next", 1);
    /** @type {Map<string, Uint32Array>} */
    this.orders = new Map([["rank", model.ranked]]);
    /** @type {SiteSearch | undefined} */
    this.search = undefined;
  }

  render() {
    const {state} = this;
    const unknown = [
      ...this.choices.map(({name, values}) => dropUnknown(state, name, (value) => values.includes(value))),
      dropUnknown(state, "sort", (value) =>
        this.columns.some((column) => column.name === value.replace(/^-/, "")),
      ),
      dropUnknown(state, "loops", (value) => value === "1"),
      dropUnknown(state, "subpackages", (value) => value === "no"),
    ];
    this.refresh();
    const content = html(
      "section",
      {class: "card"},
      html("div", {class: "controls", role: "search"}, this.filters()),
      html(
        "table",
        {class: "sites", "aria-label": "Sites"},
        html("thead", {}, html("tr", {}, this.headers)),
        this.body,
      ),
      html("div", {class: "controls"}, this.previous, this.next),
    );
    return [...unknown, content];
  }

  /** @param {string} name @param {string} value */
  set(name, value) {
    this.state.delete("page");
    setParameter(this.state, name, value);
    this.refresh();
  }

  filters() {
    const {state} = this;
    const set = this.set.bind(this);
    const below = html("input", {id: "subpackages", type: "checkbox", checked: !state.get("subpackages")});
    below.onchange = () => set("subpackages", below.checked ? "" : "no");
    const loops = html("input", {id: "loops", type: "checkbox", checked: Boolean(state.get("loops"))});
    loops.onchange = () => set("loops", loops.checked ? "1" : "");
    return [
      searchBox("Method, type or File.java:12", state, set),
      ...this.choices.map((choice) => selectBox(choice, state, set)),
      html("label", {}, below, " subpackages"),
      html("label", {}, loops, " in loops"),
      this.status,
    ];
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

  tests() {
    const {model, state} = this;
    const words = (state.get("search") ?? "").split(/\s+/).filter(Boolean);
    const tests = words.map((word) => (this.search ??= new SiteSearch(model)).test(word));
    for (const {name, test} of this.choices) {
      const wanted = state.get(name);
      if (wanted) tests.push(test(wanted));
    }
    if (state.get("loops")) tests.push((site) => model.sites.loopDepth[site] > 0);
    return tests;
  }

  /** A line with no site has nothing for the columns after its objects. @param {number} site */
  row(site) {
    if (this.model.isSite(site)) return tableRow(this.columns, site);
    const count = this.columns.findIndex((column) => column.name === "object") + 1;
    const row = tableRow(this.columns.slice(0, count), site);
    row.cells[count - 1].colSpan = this.columns.length - count + 1;
    row.cells[count - 1].append(html("span", {class: "quiet"}, " \u00B7 no site"));
    return row;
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
    this.body.replaceChildren(...shown.map((site) => this.row(site)));
    this.previous.disabled = start <= 0;
    this.next.disabled = start + PAGE_SIZE >= found.length || found.length === 0;
    this.status.textContent = found.length
      ? `${formatCount(start + 1)}\u2013${formatCount(start + shown.length)} of ${formatCount(found.length)}`
      : "No site matches";
  }
}
