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

/** A long name breaks between its parts, and not inside a line number. @param {string} name @returns {Child[]} */
function breakable(name) {
  return name.split(/(?=[#$.])/).flatMap((part) => [html("wbr"), part]);
}

/** @param {string} text */
function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} title @param {(Child | Child[])[]} children */
function card(title, ...children) {
  return html("section", {class: "card"}, html("h2", {}, title), ...children);
}

/** @param {string} text @param {string} title */
function notice(text, title = "Warning") {
  return html("p", {class: "card notice"}, html("strong", {}, `${title}: `), prose(text));
}

/** @typedef {(name: string, value: string) => void} Setter */

/** @param {string} hint @param {URLSearchParams} state @param {Setter} set */
function searchBox(hint, state, set) {
  const search = html("input", {
    id: "search",
    type: "search",
    "aria-label": "Search",
    placeholder: `${hint} ( / )`,
    value: state.get("search"),
  });
  search.oninput = () => set("search", search.value);
  return search;
}

/** @param {{name: string, values: string[], texts?: string[]}} choice @param {URLSearchParams} state @param {Setter} set */
function selectBox({name, values, texts = values}, state, set) {
  const options = values.map((value, position) =>
    html("option", {value, selected: state.get(name) === value}, texts[position]),
  );
  const select = html(
    "select",
    {id: name, "aria-label": capitalised(name)},
    html("option", {value: ""}, `Any ${name}`),
    options,
  );
  select.onchange = () => set(name, select.value);
  return select;
}

/**
 * @template Row
 * @typedef {{title: string, class?: string, cell: (row: Row) => Child | Child[]}} Column
 */

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row} row
 */
function tableRow(columns, row) {
  return html(
    "tr",
    {},
    columns.map((column) => html("td", {class: column.class}, column.cell(row))),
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
    html(
      "tbody",
      {},
      rows.map((row) => tableRow(columns, row)),
    ),
  );
}

/** @param {number} count */
function formatCount(count) {
  return count.toLocaleString("en-US");
}

/** As every command writes them. @param {number} bytes */
function formatBytes(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
  let unit = 0;
  for (; bytes >= 1023.5 && unit + 1 < units.length; unit++) bytes /= 1024;
  return `${bytes.toFixed(unit > 0 && bytes < 99.95 ? 1 : 0)} ${units[unit]}`;
}
