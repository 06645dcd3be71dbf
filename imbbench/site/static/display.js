// Elements and number formats. Names only ever become text nodes, never markup.
"use strict";

const byId = (id) => document.getElementById(id);
const present = (items) => items.flat(Infinity).filter((item) => item || item === 0);

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value === true) node.setAttribute(name, "");
    else if (value || value === 0) node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}
const el = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);
const fill = (id, ...children) => byId(id).replaceChildren(...present(children));

/** Rounds exact halves to even, as Python does, so that 17.125 reads the same on every page. */
function fixed(value, decimals) {
  const scaled = value * 10 ** decimals;
  const down = Number.isInteger(value * 2 ** (decimals + 1)) && scaled % 2 === 0.5;
  return (down ? Math.floor(scaled) / 10 ** decimals : value).toFixed(decimals);
}

const show = {
  score(value) {
    if (value === null) return "–";
    const size = Math.abs(value);
    let text = size >= 1000 ? Number(fixed(size, 0)).toLocaleString("en") : fixed(size, 3);
    if ((size > 0 && size < 5e-4) || size >= 1e12) text = size.toExponential(1);
    return value < 0 ? `−${text}` : text;
  },
  change(value) {
    return Math.abs(value) < 5e-4 ? "0.000" : `${value > 0 ? "+" : ""}${show.score(value)}`;
  },
  p(p) {
    if (p === null) return "–";
    if (p < 1e-16) return "<1e-16";
    return p < 0.001 ? p.toExponential(1) : fixed(p, p < 0.1 ? 4 : 2);
  },
  seconds(seconds) {
    if (seconds === null) return "–";
    if (seconds < 0.9995) return `${(seconds * 1000).toFixed(seconds < 0.01 ? 1 : 0)} ms`;
    return `${seconds.toFixed(seconds < 100 ? 1 : 0)} s`;
  },
  percent: (share) => `${fixed(share * 100, 0)}%`,
  share: (share) => (!share ? "0%" : share < 0.001 ? "<0.1%" : `${(share * 100).toFixed(1)}%`),
};

/** Text that may wrap after an underscore, a plus or a bracket. */
const breakable = (text) =>
  text.split(/(?<=[_+(])/).map((piece) => [piece, /[_+(]$/.test(piece) && el("wbr")]);

/** A pipeline's name, each method in it linked to its page. */
function linkedName(spec) {
  const { parts } = catalogue.pipelines.get(spec);
  return parts.map(([text, href]) => (href ? el("a", { href }, breakable(text)) : breakable(text)));
}

function nameCell(view, row) {
  const failed = view.failed[row];
  const { failures, baseline } = catalogue.pipelines.get(view.names[row]);
  return el("th", { scope: "row", class: "spec" }, linkedName(view.names[row]),
    baseline && el("span", { class: "badge quiet" }, "baseline"),
    failed > 0 && el("a", { class: "badge", href: failures }, `${show.share(failed)} failed`));
}

/** A header row whose first `textColumns` cells are aligned left; the last of them is over the names. */
function headerRow(labels, textColumns = 1) {
  const kind = (at) => at < textColumns && (at === textColumns - 1 ? "text name" : "text");
  const cell = (label, at) => el("th", { scope: "col", class: kind(at) }, breakable(label));
  return el("thead", {}, el("tr", {}, labels.map(cell)));
}

/** A dot at `value` on a bar from `low` to `high`, in a cell that spans `from` to `to`. */
function rangeCell(value, [low, high], [from, to]) {
  const at = (x) => (100 * (x - from)) / (to - from || 1);
  const bar = el("i", { style: `left:${at(low)}%;width:${at(high) - at(low)}%` });
  const dot = el("b", { style: `left:${at(value)}%` });
  return el("td", { class: "range-cell" }, el("div", { class: "range" }, bar, dot));
}

const mark = () => el("span", { class: "mark", role: "img", "aria-label": "ties with the best" });
const isTied = (view, row) => view.testable && view.tied[row];

const tooltip = document.body.appendChild(el("div", { class: "tooltip", hidden: true }));
for (const type of ["pointerover", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    const owner = target.closest?.("[data-tip]");
    tooltip.hidden = !owner;
    if (!owner) return;
    tooltip.textContent = owner.dataset.tip;
    tooltip.style.left = "0";
    const box = owner.getBoundingClientRect();
    const { width, height } = tooltip.getBoundingClientRect();
    const left = Math.min(box.left + box.width / 2 - width / 2, innerWidth - width - 20);
    tooltip.style.left = `${Math.max(left, 4)}px`;
    tooltip.style.top = `${box.top > height + 8 ? box.top - height - 6 : box.bottom + 6}px`;
  });
}
addEventListener("keydown", ({ key }) => key === "Escape" && (tooltip.hidden = true));
addEventListener("scroll", () => (tooltip.hidden = true), { passive: true });
