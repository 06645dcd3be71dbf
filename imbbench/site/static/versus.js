"use strict";

/** The stored test of columns `a` and `b`, seen from a's side. */
function duelOf(view, a, b) {
  const [first, second] = a < b ? [a, b] : [b, a];
  const at = first * view.names.length - (first * (first + 1)) / 2 + second - first - 1;
  const counts = [view.wins[at], view.ties[at], view.unitCount - view.wins[at] - view.ties[at]];
  // Stored probabilities are from the side of the best's rival.
  const chances = first === 0 ? [...view.chances[second]] : null;
  return {
    counts: a < b ? counts : counts.reverse(),
    chances: a === 0 ? chances.reverse() : chances,
    outcome: a < b ? view.outcome[at] : -view.outcome[at],
    p: view.p[at],
    pHolm: view.pHolm[at],
  };
}

const side = (view, change) => (!change ? "" : change > 0 !== view.lowerIsBetter ? "better" : "worse");

function drawScores(view, a, b) {
  const size = Math.min(byId("chart").clientWidth, 560);
  const span = extent([...view.scores[a], ...view.scores[b]]);
  const axis = (letter, column) => ({ span, ticks: ticks(span, 6), title: `${letter}: ${view.names[column]}` });
  const plot = frame(size, size - 10, axis("B", b), axis("A", a));
  const dots = view.points.map(({ name }, at) => {
    const [ofA, ofB] = [view.scores[a][at], view.scores[b][at]];
    return svg("circle", {
      cx: plot.x(ofB), cy: plot.y(ofA), r: 5, class: `point ${side(view, ofA - ofB)}`,
      "data-tip": `${name}\nA ${show.score(ofA)} · B ${show.score(ofB)}`,
    });
  });
  const [above, below] = view.lowerIsBetter ? ["B", "A"] : ["A", "B"];
  fill("chart", canvas(size, size - 10, `${view.metric} of A against B; the table below has the same`,
    plot.parts,
    svgPath("chance", `M${plot.left} ${plot.bottom}L${plot.right} ${plot.top}`),
    svgText(plot.left + 8, plot.top + 16, "start", `${above} is better`, "label"),
    svgText(plot.right - 8, plot.bottom - 10, "end", `${below} is better`, "label"),
    dots));
}

/** Three figures, for A, neither and B, over a bar in their proportions. */
function threeWays(title, labels, values, format) {
  const kinds = ["better", "", "worse"];
  return [
    el("h3", {}, title),
    el("dl", { class: "tiles" }, values.map((value, at) =>
      el("div", {}, el("dt", {}, labels[at]), el("dd", { class: kinds[at] }, format(value))))),
    el("div", { class: "split" }, values.map((value, at) =>
      value > 0 && el("i", { class: kinds[at], style: `flex:${1000 * value}` }))),
  ];
}

function drawFigures(view, a, b, duel) {
  const failed = (column) => (view.failed[column] ? ` (${show.share(view.failed[column])} failed)` : "");
  const pairs = view.p.length.toLocaleString("en");
  const facts = [
    [`Mean ${view.metric} of A`, show.score(view.mean[a]) + failed(a)],
    [`Mean ${view.metric} of B`, show.score(view.mean[b]) + failed(b)],
    ["A less B", show.change(view.mean[a] - view.mean[b])],
    [`p for this pair alone (${view.test})`, show.p(duel.p)],
    view.p.length > 1 && [`p with Holm over all ${pairs} pairs`, show.p(duel.pHolm)],
  ].filter(Boolean);
  const chance = (value) => (value > 0.99 ? ">99%" : value < 0.01 ? "<1%" : show.percent(value));
  fill("figures",
    threeWays(`Over ${view.units}`, ["A wins", "Ties", "B wins"], duel.counts, String),
    el("dl", { class: "facts" }, facts.map(([label, value]) => [el("dt", {}, label), el("dd", {}, value)])),
    duel.chances
      ? threeWays("Bayesian probabilities", ["A is better", `Within ±${view.rope}`, "B is better"], duel.chances, chance)
      : el("p", { class: "caption" }, `Bayesian probabilities are shown against the best, ${view.names[0]}. `,
        "For any other pair, run ", el("code", {}, "imbbench compare DIR --baseline B"), "."));
}

const pIs = (p) => `p\u00a0=\u00a0${show.p(p)}`.replace("=\u00a0<", "<\u00a0");

function conclusion(view, a, b, duel) {
  const name = (column) => el("strong", {}, view.names[column]);
  const [wins, , losses] = duel.counts;
  if (!wins && !losses) return [name(a), " and ", name(b), ` tie on all ${view.units}.`];
  let verdict = `The difference is not significant (${pIs(duel.p)}).`;
  if (duel.outcome) {
    verdict = `${view.names[duel.outcome > 0 ? a : b]} is significantly better, even after correcting for all pairs.`;
  } else if (duel.p < view.alpha) {
    verdict = `That is significant for a pair chosen beforehand (${pIs(duel.p)}), but not after correcting for all pairs.`;
  } else if (view.pairTooFew) {
    verdict = view.pairTooFew;
  }
  return [name(a), " beats ", name(b), ` on ${wins} of ${view.units} and loses on ${losses}. ${verdict}`];
}

function listScores(view, a, b) {
  const change = (at) => view.scores[a][at] - view.scores[b][at];
  const order = [...view.points.keys()].sort((first, second) => change(second) - change(first));
  fill("points",
    headerRow([view.overFolds ? "Fold" : "Data set", `A: ${view.names[a]}`, `B: ${view.names[b]}`, "A less B"]),
    el("tbody", {}, order.map((at) => {
      const { name, href } = view.points[at];
      return el("tr", {},
        el("th", { scope: "row", class: "spec" }, href ? el("a", { href }, name) : name),
        [a, b].map((column) => el("td", {}, show.score(view.scores[column][at]))),
        el("td", { class: side(view, change(at)) }, show.change(change(at))));
    })));
}

start(async () => {
  const { view: choice, menus } = narrow(wholeSuites());
  const view = await load("pairs", choice);
  return () => {
    const nameA = chosen("a", view.names);
    const rivals = view.names.filter((name) => name !== nameA);
    const nameB = chosen("b", rivals);
    const pickers = present([
      menu("a", "Pipeline A", [...view.names].sort(), nameA),
      menu("b", "Pipeline B", rivals.sort(), nameB),
    ]);
    for (const picker of pickers) picker.className = "wide";
    fill("controls", pickers, menus);
    showNotes(view.notes);
    byId("duel").hidden = !rivals.length;
    if (!rivals.length) return fill("finding", `There is nothing to compare ${nameA} with.`);
    const [a, b] = [nameA, nameB].map((name) => view.names.indexOf(name));
    const duel = duelOf(view, a, b);
    fill("finding", conclusion(view, a, b, duel));
    drawScores(view, a, b);
    drawFigures(view, a, b, duel);
    fill("caption", `${view.scope}. Each dot is a ${view.overFolds ? "fold" : "data set"}.`);
    listScores(view, a, b);
  };
});
