// @ts-check
// Pyramids, in millimetres. Each bears its colour's letter and its pips, so that neither is told by hue alone.

import { html } from "../html.js";
import { around, boxOf, placed, projection } from "./geometry.js";
import { COLOURS, SIZES } from "./names.js";

/** @import { DrawnPiece } from "api-answers" */
/** @import { Box, Point } from "./geometry.js" */
/** @import { Stack } from "./names.js" */

/**
 * @typedef {object} Sprite One piece, ready to draw.
 * @property {string} thing Its id in its place.
 * @property {DrawnPiece} piece
 * @property {"upright" | "flat" | "star"} pose
 * @property {number} heading
 * @property {boolean} plain Its colour means nothing.
 * @property {Point} at
 * @property {number} scale
 */

const BASE = { small: 17, medium: 22, large: 27 };
// Upright pieces are drawn from the side, and squat, so that each stays within its square.
const STANDING = { small: 19, medium: 24, large: 29 };
const LYING = { small: 27, medium: 35, large: 44 };
// Every piece of a stack shows this much of itself, even one that is really covered.
const BAND = 8.5;
const PIP = 3.7;

/**
 * A stack's pieces, bottom first, around (0, 0) at true size.
 * @param {Stack} stack
 * @param {{ number?: number, plain?: boolean, starry?: boolean }} how
 * @returns {Sprite[]}
 */
export function spritesOf({ pieces, flat, heading = 0 }, { number = 0, plain = false, starry = false } = {}) {
  const pose = flat ? "flat" : starry ? "star" : "upright";
  let across = 0;
  return pieces.map((piece, level) => {
    const width = BASE[piece.size] + 3;
    across += width;
    /** @type {Point} */
    const at = pose === "star" ? [across - width / 2, 0] : [0, -level * BAND];
    return { thing: `${number}.${level}`, piece, pose, heading, plain, at, scale: 1 };
  });
}

/** @param {Sprite} sprite */
export function boxOfSprite({ piece, pose, heading, at, scale }) {
  const [half, length] = [BASE[piece.size] / 2, LYING[piece.size] / 2];
  if (pose === "star") return placed([-half - 1, -half - 1, half + 1, half + 1], at, scale);
  if (pose === "upright") return placed([-half, -STANDING[piece.size], half, 2.5], at, scale);
  const corners = [
    [length, 0],
    [-length, half],
    [-length, -half],
  ];
  return placed(boxOf(corners.map(projection(heading))), at, scale);
}

/** @param {Sprite[]} sprites */
export const boxOfSprites = (sprites) => around(sprites.map(boxOfSprite));

/**
 * The sprites scaled, with the middle of their box at `to`.
 * @param {Sprite[]} sprites
 * @param {Point} to
 * @param {number} scale
 * @returns {Sprite[]}
 */
export function centred(sprites, [x, y], scale) {
  const [left, top, right, bottom] = boxOfSprites(sprites);
  return sprites.map((sprite) => ({
    ...sprite,
    at: [x + (sprite.at[0] - (left + right) / 2) * scale, y + (sprite.at[1] - (top + bottom) / 2) * scale],
    scale: sprite.scale * scale,
  }));
}

/**
 * The outline, the face in shadow, the edge that catches the light, and where the letter and pips go.
 * @param {Sprite} sprite
 * @returns {[string, string, string, Point]}
 */
function shapeOf({ piece, pose, heading }) {
  const half = BASE[piece.size] / 2;
  if (pose === "star") {
    const [side, corner] = [half + 0.5, -half - 0.5];
    const square = `M${corner} ${corner}H${side}V${side}H${corner}Z`;
    return [square, `M0 0L${side} ${corner}V${side}H${corner}Z`, `M0 0L${corner} ${corner}H${side}Z`, [0, 0]];
  }
  if (pose === "flat") {
    const tip = LYING[piece.size] / 2;
    const side = `M${tip} 0L${-tip} ${half}L${3.5 - tip} 0`;
    const gleam = `M${tip} 0L${-tip} ${-half}L${1.2 - tip} ${-half * 0.62}Z`;
    return [`${side}L${-tip} ${-half}Z`, `${side}Z`, gleam, projection(heading)([-tip * 0.42, 0])];
  }
  const [apex, front, right] = [`M0 ${-STANDING[piece.size]}`, `L${half * 0.5} 2`, `L${half} -1.2Z`];
  return [
    `${apex}L${-half} 0.4${front}${right}`,
    `${apex}${front}${right}`,
    `${apex}L${-half} 0.4L${-half * 0.62} 0.8Z`,
    [-half * 0.06, -3],
  ];
}

/** @param {Sprite} sprite */
export function drawSprite(sprite) {
  const { piece, pose, heading, plain, at, scale } = sprite;
  const [outline, shadow, gleam, [x, y]] = shapeOf(sprite);
  const [count, letter] = [SIZES[piece.size], plain ? 0 : 5.8];
  const left = x - (letter + count * PIP) / 2;
  const pips = Array.from({ length: count }, (_, pip) => `M${left + letter + (pip + 0.5) * PIP} ${y}h0`);
  const turned = pose === "flat" ? `rotate(${-heading})` : null;
  return html`
    <g class=${`pyramid ${plain ? "plain" : piece.colour}`} transform=${`translate(${at}) scale(${scale})`}>
      ${pose === "star" && html`<circle class="glow" r=${BASE[piece.size] * 0.82} />`}
      <path class="body" d=${outline} transform=${turned} />
      <path class="shadow" d=${shadow} transform=${turned} />
      <path class="gleam" d=${gleam} transform=${turned} />
      ${!plain && html`<text x=${left + 2.6} y=${y + 2.6}>${COLOURS[piece.colour]}</text>`}
      <path class="pips" d=${pips.join("")} stroke-linecap="round" />
    </g>`;
}
