// Shows the view that the URL names.

/** @type {Map<string, (model: Model, state: URLSearchParams) => Child[] | Promise<Child[]>>} */
const VIEWS = new Map(
  Object.entries({
    overview: overviewView,
    sites: (/** @type {Model} */ model, /** @type {URLSearchParams} */ state) =>
      new SiteTable(model, state).render(),
    source: sourceView,
    site: siteView,
    flame: flameView,
    heap: heapView,
  }),
);

/** The parts of a view that scroll. */
const SCROLLERS = ["html", ".lines", "aside"];

/** Where the reader left each entry of the history. The browser cannot tell, as a view is built after it looks. */
const scrollPositions = new Map();
let shownEntry = 0;

function scrollOffsets() {
  return SCROLLERS.map((selector) => document.querySelector(selector)?.scrollTop ?? 0);
}

/** The offsets that the current entry of the history was left with, if it was shown before. @returns {number[] | undefined} */
function enterHistoryEntry() {
  if (shownEntry) scrollPositions.set(shownEntry, scrollOffsets());
  if (!history.state) history.replaceState({entry: Math.random()}, "");
  shownEntry = history.state.entry;
  return scrollPositions.get(shownEntry);
}

/** @param {Model} model */
async function showView(model) {
  const main = byId("main");
  const {hash} = location;
  const state = new URLSearchParams(hash.slice(1));
  const unknown = dropUnknown(state, "view", (value) => VIEWS.has(value));
  const name = state.has("site") ? "site" : (state.get("view") ?? "overview");
  main.setAttribute("aria-busy", "true");
  const content = await (VIEWS.get(name) ?? overviewView)(model, state);
  if (hash !== location.hash) return;

  const left = enterHistoryEntry();
  const shownPath = () => document.querySelector(".listing h2")?.textContent;
  const before = {path: shownPath(), offset: document.querySelector(".lines")?.scrollTop ?? 0};
  const focusWasInView = main.contains(document.activeElement);
  main.replaceChildren();
  fill(main, {}, [unknown, content]);
  drawCharts();
  for (const tab of document.querySelectorAll("nav a")) {
    const isCurrent = tab.getAttribute("data-view") === (name === "site" ? "source" : name);
    tab.setAttribute("aria-current", isCurrent ? "page" : "false");
  }
  // Within one file, the text stays where the reader has it.
  const sameFile = before.path === shownPath();
  if (sameFile) main.querySelector(".lines")?.scrollTo(0, before.offset);
  main.querySelector(".line[aria-current]")?.scrollIntoView({block: sameFile ? "nearest" : "center"});
  // Zooming the flame graph leaves the page where it is.
  if (!(name === "flame" && focusWasInView)) scrollTo(0, 0);
  // The link that was followed is gone, so the keyboard goes on from what it led to.
  const target = document.getElementById(state.has("step") ? `step-${state.get("step")}` : "panel");
  (target ?? (focusWasInView ? main : null))?.focus({preventScroll: !target});
  left?.forEach((offset, position) => document.querySelector(SCROLLERS[position])?.scrollTo(0, offset));
  main.setAttribute("aria-busy", "false");
}

/** @param {boolean} dark */
function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  byId("theme").textContent = dark ? "Light" : "Dark";
}

/** @param {KeyboardEvent} event */
function focusSearch(event) {
  const search = document.getElementById("search");
  if (event.key !== "/" || !search || event.target === search) return;
  event.preventDefault();
  search.focus();
}

async function start() {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  setTheme(prefersDark.matches);
  const model = new Model(await inflateBlock("index"));
  document.title = `${model.index.title} \u2013 jescape`;
  byId("title").textContent = model.index.title;
  byId("assumptions").textContent = model.index.assumptions;

  const changeTheme = (/** @type {boolean} */ dark) => {
    setTheme(dark);
    if (document.querySelector("canvas")) showView(model);
  };
  prefersDark.onchange = (event) => changeTheme(event.matches);
  byId("theme").onclick = () => changeTheme(document.documentElement.dataset.theme !== "dark");
  history.scrollRestoration = "manual";
  addEventListener("keydown", focusSearch);
  addEventListener("hashchange", () => showView(model));
  await showView(model);
}

start().catch((error) => byId("main").replaceChildren(notice(`The report cannot be shown: ${error}`)));
