// Draws any game from its layout: what is in play as one picture, and banks and hands as trays beneath it.

import { capital, h, pressable, svg } from "./dom.js";
import {
  CARD_BOX, DIE_BOX, boxOf, cardName, drawCard, drawDie, drawStack, figure, fitted, stackBox, stackFigure, stackName, viewBox,
} from "./pieces.js";

const GAP = 5;
const CAPTION = 12;
const LEAST_LETTER_MM = 4;

const inPlay = (place) => place.site === "fixed" || place.site === "loose";
const holds = (place) => place.stacks.length + place.cards.length + place.dice.length > 0;
const corners = ([left, top, right, bottom], [x, y] = [0, 0]) => [[x + left, y + top], [x + right, y + bottom]];
const grown = ([left, top, right, bottom], by) => [left - by, top - by, right + by, bottom + by];
const moved = ([x, y], drawing) => svg("g", { transform: `translate(${x} ${y})` }, drawing);
const rectangle = ([x, y, right, bottom], attributes) => svg("rect", { x, y, width: right - x, height: bottom - y, rx: 5, ...attributes });

export function describe(place) {
  const things = [
    ...place.stacks.map((stack) => stackName(stack, !place.colour_matters)),
    ...place.cards.map(cardName),
    ...place.dice.map((die) => `die showing ${die.face}`),
  ];
  return `${place.label}: ${things.join(", ") || "empty"}`;
}

/** The table in the screen's axes, turned by `turn` degrees so that the viewer's side is at the bottom. */
function onScreen(table, turn) {
  const [cos, sin] = [Math.cos, Math.sin].map((part) => part((turn * Math.PI) / 180));
  const point = ([x, y]) => [x * cos - y * sin, -(x * sin + y * cos)];
  const thing = (each) => ({ ...each, at: point(each.at), heading: each.heading + turn });
  const shape = (each) => ({ ...each, outline: each.outline.map(point) });
  const places = table.places.filter(inPlay).map((place) => {
    const [stacks, cards, dice] = [place.stacks, place.cards, place.dice].map((things) => things.map(thing));
    return { ...shape(place), at: point(place.at), stacks, cards, dice, source: place };
  });
  return { places, markings: table.markings.map(shape), overlays: table.overlays.map(shape) };
}

/** Loose stacks stand far apart for the camera's sake. A phone has no room for that, so close the gaps. */
function closeUp(place) {
  for (const axis of [0, 1]) {
    let edge = null;
    let shift = 0;
    const start = (stack) => stack.at[axis] + stackBox(stack)[axis];
    for (const stack of [...place.stacks].sort((a, b) => start(a) - start(b))) {
      if (edge !== null) shift = Math.max(shift, start(stack) - edge - 2);
      stack.at[axis] -= shift;
      edge = Math.max(edge ?? -Infinity, stack.at[axis] + stackBox(stack)[axis + 2]);
    }
  }
}

function measure(place) {
  const captioned = !place.outline.length && place.site === "loose" && (place.titled || place.stacks.length !== 1);
  if (place.outline.length) return { box: boxOf(place.outline), captioned };
  const points = [
    ...place.stacks.flatMap((stack) => corners(stackBox(stack), stack.at)),
    ...place.cards.flatMap((card) => corners(Math.round(card.heading / 90) % 2 ? CARD_BOX : [-42, -29, 42, 29], card.at)),
    ...place.dice.flatMap((die) => corners(DIE_BOX, die.at)),
  ];
  const box = grown(boxOf(points.length ? points : corners([-12, -12, 12, 12], place.at)), 3);
  if (!captioned) return { box, captioned };
  const wider = Math.max(0, Math.min(place.label.length * 5 + 6, 76) - (box[2] - box[0])) / 2;
  return { box: [box[0] - wider, box[1] - CAPTION, box[2] + wider, box[3]], captioned };
}

/** With no board, where a group stands means nothing, so set the groups out in rows, farthest first. */
function inRows(places) {
  const size = ({ box }) => [box[2] - box[0] + GAP, box[3] - box[1] + GAP];
  const width = Math.max(220, Math.sqrt(1.3 * places.reduce((area, place) => area + size(place)[0] * size(place)[1], 0)));
  const rows = [];
  const across = (row) => row.reduce((sum, place) => sum + size(place)[0], 0);
  for (const place of [...places].sort((a, b) => Math.round(a.at[1] - b.at[1]) || a.at[0] - b.at[0])) {
    if (!rows.length || across([...rows.at(-1), place]) > width) rows.push([]);
    rows.at(-1).push(place);
  }
  let y = 0;
  for (const row of rows) {
    let x = -across(row) / 2;
    y += Math.max(...row.map((place) => size(place)[1]));
    for (const place of row) {
      place.shift = [x - place.box[0], y - place.box[3]];
      x += size(place)[0];
    }
  }
}

export const polygon = (shape, attributes) =>
  svg("polygon", { points: shape.outline.join(" "), fill: shape.fill ?? "none", ...attributes });

const region = (place, kind) => (place.outline.length ? polygon(place, { class: kind }) : rectangle(place.box, { class: kind }));

function ground(place) {
  const [left, top, right, bottom] = place.box;
  if (place.captioned) {
    return [region(place, "mat"), moved([(left + right) / 2, top + 7.5], fitted([capital(place.label)], right - left - 6, 9, { class: "caption" }))];
  }
  if (!place.outline.length) return (place.site === "loose" || !holds(place)) && region(place, "mat");
  const dark = place.fill && [1, 3, 5].reduce((sum, at) => sum + parseInt(place.fill.slice(at, at + 2), 16), 0) < 330;
  const name = fitted([place.label], (right - left) * 0.8, Math.max(7, shortSide(place) / 5), { class: place.fill ? `printed ${dark ? "on-dark" : ""}` : "caption" });
  return [region(place, place.fill ? "square" : "mat"), !holds(place) && place.label.length * LEAST_LETTER_MM <= right - left && moved(place.at, name)];
}

/** Of a four-sided place, or 0. */
const shortSide = ({ outline, box }) => (outline.length === 4 ? Math.min(box[2] - box[0], box[3] - box[1]) : 0);

/** A card that is a space of the board fills it. */
const cards = (place) => place.cards.map((card) => moved(card.at, drawCard(card, place.cards.length === 1 && shortSide(place) ? grown(place.box, -1.5) : null)));

/** True size would leave pieces as specks on a board of large spaces, so there they are drawn larger. */
function pieces(place, boardWidth) {
  const draw = (stack, at, scale) => moved(at, svg("g", { transform: `scale(${scale})` }, drawStack(stack, !place.colour_matters)));
  const [left, , right, bottom] = place.box;
  const dice = place.dice.map((die) => moved(die.at, drawDie(die)));
  if (place.cards.length && shortSide(place) && place.stacks.every((stack) => !stack.flat)) {
    const widths = place.stacks.map((stack) => 2 * stackBox(stack)[2]);
    const total = widths.reduce((sum, width) => sum + width, 0);
    const scale = Math.min(1.5, (right - left - 4) / total);
    let x = right - 2 - total * scale;
    return [place.stacks.map((stack, index) => draw(stack, [(x += widths[index] * scale) - (widths[index] * scale) / 2, bottom - 3 - stackBox(stack)[3] * scale], scale)), dice];
  }
  const lone = place.stacks.length === 1 && place.site === "fixed" && place.stacks[0];
  if (lone && !lone.flat && lone.pieces.length > 1 && shortSide(place)) {
    // A tall stack keeps to its square, or it would hide the one behind.
    const [, top, , foot] = stackBox(lone);
    const scale = Math.min(1.5, (1.1 * shortSide(place)) / (foot - top), Math.max(1, shortSide(place) / 46));
    return [draw(lone, [lone.at[0], Math.min(bottom, lone.at[1] + ((foot - top) * scale) / 2) - foot * scale], scale), dice];
  }
  const scale = lone ? Math.min(1.5, Math.max(1, shortSide(place) / 46, shortSide(place) ? 1 : boardWidth / 360)) : 1;
  return [[...place.stacks].sort((a, b) => a.at[1] - b.at[1]).map((stack) => draw(stack, stack.at, scale)), dice];
}

/**
 * `marks` gives a class to places by name: `changed`, `chosen`, `target` or `wrong`. `tap` is told of a tapped place.
 * Returns null while nothing is in play.
 */
export function drawBoard(table, { turn = 0, marks = {}, tap } = {}) {
  const { places: all, markings, overlays } = onScreen(table, turn);
  const boardless = !markings.length && all.every((place) => place.site === "loose" && !place.fill);
  const places = all.filter((place) => place.site === "fixed" || place.fill || holds(place));
  if (!places.length && !markings.length) return null;
  for (const place of places) {
    if (boardless) place.outline = [];
    if (boardless && !place.cards.length && !place.dice.length) closeUp(place);
    Object.assign(place, measure(place), { shift: [0, 0] });
  }
  if (boardless) inRows(places);
  places.sort((a, b) => a.at[1] - b.at[1]);
  const box = grown(boxOf([
    ...[...markings, ...overlays].flatMap((marking) => marking.outline),
    ...places.flatMap((place) => corners(place.box, place.shift)),
    ...places.flatMap((place) => place.stacks.flatMap((stack) => corners(stackBox(stack), stack.at.map((v, axis) => v + place.shift[axis])))),
  ]), 3);
  const layer = (draw) => places.map((place) => moved(place.shift, draw(place)));
  const tappable = (place) => svg("g", { "data-place": place.name, ...pressable(describe(place), () => tap(place.source)) }, region(place, "touch"));
  const board = svg("svg", { class: "board", viewBox: viewBox(box), role: tap ? "group" : "img", "aria-label": "The table" },
    svg("g", { "aria-hidden": true },
      markings.map((marking) => polygon(marking)),
      layer(ground),
      overlays.map((marking) => polygon(marking)),
      layer(cards),
      layer((place) => marks[place.name] && region(place, `mark ${marks[place.name]}`)),
      layer((place) => pieces(place, box[2] - box[0])),
    ),
    tap && layer(tappable),
  );
  board.classList.toggle("tall", box[3] - box[1] > 1.5 * (box[2] - box[0]));
  board.style.maxWidth = `${(box[2] - box[0]) * 2.4}px`;
  return board;
}

/** Banks, captures, hands and bags. Like things are counted, not repeated. */
export function drawTrays(table, { marks = {}, tap } = {}) {
  const shown = table.places.filter((place) => holds(place) && (place.site === "aside" || (place.site === "away" && (place.titled || place.owner || place.cards.length))));
  return shown.map((place) => {
    const plain = !place.colour_matters;
    const stacks = place.order_matters ? place.stacks : place.stacks.flatMap((stack) => stack.pieces.map((piece) => ({ pieces: [piece] })));
    const things = [
      ...stacks.map((stack) => [stackName(stack, plain) + (stack.flat ? stack.heading : ""), () => stackFigure(stack, plain)]),
      ...place.cards.map((card) => [cardName(card), () => figure(drawCard({ ...card, heading: 90 }), grown(CARD_BOX, 1), cardName(card), 0.72)]),
      ...place.dice.map((die, index) => [index, () => figure(drawDie(die), DIE_BOX, `die showing ${die.face}`, 1.9)]),
    ];
    const counted = new Map();
    for (const [key, draw] of things) {
      const alike = place.sequence_matters ? counted.size : key;
      counted.set(alike, { draw, count: (counted.get(alike)?.count ?? 0) + 1 });
    }
    return h("div.tray", { class: `${marks[place.name] ?? ""} ${place.dice.length ? "dice" : ""}`, ...(tap ? pressable(null, () => tap(place)) : {}) },
      h("small", {}, capital(place.label)),
      h("div.things", {}, [...counted.values()].map(({ draw, count }) => h("span", {}, draw(), count > 1 && h("small", {}, `×${count}`)))),
    );
  });
}

export const drawTable = (table, options) => h("div.table", {}, drawBoard(table, options), h("div.trays", {}, drawTrays(table, options)));
