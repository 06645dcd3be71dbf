// What every page has: links that keep the view, tables whose names stay in sight, copy buttons.
"use strict";

const CHOICES = { suite: "Suite", band: "Data sets", metric: "Metric", unit: "Unit" };
const address = () => new URLSearchParams(location.hash.slice(1));

/** A link to another page that keeps this page's choices. */
function linkTo(page, extras = {}) {
  const kept = [...address()].filter(([name]) => Object.hasOwn(CHOICES, name));
  const query = new URLSearchParams({ ...Object.fromEntries(kept), ...extras }).toString();
  return query ? `${page}#${query}` : page;
}

/** Let each link to a page of this site carry the view, unless it names one of its own. */
function carryChoices() {
  for (const link of document.querySelectorAll("a[data-page], a[href$='.html']:not([href*=':'])")) {
    link.dataset.page ??= link.getAttribute("href");
    link.setAttribute("href", linkTo(link.dataset.page));
  }
}

/**
 * Headers stick to the nearest box that scrolls. So a table that fits gets no such box, and one
 * that does not keeps what has the focus clear of its header and its names.
 */
function fitTables() {
  const tables = [...document.querySelectorAll(".scroll > table")].filter((table) => table.offsetWidth);
  const sizes = tables.map((table) => [
    table.offsetWidth <= table.parentNode.clientWidth + 1,
    table.tHead?.offsetHeight ?? 0,
    table.querySelector("tbody th:not(.group)")?.offsetWidth ?? 0,
  ]);
  sizes.forEach(([fits, header, names], at) => {
    const box = tables[at].parentNode;
    box.classList.toggle("fits", fits);
    box.style.scrollPadding = `${header + 8}px 0 8px ${names}px`;
  });
}

/** Pages without menus have one metric, which need not be the one in the address. */
function noteFixedMetric() {
  const [shown, wanted] = [document.getElementById("main").dataset.metric, address().get("metric")];
  if (!shown || !wanted || shown === wanted) return;
  const note = Object.assign(document.createElement("p"), { className: "notice" });
  note.textContent = `This page ranks by ${shown}. Your choice of ${wanted} holds on the pages with menus.`;
  document.querySelector("h1").after(note);
}

document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  document.getElementById("main").focus();
});

for (const button of document.querySelectorAll("button.copy")) {
  button.addEventListener("click", async () => {
    const code = button.previousElementSibling;
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}

addEventListener("resize", fitTables);
document.addEventListener("toggle", fitTables, true);
document.querySelector("nav").scrollLeft = document.querySelector("nav [aria-current]")?.offsetLeft - 80;
carryChoices();
noteFixedMetric();
fitTables();
