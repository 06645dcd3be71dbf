"use strict";

/** The table's columns: `values` to sort by, `best` the direction of a first click. */
function columnsOf(view, choice) {
  const plain = (format) => (value) => el("td", {}, format(value));
  // The bars make way for the analyst's measures.
  const drawn = view.beside.length < 3;
  const withRange = (text, detail, ...range) => [
    el("td", {}, text, detail && el("small", { class: view.alone && "keep" }, detail)),
    drawn && rangeCell(...range),
  ];
  const rank = {
    key: "rank", title: "Mean rank", values: view.rank, best: 1, drawn,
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
  if (view.margin) {
    const ends = view.mean.map((value, row) => [value - view.margin[row], value + view.margin[row]]);
    const span = extent(ends.flat());
    mean.drawn = drawn;
    mean.cell = (value, row) =>
      withRange(show.score(value), `±${show.score(view.margin[row])}`, value, ends[row], span);
  }
  const duel = (p, row) => {
    const href = duelLink(choice, view.names[row], view.names[0]);
    return el("td", {}, row && choice.paired ? el("a", { href }, show.p(p)) : show.p(p));
  };
  return present([
    !view.alone && rank,
    mean,
    view.beside.map(({ metric, summary, mean: values }, at) => ({
      key: at ? `beside-${at}` : "beside", title: metric, values, best: -1, tip: summary, cell: plain(show.score),
    })),
    !view.alone && {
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
    view.failed.some(Boolean) && {
      key: "failed", title: "Failed", values: view.failed, best: 1,
      tip: "Fits that failed or timed out. Each takes the worst score of its fold.",
      cell: (share) => el("td", { class: share ? "worse" : "muted" }, show.share(share)),
    },
  ]);
}

const hiddenKinds = () => present((address().get("hide") ?? "").split(","));

/** Whether the table shows only its contenders: the reader has neither opened nor narrowed it. */
const folded = () => !["rows", "q", "hide"].some((name) => address().get(name));

function visibleRows(view, sort) {
  const words = (address().get("q") ?? "").toLowerCase().split(/\s+/);
  const hidden = hiddenKinds();
  const rows = (folded() ? view.contenders : [...view.names.keys()]).filter((row) => {
    const name = view.names[row];
    const { kinds } = catalogue.pipelines.get(name);
    return words.every((word) => name.toLowerCase().includes(word))
      && kinds.some((kind) => !hidden.includes(kind));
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
  if (typeof value === "number") return Number(value.toPrecision(12));
  if (typeof value !== "string") return value ?? "";
  // A spreadsheet would run text that starts like a formula.
  return `"${value.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`;
}

/** The rows shown, with the columns that apply to the view, and the view itself on each row. */
function download(view, rows, choice) {
  const ranked = (values) => !view.alone && values;
  const columns = [
    ["place", view.place], ["pipeline", view.names], ["mean_rank", ranked(view.rank)],
    ["rank_low", view.interval?.map(([low]) => low)],
    ["rank_high", view.interval?.map(([, high]) => high)],
    [view.metric, view.mean], ["margin", view.margin],
    ...view.beside.map(({ metric, mean }) => [metric, mean]),
    ["win_rate", ranked(view.winRate)], ["p_holm_against_best", view.testable && view.pBest],
    ["tied_with_best", view.testable && view.tied],
    ["fit_seconds", view.metric !== "fit_seconds" && view.seconds], ["failed", view.failed],
    ...Object.entries({ suite: choice.suite, subset: choice.band, ranked_by: choice.metric, unit: choice.unit })
      .map(([header, value]) => [header, view.names.map(() => value)]),
  ].filter(([, values]) => values);
  const lines = [
    columns.map(([header]) => header),
    ...rows.map((row) => columns.map(([, values]) => values[row])),
  ].map((line) => `${line.map(csvCell).join()}\r\n`);
  save(lines, "csv", "leaderboard", choice);
}

function drawBoard(view, choice) {
  const figures = columnsOf(view, choice);
  const columns = [
    { key: "place", title: "#", kind: "place", values: [...view.names.keys()], best: 1 },
    { key: "name", title: "Pipeline", kind: "text name", values: view.names, best: 1 },
    ...figures,
  ];
  const column = columns.find(({ key }) => key === address().get("sort")) ?? columns[0];
  const sort = { column, direction: address().get("order") === "down" ? -1 : 1 };
  const rows = visibleRows(view, sort);
  const line = (row) => {
    const tied = isTied(view, row);
    return el("tr", { class: tied && "tied" },
      el("td", { class: "place" }, tied && mark(), view.place[row]),
      nameCell(view, row),
      figures.map(({ cell, values }) => cell(values[row], row)));
  };
  fill("ranking",
    el("thead", {}, el("tr", {}, columns.map((each) => headerCell(each, sort)))),
    el("tbody", {}, rows.map(line)));
  const total = view.names.length;
  const which = folded() ? ", the best of each model first" : "";
  fill("caption", rows.length < total && `Showing ${rows.length} of ${total}${which}; ranks and tests still count all. `,
    `${view.scope}.`);
  byId("more").hidden = view.contenders.length === total || !(folded() || rows.length === total);
  byId("more").textContent = folded() ? `Show all ${total} pipelines` : "Show only the contenders";
  byId("more").onclick = () => choose({ rows: folded() ? "all" : "", at: !folded() && "leaderboard" });
  byId("download").onclick = () => download(view, rows, choice);
  // On a narrow screen, bring the column that is sorted by out from behind the edge.
  const [box, header] = [byId("ranking").parentNode, byId(`sort-${column.key}`).parentNode];
  const beyond = header.getBoundingClientRect().right - box.getBoundingClientRect().right;
  if (beyond > 0 && column.key !== "place") box.scrollLeft += beyond;
}

byId("search").oninput = ({ target }) => choose({ q: target.value });

start(async () => {
  const { view: choice, menus } = narrow(catalogue.views);
  const view = await load("board", choice);
  return () => {
    const best = view.names[0];
    const leads = view.finding.startsWith(`${best} `);
    fill("finding", leads ? [el("strong", {}, best), view.finding.slice(best.length)] : view.finding);
    fill("baseline", view.baseline);
    byId("baseline").hidden = !view.baseline;
    fill("advice", view.advice.map((paragraph) => el("p", {}, paragraph)),
      view.testable && el("p", {}, "A", mark(), " marks those that are not significantly worse than the best."));
    showMenus(menus);
    showNotes(view.notes, choice, !view.testable && view.names.length > 1);
    fill("kinds", kindSwitches(view));
    if (document.activeElement !== byId("search")) byId("search").value = address().get("q") ?? "";
    byId("board").hidden = false;
    drawBoard(view, choice);
    byId("winner").hidden = !view.code;
    byId("winner").querySelector("code").textContent = view.code;
    showCommand(choice);
  };
});
