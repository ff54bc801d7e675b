// A game's board at true size, cut into sheets that fit both A4 and Letter.

import { api } from "../api.js";
import { button, h, header, put, svg } from "../dom.js";
import { boxOf } from "../pieces.js";
import { polygon } from "../table.js";

const SHEET_MM = [190, 240];

export async function printableBoard(page, leaving, id, setup) {
  const [game, { table }] = await Promise.all([api("GET", `/games/${id}`), api("POST", `/games/${id}/opening`, JSON.parse(decodeURIComponent(setup)))]);
  const shapes = [...table.markings, ...table.places.filter((place) => place.fill), ...table.overlays]
    .map(({ outline, fill }) => ({ outline: outline.map(([x, y]) => [x, -y]), fill }));
  const [left, top, right, bottom] = boxOf(shapes.flatMap((shape) => shape.outline));
  const [across, down] = [right - left, bottom - top].map((length, axis) => Math.ceil(length / SHEET_MM[axis]));
  const [width, height] = [(right - left) / across, (bottom - top) / down];
  const sheets = Array.from({ length: across * down }, (_, index) => {
    const [column, row] = [index % across, Math.floor(index / across)];
    const name = `${game.name}: row ${row + 1} of ${down}, column ${column + 1} of ${across}`;
    const viewBox = `${left + column * width} ${top + row * height} ${width} ${height}`;
    return h("section.paper", {},
      h("small", {}, `${name}. This bar should measure 50 mm: `, h("span.ruler")),
      svg("svg", { width: `${width}mm`, height: `${height}mm`, viewBox, role: "img", "aria-label": name }, shapes.map((shape) => polygon(shape))),
    );
  });
  put(page, header(`${game.name} board`, `#/games/${id}`),
    h("main.sheets", {}, h("p.unprinted", {}, "Print at 100%, not fitted to the page. Cut each sheet out and tape them edge to edge."), sheets),
    h("footer", {}, button("Print", () => print(), "primary.grow")),
  );
}
