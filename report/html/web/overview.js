// The first view: what to fix first, then where the sites stand.

const FIRST_COUNT = 6;
const BAR_COUNT = 12;

/** @param {Model} model */
function overviewTiles(model) {
  const {index, sites} = model;
  const stack = index.fates.findIndex((fate) => fate.code === STACK_FATE);
  const proven = sites.verdict.filter((verdict) => verdict === 0).length;
  const costly = sites.loopDepth.filter((_, site) => sites.fate[site] === stack);
  /** @param {number} count @param {string} text @param {Record<string, string | number>} [filter] */
  const tile = (count, text, filter) => {
    const content = [html("strong", {}, formatCount(count)), text];
    if (!filter) return html("div", {class: "card tile"}, content);
    return html("a", {class: "card tile", href: url({view: "sites", ...filter})}, content);
  };
  return html(
    "div",
    {class: "tiles"},
    tile(model.count, "allocation sites", {}),
    tile(proven, "proven NoEscape", {verdict: "NoEscape"}),
    tile(costly.length, "of those still cost heap", {fate: STACK_FATE}),
    tile(costly.filter((depth) => depth > 0).length, "of those are in loops", {fate: STACK_FATE, loops: 1}),
    tile(index.locks.elidable, `of ${formatCount(index.locks.total)} locks are elidable`),
  );
}

/** @param {Model} model */
async function fixFirst(model) {
  const sites = [...model.ranked.subarray(0, FIRST_COUNT)].filter((site) =>
    COSTLY_FATES.includes(model.fate(site).code),
  );
  if (sites.length === 0)
    return card("Fix first", html("p", {}, "Nothing: no site costs heap once it is compiled."));
  const details = new Map(
    await Promise.all(sites.map(async (site) => /** @type {const} */ ([site, await model.siteDetail(site)]))),
  );
  const why = (/** @type {number} */ site) =>
    prose(details.get(site)?.cause ?? `it ${details.get(site)?.outcome}`);
  /** @type {Column<number>[]} */
  const columns = [
    {title: "Where", class: "place", cell: (site) => model.siteLink(site)},
    {
      title: "Object",
      cell: (site) => [...prose(model.label(site)), model.sites.loopDepth[site] > 0 && ", in a loop"],
    },
    {title: "Size", class: "number", cell: (site) => model.size(site)},
    {title: "Verdict", cell: (site) => model.badge(site)},
    {title: "Why it is on the heap", cell: why},
  ];
  return card(
    "Fix first: objects that need not be on the heap, the most used first",
    html("div", {class: "stacked"}, table(columns, sites)),
  );
}

/**
 * A bar for each group of sites, split by verdict.
 * @param {Model} model @param {string} filter The table's filter for a group.
 * @param {(site: number) => string} groupOf Empty leaves the site out.
 * @param {(group: string) => string} labelOf
 */
function barsBy(model, filter, groupOf, labelOf = (group) => group) {
  /** @type {Map<string, number[]>} */
  const groups = new Map();
  for (let site = 0; site < model.count; site++) {
    const group = groupOf(site);
    if (!group) continue;
    if (!groups.has(group)) groups.set(group, [0, 0, 0]);
    /** @type {number[]} */ (groups.get(group))[model.sites.verdict[site]]++;
  }
  /** @type {Record<string, string>} */
  const exact = filter === "package" ? {subpackages: "no"} : {};
  const total = (/** @type {number[]} */ counts) => counts[0] + counts[1] + counts[2];
  return [...groups]
    .sort((left, right) => total(right[1]) - total(left[1]))
    .slice(0, BAR_COUNT)
    .map(([group, counts]) => ({
      label: labelOf(group),
      href: url({view: "sites", [filter]: group, ...exact}),
      counts,
    }));
}

/** @param {Model} model @param {URLSearchParams} state */
async function overviewView(model, state) {
  const {index, sites} = model;
  const first = await (index.heap.measured ? linesToFix(model, state) : fixFirst(model));
  /** @type {Notice[]} */
  const notices = await inflateBlock("notices");
  const series = ["good", "caution", "bad"].map((color, verdict) => ({name: index.verdicts[verdict], color}));
  const fateText = (/** @type {string} */ code) =>
    index.fates.find((fate) => fate.code === code)?.text ?? code;
  const verdictOf = (/** @type {Bar} */ bar) => index.verdicts.indexOf(bar.label);
  const byVerdict = (/** @type {Bar} */ left, /** @type {Bar} */ right) => verdictOf(left) - verdictOf(right);
  const charts = [
    barChart("Verdicts", series, barsBy(model, "verdict", (site) => model.verdict(site)).sort(byVerdict)),
    barChart(
      "Fates under C2",
      series,
      barsBy(model, "fate", (site) => model.fate(site).code, fateText),
    ),
    barChart(
      "Reasons",
      series,
      barsBy(model, "reason", (site) => index.reasons[sites.reason[site]].code),
    ),
    barChart(
      "Packages with the most sites",
      series,
      barsBy(model, "package", (site) => index.files[model.fileOf(site)].package),
    ),
  ];
  const pairs = [charts.slice(0, 2), charts.slice(2)].map((pair) => html("div", {class: "cards"}, pair));
  const noticeList = html(
    "div",
    {class: "card notice"},
    notices.map(({title, text}) => html("p", {}, html("strong", {}, `${title}: `), prose(text))),
  );
  return [notices.length > 0 && noticeList, first, overviewTiles(model), ...pairs];
}
