// Axes and scales for the charts, which are drawn at the width that they are shown at.
"use strict";

const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const svgText = (x, y, anchor, text, kind) =>
  svg("text", { x, y, "text-anchor": anchor, class: kind }, text);
const svgPath = (kind, d) => svg("path", { class: kind, d });
const canvas = (width, height, label, ...children) =>
  svg("svg", { class: "chart", width, height, role: "img", "aria-label": label }, children);

const ruler = document.createElement("canvas").getContext("2d");
const PAGE_FONT = getComputedStyle(document.body).fontFamily;

function textWidth(text, font = PAGE_FONT) {
  ruler.font = `12px ${font}`;
  return ruler.measureText(text).width;
}

function shortened(text, width) {
  if (textWidth(text) <= width) return text;
  while (text.length > 1 && textWidth(`${text}…`) > width) text = text.slice(0, -1);
  return `${text}…`;
}

const scale = ([from, to], [start, end]) => (value) =>
  start + ((value - from) / (to - from)) * (end - start);

/** The span of `values` with a little room at both ends. */
function extent(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const room = (high - low) * 0.06 || 0.05;
  return [low - room, high + room];
}

/** About `count` round values inside a span, as [value, label] pairs. */
function ticks(span, count) {
  const [low, high] = [Math.min(...span), Math.max(...span)];
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => {
    const value = Number(((first + at) * step).toPrecision(10));
    return [value, String(value)];
  });
}

/** Grid, tick labels and titles. Each axis is `{span, ticks, title}`. */
function frame(width, height, across, up) {
  const left = 30 + Math.max(24, ...up.ticks.map(([, label]) => textWidth(label)));
  const [right, top, bottom] = [width - 10, 10, height - 44];
  const [x, y] = [scale(across.span, [left, right]), scale(up.span, [bottom, top])];
  const upTitle = svgText(0, 0, "middle", shortened(up.title, bottom - top), "axis");
  upTitle.setAttribute("transform", `translate(11 ${(top + bottom) / 2}) rotate(-90)`);
  const parts = [
    across.ticks.map(([value, label]) => [
      svgPath("grid", `M${x(value)} ${top}V${bottom}`),
      svgText(x(value), bottom + 17, "middle", label),
    ]),
    up.ticks.map(([value, label]) => [
      svgPath("grid", `M${left} ${y(value)}H${right}`),
      svgText(left - 7, y(value) + 4, "end", label),
    ]),
    svgText((left + right) / 2, height - 5, "middle", shortened(across.title, right - left), "axis"),
    upTitle,
  ];
  return { x, y, parts, left, right, top, bottom };
}
