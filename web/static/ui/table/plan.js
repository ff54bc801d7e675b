// @ts-check
// A board, drawn as it lies.

import { around, boxOf, grown, heightOf, middle, placed, projection, widthOf } from "./geometry.js";
import { CARD_BOX, DIE_BOX, sizeToFit } from "./prints.js";
import { boxOfSprite, boxOfSprites, centred, spritesOf } from "./pyramids.js";

/** @import { DrawnPlace, DrawnShape, DrawnTable } from "api-answers" */
/** @import { Box, Point } from "./geometry.js" */
/** @import { Sprite } from "./pyramids.js" */
/** @import { Label, Scene, Space } from "./scene.js" */
/** @typedef {{ project: (point: number[]) => Point, turn: number, room: number }} Plan */

const PHONE_PX = { width: 350, height: 420 };
const LARGE_MM = { upright: 32, flat: 46 };
const SMALLEST_SCALE = 0.55;

/**
 * @param {DrawnTable} table
 * @param {DrawnPlace[]} places
 * @param {number} turn
 * @returns {Scene}
 */
export function planScene(table, places, turn) {
  const project = projection(turn, table.stretch);
  // One measure for the whole board, so that sizes can be compared from space to space.
  const rooms = places.filter((place) => place.outline.length).map(roomIn);
  const room = table.stretch * (rooms.sort((a, b) => a - b)[rooms.length >> 1] ?? LARGE_MM.flat);
  const spaces = places.map((place) => spaceOf(place, { project, turn, room })).sort((a, b) => a.at[1] - b.at[1]);
  /** @param {DrawnShape} shape */
  const shape = ({ outline, fill }) => ({ points: outline.map(project), fill });
  const [markings, overlays] = [table.markings.map(shape), table.overlays.map(shape)];
  const board = around([...markings.map((each) => boxOf(each.points)), ...spaces.map((space) => space.box)]);
  const unit = Math.max(widthOf(board) / PHONE_PX.width, heightOf(board) / PHONE_PX.height);
  const edges = edgeLabels(table, project, turn, board, unit);
  const regions = table.regions.map(({ text, at }) => ({ text, at: project(at), size: 11 * unit, kind: "region" }));
  const labels = [...edges, ...regions, ...spaces.flatMap((space) => captionOf(space, unit))];
  const reach = edges.map(({ text, at, size }) => placed([-0.35 * text.length, -0.6, 0, 0.6], at, size));
  const box = grown(around([board, ...reach, ...spaces.flatMap((space) => space.sprites.map(boxOfSprite))]), unit);
  return { box, unit, spaces, markings, overlays, labels, links: [] };
}

/**
 * How wide a piece fits in a place.
 * @param {DrawnPlace} place
 */
function roomIn({ outline, at: [x = 0, y = 0] }) {
  const gaps = outline.map(([ax = 0, ay = 0], corner) => {
    const [bx = 0, by = 0] = outline[(corner + 1) % outline.length] ?? [];
    return Math.abs((bx - ax) * (y - ay) - (by - ay) * (x - ax)) / Math.hypot(bx - ax, by - ay);
  });
  // A pyramid's own outline can reach into the corners of a triangle.
  return 2 * Math.min(...gaps) * (outline.length === 3 ? 1.15 : 1);
}

/**
 * @param {DrawnPlace} place
 * @param {Plan} plan
 * @returns {Space}
 */
function spaceOf(place, plan) {
  const { project, turn } = plan;
  const [points, at] = [place.outline.map(project), project(place.at)];
  const fills = points.length === 4 && place.cards.length === 1;
  const cards = place.cards.map((card) => {
    const [left, top, right, bottom] = CARD_BOX;
    /** @type {Box} */
    const shape = Math.round((card.heading + turn) / 90) % 2 ? CARD_BOX : [top, left, bottom, right];
    return { card, box: fills ? grown(boxOf(points), -1.5) : placed(shape, project(card.at)) };
  });
  const dice = place.dice.map((die) => ({ die, at: project(die.at) }));
  const sprites = fills ? onACard(place, boxOf(points)) : standing(place, plan);
  const held = [...sprites.map(boxOfSprite), ...cards.map((c) => c.box), ...dice.map((d) => placed(DIE_BOX, d.at))];
  const box = points.length ? boxOf(points) : grown(around(held.length ? held : [placed(DIE_BOX, at)]), 3);
  return { place, points, box, at, sprites, cards, dice };
}

/**
 * @param {DrawnPlace} place
 * @param {Plan} plan
 * @returns {Sprite[]}
 */
function standing(place, { project, turn, room }) {
  const lone = place.stacks.length === 1 && place.outline.length > 0;
  const stacks = place.stacks.map((stack, number) => {
    const [across, down] = project([
      Math.cos((stack.heading * Math.PI) / 180),
      Math.sin((stack.heading * Math.PI) / 180),
    ]);
    const heading = stack.flat ? (Math.atan2(-down, across) * 180) / Math.PI : turn;
    const sprites = spritesOf({ ...stack, heading }, { number, plain: !place.colour_matters });
    if (!lone) return centred(sprites, project(stack.at), 1);
    const usual = Math.max(0.85, (0.92 * room) / (stack.flat ? LARGE_MM.flat : LARGE_MM.upright));
    // A tall stack keeps to its space, or it would hide the one behind.
    const fitting =
      stack.pieces.length > 1 ? ((place.caption ? 0.9 : 1.02) * room) / heightOf(boxOfSprites(sprites)) : usual;
    const [x, y] = project(place.at);
    const scale = Math.max(SMALLEST_SCALE, Math.min(usual, fitting)) * (place.caption ? 0.9 : 1);
    return centred(sprites, [x, place.caption ? y - 0.13 * room : y], scale);
  });
  return stacks.sort((a, b) => boxOfSprites(a)[3] - boxOfSprites(b)[3]).flat();
}

/**
 * In a row along the foot of the card, clear of its index.
 * @param {DrawnPlace} place
 * @param {Box} box
 */
function onACard(place, box) {
  const stacks = place.stacks.map((stack, number) => spritesOf(stack, { number, plain: !place.colour_matters }));
  const total = stacks.reduce((sum, sprites) => sum + widthOf(boxOfSprites(sprites)), 0);
  const scale = Math.min(heightOf(box) / 52, (widthOf(box) - 6) / total);
  let right = box[2] - 3 - total * scale;
  return stacks.flatMap((sprites) => {
    const [width, height] = [widthOf(boxOfSprites(sprites)) * scale, heightOf(boxOfSprites(sprites)) * scale];
    right += width;
    return centred(sprites, [right - width / 2, box[3] - 3 - height / 2], scale);
  });
}

/**
 * In the middle of an empty space, or else under its pieces.
 * @param {Space} space
 * @param {number} unit
 * @returns {Label[]}
 */
function captionOf({ place, box, at, sprites, cards }, unit) {
  const text = place.caption;
  if (!text || cards.length) return [];
  const size = Math.max(8.5 * unit, sizeToFit(text, widthOf(box) * 0.8, (sprites.length ? 9 : 11) * unit));
  const kind = sizeToFit(text, widthOf(box) * 1.4, size) < size ? "caption wide" : "caption";
  const foot = sprites.length ? boxOfSprites(sprites) : null;
  return [{ text, size, kind, at: foot ? [middle(foot)[0], foot[3] + size * 0.5] : at }];
}

/**
 * Files and ranks, along the near edge and the left one.
 * @param {DrawnTable} table
 * @param {Plan["project"]} project
 * @param {number} turn
 * @param {Box} board
 * @param {number} unit
 * @returns {Label[]}
 */
function edgeLabels({ files, ranks }, project, turn, board, unit) {
  const [near, left] = turn % 180 ? [ranks, files] : [files, ranks];
  const size = 11.5 * unit;
  /** @type {(text: string, at: Point) => Label} */
  const label = (text, at) => ({ text, at, size, kind: "edge" });
  return [
    ...near.map(({ text, at }) => label(text, [project(at)[0], board[3] + size * 0.75])),
    ...left.map(({ text, at }) => label(text, [board[0] - size * (0.35 + 0.3 * text.length), project(at)[1]])),
  ];
}
