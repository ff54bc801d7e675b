// The table's components, as plain elements for the pages that are not made of components.

import { h, svg } from "./dom.js";
import { element, html } from "./ui/html.js";
import { Board } from "./ui/table/board.js";
import { Tray, besideThePlay } from "./ui/table/trays.js";

export const polygon = (shape, attributes) =>
  svg("polygon", { points: shape.outline.join(" "), fill: shape.fill ?? "none", ...attributes });

const byPlace = (table, tap) => tap && ((spot) => tap(table.places.find((place) => place.name === spot.place)));

/**
 * `marks` gives a class to places by name: `changed`, `chosen` or `target`. `tap` is told of a tapped place.
 * Returns null while nothing is in play.
 */
export const drawBoard = (table, { turn, marks, tap } = {}) =>
  element(html`<${Board} table=${table} turn=${turn} marks=${marks} tap=${byPlace(table, tap)} />`);

export const drawTrays = (table, { marks, tap } = {}) =>
  besideThePlay(table).map((place) => element(html`<${Tray} place=${place} marks=${marks} tap=${byPlace(table, tap)} />`));

export const drawTable = (table, options) => h("div.table", {}, drawBoard(table, options), h("div.trays", {}, drawTrays(table, options)));
