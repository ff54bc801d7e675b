// @ts-check
// Where on the screen everything in play goes.

import { areasScene, cellsScene } from "./groups.js";
import { holdsAnything } from "./names.js";
import { planScene } from "./plan.js";

/** @import { DrawnCard, DrawnDie, DrawnPlace, DrawnTable } from "api-answers" */
/** @import { Box, Point } from "./geometry.js" */
/** @import { Sprite } from "./pyramids.js" */

/** @typedef {{ text: string, at: Point, size: number, kind?: string }} Label */
/** @typedef {{ points: Point[], fill: string }} Shape */

/**
 * @typedef {object} Space A place, ready to draw.
 * @property {DrawnPlace} place
 * @property {Point[]} points Its outline. Without one it is its box.
 * @property {Box} box
 * @property {Point} at
 * @property {Sprite[]} sprites
 * @property {{ card: DrawnCard, box: Box }[]} cards
 * @property {{ die: DrawnDie, at: Point }[]} dice
 */

/**
 * @typedef {object} Scene
 * @property {Box} box
 * @property {number} unit About one pixel of a phone.
 * @property {Space[]} spaces
 * @property {Shape[]} markings
 * @property {Shape[]} overlays
 * @property {Label[]} labels
 * @property {{ ends: string[], path: string }[]} links
 */

/**
 * Null while nothing is in play.
 * @param {DrawnTable} table
 * @param {number} turn Anticlockwise, in degrees.
 * @param {number} seat The one that is nearest.
 * @returns {Scene | null}
 */
export function sceneOf(table, turn, seat) {
  const places = table.places.filter(
    (place) =>
      place.site === "fixed" || (place.site === "loose" && (place.stays || place.fill || holdsAnything(place))),
  );
  if (table.rows.length || places.some((place) => place.cell)) return cellsScene(table, places, turn);
  if (table.markings.length || places.some((place) => place.site === "fixed" || place.fill)) {
    return planScene(table, places, turn);
  }
  return places.length ? areasScene(places, turn, seat) : null;
}
