"use strict";

const logSeconds = (seconds) => Math.log10(Math.max(seconds, 1e-6));

function timeTicks([low, high], width) {
  const factors = (high - low) * 170 < width ? [1, 2, 5] : [1];
  const found = [];
  for (let power = Math.floor(low); power <= high; power++) {
    for (const seconds of factors.map((factor) => factor * 10 ** power)) {
      const at = Math.log10(seconds);
      if (at >= low && at <= high) found.push([at, show.seconds(seconds).replace(".0 ", " ")]);
    }
  }
  return found;
}

/**
 * Labels for the front, best first. No dot lies above and to the left of it, so each name goes
 * there; one that would touch another gives way to its number in the table, or to nothing.
 */
function frontLabels(points, plot) {
  const taken = points.map(({ x, y }) => ({ left: x - 5, right: x + 5, y }));
  const clear = (box) => box.left >= plot.left && taken.every((other) =>
    box.right + 4 < other.left || box.left - 4 > other.right || Math.abs(box.y - other.y) > 13);
  return [...points.entries()].reverse().map(([at, { x, y, name }]) => {
    const place = [`${at + 1} ${name}`, String(at + 1)]
      .map((text) => ({ text, left: x - 10 - textWidth(text), right: x - 10, y: y - 8 }))
      .find(clear);
    if (!place) return null;
    taken.push(place);
    return svgText(place.right, place.y + 4, "end", place.text, "label");
  });
}

function drawScatter(view, height, rows, front) {
  const width = byId("chart").clientWidth;
  const values = view[height];
  const across = extent(rows.map((row) => logSeconds(view.seconds[row])));
  const up = extent(rows.map((row) => values[row]));
  if (height === "rank" || view.lowerIsBetter) up.reverse();
  const title = height === "rank" ? `Mean rank on ${view.metric}` : `Mean ${view.metric}`;
  const tall = Math.min(520, width * 1.15);
  const plot = frame(width, tall,
    { span: across, ticks: timeTicks(across, width), title: "Time to fit one fold (log scale)" },
    { span: up, ticks: ticks(up, 7), title });
  const point = (row) =>
    ({ x: plot.x(logSeconds(view.seconds[row])), y: plot.y(values[row]), name: view.names[row] });
  const dot = (row, leading) => svg("circle", {
    cx: point(row).x, cy: point(row).y, r: leading ? 6 : 4,
    class: present(["point", isTied(view, row) && "tied", leading && "leading"]).join(" "),
    "data-tip": `${view.names[row]}\n${view.metric} ${show.score(view.mean[row])} · `
      + `${show.seconds(view.seconds[row])} · ${show.share(view.failed[row])} failed`
      + (isTied(view, row) ? "\nNot significantly worse than the best" : ""),
  });
  const steps = front.map(point).map(({ x, y }, at) => (at ? `H${x}V${y}` : `M${x} ${y}`));
  fill("chart", canvas(width, tall, `${title} against time; the table below lists the front`,
    plot.parts,
    svgPath("front", `${steps.join("")}H${plot.right}`),
    rows.filter((row) => !front.includes(row)).map((row) => dot(row, false)),
    front.map((row) => dot(row, true)),
    frontLabels(front.map(point), plot)));
}

start(async () => {
  const { view: choice, menus } = narrow(catalogue.views.filter(({ metric }) => metric !== "fit_seconds"));
  const view = await load("board", choice);
  const heights = view.alone ? ["mean"] : ["mean", "rank"];
  const height = chosen("height", heights);
  return () => {
    const front = view.fronts[height];
    const labels = { mean: "Mean score", rank: "Mean rank" };
    showMenus(menus, menu("height", "Height", heights, height, { labels }));
    showNotes(view.notes);
    showCommand(choice);
    fill("chart");
    fill("finding", "No pipeline here has a time.");
    if (front.length) {
      const brief = (row) => `${view.names[row]} (${show.score(view.mean[row])} in ${show.seconds(view.seconds[row])})`;
      fill("finding", front.length === 1
        ? `${brief(front[0])} is both the fastest and the best.`
        : `${front.length} of ${view.names.length} pipelines beat everything that is faster, from `
          + `${brief(front[0])} to ${brief(front.at(-1))}.`);
      const timed = [...view.names.keys()].filter((row) => view.seconds[row] !== null && view.failed[row] < 1);
      drawScatter(view, height, timed, front);
    }
    fill("caption", `${view.scope}. Up and to the left is better; the line is the Pareto front.`,
      view.testable && " Blue dots, and rows with a", view.testable && [mark(), " are not significantly worse than the best."]);
    fill("advice", view.plainTime.map((sentence) => el("p", {}, sentence)));
    fill("front",
      headerRow(present(["Dot", "Pipeline", "Fit time", view.metric, !view.alone && "Mean rank", "Place"]), 2),
      el("tbody", {}, front.map((row, at) => el("tr", { class: isTied(view, row) && "tied" },
        el("td", { class: "place" }, isTied(view, row) && mark(), at + 1),
        nameCell(view, row),
        present([
          show.seconds(view.seconds[row]), show.score(view.mean[row]),
          !view.alone && fixed(view.rank[row], 2), view.place[row],
        ]).map((text) => el("td", {}, text))))));
  };
});
