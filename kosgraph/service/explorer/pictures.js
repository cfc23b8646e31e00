// Small pictures. Each has its figures beside it or inside it, for those who cannot see it.

import { fixed, h, number, own } from "./dom.js";

const SERIES = ["first", "second", "third", "fourth"];

const percent = (share) => `${100 * Math.min(Math.max(share, 0), 1)}%`;

export const bar = (share) => h("span.bar", { "--share": percent(share) });

/** A line with a dot for each share of its length. */
export const track = (...shares) =>
  h(
    "span.track",
    shares.map(
      (share, at) =>
        Number.isFinite(share) && h(`span.${SERIES[at]}`, { "--share": percent(share) }),
    ),
  );

export const legend = (...labels) =>
  h(
    "div.row",
    labels.map((label, at) => label && h(`span.key.${SERIES[at]}`, label)),
  );

function lensArea(r, s, distance) {
  const segment = (near, far) => {
    const cosine = (distance ** 2 + near ** 2 - far ** 2) / (2 * distance * near);
    const angle = 2 * Math.acos(Math.min(Math.max(cosine, -1), 1));
    return (near ** 2 * (angle - Math.sin(angle))) / 2;
  };
  return segment(r, s) + segment(s, r);
}

/** Two circles whose areas, and that of their overlap, are in proportion to the sizes. */
export function overlap(a, b, shared) {
  const area = (Math.PI * 95 ** 2) / Math.max(a, b);
  const [r, s] = [a, b].map((size) => Math.sqrt((size * area) / Math.PI));
  let [near, far] = [Math.abs(r - s), r + s];
  while (far - near > 0.01) {
    const middle = (near + far) / 2;
    if (lensArea(r, s, middle) > shared * area) near = middle;
    else far = middle;
  }
  const distance = shared ? far : far + 12;
  const left = (r - s - distance) / 2;
  const right = left + distance;
  const regions = [
    [a - shared, left - r, Math.min(right - s, left + r)],
    [shared, right - s, left + r],
    [b - shared, Math.max(left + r, right - s), right + s],
  ];
  const label = `${number(a - shared)} in the first only, ${number(shared)} in both, ${number(b - shared)} in the second only`;
  const fits = ([size, from, to]) => size > 0 && to - from > 9 * number(size).length;
  return h(
    "svg.overlap",
    { viewBox: "-200 -100 400 200", role: "img", "aria-label": label },
    h("circle.first", { cx: left, r }),
    h("circle.second", { cx: right, r: s }),
    regions.filter(fits).map(([size, from, to]) => h("text", { x: (from + to) / 2 }, number(size))),
  );
}

export function heatMap(words, values) {
  const head = h(
    "tr",
    h("th"),
    words.map((word) => h("th", { scope: "col" }, own(word))),
  );
  const rows = values.map((row, at) =>
    h(
      "tr",
      h("th", { scope: "row" }, own(words[at])),
      row.map((value) => h("td", { "--share": percent(value) }, fixed(value))),
    ),
  );
  return h("div.scroll", { tabindex: 0 }, h("table.heat", h("thead", head), h("tbody", rows)));
}

/** A centre and its links. Of the four `groups` of {label, href}, two stand on each side. */
export function graph(centre, groups) {
  const kinds = Object.keys(groups);
  const nodes = kinds.map((kind, at) =>
    groups[kind].map((node) => ({ ...node, kind, series: SERIES[at] })),
  );
  const sides = { left: nodes.slice(0, 2).flat(), right: nodes.slice(2).flat() };
  const rows = Math.max(sides.left.length, sides.right.length, 2);
  const placed = Object.entries(sides).flatMap(([side, some]) =>
    some.map((node, at) => ({
      ...node,
      side,
      y: 50 + (100 * (at - (some.length - 1) / 2)) / rows,
    })),
  );
  const edge = ({ side, series, y }) => {
    const [bend, end] = side === "left" ? [38, 31] : [62, 69];
    return h(`path.${series}`, { d: `M50 50 C${bend} 50 ${bend} ${y} ${end} ${y}` });
  };
  const link = ({ side, series, y, href, kind, label }) =>
    h(
      `a.node.${side}.${series}`,
      { href, dir: "auto", title: `${kind}: ${label}`, "--y": `${y}%` },
      label,
    );
  return [
    h(
      "figure.graph",
      { "--rows": rows },
      h(
        "svg",
        { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" },
        placed.map(edge),
      ),
      h("span.node.centre", { dir: "auto" }, centre),
      placed.map(link),
    ),
    legend(...kinds.map((kind) => groups[kind].length > 0 && kind)),
  ];
}
