"use strict";

// One more line can be chosen from a menu.
const LINES_SHOWN = 5;

/** Where each value lies on the axis: by size, by logarithm over a wide range, or in a row. */
function positions(values) {
  const numbers = values.map(Number);
  if (!numbers.every(Number.isFinite)) return { at: [...values.keys()], remark: "" };
  const wide = numbers[0] > 0 && numbers.at(-1) >= 20 * numbers[0];
  return wide ? { at: numbers.map(Math.log10), remark: " (log scale)" } : { at: numbers, remark: "" };
}

function lineChart(view, plot, lines, width) {
  const [[parameter], [values]] = [plot.parameters, plot.values];
  const { at, remark } = positions(values);
  const across = extent(at);
  const up = extent(lines.flatMap(({ mean, low, high }) => present([mean, low, high])));
  const pixels = scale(across, [0, width - 64]);
  let end = -Infinity;
  const labelled = [...values.keys()].filter((index) => {
    const half = textWidth(values[index]) / 2;
    if (pixels(at[index]) - half < end + 6) return false;
    end = pixels(at[index]) + half;
    return true;
  });
  const height = Math.min(400, width * 0.85);
  const { x, y, parts } = frame(width, height,
    { span: across, ticks: labelled.map((index) => [at[index], values[index]]), title: parameter + remark },
    { span: up, ticks: ticks(up, 6), title: `Mean ${view.metric}` });
  const points = (heights = []) =>
    heights.flatMap((value, index) => (value === null ? [] : [`${x(at[index])},${y(value)}`]));
  return canvas(width, height, `${view.metric} against ${parameter}; the table below has the same`,
    parts,
    lines.map(({ name, mean, low, high }, number) => svg("g", { class: `series-${number + 1}` },
      points(low).length > 0 && svg("polygon", { class: "band", points: [...points(low), ...points(high).reverse()].join(" ") }),
      svg("polyline", { points: points(mean).join(" ") }),
      mean.map((value, index) => value !== null && svg("circle", {
        cx: x(at[index]), cy: y(value), r: 3.5,
        "data-tip": `${name}\n${parameter} = ${values[index]}: ${show.score(value)}`,
      })))));
}

const scrolling = (label, table) => el("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": label }, table);

function curves(view, plot, extra, width) {
  const lines = plot.lines.filter(({ name }, at) => at < LINES_SHOWN || name === extra);
  const swatch = (number) => svg("svg", { class: "chart", width: 30, height: 10, "aria-hidden": "true" },
    svg("polyline", { class: `series-${number + 1}`, points: "0,5 30,5" }));
  const cell = ({ mean, low, high }, at) => el("td", {}, show.score(mean[at]),
    low && low[at] !== null && el("small", {}, `±${show.score((high[at] - low[at]) / 2)}`));
  return [
    lines.length > 1 && el("ul", { class: "legend" },
      lines.map(({ name }, number) => el("li", {}, swatch(number), el("span", { class: "spec" }, breakable(name))))),
    lineChart(view, plot, lines, width),
    el("p", { class: "caption" }, plot.caption,
      lines.length < plot.lines.length && ` The lines are ${lines.length} of ${plot.lines.length} pipelines, the best-ranked first.`),
    scrolling(plot.title, el("table", { class: "compact" },
      headerRow([plot.parameters[0], ...plot.values[0]]),
      el("tbody", {}, lines.map((line) => el("tr", {},
        el("th", { scope: "row", class: "spec" }, breakable(line.name)),
        line.mean.map((_, at) => cell(line, at))))))),
  ];
}

function heatMap(view, plot) {
  const scores = present(plot.cells);
  const span = [Math.min(...scores), Math.max(...scores)];
  const strength = span[0] < span[1] ? scale(view.lowerIsBetter ? span.reverse() : span, [0, 90]) : () => 0;
  const cell = (score, row, column) => el("td", {
    class: row === plot.best[0] && column === plot.best[1] ? "value best" : "value",
    style: score !== null && `background:color-mix(in srgb,var(--better-fill) ${strength(score)}%,var(--faint))`,
  }, show.score(score));
  return [
    scrolling(plot.title, el("table", { class: "heat sweep" },
      headerRow([`${plot.parameters[1]} →\n${plot.parameters[0]} ↓`, ...plot.values[1]]),
      el("tbody", {}, plot.cells.map((line, row) => el("tr", {},
        el("th", { scope: "row" }, plot.values[0][row]), line.map((score, column) => cell(score, row, column))))))),
    el("p", { class: "caption" }, `Mean ${view.metric}. Stronger blue is better, and the best cell is outlined.`),
  ];
}

start(async () => {
  // Generated sets are all of one family, which as a single unit would give no band.
  const useful = ({ band, grouped, units }) => band === "all" && (units > 1 || !grouped);
  const { view: choice, menus } = narrow(catalogue.views.filter(useful));
  const view = await load("board", choice);
  return () => {
    const others = ["", ...new Set(view.plots.flatMap(({ lines = [] }) => lines.slice(LINES_SHOWN).map(({ name }) => name)))];
    const extra = chosen("line", others);
    showMenus(menus, menu("line", "Add a pipeline", others, extra, { labels: { "": "None" }, wide: true }));
    showNotes(view.notes, choice, false, !view.plots.length && "No parameter has results for two values in this view.");
    const width = Math.min(Math.max(byId("plots").clientWidth - 40, 200), 760);
    fill("plots", view.plots.map((plot) => [
      el("h2", {}, breakable(plot.title)),
      plot.note && el("p", { class: "advice" }, plot.note),
      el("div", { class: "card padded" }, plot.cells ? heatMap(view, plot) : curves(view, plot, extra, width)),
    ]));
  };
});
