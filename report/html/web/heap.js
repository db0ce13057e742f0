// The heap model: the scenarios side by side, and their spaces over time.

/** @param {Model} model @param {Heap["sites"]} sites */
function heapSiteTable(model, sites) {
  /** @type {Column<Heap["sites"][number]>[]} */
  const columns = [
    {title: "Bytes", class: "number", cell: (row) => formatBytes(row.bytes)},
    {title: "Share", class: "number", cell: (row) => row.share},
    {
      title: "Where",
      class: "place",
      cell: (row) => (row.site === null ? model.spotLink(row) : model.siteLink(row.site)),
    },
    {title: "Type", cell: (row) => html("code", {}, row.type)},
    {title: "Why it is on the heap", cell: (row) => prose(row.text)},
  ];
  return html(
    "div",
    {class: "stacked"},
    table(model.index.heap.measured ? columns : columns.slice(1), sites),
  );
}

/** The charts share their axes, so that they can be compared. @param {Heap} heap */
function timelines(heap) {
  const axes = {timed: heap.timed, seconds: 0, bytes: 0};
  const scenarios = heap.scenarios.filter((scenario) => scenario.timeline.length > 0);
  for (const [seconds, ...spaces] of scenarios.flatMap((scenario) => scenario.timeline)) {
    axes.seconds = Math.max(axes.seconds, seconds);
    axes.bytes = Math.max(axes.bytes, ...spaces);
  }
  return html(
    "div",
    {class: "cards narrow"},
    scenarios.map((scenario) => card(scenario.name, timelineChart(scenario, axes))),
  );
}

/** A label and figures in each row. @param {string[]} titles @param {string[][]} rows */
function figureTable(titles, rows) {
  const columns = titles.map((title, position) => ({
    title,
    class: position > 0 ? "number" : "",
    cell: (/** @type {string[]} */ row) => row[position],
  }));
  return html("div", {class: "even"}, table(columns, rows));
}

/** @param {Model} model */
function heapView(model) {
  const {heap} = model.index;
  const key = heap.scenarios.flatMap(({name, meaning}) => [html("dt", {}, name), html("dd", {}, meaning)]);
  const sitesTitle = heap.measured
    ? "With no line of the input on the stack"
    : "Where the weight on the heap comes from";
  return [
    ...heap.warnings.map((warning) => notice(warning)),
    card(
      "Scenarios",
      html("p", {class: "quiet"}, prose(heap.summary)),
      heap.rows.length > 0 && [
        figureTable(["", ...heap.scenarios.map(({name}) => name)], heap.rows),
        html("dl", {}, key),
      ],
    ),
    heap.savings.length > 0 && card("Saved by", figureTable(heap.savings[0], heap.savings.slice(1))),
    timelines(heap),
    heap.sites.length > 0 && card(sitesTitle, heapSiteTable(model, heap.sites)),
    heap.notes.length > 0 &&
      card(
        "What the figures rest on",
        heap.notes.map((note) => html("p", {}, prose(note))),
      ),
  ];
}
