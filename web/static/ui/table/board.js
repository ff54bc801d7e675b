// @ts-check
// Everything in play, as one picture. Only the marks are drawn again at a tap.

import { useLayoutEffect, useMemo, useRef } from "../../vendor/hooks.js";
import { html } from "../html.js";
import { grown, heightOf, overlap, rectOf, viewBox, widthOf } from "./geometry.js";
import { drawGround, drawRegion } from "./ground.js";
import { animate } from "./motion.js";
import { describe, holdsAnything, thingsIn } from "./names.js";
import { drawLabel } from "./prints.js";
import { boxOfSprite, boxOfSprites, drawSprite } from "./pyramids.js";
import { sceneOf } from "./scene.js";
import { keyOf, tappable } from "./spots.js";

/** @import { DrawnTable } from "api-answers" */
/** @import { Scene, Space } from "./scene.js" */
/** @import { Mark, Marks, Spot } from "./spots.js" */

/**
 * `tap` should stay the same function from one drawing to the next.
 * @param {{ table: DrawnTable, turn?: number, seat?: number, marks?: Marks, changed?: string[],
 *   arrows?: string[][], tap?: (spot: Spot) => void }} props
 */
export function Board({
  table,
  turn = 0,
  seat = table.sides.indexOf(turn) + 1 || 1,
  marks = {},
  changed = [],
  arrows = [],
  tap,
}) {
  const scene = useMemo(() => sceneOf(table, turn, seat), [table, turn, seat]);
  const pieces = useRef(/** @type {Element | null} */ (null));
  const shown = useRef({ scene, turn });
  useLayoutEffect(() => {
    const before = shown.current;
    if (pieces.current && scene && before.scene && before.turn === turn) animate(pieces.current, before.scene, scene);
    shown.current = { scene, turn };
  }, [scene]);
  const layers = useMemo(
    () =>
      scene && {
        ground: drawGround(scene, table.starry),
        pieces: html`<g ref=${pieces}>${scene.spaces.flatMap((space) => space.sprites.map(drawSprite))}</g>`,
        labels: html`<g>${scene.labels.map(drawLabel)}${scene.spaces.map(drawCautions)}</g>`,
        touch: tap && html`<g>${scene.spaces.map((space) => drawTouch(space, turn, tap))}</g>`,
      },
    [scene, tap],
  );
  if (!scene || !layers) return null;
  const tall = heightOf(scene.box) > 1.5 * widthOf(scene.box);
  const lit = scene.links.filter(({ ends }) => ends.some((end) => isChosen(marks, end)));
  return html`
    <svg class=${`board ${tall ? "tall" : ""} ${table.starry ? "starry" : ""}`} viewBox=${viewBox(scene.box)}
      style=${{ "--unit": `${scene.unit}px` }} role=${tap ? "group" : "img"} aria-label="The table">
      <g aria-hidden="true">
        ${layers.ground}
        <g>
          ${lit.map(({ path }) => html`<path class="link lit" d=${path} />`)}
          ${scene.spaces.map((space) => changed.includes(space.place.name) && drawRegion(space, "mark changed"))}
          ${scene.spaces.flatMap((space) => drawMarks(space, marks, scene))}
        </g>
        ${layers.pieces}${layers.labels}
        <g>${arrows.map((ends) => drawArrow(ends, scene))}</g>
      </g>
      ${layers.touch}
    </svg>`;
}

/** @type {(marks: Marks, place: string) => boolean} */
const isChosen = (marks, place) =>
  Object.keys(marks).some((key) => marks[key] === "chosen" && key.split("\n")[0] === place);

/**
 * @param {Space} space
 * @param {Marks} marks
 * @param {Scene} scene
 */
function drawMarks(space, marks, { unit }) {
  const { place, sprites, at } = space;
  const marked = sprites.flatMap((sprite) => {
    const mark = marks[keyOf({ place: place.name, thing: sprite.thing })];
    return mark ? [{ sprite, mark }] : [];
  });
  /** @type {Mark | undefined} */
  const whole = marks[place.name] ?? (place.site === "fixed" && sprites.length === 1 ? marked.pop()?.mark : undefined);
  const drawn = marked.map(
    ({ sprite, mark }) =>
      html`<rect class=${`mark ${mark}`} ...${rectOf(grown(boxOfSprite(sprite), 1.5 * unit))} rx=${4 * unit} />`,
  );
  if (whole === "movable" && sprites.length) {
    const [left, , right, bottom] = boxOfSprites(sprites);
    drawn.push(
      html`<ellipse class="mark ready" cx=${(left + right) / 2} cy=${bottom - 2 * unit} rx=${(right - left) / 2 + 2 * unit} ry=${4.5 * unit} />`,
    );
  } else if (whole === "target" && !holdsAnything(place) && !place.caption) {
    drawn.push(
      html`<circle class="mark dot" cx=${at[0]} cy=${at[1]} r=${Math.min(7 * unit, widthOf(space.box) / 7)} />`,
    );
  } else if (whole) drawn.push(drawRegion(space, `mark ${whole}`));
  return drawn;
}

/**
 * From one place to another, if both are in play.
 * @param {string[]} ends
 * @param {Scene} scene
 */
function drawArrow(ends, { spaces, unit }) {
  const [from, to] = ends.map((end) => spaces.find(({ place }) => place.name === end)?.at);
  if (!from || !to || from === to) return null;
  const [across, down] = [to[0] - from[0], to[1] - from[1]];
  const [tip, barb] = [Math.hypot(across, down) - 4 * unit, 9 * unit];
  const transform = `translate(${from}) rotate(${(Math.atan2(down, across) * 180) / Math.PI})`;
  return html`<path class="arrow" transform=${transform} d=${`M${6 * unit} 0H${tip}m${-barb} ${-barb}l${barb} ${barb}l${-barb} ${barb}`} />`;
}

/** @param {Space} space */
function drawCautions({ place, box }) {
  if (!place.cautions) return null;
  const text = `! ${place.cautions.map((caution) => caution.short).join(", ")}`;
  const half = text.length * 3 + 4;
  return html`
    <g class="caution" transform=${`translate(${box[2] - half - 2} ${box[3] + 1})`}>
      <rect x=${-half} y="-6.5" width=${2 * half} height="13" rx="6.5" />${drawLabel({ text, at: [0, 0], size: 9.5 })}
    </g>`;
}

/**
 * A space that holds one thing stands for it. In any other, each piece can be tapped by itself.
 * @param {Space} space
 * @param {number} turn
 * @param {(spot: Spot) => void} tap
 */
function drawTouch(space, turn, tap) {
  const { place, sprites, box } = space;
  const lone = place.site === "fixed" && sprites.length < 2;
  const pieces = (lone ? [] : sprites).map((sprite) => {
    const [left, top, right, bottom] = grown(boxOfSprite(sprite), 1);
    // A piece that has nothing on it or under it can be given more room than it takes.
    const reach = sprite.pose === "upright" ? 0 : 1;
    return html`<rect class="touch" data-thing=${sprite.thing} ...${rectOf(overlap([left - 3 * reach, top - 10 * reach, right + 3 * reach, bottom + 10 * reach], box))} />`;
  });
  return html`
    <g key=${place.name} data-thing=${lone ? thingsIn(place)[0] : null} ...${tappable(place.name, describe(place, turn), tap)}>
      ${drawRegion(space, "touch")}${pieces}
    </g>`;
}
