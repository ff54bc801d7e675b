// @ts-check
// What is beside the game: banks, supplies, captures, hands, bags and dice.

import { capital } from "../../dom.js";
import { useMemo } from "../../vendor/hooks.js";
import { html } from "../html.js";
import { cardFigure, dieFigure, stackFigure } from "./figures.js";
import { describe, holdsAnything, stackName } from "./names.js";
import { keyOf, tappable } from "./spots.js";

/** @import { DrawnPlace, DrawnTable } from "api-answers" */
/** @import { Children } from "../html.js" */
/** @import { Marks, Spot } from "./spots.js" */
/** @typedef {{ things: string[], count: number, figure: Children }} Heap Like things, drawn once. */
/** @typedef {{ marks?: Marks, tags?: Record<string, string>, tap?: (spot: Spot) => void }} Touch */

/** @param {DrawnPlace} place */
export const isRoll = (place) => place.site === "aside" && place.dice.length > 0 && !place.counters && !place.hidden;

/**
 * The places to show beside the board, the viewer's own first.
 * @param {DrawnTable} table
 * @param {number} seat
 * @param {Marks} marks An empty place is shown only while it is marked.
 */
export function besideThePlay(table, seat = 1, marks = {}) {
  /** @param {DrawnPlace} place */
  const worthShowing = (place) =>
    place.site === "aside" || (place.site === "away" && (place.titled || place.owner || place.cards.length));
  /** @param {DrawnPlace} place */
  const rank = ({ owner }) => (owner === seat ? 0 : owner ? 2 : 1);
  return table.places
    .filter(
      (place) => worthShowing(place) && !place.hidden && (holdsAnything(place) || place.slots || marks[place.name]),
    )
    .sort((a, b) => rank(a) - rank(b));
}

/**
 * @param {DrawnPlace} place
 * @returns {Heap[]}
 */
function heapsIn(place) {
  const plain = !place.colour_matters;
  if (place.slots) {
    return place.slots.flat().map(({ things, ...piece }) => ({
      things,
      count: things.length,
      figure: stackFigure({ pieces: [piece] }, { scale: 1.1 }),
    }));
  }
  const stacks = place.stacks.flatMap((stack, number) => {
    const pieces = stack.pieces.map((piece, level) => ({ stack: { pieces: [piece] }, thing: `${number}.${level}` }));
    return place.order_matters ? [{ stack, thing: `${number}.0` }] : pieces;
  });
  /** @type {Map<string, Heap>} */
  const heaps = new Map();
  for (const { stack, thing } of stacks) {
    const kind = place.sequence_matters ? thing : stackName(stack, plain);
    const heap = heaps.get(kind) ?? { things: [], count: 0, figure: stackFigure(stack, { plain }) };
    heaps.set(kind, { ...heap, things: [...heap.things, thing], count: heap.count + 1 });
  }
  const counter = { things: [], count: place.dice.length, figure: html`<span class="counter" />` };
  return [
    ...[...heaps]
      .sort(([a], [b]) => (place.order_matters || place.sequence_matters ? 0 : b.localeCompare(a)))
      .map(([, heap]) => heap),
    ...place.cards.map((card, number) => ({ things: [`card-${number}`], count: 1, figure: cardFigure(card) })),
    ...(place.counters ? [counter] : place.dice.map((die) => ({ things: [], count: 1, figure: dieFigure(die) }))),
  ];
}

/**
 * `tags` says what a tap on a spot would do.
 * @param {{ place: DrawnPlace } & Touch} props
 */
export function Tray({ place, marks = {}, tags = {}, tap }) {
  const heaps = useMemo(() => heapsIn(place), [place]);
  const cells = heaps.map(({ things: [thing], count, figure }) => {
    const key = thing ? keyOf({ place: place.name, thing }) : "";
    return html`
      <span class=${`heap ${marks[key] ?? ""} ${count ? "" : "gone"}`} data-thing=${thing}>
        ${figure}${(count > 1 || place.slots) && html`<small>×${count}</small>`}
        ${place.slots && tags[key] && html`<b class="tag">${tags[key]}</b>`}
      </span>`;
  });
  const kind = place.slots ? "bank" : isRoll(place) ? "dice" : "";
  return html`
    <div class=${`tray ${kind} ${marks[place.name] ?? ""}`} ...${tap ? tappable(place.name, describe(place), tap) : {}}>
      <small>${capital(place.label)}</small>
      <div class="things" style=${{ "--columns": place.slots?.[0]?.length }}>${cells}</div>
    </div>`;
}
