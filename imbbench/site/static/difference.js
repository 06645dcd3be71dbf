"use strict";

const TESTS = { wilcoxon: "Wilcoxon with Holm", nemenyi: "Nemenyi" };
const MOST_IN_DIAGRAM = 24;

/** Demšar's diagram of the first `count` pipelines. */
function drawDiagram(view, cliques, count, nemenyi) {
  const bars = cliques
    .map(([first, last]) => [first, Math.min(last, count - 1)])
    .filter(([first, last], at, all) => first < last && (!at || last > all[at - 1][1]));
  const available = byId("diagram").clientWidth;
  const oneSided = available < 700;
  const label = (row) => shortened(view.names[row], oneSided ? available * 0.5 : 250)
    + (view.failed[row] ? ` (${show.share(view.failed[row])} failed)` : "");
  const rows = [...Array(count).keys()];
  const onLeft = oneSided ? count : Math.ceil(count / 2);
  const room = (side) => Math.max(12, ...side.map((row) => textWidth(label(row)) + 56));
  const [left, right] = [room(rows.slice(0, onLeft)), room(rows.slice(onLeft))];
  const width = Math.max(available, left + right + 90);
  const low = Math.floor(view.rank[0]);
  const span = [low, Math.max(Math.ceil(view.rank[count - 1]), low + 1)];
  const x = scale(span, [left, width - right]);
  const ruled = nemenyi && view.criticalDifference <= span[1] - span[0];
  const axis = ruled ? 62 : 28;
  const firstRow = axis + 34 + 9 * bars.length;
  const stem = (row) => {
    const y = firstRow + 22 * (row < onLeft ? row : count - 1 - row);
    const [edge, away, anchor] = row < onLeft ? [left - 44, -6, "end"] : [width - right + 44, 6, "start"];
    return [
      svgPath("stem", `M${x(view.rank[row])} ${axis}V${y}H${edge}`),
      svgText(edge + away, y + 4, anchor, label(row), "label"),
      svgText(edge, y - 4, row < onLeft ? "start" : "end", fixed(view.rank[row], 2)),
    ];
  };
  const gap = x(low + view.criticalDifference);
  fill("diagram", canvas(width, firstRow + 22 * onLeft - 8, "Mean ranks; the table below has the same",
    ruled && [
      svgPath("front", `M${left} 18v10m0-5H${gap}m0-5v10`),
      svgText((left + gap) / 2, 14, "middle", `CD = ${fixed(view.criticalDifference, 2)}`, "label"),
    ],
    svgPath("stem", `M${left} ${axis}H${width - right}`),
    ticks(span, Math.min(oneSided ? 4 : 8, span[1] - span[0])).map(([value, text]) => [
      svgPath("stem", `M${x(value)} ${axis}v-6`), svgText(x(value), axis - 11, "middle", text),
    ]),
    rows.map(stem),
    bars.map(([first, last], level) =>
      svgPath("clique", `M${x(view.rank[first]) - 3} ${axis + 14 + 9 * level}H${x(view.rank[last]) + 3}`))));
}

/** The first and last rows that share a group with this one. */
function reach(cliques, row) {
  const own = cliques.filter(([first, last]) => first <= row && row <= last);
  return own.length ? [own[0][0], own.at(-1)[1]] : [row, row];
}

start(async () => {
  const { view: choice, menus } = narrow(wholeSuites());
  const view = await load("pairs", choice);
  return () => {
    const tests = view.tooFew ? ["nemenyi", "wilcoxon"] : ["wilcoxon", "nemenyi"];
    const test = view.overFolds ? "wilcoxon" : chosen("test", tests);
    const testName = view.overFolds ? `${view.test} with Holm` : TESTS[test];
    const cliques = view.cliques[test];
    const total = view.names.length;
    const count = Math.min(total, MOST_IN_DIAGRAM);
    const level = reach(cliques, 0)[1];
    const powerless = test === "wilcoxon" && view.tooFew;
    fill("finding", powerless || [
      el("strong", {}, view.names[0]),
      level ? ` and the next ${level} form a group that no test of a pair separates` : " stands alone at the top",
      ` (${testName}, α = ${view.alpha}).`,
    ]);
    fill("overall", view.overall,
      " Correcting for every pair is stricter than the leaderboard's tests against the best alone.");
    fill("controls", menus, !view.overFolds && menu("test", "Test", tests, test, TESTS));
    showNotes(view.notes);
    drawDiagram(view, cliques, count, test === "nemenyi");
    fill("caption", count < total && `The first ${count}, ranked and tested among all. `,
      `${view.scope}. A bar joins pipelines that do not differ significantly.`);
    fill("reach",
      headerRow(["#", "Pipeline", "Mean rank", "", "Grouped with"], 2),
      el("tbody", {}, view.names.map((_, row) => {
        const [first, last] = reach(cliques, row);
        return el("tr", {},
          el("td", { class: "place" }, row + 1),
          nameCell(view, row),
          el("td", {}, fixed(view.rank[row], 2)),
          rangeCell(view.rank[row], [view.rank[first], view.rank[last]], [1, total]),
          el("td", { class: "muted" }, first < last ? `#${first + 1}–${last + 1}` : "none"));
      })));
  };
});
