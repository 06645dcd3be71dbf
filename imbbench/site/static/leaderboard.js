"use strict";

/** The table's columns: `values` to sort by, `best` the direction of a first click. */
function columnsOf(view) {
  const plain = (format) => (value) => el("td", {}, format(value));
  const withRange = (text, detail, ...range) => [
    el("td", {}, text, detail && el("small", { class: view.overFolds && "keep" }, detail)),
    rangeCell(...range),
  ];
  const rank = {
    key: "rank", title: "Mean rank", values: view.rank, best: 1, drawn: true,
    tip: "The mean of its ranks over the units; 1 is best. With its 95% bootstrap interval.",
    cell(value, row) {
      const interval = view.interval?.[row];
      const detail = interval?.map((end) => fixed(end, 1)).join("–");
      return withRange(fixed(value, 2), detail, value, interval ?? [value, value], [1, view.names.length]);
    },
  };
  const mean = {
    key: "score", title: view.metric, values: view.mean, best: view.lowerIsBetter ? 1 : -1,
    tip: view.summary, cell: plain(show.score),
  };
  if (view.overFolds) {
    const ends = view.mean.map((value, row) => [value - view.margin[row], value + view.margin[row]]);
    const span = extent(ends.flat());
    mean.drawn = true;
    mean.cell = (value, row) =>
      withRange(show.score(value), `±${view.margin[row].toFixed(3)}`, value, ends[row], span);
  }
  const duel = (p, row) => {
    const href = linkTo("versus.html", { a: view.names[row], b: view.names[0] });
    const whole = chosen("band", catalogue.views.map(({ band }) => band)) === "all";
    return el("td", {}, row && whole ? el("a", { href }, show.p(p)) : show.p(p));
  };
  return present([
    !view.overFolds && rank,
    mean,
    view.companion && {
      key: "beside", title: view.companion, values: view.companionMean, best: -1,
      tip: "A threshold cannot change a ranking metric, so one of each kind is shown.",
      cell: plain(show.score),
    },
    !view.overFolds && {
      key: "wins", title: "Win rate", values: view.winRate, best: -1, cell: plain(show.percent),
      tip: "The share of duels won against the other pipelines, over all units. A tie counts half.",
    },
    view.testable && {
      key: "p", title: "p against best", values: view.pBest, best: -1, cell: duel,
      tip: `${view.test} against the best, with Holm's correction over this column.`,
    },
    view.seconds && {
      key: "time", title: "Fit time", values: view.seconds, best: 1, cell: plain(show.seconds),
      tip: "The mean time to fit the whole pipeline on one fold.",
    },
    {
      key: "failed", title: "Failed", values: view.failed, best: 1,
      tip: "Fits that failed or timed out. Each takes the worst score of its fold.",
      cell: (share) => el("td", { class: share ? "worse" : "muted" }, show.share(share)),
    },
  ]);
}

const mark = () => el("span", { class: "mark", role: "img", "aria-label": "ties with the best" });
const hiddenKinds = () => present((address().get("hide") ?? "").split(","));

function visibleRows(view, sort) {
  const words = (address().get("q") ?? "").toLowerCase().split(/\s+/);
  const hidden = hiddenKinds();
  const rows = [...view.names.keys()].filter((row) => {
    const name = view.names[row];
    const { kinds } = catalogue.pipelines.get(name);
    return words.every((word) => name.toLowerCase().includes(word))
      && !kinds.some((kind) => hidden.includes(kind));
  });
  return rows.sort((first, second) => {
    const [a, b] = [sort.column.values[first], sort.column.values[second]];
    if (a === null || b === null) return (a === null) - (b === null);
    return sort.direction * ((a > b) - (a < b));
  });
}

function headerCell(column, sort) {
  const active = column === sort.column;
  const direction = active ? -sort.direction : column.best;
  const onclick = () => choose({ sort: column.key, order: direction > 0 ? "up" : "down" });
  const button = el("button",
    { type: "button", id: `sort-${column.key}`, "data-tip": column.tip, onclick },
    breakable(column.title));
  const order = active && (sort.direction > 0 ? "ascending" : "descending");
  return [
    el("th", { scope: "col", class: column.kind, "aria-sort": order }, button),
    column.drawn && el("td", { class: "range-cell" }),
  ];
}

function kindSwitches(view) {
  const used = new Set(view.names.flatMap((name) => catalogue.pipelines.get(name).kinds));
  const hidden = hiddenKinds();
  return Object.entries(catalogue.kinds).filter(([kind]) => used.has(kind)).map(([kind, label]) => {
    const others = hidden.filter((each) => each !== kind);
    const onchange = ({ target }) => choose({ hide: (target.checked ? others : [...others, kind]).join() });
    const checked = !hidden.includes(kind);
    return el("label", {}, el("input", { type: "checkbox", id: `kind-${kind}`, checked, onchange }), label);
  });
}

function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  // A spreadsheet would run text that starts like a formula.
  return `"${value.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`;
}

function download(view, rows, unit) {
  const columns = [
    ["place", view.place], ["pipeline", view.names], ["mean_rank", view.rank],
    ["rank_low", view.interval?.map(([low]) => low)],
    ["rank_high", view.interval?.map(([, high]) => high)],
    [view.metric, view.mean], ["margin", view.margin], [view.companion, view.companionMean],
    ["win_rate", view.winRate], ["p_holm_against_best", view.pBest],
    ["tied_with_best", view.testable && view.tied],
    ["fit_seconds", view.metric !== "fit_seconds" && view.seconds], ["failed", view.failed],
    ["unit", view.names.map(() => unit)],
  ].filter(([, values]) => values);
  const lines = [
    columns.map(([header]) => header),
    ...rows.map((row) => columns.map(([, values]) => values[row])),
  ].map((line) => `${line.map(csvCell).join()}\r\n`);
  const href = URL.createObjectURL(new Blob(lines, { type: "text/csv" }));
  el("a", { href, download: "leaderboard.csv" }).click();
}

function drawBoard(view, unit) {
  const figures = columnsOf(view);
  const columns = [
    { key: "place", title: "#", kind: "place", values: [...view.names.keys()], best: 1 },
    { key: "name", title: "Pipeline", kind: "text", values: view.names, best: 1 },
    ...figures,
  ];
  const column = columns.find(({ key }) => key === address().get("sort")) ?? columns[0];
  const sort = { column, direction: address().get("order") === "down" ? -1 : 1 };
  const rows = visibleRows(view, sort);
  const line = (row) => {
    const tied = view.testable && view.tied[row];
    return el("tr", { class: tied && "tied" },
      el("td", { class: "place" }, tied && mark(), view.place[row]),
      nameCell(view, row),
      figures.map(({ cell, values }) => cell(values[row], row)));
  };
  fill("ranking",
    el("thead", {}, el("tr", {}, columns.map((each) => headerCell(each, sort)))),
    el("tbody", {}, rows.map(line)));
  const narrowed = `Showing ${rows.length} of ${view.names.length}; ranks and tests still count all. `;
  fill("caption", rows.length < view.names.length && narrowed, `${view.scope}.`);
  byId("download").onclick = () => download(view, rows, unit);
}

byId("search").oninput = ({ target }) => choose({ q: target.value });

start(async () => {
  const { view: choice, menus } = narrow(catalogue.views);
  const view = await load("board", choice);
  return () => {
    const best = view.names[0];
    const leads = view.finding.startsWith(`${best} `);
    fill("finding", leads ? [el("strong", {}, best), view.finding.slice(best.length)] : view.finding);
    fill("advice", view.advice.map((paragraph) => el("p", {}, paragraph)),
      view.testable && el("p", {}, "A", mark(), " marks those that are not significantly worse than the best."));
    fill("controls", menus);
    showNotes(view.notes);
    fill("kinds", kindSwitches(view));
    if (document.activeElement !== byId("search")) byId("search").value = address().get("q") ?? "";
    drawBoard(view, choice.unit);
    byId("board").hidden = false;
    byId("winner").hidden = !view.code;
    byId("winner").querySelector("code").textContent = view.code;
  };
});
