// @ts-check
// A piece, a card or a die by itself, for use among words.

import { html } from "../html.js";
import { boxOf, grown, heightOf, projection, viewBox, widthOf } from "./geometry.js";
import { cardName, stackName } from "./names.js";
import { DIE_BOX, drawCard, drawDie } from "./prints.js";
import { boxOfSprites, drawSprite, spritesOf } from "./pyramids.js";

/** @import { DrawnShape } from "api-answers" */
/** @import { Children } from "../html.js" */
/** @import { Box } from "./geometry.js" */
/** @import { Stack } from "./names.js" */

/** @type {Box} */
const SMALL_CARD = [0, 0, 40, 46];
const SKETCH_PX = 40;

/** @type {(drawing: Children, box: Box, label: string, scale: number) => Children} */
const figure = (drawing, box, label, scale) => html`
  <svg class="figure" viewBox=${viewBox(box)} width=${widthOf(box) * scale} height=${heightOf(box) * scale}
    role="img" aria-label=${label}>${drawing}</svg>`;

/**
 * @param {Stack} stack
 * @param {{ plain?: boolean, scale?: number, turn?: number }} how
 */
export function stackFigure(stack, { plain = false, scale = 1.15, turn = 0 } = {}) {
  const sprites = spritesOf({ ...stack, heading: (stack.heading ?? 0) + turn }, { plain });
  return figure(sprites.map(drawSprite), grown(boxOfSprites(sprites), 0.5), stackName(stack, plain), scale);
}

/** @param {{ rank: string, suit: string }} card */
export const cardFigure = (card) => figure(drawCard(card, SMALL_CARD), grown(SMALL_CARD, 1), cardName(card), 1);

/** @param {{ kind: string, face: string }} die */
export const dieFigure = (die) => figure(drawDie(die), DIE_BOX, `die showing ${die.face}`, 1.85);

/**
 * @param {DrawnShape[]} shapes
 * @param {number} turn
 */
export function sketchFigure(shapes, turn) {
  const turned = shapes.map(({ outline, fill }) => ({ points: outline.map(projection(turn)), fill }));
  const box = boxOf(turned.flatMap((shape) => shape.points));
  const polygons = turned.map(({ points, fill }) => html`<polygon points=${points.join(" ")} fill=${fill} />`);
  return figure(polygons, box, "a sketch", SKETCH_PX / Math.max(widthOf(box), heightOf(box)));
}
