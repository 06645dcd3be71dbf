"use strict";

// The change at which a cell's colour is strongest; the same in every map, so that they compare.
// For a metric in units such as money, it is that share of the best score.
const FULL_COLOUR = 0.1;

function heatCell(view, effects, at, choice) {
  if (at === undefined) return el("td", {}, "·");
  const [change, outcome] = [effects.difference[at], effects.outcome[at]];
  const [a, b] = [view.names[effects.treated[at]], view.names[effects.plain[at]]];
  const [wins, ties] = [effects.wins[at], effects.ties[at]];
  const colour = change > 0 !== view.lowerIsBetter ? "better" : "worse";
  const strength = 90 * Math.min(Math.abs(change) / (FULL_COLOUR * Math.max(Math.abs(view.mean[0]), 1)), 1) ** 0.75;
  const failed = Math.max(view.failed[effects.treated[at]], view.failed[effects.plain[at]]);
  const tip = present([
    `${a} against ${b}`,
    `Win/tie/loss ${wins}/${ties}/${view.unitCount - wins - ties} over ${view.units}`,
    `p ${show.p(effects.p[at])}; with Holm ${show.p(effects.pHolm[at])}`,
    failed > 0 && `${show.share(failed)} of fits failed`,
  ]).join("\n");
  const href = duelLink(choice, a, b, { from: "map" });
  const style = `background:color-mix(in srgb,var(--${colour}-fill) ${strength}%,var(--faint))`;
  return el("td", { style, class: outcome !== 0 && "significant" },
    el("a", { href: choice.paired && href, tabindex: 0, "data-tip": tip },
      show.change(change), failed > 0 && "†",
      outcome !== 0 && el("sup", {}, outcome > 0 ? " ▲" : " ▼")));
}

function heatMap(view, kind, choice) {
  const effects = view[kind];
  if (!effects.treatment.length) return null;
  const contexts = effects.plain.map((column) => view.names[column]);
  const distinct = (names) => [...new Set(names)].sort();
  const cells = new Map(effects.treatment.map((name, at) => [`${name}\n${contexts[at]}`, at]));
  const cell = (treatment, context) => heatCell(view, effects, cells.get(`${treatment}\n${context}`), choice);
  const treatments = (resamples) =>
    distinct(effects.treatment.filter((_, at) => effects.resamples[at] === resamples));
  // Feature steps are few and their contexts many, so that map lies the other way round.
  const sideways = kind === "features";
  const columns = sideways ? treatments(false) : distinct(contexts);
  const groups = sideways
    ? [["", distinct(contexts)]]
    : [
      ["Resampling", treatments(true).filter((name) => !name.includes(" + "))],
      ["Without resampling", treatments(false)],
      ["Both", treatments(true).filter((name) => name.includes(" + "))],
    ];
  const body = groups.filter(([, rows]) => rows.length).map(([title, rows]) =>
    el("tbody", {},
      title && el("tr", {}, el("th", { class: "group", scope: "rowgroup" }, title)),
      rows.map((row) => el("tr", {},
        el("th", { scope: "row" }, row),
        columns.map((column) => (sideways ? cell(column, row) : cell(row, column)))))));
  const head = headerRow([sideways ? "Pipeline" : "Added", ...columns]);
  return el("div", { class: "card padded" },
    el("h3", {}, `Change in ${view.metric}`, view.lowerIsBetter && " (lower is better)"),
    el("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": `Change in ${view.metric}` },
      el("table", { class: "heat" }, head, body)));
}

/** The maps with their key, which stays in sight while any of them is. */
function keyed(maps, view, against) {
  return maps.length > 0 && [
    el("div", {},
      el("div", { class: "maps" }, maps),
      el("p", { class: "key" },
        el("b", { class: "better" }, "Blue"), " is better than ", against, " and ", el("b", { class: "worse" }, "orange"),
        " worse. ▲ ▼ significant. † includes failed fits.")),
    el("p", { class: "caption" },
      `Each cell is the mean change, paired over ${view.units} (${view.test} with Holm over each map, α = ${view.alpha}).`),
  ];
}

start(async () => {
  const { views, menus } = narrow(catalogue.views, ["suite", "band"]);
  const metrics = [...new Set(views.map(({ metric }) => metric))].filter((name) => name !== "fit_seconds");
  const [choices, shownMetrics] = [[], {}];
  for (const [name, title, thresholded, usual] of [
    ["ranking", "Ranking metric", false, "average_precision"],
    ["thresholded", "Thresholded metric", true, "f1"],
  ]) {
    const values = metrics.filter((metric) => catalogue.thresholded.includes(metric) === thresholded);
    const wishes = [address().get("metric"), address().get(name), metrics[0], usual, values[0]];
    const metric = wishes.find((wish) => values.includes(wish));
    menus.push(menu(name, title, values, metric, { also: (picked) => ({ ...shownMetrics, metric: picked }) }));
    if (metric) shownMetrics[name] = metric;
    if (metric) choices.push(narrow(views.filter((view) => view.metric === metric), ["unit"]));
  }
  const shown = Object.values(shownMetrics);
  if (!shown.includes(address().get("metric"))) noteIfUnmet("metric", shown.join(" and "));
  const boards = await Promise.all(choices.map(({ view }) => load("board", view)));
  return () => {
    const maps = (kind) => present(boards.map((board, at) => heatMap(board, kind, choices[at].view)));
    const [imbalance, features] = [maps("imbalance"), maps("features")];
    const finding = present(boards.map((board) => board.resamplingFinding)).join(" ");
    fill("finding",
      el("p", { class: "finding" }, finding
        || "These results cannot say: no classifier here was run both with and without a sampler."),
      el("p", { class: "advice" }, present(boards.map((board) => board.plainFindings)).join(" ")),
      el("p", { class: "advice" }, boards.at(-1)?.thresholdFinding));
    showMenus(menus, choices[0]?.menus);
    const tooFew = present(boards.map((board) => [board.imbalance.tooFew, board.features.tooFew]));
    showNotes(boards.map((board) => board.notes), choices[0]?.view, tooFew.length > 0, tooFew);
    const bare = boards[0]?.imbalance.plain.map((column) => boards[0].names[column]).sort()[0];
    showCommand(bare && choices[0].view, "--baseline", bare);
    fill("maps",
      keyed(imbalance, boards[0], "the bare classifier"),
      features.length > 0 && el("h2", {}, "Do feature steps help?"),
      keyed(features, boards[0], "the pipeline without the step"));
  };
});
