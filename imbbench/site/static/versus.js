"use strict";

/** The stored test of columns `a` and `b`, seen from a's side. */
function duelOf(view, a, b) {
  const [first, second] = a < b ? [a, b] : [b, a];
  const at = first * view.names.length - (first * (first + 1)) / 2 + second - first - 1;
  const counts = [view.wins[at], view.ties[at], view.unitCount - view.wins[at] - view.ties[at]];
  // Stored probabilities and intervals are from the side of the best's rival.
  const [chances, gap] = [view.chances, view.bestGap].map((rows) => first === 0 && rows?.[second - 1]);
  return {
    counts: a < b ? counts : counts.reverse(),
    chances: chances && (a === 0 ? chances.toReversed() : chances),
    gap: gap && (a === 0 ? [-gap[1], -gap[0]] : gap),
    p: view.p[at],
    corrections: corrections(view, first, second, at),
  };
}

/** The pair's p on each page that corrects it, the one that the reader came from first. */
function corrections(view, first, second, at) {
  const board = first === 0 && view.testable && {
    page: "the leaderboard", tests: view.names.length - 1, p: view.pBest[second],
    better: !view.tied[second] && view.pBest[second] < view.alpha ? first : null,
  };
  const maps = [view.imbalance, view.features].map(({ treated, plain, pHolm, outcome }) => {
    const cell = treated.findIndex((one, index) =>
      Math.min(one, plain[index]) === first && Math.max(one, plain[index]) === second);
    return cell >= 0 && {
      page: "the resampling page", tests: treated.length, p: pHolm[cell],
      better: [plain[cell], null, treated[cell]][outcome[cell] + 1],
    };
  });
  const all = { tests: view.p.length, p: view.pHolm[at], better: [second, null, first][view.outcome[at] + 1] };
  return present(address().get("from") === "map" ? [maps, board, all] : [board, maps, all]);
}

const side = (view, change) => (!change ? "" : change > 0 !== view.lowerIsBetter ? "better" : "worse");

const setsIn = (view, unit) => [...view.sets.keys()].filter((at) => view.sets[at].unit === unit);

/** The units' names; a family of one goes by the name of its data set. */
const rowNames = (view) =>
  view.unitNames.map((unit) => (view.overFolds || view.grouped ? unit : view.sets[setsIn(view, unit)[0]].name));

function drawScores(view, a, b) {
  const size = Math.min(byId("chart").clientWidth, 560);
  const [names, scores] = view.grouped ? [view.sets.map(({ name }) => name), view.setScores] : [rowNames(view), view.unitScores];
  const span = extent([...scores[a], ...scores[b]]);
  const axis = (letter, column) => ({ span, ticks: ticks(span, 6), title: `${letter}: ${view.names[column]}` });
  const plot = frame(size, size - 10, axis("B", b), axis("A", a));
  const dots = names.map((name, at) => {
    const [ofA, ofB] = [scores[a][at], scores[b][at]];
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
  const overSets = (column) => show.score(view.setScores[column].reduce((sum, x) => sum + x) / view.sets.length);
  const facts = [
    [`Mean ${view.metric} of A`, show.score(view.mean[a]) + failed(a)],
    [`Mean ${view.metric} of B`, show.score(view.mean[b]) + failed(b)],
    ["A less B", show.change(view.mean[a] - view.mean[b])],
    duel.gap && ["Its 95% interval", duel.gap.map(show.change).join(" to ")],
    view.grouped && [`A and B with each of the ${view.sets.length} data sets counted`, `${overSets(a)} and ${overSets(b)}`],
    ...duel.corrections.slice(0, -1).map(({ page, tests, p }) => [`p on ${page} (Holm over ${tests})`, show.p(p)]),
    view.unitCount > 1 && [`p for this pair alone (${view.test})`, show.p(duel.p)],
    view.unitCount > 1 && view.p.length > 1
      && [`p with Holm over all ${view.p.length.toLocaleString("en")} pairs`, show.p(duel.corrections.at(-1).p)],
  ].filter(Boolean);
  const chance = (value) => (value > 0.99 ? ">99%" : value < 0.01 ? "<1%" : show.percent(value));
  fill("figures",
    threeWays(`Over ${view.units}`, ["A wins", "Ties", "B wins"], duel.counts, String),
    el("dl", { class: "facts" }, facts.map(([label, value]) => [el("dt", {}, label), el("dd", {}, value)])),
    duel.chances
      ? threeWays("Bayesian probabilities", ["A is better", `Within ±${show.score(view.rope)}`, "B is better"], duel.chances, chance)
      : view.unitCount > 1 && el("p", { class: "caption" }, "For this pair's Bayesian probabilities, run ",
        el("code", {}, "imbbench compare"), " with B as its ", el("code", {}, "--baseline"), "."));
}

const pIs = (p) => `p\u00a0=\u00a0${show.p(p)}`.replace("=\u00a0<", "<\u00a0");

function conclusion(view, a, b, duel) {
  const name = (column) => el("strong", {}, view.names[column]);
  const [wins, , losses] = duel.counts;
  if (!wins && !losses) return [name(a), " and ", name(b), ` tie on all ${view.units}.`];
  const { page, tests, p, better } = duel.corrections[0];
  const corrected = page
    ? `${pIs(p)}, as on ${page}, which allows for ${tests} test${tests > 1 ? "s" : ""}`
    : `${pIs(p)}, allowing for all pairs`;
  let verdict = `The difference is not significant (${corrected}).`;
  if (better !== null) {
    verdict = `${view.names[better]} is significantly better (${corrected}).`;
  } else if (duel.p < view.alpha) {
    verdict = `That would be significant for a pair chosen beforehand, but not for one of many (${corrected}).`;
  } else if (view.pairTooFew) {
    verdict = view.pairTooFew;
  }
  return [name(a), " beats ", name(b), ` on ${wins} of ${view.units} and loses on ${losses}. ${verdict}`];
}

/** A row for each unit, so that the columns average to the means shown; its sets follow it. */
function listScores(view, a, b) {
  const figures = (scores, at) => {
    const change = scores[a][at] - scores[b][at];
    return [
      [a, b].map((column) => el("td", {}, show.score(scores[column][at]))),
      el("td", { class: side(view, change) }, show.change(change)),
    ];
  };
  const row = (kind, name, cells) => el("tr", { class: kind }, el("th", { scope: "row", class: "spec" }, name), cells);
  const link = (at) => el("a", { href: view.sets[at].href }, view.sets[at].name);
  const change = (at) => view.unitScores[a][at] - view.unitScores[b][at];
  const order = [...view.unitNames.keys()].sort((first, second) => change(second) - change(first));
  const title = view.overFolds ? "Fold" : view.grouped ? "Family, and its data sets" : "Data set";
  fill("points",
    headerRow([title, `A: ${view.names[a]}`, `B: ${view.names[b]}`, "A less B"]),
    el("tbody", {}, order.map((at) => {
      const sets = view.overFolds ? [] : setsIn(view, view.unitNames[at]);
      return [
        row("unit", sets.length === 1 ? link(sets[0]) : view.unitNames[at], figures(view.unitScores, at)),
        sets.length > 1 && sets.map((set) => row("member", link(set), figures(view.setScores, set))),
      ];
    })));
}

start(async () => {
  const { view: choice, menus } = narrow(pairedViews());
  const view = await loadPaired(choice);
  return () => {
    const [wantA, wantB] = [address().get("a"), address().get("b")];
    const nameA = wantA ?? view.names.find((name) => name !== wantB) ?? view.names[0];
    const nameB = (wantB !== nameA && wantB) || view.names.find((name) => name !== nameA);
    // Whatever is chosen next, the pair on show stays, even where it was only the default.
    const also = () => ({ a: nameA, b: nameB });
    const picker = (letter, name, other) => {
      const names = [...new Set(present([name, view.names.filter((each) => letter === "a" || each !== other)]))];
      return menu(letter, `Pipeline ${letter.toUpperCase()}`, names.sort(), name, { also, wide: true });
    };
    showMenus(picker("a", nameA, nameB), picker("b", nameB, nameA), present(menus).map((one) => ({ ...one, also })));
    const absent = present([nameA, nameB]).filter((name) => !view.names.includes(name));
    byId("duel").hidden = !nameB || absent.length > 0;
    showNotes(view.notes, choice, view.pairTooFew);
    if (absent.length) {
      return fill("finding", `Not run there: ${choice.suite} has no complete ${view.metric} results for ${absent.join(" or ")}. `,
        "Choose another pipeline or suite.");
    }
    if (!nameB) return fill("finding", `There is nothing to compare ${nameA} with.`);
    const [a, b] = [nameA, nameB].map((name) => view.names.indexOf(name));
    const duel = duelOf(view, a, b);
    fill("finding", conclusion(view, a, b, duel));
    drawScores(view, a, b);
    drawFigures(view, a, b, duel);
    fill("caption", `${view.scope}. Each dot is a ${view.overFolds ? "fold" : "data set"}.`,
      view.grouped && " Means and tests count each family once, as the mean of its data sets.");
    listScores(view, a, b);
    showCommand(choice, "--baseline", nameB);
  };
});
