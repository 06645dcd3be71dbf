"use strict";

const TESTS = { wilcoxon: "Wilcoxon with Holm", nemenyi: "Nemenyi" };
const MOST_IN_DIAGRAM = 24;
const PRINT_AXIS = 340;

/** Demšar's diagram of the first `count` pipelines, `available` wide or else as wide as it needs. */
function diagram(view, cliques, count, nemenyi, available) {
  const bars = cliques
    .map(([first, last]) => [first, Math.min(last, count - 1)])
    .filter(([first, last], at, all) => first < last && (!at || last > all[at - 1][1]));
  const oneSided = available < 700;
  const measure = available ? textWidth : printWidth;
  const label = (row) => shortened(view.names[row], oneSided ? available * 0.5 : available ? 250 : Infinity)
    + (view.failed[row] ? ` (${show.share(view.failed[row])} failed)` : "");
  const rows = [...Array(count).keys()];
  const onLeft = oneSided ? count : Math.ceil(count / 2);
  const room = (side) => Math.max(12, ...side.map((row) => measure(label(row)) + 58));
  const [left, right] = [room(rows.slice(0, onLeft)), room(rows.slice(onLeft))];
  const width = Math.ceil(available ? Math.max(available, left + right + 90) : left + right + PRINT_AXIS);
  const low = Math.floor(view.rank[0]);
  const span = [low, Math.max(Math.ceil(view.rank[count - 1]), low + 1)];
  const x = scale(span, [left, width - right]);
  const ruled = nemenyi && view.criticalDifference <= span[1] - span[0];
  const axis = ruled ? 62 : 28;
  const firstRow = axis + 34 + 9 * bars.length;

  const [lines, texts] = [[], []];
  const line = (kind, ...points) => lines.push({ kind, points });
  const write = (across, y, anchor, text, kind) => texts.push({ x: across, y, anchor, text, kind });
  if (ruled) {
    const gap = x(low + view.criticalDifference);
    line("front", [left, 18], [left, 28], [left, 23], [gap, 23], [gap, 18], [gap, 28]);
    write((left + gap) / 2, 14, "middle", `CD = ${fixed(view.criticalDifference, 2)}`, "label");
  }
  line("stem", [left, axis], [width - right, axis]);
  for (const [value, text] of ticks(span, Math.min(oneSided ? 4 : 8, span[1] - span[0]))) {
    line("stem", [x(value), axis], [x(value), axis - 6]);
    write(x(value), axis - 11, "middle", text);
  }
  for (const row of rows) {
    const y = firstRow + 22 * (row < onLeft ? row : count - 1 - row);
    const [edge, away, anchor] = row < onLeft ? [left - 44, -6, "end"] : [width - right + 44, 6, "start"];
    line("stem", [x(view.rank[row]), axis], [x(view.rank[row]), y], [edge, y]);
    write(edge + away, y + 4, anchor, label(row), "label");
    write(edge, y - 4, row < onLeft ? "start" : "end", fixed(view.rank[row], 2));
  }
  bars.forEach(([first, last], level) => {
    const y = axis + 14 + 9 * level;
    line("clique", [x(view.rank[first]) - 3, y], [x(view.rank[last]) + 3, y]);
  });
  return { width, height: firstRow + 22 * onLeft - 8, lines, texts };
}

/** The figure with sentences below it, so that a saved file says what it shows. */
function captioned(figure, sentences) {
  const width = Math.ceil(Math.max(figure.width, ...sentences.map((text) => printWidth(text) + 16)));
  const added = sentences.map((text, at) => ({ x: 8, y: figure.height + 16 * (at + 1), anchor: "start", text }));
  return { ...figure, width, height: figure.height + 16 * sentences.length + 8, texts: [...figure.texts, ...added] };
}

/** The first and last rows that share a group with this one. */
function reach(cliques, row) {
  const own = cliques.filter(([first, last]) => first <= row && row <= last);
  return own.length ? [own[0][0], own.at(-1)[1]] : [row, row];
}

/** Why the top group here can differ from the leaderboard's ties. */
function besideLeaderboard(view, level) {
  const ties = view.tied.filter(Boolean).length - 1;
  if (!view.testable || ties === level) return null;
  return `The leaderboard marks ${ties} as tied with the best, not ${level}, because it asks a narrower question. `
    + `It tests each pipeline against the best alone (${view.names.length - 1} tests). A group here allows for `
    + `all ${view.p.length.toLocaleString("en")} pairs, and ends at the first pipeline that differs from any in it.`;
}

start(async () => {
  const { view: choice, menus } = narrow(pairedViews());
  const view = await loadPaired(choice);
  return () => {
    const tests = view.tooFew ? ["nemenyi", "wilcoxon"] : ["wilcoxon", "nemenyi"];
    const ranked = view.criticalDifference !== null;
    const test = ranked ? chosen("test", tests) : "wilcoxon";
    const testName = view.overFolds ? `${view.test} with Holm` : TESTS[test];
    const cliques = view.cliques[test];
    const total = view.names.length;
    // Those that failed every fit come last, and belong to no group.
    const working = Math.max(view.failed.filter((share) => share < 1).length, 1);
    const count = Math.min(working, MOST_IN_DIAGRAM);
    const group = (row) => (row < working ? reach(cliques, row).map((end) => Math.min(end, working - 1)) : [row, row]);
    const level = group(0)[1];
    const powerless = test === "wilcoxon" && view.tooFew;
    fill("finding", powerless || [
      el("strong", {}, view.names[0]),
      level ? ` and the next ${level} form a group that no test of a pair separates` : " stands alone at the top",
      ` (${testName}, α = ${view.alpha}).`,
    ]);
    fill("overall", !powerless && el("p", {}, besideLeaderboard(view, level)), el("p", {}, view.overall));
    showMenus(menus, ranked && menu("test", "Test", tests, test, { labels: TESTS }));
    showNotes(view.notes, choice, view.tooFew);

    const drawn = (width) => diagram(view, cliques, count, test === "nemenyi", width);
    const caption = present([
      count < total && `The first ${count}, ranked and tested among all.`,
      `${view.scope}.`,
      `A bar joins pipelines that do not differ significantly (${testName}, alpha = ${view.alpha}).`,
      powerless,
    ]);
    fill("diagram", figureOnPage(drawn(byId("diagram").clientWidth), "Mean ranks; the table below has the same"));
    fill("caption", caption.join(" "));
    for (const [type, written] of [["svg", figureAsSvg], ["pdf", figureAsPdf]]) {
      byId(type).onclick = () => save([written(captioned(drawn(), caption))], type, `cd-${test}`, choice);
    }
    showCommand(ranked && choice,
      test === "nemenyi" && ["--posthoc", test], count < total && ["--top", String(count)], "--diagram", "cd.pdf");
    fill("reach",
      headerRow(["#", "Pipeline", "Mean rank", "", "Grouped with"], 2),
      el("tbody", {}, view.names.map((_, row) => {
        const [first, last] = group(row);
        return el("tr", {},
          el("td", { class: "place" }, row + 1),
          nameCell(view, row),
          el("td", {}, fixed(view.rank[row], 2)),
          rangeCell(view.rank[row], [view.rank[first], view.rank[last]], [1, total]),
          el("td", { class: "muted" }, first < last ? `#${first + 1}–${last + 1}` : "none"));
      })));
  };
});
