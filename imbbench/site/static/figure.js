// A figure of straight lines and text, drawn on the page or saved as SVG or PDF.
// It is `{width, height, lines: [{kind, points}], texts: [{x, y, anchor, text, kind}]}`.
"use strict";

const PRINT_FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif";
// Saved figures are black and grey, as [grey level, width] by kind of line.
const PRINT_LINES = { stem: [0.35, 0.8], front: [0, 1.2], clique: [0, 3.5] };
const printWidth = (text) => textWidth(text, PRINT_FONT);
const pathOf = (points) => `M${points.map((point) => point.map((x) => x.toFixed(1)).join(" ")).join("L")}`;

function figureOnPage({ width, height, lines, texts }, label) {
  return canvas(width, height, label,
    lines.map(({ kind, points }) => svgPath(kind, pathOf(points))),
    texts.map(({ x, y, anchor, text, kind }) => svgText(x, y, anchor, text, kind)));
}

function figureAsSvg({ width, height, lines, texts }) {
  const line = ({ kind, points }) => {
    const [grey, thickness] = PRINT_LINES[kind];
    const stroke = `#${Math.round(255 * grey).toString(16).padStart(2, "0").repeat(3)}`;
    return svg("path", { d: pathOf(points), fill: "none", stroke, "stroke-width": thickness });
  };
  const root = svg("svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": PRINT_FONT, "font-size": 12 },
    svg("rect", { width, height, fill: "white" }),
    lines.map(line),
    texts.map(({ x, y, anchor, text }) => svgText(x, y, anchor, text)));
  return new XMLSerializer().serializeToString(root);
}

/** One page in Helvetica, which every reader has. It has Latin letters only. */
function figureAsPdf({ width, height, lines, texts }) {
  const at = (x, y) => `${x.toFixed(1)} ${(height - y).toFixed(1)}`;
  const line = ({ kind, points }) => {
    const [grey, thickness] = PRINT_LINES[kind];
    return `${grey} G ${thickness} w ${points.map(([x, y], step) => `${at(x, y)} ${step ? "l" : "m"}`).join(" ")} S`;
  };
  const words = ({ x, y, anchor, text }) => {
    const latin = text.replace(/[^ -~\xa0-\xff]/gu, "?");
    const start = x - printWidth(latin) * { start: 0, middle: 0.5, end: 1 }[anchor];
    const hex = [...latin].map((letter) => letter.charCodeAt(0).toString(16)).join("");
    return `BT /F 12 Tf ${at(start, y)} Td <${hex}> Tj ET`;
  };
  const drawing = [...lines.map(line), ...texts.map(words)].join("\n");
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 ${width} ${height}]/Resources<</Font<</F 4 0 R>>>>/Contents 5 0 R>>`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    `<</Length ${drawing.length}>>\nstream\n${drawing}\nendstream`,
  ];
  let [file, index] = ["%PDF-1.4\n", `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`];
  objects.forEach((object, number) => {
    index += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${number + 1} 0 obj\n${object}\nendobj\n`;
  });
  return `${file}${index}trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${file.length}\n%%EOF\n`;
}
