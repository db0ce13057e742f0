// Source files, highlighted by Prism, with a badge on each site.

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

/** @param {Model} model @param {number} file @param {number} current A line. @param {number} selected A site. */
async function listing(model, file, current, selected) {
  const {path} = model.index.files[file];
  const detail = await model.fileDetail(file);
  const badges = lineBadges(model, file, detail, selected);
  const code = detail.text === null ? [] : highlightedLines(detail.text, path);
  // Lines with no source are listed too if there is something to show on them; line 0 is "unknown".
  const numbers = new Set([
    ...code.map((_, position) => position + 1),
    ...badges.keys(),
    ...(current ? [current] : []),
  ]);
  const lines = [...numbers]
    .sort((left, right) => left - right)
    .map((line) =>
      html(
        "div",
        {class: "line", "data-line": line || "?", "aria-current": line === current && "location"},
        code[line - 1],
        badges.get(line),
      ),
    );
  return html(
    "section",
    {class: "card listing"},
    html("h2", {class: "mono"}, path),
    detail.note && html("p", {class: "quiet"}, prose(capitalised(detail.note))),
    html("div", {class: "lines", tabindex: 0, role: "region", "aria-label": "Source"}, lines),
  );
}

/** @param {Model} model */
function fileList(model) {
  const files = [...model.index.files].sort((left, right) => right.siteCount - left.siteCount);
  /** @type {Column<SourceEntry>[]} */
  const columns = [
    {
      title: "File",
      cell: (file) => html("a", {class: "mono", href: url({view: "source", file: file.path})}, file.path),
    },
    {title: "Sites", class: "number", cell: (file) => formatCount(file.siteCount)},
  ];
  const search = html("input", {
    id: "search",
    type: "search",
    "aria-label": "Search",
    placeholder: "Search files ( / )",
  });
  const status = html("span", {role: "status", class: "quiet"});
  const results = html("div");
  const refresh = () => {
    const found = files.filter((file) => file.path.toLowerCase().includes(search.value.trim().toLowerCase()));
    results.replaceChildren(table(columns, found.slice(0, LISTED_FILES)));
    status.textContent = `${Math.min(found.length, LISTED_FILES)} of ${formatCount(found.length)}`;
  };
  search.oninput = refresh;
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
    return [path !== null && notice(`This report has no file ${path}.`), fileList(model)];
  return [html("div", {class: "split"}, await listing(model, file, Number(state.get("line")), -1))];
}
