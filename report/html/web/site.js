// One site beside its source: the verdict, the fate, the escape path and the connection graph.

/** The root on top, and each holder pointing down at what it holds. @param {SiteDetail} detail @param {string} verdict */
function holderGraph(detail, verdict) {
  const [width, boxHeight, pitch] = [340, 28, 58];
  const middle = width / 2;
  /** @param {string} text @param {number} length */
  const clipped = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}\u2026` : text);
  const chain = detail.path ? [...detail.holders].reverse() : [["this call's frame", ""], ...detail.holders];
  const nodes = chain.map(([name, field], position) => {
    const top = 2 + position * pitch;
    const bottom = top + boxHeight;
    const isObject = position === chain.length - 1;
    return svg(
      "g",
      {class: isObject ? `object ${verdict}` : position === 0 && "root"},
      svg("title", {}, name),
      svg("rect", {x: 2, y: top, width: width - 4, height: boxHeight, rx: isObject ? 14 : 4}),
      svg("text", {x: middle, y: top + 18, "text-anchor": "middle"}, clipped(name, 44)),
      !isObject && svg("path", {d: `M${middle} ${bottom}v${pitch - boxHeight - 8}h-4l4 7l4 -7h-4`}),
      field && svg("text", {x: middle + 10, y: bottom + 18}, clipped(field, 21)),
    );
  });
  const description = chain.map(([name]) => name).join(" refers to ");
  const height = (chain.length - 1) * pitch + boxHeight + 4;
  return svg(
    "svg",
    {class: "graph", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description},
    nodes,
  );
}

/** @param {Model} model @param {number} site @param {Spot[]} path @param {number} current */
function pathList(model, site, path, current) {
  const steps = path.map((spot, step) => {
    const link = {
      id: `step-${step}`,
      href: url({site: model.siteKey(site), step}),
      "aria-current": step === current && "step",
    };
    const place = model.fileByPath.has(spot.file)
      ? html("a", link, spot.label)
      : html("span", {}, spot.label);
    return html("li", {}, place, prose(spot.text));
  });
  return html("ol", {class: "path"}, steps);
}

/** @param {Model} model @param {number} site @param {SiteDetail} detail @param {number} step @param {LineDetail} [line] */
function sitePanel(model, site, detail, step, line) {
  const {sites, index} = model;
  const facts = [
    index.reasons[sites.reason[site]].code,
    model.size(site),
    sites.loopDepth[site] > 0 && "in a loop",
  ];
  const captors = detail.capturedBy?.map((spot) =>
    html("li", {}, model.spotLink(spot), " ", prose(spot.text)),
  );
  return html(
    "aside",
    {class: "card", "aria-label": "Site"},
    html(
      "h2",
      {id: "panel", tabindex: -1},
      prose(capitalised(`${model.label(site)} in \`${model.shortMethodName(site)}\` ${detail.outcome}`)),
    ),
    html(
      "p",
      {},
      model.badge(site),
      " ",
      html("span", {class: "quiet"}, facts.filter(Boolean).join(" \u00B7 ")),
    ),
    line &&
      html(
        "p",
        {},
        html("strong", {}, line.costFigure ? "Its line costs " : "Its line allocates "),
        model.spotLink(line, [line.costFigure ?? line.totalFigure]),
      ),
    sentence(detail.extent && `it ${detail.extent}`),
    sentence(model.fate(site).text + (detail.cause ? `; ${detail.cause}` : ""), "Under C2"),
    sentence(detail.help, "Help"),
    line?.advice[0] !== detail.help && sentence(line?.advice[0], "Help for its line"),
    detail.path && [html("h3", {}, "Escape path"), pathList(model, site, detail.path, step)],
    captors && [html("h3", {}, "Captured by"), html("ul", {class: "path"}, captors)],
    html("h3", {}, "Connection graph"),
    holderGraph(detail, model.verdict(site)),
  );
}

/** @param {Model} model @param {URLSearchParams} state */
async function siteView(model, state) {
  const key = state.get("site") ?? "";
  const site = model.findSite(key);
  if (site < 0) return [notice(`This report has no site ${key}.`)];
  const detail = await model.siteDetail(site);
  const unknown = dropUnknown(
    state,
    "step",
    (value) => /^\d+$/.test(value) && Number(value) < (detail.path?.length ?? 0),
  );
  const line = findLine(
    await model.fileDetail(model.fileOf(site)),
    model.sites.line[site],
    model.methodName(model.sites.method[site]),
  );
  const step = Number(state.get("step"));
  const spot = detail.path?.[step];
  const file = spot && model.fileByPath.get(spot.file);
  const source =
    spot && file !== undefined
      ? listing(model, file, spot.line, site)
      : listing(model, model.fileOf(site), model.sites.line[site], site);
  return [unknown, html("div", {class: "split"}, await source, sitePanel(model, site, detail, step, line))];
}
