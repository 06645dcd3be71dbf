// Which view is shown: its choices live in the address, and its data loads on demand.
"use strict";

const CHOICES = { suite: "Suite", band: "Imbalance ratio", metric: "Metric", unit: "Unit" };
const received = new Map();
let catalogue;

/** Called by each file in data/. */
function receive(key, payload) {
  if (key === "catalogue") catalogue = { ...payload, pipelines: new Map(payload.pipelines) };
  else received.set(key, payload);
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

const address = () => new URLSearchParams(location.hash.slice(1));

/** A link to another page that keeps this page's choices. */
function linkTo(page, extras = {}) {
  const kept = [...address()].filter(([name]) => Object.hasOwn(CHOICES, name));
  const query = new URLSearchParams({ ...Object.fromEntries(kept), ...extras }).toString();
  return query ? `${page}#${query}` : page;
}

/** Put choices in the address; an empty value removes one. */
function choose(changes) {
  const query = address();
  for (const [name, value] of Object.entries(changes)) {
    if (value) query.set(name, value);
    else query.delete(name);
  }
  history.replaceState(null, "", `#${query}`);
  dispatchEvent(new Event("hashchange"));
}

/** The address's value for `name` if it is among `values`, and otherwise the first of them. */
function chosen(name, values) {
  const wanted = address().get(name);
  return values.includes(wanted) ? wanted : values[0];
}

function menu(name, title, values, value, labels = {}) {
  if (values.length < 2) return null;
  const option = (each) =>
    el("option", { value: each, selected: each === value },
      Object.hasOwn(labels, each) ? labels[each] : each);
  const onchange = ({ target }) => choose({ [name]: target.value });
  return el("label", {}, title, el("select", { id: `choose-${name}`, onchange }, values.map(option)));
}

/** Narrow `views` by each named choice in turn; gives those left and a menu for each choice. */
function narrow(views, names = Object.keys(CHOICES)) {
  const menus = names.map((name) => {
    const values = [...new Set(views.map((view) => view[name]))];
    const value = chosen(name, values);
    views = views.filter((view) => view[name] === value);
    return menu(name, CHOICES[name], values, value, catalogue.labels[name]);
  });
  return { views, view: views[0], menus };
}

/** Tests of all pairs exist for whole suites only. */
const wholeSuites = () => catalogue.views.filter((view) => view.band === "all");

/** Run a page: `prepare` loads what the address asks for, and returns a function that draws it. */
function start(prepare) {
  let latest = 0;
  async function refresh() {
    const turn = ++latest;
    byId("main").setAttribute("aria-busy", "true");
    try {
      const draw = await prepare();
      if (turn !== latest) return;
      const focused = document.activeElement.id;
      draw();
      if (focused) byId(focused)?.focus({ preventScroll: true });
    } catch (error) {
      showNotes(error.message);
      throw error;
    }
    for (const link of document.querySelectorAll("nav a")) {
      link.setAttribute("href", linkTo(link.getAttribute("href").split("#")[0]));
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
