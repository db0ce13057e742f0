// Charts, drawn by Chart.js in the colours of the theme.

/** @param {string} name */
function themeColor(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** Solid, hatched or dotted, so that series differ in more than colour. @param {string} color @param {number} texture */
function texturedFill(color, texture) {
  const tile = html("canvas", {width: 7, height: 7});
  const pen = /** @type {CanvasRenderingContext2D} */ (tile.getContext("2d"));
  pen.fillStyle = color;
  pen.fillRect(0, 0, 7, 7);
  pen.fillStyle = themeColor("card");
  if (texture === 1) for (let step = 0; step < 7; step++) pen.fillRect(step, 6 - step, 1, 1);
  if (texture === 2) pen.fillRect(2, 2, 2, 2);
  return pen.createPattern(tile, "repeat") ?? color;
}

/** @type {(() => void)[]} */
let chartsToDraw = [];

/** Chart.js measures the page, so a chart is drawn once its view is in it. */
function drawCharts() {
  for (const chart of Object.values(Chart.instances)) chart.destroy();
  Chart.defaults.color = themeColor("text");
  Chart.defaults.borderColor = themeColor("rule");
  Chart.defaults.font.family = "system-ui, sans-serif";
  Chart.defaults.animation = false;
  Chart.defaults.maintainAspectRatio = false;
  Chart.defaults.locale = "en-US";
  for (const draw of chartsToDraw) draw();
  chartsToDraw = [];
}

/** @param {string} description @param {number} height @param {import("chart.js").ChartConfiguration} configuration */
function chartBox(description, height, configuration) {
  const canvas = html("canvas", {role: "img", "aria-label": description});
  chartsToDraw.push(() => new Chart(canvas, configuration));
  return html("div", {class: "chart", style: `height: ${height}px`}, canvas);
}

/** @typedef {{label: string, href: string, counts: number[]}} Bar */
/** @typedef {{name: string, color: string}} Series */

/**
 * Stacked bars that lead to their sites, and the same as a table for the keyboard.
 * @param {string} title @param {Series[]} series @param {Bar[]} bars
 */
function barChart(title, series, bars) {
  const total = (/** @type {Bar} */ bar) => bar.counts.reduce((sum, count) => sum + count, 0);
  const letters = Math.min(30, Math.floor(innerWidth / 18));
  const shortened = (/** @type {string} */ label) =>
    label.length > letters ? `\u2026${label.slice(1 - letters)}` : label;
  const labels = bars.map((bar) => `${shortened(bar.label)}  ${formatCount(total(bar))}`);
  // Chart.js would give the labels half of the width at most, and cut off the rest.
  const fitLabels = (/** @type {import("chart.js").Scale} */ axis) => {
    axis.ctx.font = `${Chart.defaults.font.size}px ${Chart.defaults.font.family}`;
    axis.width = Math.max(axis.width, ...labels.map((label) => axis.ctx.measureText(label).width + 12));
  };
  const chart = chartBox(`${title}; the table below has the figures`, 66 + 26 * bars.length, {
    type: "bar",
    data: {
      labels,
      datasets: series.map(({name, color}, position) => ({
        label: name,
        data: bars.map((bar) => bar.counts[position]),
        backgroundColor: texturedFill(themeColor(color), position),
        maxBarThickness: 20,
      })),
    },
    options: {
      indexAxis: "y",
      scales: {
        x: {stacked: true, ticks: {precision: 0, maxTicksLimit: innerWidth < 600 ? 2 : 6}},
        y: {stacked: true, grid: {display: false}, ticks: {autoSkip: false}, afterFit: fitLabels},
      },
      plugins: {legend: {position: "bottom", labels: {boxWidth: 14, boxHeight: 14}}},
      onClick: (_, [hit]) => hit && setTimeout(() => (location.hash = bars[hit.index].href)),
    },
  });
  /** @type {Column<Bar>[]} */
  const columns = [
    {title, cell: (bar) => html("a", {href: bar.href}, bar.label)},
    ...series.map(({name}, position) => ({
      title: name,
      class: "number",
      cell: (/** @type {Bar} */ bar) => formatCount(bar.counts[position]),
    })),
  ];
  return card(title, chart, html("details", {}, html("summary", {}, "As a table"), table(columns, bars)));
}

/** Eden, survivors and old over time. @param {Scenario} scenario @param {{timed: boolean, seconds: number, bytes: number}} axes */
function timelineChart(scenario, axes) {
  const mebibyte = 1024 ** 2;
  const spaces = [
    {label: "eden", color: "neutral", borderDash: [], borderWidth: 1},
    {label: "survivors", color: "caution", borderDash: [2, 4], borderWidth: 2},
    {label: "old", color: "bad", borderDash: [8, 4], borderWidth: 2},
  ];
  return chartBox(`Eden, survivors and old over time: ${scenario.name}`, 240, {
    type: "line",
    data: {
      datasets: spaces.map(({color, ...look}, space) => ({
        ...look,
        order: -space,
        borderColor: themeColor(color),
        backgroundColor: "transparent",
        pointRadius: 0,
        data: scenario.timeline.map((point) => ({x: point[0], y: point[space + 1] / mebibyte})),
      })),
    },
    options: {
      parsing: false,
      interaction: {mode: "nearest", intersect: false},
      scales: {
        x: {
          type: "linear",
          min: 0,
          suggestedMax: axes.seconds,
          bounds: "data",
          ticks: {maxTicksLimit: 7},
          title: {display: true, text: axes.timed ? "seconds" : "part of the run"},
        },
        y: {min: 0, suggestedMax: axes.bytes / mebibyte, title: {display: true, text: "MiB"}},
      },
      plugins: {
        decimation: {enabled: true},
        legend: {position: "bottom", reverse: true, labels: {boxHeight: 0}},
      },
    },
  });
}
