// Shows the figures that Python computed for the threshold under each slider.
"use strict";

for (const panel of document.querySelectorAll("[data-steps]")) {
  const steps = JSON.parse(panel.dataset.steps);
  const slider = panel.querySelector("input");
  const show = () => {
    const step = steps[slider.value];
    panel.querySelectorAll("dd").forEach((tile, at) => (tile.textContent = step[at]));
    slider.setAttribute("aria-valuetext", `${step[1]} alerts`);
  };
  slider.addEventListener("input", show);
  slider.disabled = false;
  show();
}
