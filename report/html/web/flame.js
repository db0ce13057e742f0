// The profile's stacks as a flame graph, laid out by d3-hierarchy and coloured by fate.

/** In the order of `StackFrame.bytes`. */
const STACK_FATES = [
  {code: "replaced", text: "C2 removes it"},
  {code: "stack", text: "dies in a frame, but is on the heap"},
  {code: "heap", text: "outlives its frames, or is not proven to die"},
];
const FRAME_HEIGHT = 19;
/** Narrower frames are drawn once the graph is zoomed. */
const LEAST_FRAME_WIDTH = 0.002;

/** @param {StackFrame} frame */
function mainFate(frame) {
  return STACK_FATES[frame.bytes.indexOf(Math.max(...frame.bytes))];
}

/**
 * The frames from `zoom` down, each from 0 to 1 across.
 * @param {StackFrame[]} frames @param {number} zoom @param {(frame: StackFrame) => number} weightOf
 */
function flameLayout(frames, zoom, weightOf) {
  /** @type {number[][]} */
  const children = frames.map(() => []);
  frames.forEach((frame, number) => children[frame.parent]?.push(number));
  const root = d3.hierarchy(zoom, (number) => children[number]);
  // Not `sum`: a frame has more bytes than its children where the smallest were left out.
  root.each((node) => Object.assign(node, {value: weightOf(frames[node.data])}));
  root.sort((left, right) => (right.value ?? 0) - (left.value ?? 0));
  const layout = /** @type {import("d3-hierarchy").PartitionLayout<number>} */ (d3.partition());
  return layout(root)
    .descendants()
    .filter((node) => node.value && node.x1 - node.x0 >= LEAST_FRAME_WIDTH);
}

/** @param {Model} model @param {StackFrame} frame */
function frameFacts(model, frame) {
  const fates = STACK_FATES.flatMap(
    (fate, position) => frame.bytes[position] > 0 && `${formatBytes(frame.bytes[position])} ${fate.code}`,
  );
  return [
    html(
      "p",
      {},
      html("code", {}, frame.name),
      " ",
      frame.spot && model.spotLink(frame.spot),
      ` ${frame.figure}`,
    ),
    html("p", {class: "quiet"}, prose(frame.cause ?? fates.filter(Boolean).join(" \u00B7 "))),
  ];
}

/** @param {Model} model @param {URLSearchParams} state */
async function flameView(model, state) {
  const frames = await model.stacks();
  if (frames.length < 2) {
    const why = model.index.heap.measured
      ? "The profile has no stacks."
      : "It needs a profile: pass `--profile FILE`.";
    return [card("Flame graph", html("p", {}, prose(why)))];
  }
  const fateCodes = STACK_FATES.map((fate) => fate.code);
  const unknown = [
    dropUnknown(state, "zoom", (value) => /^\d+$/.test(value) && Number(value) < frames.length),
    dropUnknown(state, "fate", (value) => fateCodes.includes(value)),
  ];
  const zoom = Number(state.get("zoom"));
  const facts = html("div", {id: "frame", class: "facts"});
  const graph = html("div", {class: "flame"});
  const status = html("span", {role: "status", class: "quiet"});
  const describe = (/** @type {number} */ number) =>
    facts.replaceChildren(...frameFacts(model, frames[number]));
  /** @type {number[]} */
  const ancestors = [];
  for (let number = frames[zoom].parent; number >= 0; number = frames[number].parent)
    ancestors.unshift(number);

  const draw = () => {
    const only = fateCodes.indexOf(state.get("fate") ?? "");
    const weightOf = (/** @type {StackFrame} */ frame) =>
      frame.bytes[only] ?? frame.bytes[0] + frame.bytes[1] + frame.bytes[2];
    const word = searchable(state.get("search") ?? "").trim();
    /** @param {number} number @param {number} row @param {number} left @param {number} right */
    const box = (number, row, left, right) => {
      const frame = frames[number];
      const name = frame.spot?.line ? `${frame.name}:${frame.spot.line}` : frame.name;
      const fate = STACK_FATES[only] ?? mainFate(frame);
      const isFaded = word
        ? !searchable(`${name} ${frame.spot?.label}`).includes(word)
        : row < ancestors.length;
      const link = html(
        "a",
        {
          href: url({...Object.fromEntries(state), zoom: number}),
          class: [`fate-${fate.code}`, frame.spot && "own", frame.cause && "type", isFaded && "faded"]
            .filter(Boolean)
            .join(" "),
          style: `top: ${row * FRAME_HEIGHT}px; left: ${100 * left}%; width: ${100 * (right - left)}%`,
          title: `${name}\n${frame.figure}`,
        },
        html("span", {}, name),
      );
      link.onmouseenter = link.onfocus = () => describe(number);
      return link;
    };
    const nodes = flameLayout(frames, zoom, weightOf);
    graph.replaceChildren(
      ...ancestors.map((number, row) => box(number, row, 0, 1)),
      ...nodes.map((node) => box(node.data, ancestors.length + node.depth, node.x0, node.x1)),
    );
    graph.style.height = `${(ancestors.length + 1 + (nodes.at(-1)?.depth ?? 0)) * FRAME_HEIGHT}px`;
    status.textContent = nodes.length > 0 ? "" : "No bytes have that fate here";
  };
  graph.onmouseleave = () => describe(zoom);
  const set = (/** @type {string} */ name, /** @type {string} */ value) => {
    setParameter(state, name, value);
    draw();
  };
  describe(zoom);
  draw();
  const legend = STACK_FATES.filter((_, position) => frames[0].bytes[position] > 0).map((fate) =>
    html("span", {}, html("span", {class: `key fate-${fate.code}`}, fate.code), ` ${fate.text}`),
  );
  return [
    ...unknown,
    html(
      "section",
      {class: "card flame-card"},
      html(
        "div",
        {class: "controls", role: "search"},
        searchBox("Search frames", state, set),
        selectBox({name: "fate", values: fateCodes}, state, set),
        status,
      ),
      html(
        "div",
        {class: "controls quiet"},
        legend,
        "A frame has the colour of most of its bytes; your own are bold.",
      ),
      facts,
      graph,
    ),
  ];
}
