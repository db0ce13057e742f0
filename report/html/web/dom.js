// Builds elements. Text from the report only ever becomes a text node or the value of an attribute.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes Those that are null, undefined or false are left out.
 * @param {(Child | Child[])[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null && value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {(Child | Child[])[]} children */
function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** Sets what stands in backticks as code. @param {string} text */
function prose(text) {
  return text.split("`").map((part, position) => (position % 2 ? html("code", {}, part) : part));
}

/** @param {string} text */
function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} title @param {(Child | Child[])[]} children */
function card(title, ...children) {
  return html("section", {class: "card"}, html("h2", {}, title), ...children);
}

/** @param {string} text */
function notice(text) {
  return html("p", {class: "card notice"}, html("strong", {}, "Warning: "), prose(text));
}

/**
 * @template Row
 * @typedef {{title: string, class?: string, cell: (row: Row) => Child | Child[]}} Column
 */

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 */
function tableRows(columns, rows) {
  return rows.map((row) =>
    html(
      "tr",
      {},
      columns.map((column) => html("td", {class: column.class}, column.cell(row))),
    ),
  );
}

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 */
function table(columns, rows) {
  const titles = columns.map((column) => html("th", {scope: "col", class: column.class}, column.title));
  return html(
    "table",
    {},
    html("thead", {}, html("tr", {}, titles)),
    html("tbody", {}, tableRows(columns, rows)),
  );
}

/** @param {number} count */
function formatCount(count) {
  return count.toLocaleString("en-US");
}

/** @param {number} bytes */
function formatBytes(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const unit = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  const amount = bytes / 1024 ** unit;
  return `${amount < 100 ? Number(amount.toFixed(1)) : Math.round(amount)} ${units[unit]}`;
}
