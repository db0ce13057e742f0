// What a line costs: the list of lines to fix, and one line's panel.

const FIRST_LINES = 8;
const MORE_LINES = 25;

/** @param {string | undefined} text @param {string} [lead] */
function sentence(text, lead) {
  return (
    text &&
    html("p", {}, lead && html("strong", {}, `${lead}: `), prose(`${lead ? text : capitalised(text)}.`))
  );
}

/** @param {LineDetail} line */
function lineRemarks(line) {
  return [
    sentence(line.removed && `C2 removes ${line.removed} of its cost`),
    line.isRough && sentence("too few samples to trust; record for longer, or with `jescape record --exact`"),
    sentence(line.humongous, "Humongous"),
    ...line.advice.map((advice) => html("div", {class: "help"}, sentence(advice, "Help"))),
  ];
}

/** @param {Model} model @param {CostlyLine} costly */
async function lineToFix(model, costly) {
  const detail = await model.fileDetail(/** @type {number} */ (model.fileByPath.get(costly.file)));
  const line = /** @type {LineDetail} */ (findLine(detail, costly.line, costly.method));
  const code = detail.text?.split("\n")[line.line - 1]?.trim();
  const callers = line.callers.slice(0, 3).flatMap((caller) => [", ", model.spotLink(caller)]);
  const share = (100 * costly.bytes) / model.index.lines[0].bytes;
  return html(
    "li",
    {},
    html(
      "div",
      {class: "amount"},
      costly.text,
      html("span", {class: "bar", style: `width: ${Math.min(share, 100)}%`}),
    ),
    html(
      "div",
      {},
      html(
        "p",
        {},
        model.spotLink(line),
        prose(` in \`${line.inMethod}\` `),
        html("span", {class: "quiet"}, line.costFigure?.slice(costly.text.length)),
      ),
      code && html("pre", {}, highlightedLines(code, line.file)[0]),
      html(
        "p",
        {},
        prose(line.text),
        callers.length > 0 && html("span", {class: "quiet"}, " \u00B7 called from ", callers.slice(1)),
      ),
      ...lineRemarks(line),
    ),
  );
}

/** @param {Model} model @param {URLSearchParams} state */
async function linesToFix(model, state) {
  const lines = model.index.lines.filter((line) => line.onHeap > 0);
  if (lines.length === 0)
    return card(
      "Lines to fix",
      html("p", {}, "The profile has no bytes on the heap from any line of this report."),
    );
  const list = html("ol", {class: "to-fix"});
  const more = html("button", {type: "button", id: "more"}, "Show more");
  const status = html("span", {role: "status", class: "quiet"});
  const showUpTo = async (/** @type {number} */ count) => {
    const shown = lines.slice(0, count);
    list.replaceChildren(...(await Promise.all(shown.map((line) => lineToFix(model, line)))));
    const bytes = shown.reduce((sum, line) => sum + line.bytes, 0);
    status.textContent = `${shown.length} of ${formatCount(lines.length)} lines, with ${formatBytes(bytes)} of the profile's ${formatBytes(model.index.wholeBytes)}`;
    more.disabled = shown.length === lines.length;
  };
  more.onclick = () => {
    const count = list.children.length + MORE_LINES;
    setParameter(state, "top", String(count));
    showUpTo(count);
  };
  await showUpTo(Math.max(Number(state.get("top")) || 0, FIRST_LINES));
  return card("Lines to fix", list, html("div", {class: "controls"}, more, status));
}

/** @param {FileDetail} detail @param {number} number @param {string | null} [method] Tells apart those with no number. */
function findLine(detail, number, method) {
  return detail.lines.find((line) => line.line === number && (number > 0 || line.method === method));
}

/** @param {string} bytes @param {(Child | Child[])[]} content */
function bytesRow(bytes, ...content) {
  return html("tr", {}, html("td", {class: "number"}, bytes || "in doubt"), html("td", {}, ...content));
}

/** @param {Child[]} rows @param {number} unlisted */
function bytesTable(rows, unlisted) {
  return [
    html("table", {class: "bytes"}, html("tbody", {}, rows)),
    unlisted > 0 && html("p", {class: "quiet"}, `and ${formatCount(unlisted)} more`),
  ];
}

/** @param {Model} model @param {LineDetail} line */
function lineSection(model, line) {
  const parts = line.parts.flatMap((part) => [
    bytesRow(part.bytes, html("strong", {}, model.spotLink(part, prose(part.text)))),
    ...part.objects.map(([bytes, text]) => bytesRow(bytes, prose(text))),
  ]);
  const callers = line.callers.map((caller) =>
    bytesRow(caller.bytes, model.spotLink(caller), " ", prose(caller.text)),
  );
  return html(
    "div",
    {id: "line-cost"},
    sentence(line.costFigure, "Cost"),
    line.totalFigure !== line.costFigure &&
      sentence(
        line.totalFigure,
        model.index.heap.measured ? "Total, with the lines that it calls" : "Estimate",
      ),
    sentence(line.own, "Own"),
    line.text && sentence(line.text, "Largest part"),
    ...lineRemarks(line),
    html("h3", {}, "What it allocates"),
    bytesTable(parts, line.partCount - line.parts.length),
    callers.length > 0 && [
      html("h3", {}, "Called from"),
      ...bytesTable(callers, line.callerCount - callers.length),
    ],
  );
}

/** @param {Model} model @param {LineDetail} line */
function linePanel(model, line) {
  return html(
    "aside",
    {class: "card", "aria-label": "Line"},
    html("h2", {id: "panel", tabindex: -1}, line.label, prose(` in \`${line.inMethod}\``)),
    lineSection(model, line),
  );
}
