// Which view is shown: its choices live in the address, and its data loads on demand.
"use strict";

const received = new Map();
let catalogue;
// What the address asks for and this page cannot show, in sentences.
let unmet = [];

/** Arrays from the bytes that `packing.py` wrote; what is not a finite number becomes null. */
function unpacked(value) {
  if (!value || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(unpacked);
  if (!value.packed) {
    return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, unpacked(part)]));
  }
  const text = atob(value.bytes);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  const flat = Array.from(new window[value.packed](bytes.buffer), (x) => (Number.isFinite(x) ? x : null));
  const [rows, width] = value.shape;
  if (width === undefined) return flat;
  return Array.from({ length: rows }, (_, row) => flat.slice(row * width, (row + 1) * width));
}

/** Called by each file in data/. */
function receive(key, payload) {
  if (key === "catalogue") catalogue = { ...payload, pipelines: new Map(payload.pipelines) };
  else received.set(key, unpacked(payload));
}

async function load(kind, view) {
  const key = `${kind}.${view.key}`;
  if (!received.has(key)) {
    await new Promise((onload, reject) => {
      const onerror = () => reject(new Error(`data/${key}.js is missing. Build the site again.`));
      document.head.append(el("script", { src: `data/${key}.js`, onload, onerror }));
    });
  }
  return received.get(key);
}

const pairedViews = () => catalogue.views.filter((view) => view.paired);

/** The address of head to head for two pipelines in this very view. */
const duelLink = ({ suite, band, metric, unit }, a, b, extras) =>
  linkTo("versus.html", { suite, band, metric, unit, a, b, ...extras });

/** A view's ranking together with its tests of all pairs. */
const loadPaired = async (view) =>
  Object.assign({}, ...(await Promise.all([load("board", view), load("pairs", view)])));

function remember(changes) {
  const query = address();
  for (const [name, value] of Object.entries(changes)) {
    if (value) query.set(name, value);
    else query.delete(name);
  }
  history.replaceState(null, "", `#${query}`);
}

/** Put choices in the address and show them; an empty value removes one. */
function choose(changes) {
  remember(changes);
  dispatchEvent(new Event("hashchange"));
}

/** The address's value for `name` if it is among `values`, and otherwise the first of them. */
function chosen(name, values) {
  const wanted = address().get(name);
  return values.includes(wanted) ? wanted : values[0];
}

const labelOf = (labels, value) => (labels && Object.hasOwn(labels, value) ? labels[value] : value);

/** Tell the reader where the page shows another value of `name` than the address has. */
function noteIfUnmet(name, shown) {
  const wanted = address().get(name);
  if (!wanted || wanted === shown) return;
  const [asked, given] = [wanted, shown].map((value) => labelOf(catalogue.labels[name], value));
  unmet.push(`${CHOICES[name]}: “${asked}” is not available on this page with the other choices, so it shows “${given}”.`);
}

/** Describes a menu for `showMenus`. `also` gives further choices to make along with this one. */
function menu(name, title, values, value, { labels, also, wide } = {}) {
  const options = values.map((each) => [each, labelOf(labels, each)]);
  return values.length > 1 && { id: `choose-${name}`, name, title, options, value, also, wide };
}

/** Menus that are there already stay: a new one would forget what was typed into the old. */
function showMenus(...menus) {
  const form = byId("controls");
  const wanted = present(menus);
  for (const select of form.querySelectorAll("select")) {
    if (!wanted.some(({ id }) => id === select.id)) select.parentNode.remove();
  }
  wanted.forEach(({ id, name, title, options, value, also, wide }, at) => {
    if (!byId(id)) {
      const label = el("label", { class: wide && "wide" }, title, el("select", { id }));
      form.insertBefore(label, form.children[at] ?? null);
    }
    const select = byId(id);
    if (select.shownOptions !== JSON.stringify(options)) {
      select.shownOptions = JSON.stringify(options);
      select.replaceChildren(...options.map(([each, text]) => new Option(text, each)));
    }
    if (select.value !== value) select.value = value;
    select.onchange = () => choose({ ...also?.(select.value), [name]: select.value });
  });
}

/** Narrow `views` by each named choice in turn; gives those left and a menu for each choice. */
function narrow(views, names = Object.keys(CHOICES)) {
  const menus = names.map((name) => {
    const values = [...new Set(views.map((view) => view[name]))];
    const value = chosen(name, values);
    views = views.filter((view) => view[name] === value);
    // Where no two sets share a source, the units are the same whatever they are called.
    if (name !== "unit" || (views[0].grouped && address().get(name) === "dataset")) noteIfUnmet(name, value);
    return menu(name, CHOICES[name], values, value, { labels: catalogue.labels[name] });
  });
  return { views, view: views[0], menus };
}

/** The view's notes, `warnings`, what could not be shown, and a way out of too few units. */
function showNotes(notes, choice, tooFew, warnings) {
  const same = (view) => ["suite", "band", "metric"].every((name) => view[name] === choice[name]);
  const finer = tooFew && choice.grouped && catalogue.views.some((view) => same(view) && view.unit === "dataset");
  const onclick = () => choose({ unit: "dataset" });
  fill("notes",
    present([notes]).length > 0 && el("p", { class: "small-print" }, [...new Set(present([notes]))].join(" ")),
    [...new Set(present([unmet, warnings]))].map((note) => el("p", { class: "notice" }, note)),
    finer && el("p", { class: "notice" }, "There are too few families to test. You can ",
      el("button", { type: "button", id: "count-sets", class: "link", onclick }, "count each data set"),
      " as most papers do, though sets from one source then make p too small."));
}

const quoted = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`);

/** Show the command that repeats a view, with further words. */
function showCommand(choice, ...words) {
  byId("repeat").hidden = !choice?.command;
  byId("repeat").querySelector("code").textContent = [choice?.command, ...present(words).map(quoted)].join(" ");
}

/** Save a file whose name says which view it holds. */
function save(parts, type, stem, choice) {
  const name = [stem, ...Object.keys(CHOICES).map((each) => choice[each])].join("-").replace(/[^\w.-]+/g, "_");
  const media = { csv: "text/csv", svg: "image/svg+xml", pdf: "application/pdf" }[type];
  el("a", { href: URL.createObjectURL(new Blob(parts, { type: media })), download: `${name}.${type}` }).click();
}

/** Run a page: `prepare` loads what the address asks for, and returns a function that draws it. */
function start(prepare) {
  let latest = 0;
  async function refresh() {
    const turn = ++latest;
    byId("main").setAttribute("aria-busy", "true");
    unmet = [];
    try {
      const draw = await prepare();
      if (turn !== latest) return;
      const focused = document.activeElement.id;
      draw();
      if (focused) byId(focused)?.focus({ preventScroll: true });
    } catch (error) {
      showNotes([], null, false, error.message);
      throw error;
    }
    carryChoices();
    fitTables();
    if (address().has("at")) {
      byId(address().get("at"))?.scrollIntoView();
      remember({ at: "" });
    }
    byId("main").setAttribute("aria-busy", "false");
  }
  let width = innerWidth;
  addEventListener("hashchange", refresh);
  addEventListener("resize", () => {
    if (width !== innerWidth) refresh();
    width = innerWidth;
  });
  refresh();
}
