// Source files, highlighted by Prism, with bytes in the margin and a badge on each site.

const LISTED_FILES = 200;

/** The nodes of each line. @param {string} text @param {string} path */
function highlightedLines(text, path) {
  const languages = new Map([
    ["java", "java"],
    ["kt", "kotlin"],
    ["scala", "scala"],
  ]);
  const language = languages.get(path.slice(path.lastIndexOf(".") + 1));
  /** @type {Child[][]} */
  const lines = [[]];
  /** @param {Prism.TokenStream} tokens @param {string} type */
  const add = (tokens, type) => {
    if (Array.isArray(tokens)) for (const token of tokens) add(token, type);
    else if (typeof tokens !== "string")
      add(tokens.content, ["punctuation", "operator", "function"].includes(tokens.type) ? type : tokens.type);
    else {
      tokens.split("\n").forEach((piece, position) => {
        if (position > 0) lines.push([]);
        lines[lines.length - 1].push(type && piece ? html("span", {class: `token-${type}`}, piece) : piece);
      });
    }
  };
  add(language ? Prism.tokenize(text, Prism.languages[language]) : text, "");
  return lines;
}

/** By line. @param {Model} model @param {number} file @param {FileDetail} detail @param {number} selected */
function lineBadges(model, file, detail, selected) {
  /** @type {Map<number, Child[]>} */
  const badges = new Map();
  /** @param {number} line @param {Child} badge */
  const add = (line, badge) => badges.get(line)?.push(badge) ?? badges.set(line, [badge]);
  const {firstSite, siteCount} = model.index.files[file];
  for (let site = firstSite; site < firstSite + siteCount; site++) {
    const attributes = {
      class: `badge ${model.verdict(site)}`,
      href: url({site: model.siteKey(site)}),
      title: `${model.label(site).replaceAll("`", "")}: ${model.fate(site).text}`,
      "aria-current": site === selected && "true",
    };
    const type = detail.sites[site - firstSite].holders[0][0];
    const remark = model.fate(site).code === STACK_FATE ? ", still on the heap" : "";
    add(
      model.sites.line[site],
      html("a", attributes, model.verdictText(site), html("small", {}, ` ${type}${remark}`)),
    );
  }
  for (const lock of detail.locks) {
    add(lock.line, html("span", {class: "badge"}, lock.text, lock.count > 1 && ` \u00D7${lock.count}`));
  }
  return badges;
}

/** A line's bytes, which open its panel. @param {LineDetail} line */
function lineBytes(line) {
  const link = {href: spotUrl(line), class: "margin", title: line.costFigure ?? line.totalFigure};
  return html("a", link, html("b", {}, line.cost), html("span", {}, line.total));
}

/** @param {Model} model @param {number} file @param {number} current A line. @param {number} selected A site. */
async function listing(model, file, current, selected) {
  const {path} = model.index.files[file];
  const detail = await model.fileDetail(file);
  const badges = lineBadges(model, file, detail, selected);
  const costs = new Map(detail.lines.filter((line) => line.line > 0).map((line) => [line.line, line]));
  const code = detail.text === null ? [] : highlightedLines(detail.text, path);
  // Lines with no source are listed too if there is something to show on them; line 0 is "unknown".
  const numbers = new Set([
    ...code.map((_, position) => position + 1),
    ...badges.keys(),
    ...costs.keys(),
    ...(current ? [current] : []),
  ]);
  /** @param {number} line @param {LineDetail | undefined} cost @param {(Child | Child[])[]} content */
  const row = (line, cost, ...content) =>
    html(
      "div",
      {
        class: cost?.standsOut ? "line costly" : "line",
        "data-line": line || "?",
        "aria-current": line > 0 && line === current && "location",
      },
      cost && lineBytes(cost),
      ...content,
    );
  const lines = [
    ...detail.lines.filter((line) => line.line === 0).map((line) => row(0, line, line.inMethod)),
    ...[...numbers]
      .sort((left, right) => left - right)
      .map((line) => row(line, costs.get(line), code[line - 1], badges.get(line))),
  ];
  const {measured} = model.index.heap;
  const hasBytes = detail.lines.length > 0;
  return html(
    "section",
    {class: ["card listing", hasBytes && (measured ? "measured" : "estimated")].filter(Boolean).join(" ")},
    html("h2", {class: "mono"}, path),
    detail.note && html("p", {class: "quiet"}, prose(capitalised(detail.note))),
    hasBytes &&
      html(
        "div",
        {class: "margin titles"},
        html("b", {}, "cost"),
        html("span", {}, measured ? "total" : "a call"),
      ),
    html("div", {class: "lines", tabindex: 0, role: "region", "aria-label": "Source"}, lines),
  );
}

/** @param {Model} model @param {URLSearchParams} state */
function fileList(model, state) {
  const {index} = model;
  /** @type {Map<string, {bytes: number, first: CostlyLine}>} */
  const costs = new Map();
  for (const line of index.lines) {
    const cost = costs.get(line.file) ?? {bytes: 0, first: line};
    cost.bytes += line.bytes;
    costs.set(line.file, cost);
  }
  const bytesOf = (/** @type {SourceEntry} */ file) => costs.get(file.path)?.bytes ?? 0;
  const files = [...index.files].sort(
    (left, right) => bytesOf(right) - bytesOf(left) || right.siteCount - left.siteCount,
  );
  const hrefOf = (/** @type {SourceEntry} */ file) => {
    const costliest = costs.get(file.path)?.first;
    return costliest ? spotUrl(costliest) : url({view: "source", file: file.path});
  };
  /** @type {Column<SourceEntry>[]} */
  const columns = [
    {title: "File", cell: (file) => html("a", {class: "mono", href: hrefOf(file)}, file.path)},
    {title: "Sites", class: "number", cell: (file) => formatCount(file.siteCount)},
  ];
  if (index.heap.measured)
    columns.splice(1, 0, {
      title: "Cost",
      class: "number",
      cell: (file) => bytesOf(file) > 0 && formatBytes(bytesOf(file)),
    });
  const status = html("span", {role: "status", class: "quiet"});
  const results = html("div");
  const refresh = () => {
    const word = (state.get("search") ?? "").trim().toLowerCase().replace(/:\d*$/, "").replaceAll("/", ".");
    const found = files.filter((file) => file.path.toLowerCase().replaceAll("/", ".").includes(word));
    results.replaceChildren(table(columns, found.slice(0, LISTED_FILES)));
    status.textContent = `${Math.min(found.length, LISTED_FILES)} of ${formatCount(found.length)}`;
  };
  const search = searchBox("Search files", state, (name, value) => {
    setParameter(state, name, value);
    refresh();
  });
  refresh();
  return html(
    "section",
    {class: "card"},
    html("div", {class: "controls", role: "search"}, search, status),
    results,
  );
}

/** @param {Model} model @param {URLSearchParams} state */
async function sourceView(model, state) {
  const path = state.get("file");
  const file = model.fileByPath.get(path ?? "");
  if (file === undefined)
    return [path !== null && notice(`This report has no file ${path}.`), fileList(model, state)];
  const detail = await model.fileDetail(file);
  const lineCount = detail.text?.split("\n").length ?? Infinity;
  const unknown = dropUnknown(state, "line", (value) => /^\d+$/.test(value) && Number(value) <= lineCount);
  const number = Number(state.get("line"));
  const line = findLine(detail, number, state.get("method"));
  return [
    unknown,
    html("div", {class: "split"}, await listing(model, file, number, -1), line && linePanel(model, line)),
  ];
}
