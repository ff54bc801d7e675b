// @ts-check
// What lies under the pieces: the board or the sky, the places, and cards.

import { html } from "../html.js";
import { heightOf, rectOf, widthOf } from "./geometry.js";
import { drawCard, drawDie } from "./prints.js";

/** @import { Box } from "./geometry.js" */
/** @import { Scene, Shape, Space } from "./scene.js" */

const NIGHT = [21, 27, 38];
const WHITE = [255, 255, 255];
const FAR_STARS = 70;

/**
 * A printed colour as each theme shows it: paler by day, so that translucent pieces stand out, and dim by night.
 * Dark ink turns pale at night instead.
 * @param {string} fill
 */
function tones(fill, dimming = 0.6) {
  const parts = [1, 3, 5].map((at) => Number.parseInt(fill.slice(at, at + 2), 16));
  /** @type {(other: number[], share: number) => string} */
  const mixed = (other, share) =>
    `rgb(${parts.map((part, at) => Math.round(part + ((other[at] ?? 0) - part) * share))})`;
  const ink = Math.max(...parts) < 125;
  return { "--day": mixed(WHITE, ink ? 0 : dimming / 2), "--night": ink ? mixed(WHITE, 0.62) : mixed(NIGHT, dimming) };
}

/** @type {(shape: Shape, kind?: string, dimming?: number) => unknown} */
const drawShape = ({ points, fill }, kind = "", dimming = undefined) =>
  html`<polygon class=${`printed ${kind}`} points=${points.join(" ")} style=${tones(fill, dimming)} />`;

/**
 * A space's own shape.
 * @param {Space} space
 * @param {string} kind
 */
export const drawRegion = ({ points, box }, kind) =>
  points.length
    ? html`<polygon class=${kind} points=${points.join(" ")} />`
    : html`<rect class=${kind} ...${rectOf(box)} rx="9" />`;

/** @param {Space} space */
function drawSpace(space) {
  const { place, points, sprites, cards, dice } = space;
  if (place.fill) return drawShape({ points, fill: place.fill }, "square");
  const bare = place.site === "fixed" && (cards.length || (!points.length && sprites.length + dice.length));
  return !bare && drawRegion(space, place.owner ? "mat owned" : "mat");
}

/** @param {Box} box */
function drawSky(box) {
  // Two irrational steps scatter the stars evenly, and the same way every time.
  const stars = Array.from({ length: FAR_STARS }, (_, star) => {
    const [across, down] = [(star * star * Math.SQRT2) % 1, (star * Math.LOG2E) % 1];
    return `M${box[0] + widthOf(box) * across} ${box[1] + heightOf(box) * down}h0`;
  });
  return html`<rect class="sky" ...${rectOf(box)} rx="10" /><path class="far-stars" d=${stars.join("")} stroke-linecap="round" />`;
}

/**
 * @param {Scene} scene
 * @param {boolean} starry
 */
export const drawGround = ({ box, spaces, markings, overlays, links }, starry) => html`
  <g>
    ${starry && drawSky(box)}
    ${markings.map((shape) => drawShape(shape))}
    ${links.map(({ path }) => html`<path class="link" d=${path} />`)}
    ${spaces.map(drawSpace)}
    ${overlays.map((shape) => drawShape(shape, "", 0.15))}
    ${spaces.flatMap((space) => space.cards.map(({ card, box }) => drawCard(card, box)))}
    ${spaces.flatMap((space) => space.dice.map(({ die, at }) => html`<g transform=${`translate(${at})`}>${drawDie(die)}</g>`))}
  </g>`;
