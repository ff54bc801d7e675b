// @ts-check
// Cards and dice, in millimetres.

import { html } from "../html.js";
import { heightOf, middle, rectOf, widthOf } from "./geometry.js";
import { COLOURS, SUITS } from "./names.js";

/** @import { Box, Point } from "./geometry.js" */

/** @type {Box} */
export const CARD_BOX = [-29, -42, 29, 42];
/** @type {Box} */
export const DIE_BOX = [-11, -11, 11, 11];

/** @type {Record<string, string>} */
const SPOTS = {
  1: "M0 0h0",
  2: "M-5 5h0M5 -5h0",
  3: "M-5 5h0M0 0h0M5 -5h0",
  4: "M-5 5h0M5 -5h0M-5 -5h0M5 5h0",
  5: "M-5 5h0M5 -5h0M-5 -5h0M5 5h0M0 0h0",
  6: "M-5 5h0M5 -5h0M-5 -5h0M5 5h0M-5 0h0M5 0h0",
};

/**
 * The size of type, at most `most`, at which a line fits a width.
 * @param {string} text
 * @param {number} width
 * @param {number} most
 */
export const sizeToFit = (text, width, most) => Math.min(most, (1.6 * width) / Math.max(1, text.length));

/**
 * Centred on `at`.
 * @param {{ text: string, at: Point, size: number, kind?: string }} label
 */
export const drawLabel = ({ text, at, size, kind }) =>
  html`<text class=${kind} x=${at[0]} y=${at[1] + size * 0.35} font-size=${size} paint-order="stroke">${text}</text>`;

/**
 * @param {{ rank: string, suit: string }} card
 * @param {Box} box
 */
export function drawCard({ rank, suit }, box) {
  const [x, y] = middle(box);
  const index = Math.min(widthOf(box) * 0.42, heightOf(box) * 0.42);
  const words = `${rank} ${suit}`.trim().split(/[\s-]+/);
  const size = Math.min(...words.map((word) => sizeToFit(word, widthOf(box) * 0.85, index / words.length + 6)));
  const face =
    suit in SUITS
      ? html`<text class="index" x=${box[0] + index * 0.14} y=${box[1] + index} font-size=${index}>${rank}${SUITS[suit]}</text>`
      : words.map((text, line) => drawLabel({ text, size, at: [x, y + size * 1.1 * (line - (words.length - 1) / 2)] }));
  return html`
    <g class=${`playing-card suit-${suit} ${rank || suit ? "" : "back"}`}>
      <rect ...${rectOf(box)} rx=${widthOf(box) / 12} />${face}
    </g>`;
}

/** @param {{ kind: string, face: string }} die */
export function drawDie({ kind, face }) {
  const text = kind === "pyramid" ? [...face].join("/") : face;
  return html`
    <g class=${`die ${face in COLOURS ? face : "white"}`}>
      <rect x="-10" y="-10" width="20" height="20" rx="4" />
      ${face in SPOTS ? html`<path d=${SPOTS[face]} stroke-linecap="round" />` : drawLabel({ text, at: [0, 0], size: sizeToFit(text, 16, 13) })}
    </g>`;
}
