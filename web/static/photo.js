// A photo with outlines over what was seen in it.

import { capital, h, pressable, svg, toast } from "./dom.js";
import { boxOf, stackName } from "./pieces.js";

/** Each mark has an `outline` in the photo's pixels, a `label`, and perhaps a `badge` to show and a `doubt`. */
export function drawPhoto({ url, width, height, grid = [], hidden = [] }, marks, tap) {
  const unit = Math.max(width, height) / 100;
  const badge = (mark) => {
    const [left, top, right] = boxOf(mark.outline);
    const half = unit * (0.9 + 0.95 * mark.badge.length);
    return svg("g", { class: `badge piece ${mark.colour}`, transform: `translate(${(left + right) / 2} ${Math.max(top - unit, 2 * unit)})` },
      svg("rect", { x: -half, y: -2 * unit, width: 2 * half, height: 4 * unit, rx: 2 * unit }),
      svg("text", { y: 1.05 * unit, "font-size": 3 * unit }, mark.badge),
    );
  };
  return svg("svg", { class: "photo", viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "The latest photo" },
    svg("image", { href: url, width, height }),
    hidden.map((outline) => svg("polygon", { class: "obscured", points: outline.join(" ") })),
    grid.map(([cx, cy]) => svg("circle", { class: "space", cx, cy, r: 0.45 * unit })),
    marks.map((mark) => svg("polygon", { class: `seen ${mark.doubt ? "doubt" : ""}`, points: mark.outline.join(" "), ...pressable(mark.label, () => tap(mark)) })),
    marks.filter((mark) => mark.badge).map((mark) => svg("g", { "aria-hidden": true, onclick: () => tap(mark) }, badge(mark))),
  );
}

/** A refereed picture. Tapping a stack says what was read there, which answers "what colour is this?". */
export function drawSight(photo) {
  if (!photo.marks) return h("img.photo", { src: photo.url, alt: "The latest photo", onerror: ({ target }) => target.remove() });
  const marks = [...photo.prints, ...photo.marks.map((mark) => ({ ...mark, label: stackName(mark) }))];
  return drawPhoto(photo, marks.map((mark) => ({ ...mark, label: capital(mark.label) })), (mark) => toast(mark.label));
}
