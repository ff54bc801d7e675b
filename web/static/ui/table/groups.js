// @ts-check
// Games with no board. Where a group really stands means nothing, so it is drawn wherever it reads best.

import { capital } from "../../dom.js";
import { grown, heightOf, middle, widthOf } from "./geometry.js";
import { sizeToFit } from "./prints.js";
import { boxOfSprites, centred, spritesOf } from "./pyramids.js";

/** @import { DrawnPlace, DrawnTable } from "api-answers" */
/** @import { Box } from "./geometry.js" */
/** @import { Sprite } from "./pyramids.js" */
/** @import { Label, Scene, Space } from "./scene.js" */

// In about pixels of a phone.
const WIDTH = 360;
const GAP = 6;
const CAPTION = 15;
const SYSTEM = { height: 57, gap: 11, scale: 0.92, narrowest: 78, between: 9 };
const MOST_ABREAST = 3;

/**
 * A place's stacks, each around (0, 0), in reading order as the viewer sees them.
 * @param {DrawnPlace} place
 * @param {boolean} flipped
 */
function stacksOf(place, flipped, starry = false) {
  const way = flipped ? -1 : 1;
  /** @type {(at: number[]) => number} */
  const line = ([, y = 0]) => (starry || place.sequence_matters ? 0 : Math.round(-y * way));
  return place.stacks
    .map((stack, number) => ({ ...stack, number, heading: stack.heading + (flipped ? 180 : 0) }))
    .sort((a, b) => line(a.at) - line(b.at) || way * ((a.at[0] ?? 0) - (b.at[0] ?? 0)))
    .map((stack) => spritesOf(stack, { number: stack.number, plain: !place.colour_matters, starry }));
}

/** @type {(stacks: Sprite[][], gap: number) => number} */
const lengthOf = (stacks, gap) => stacks.reduce((sum, sprites) => sum + widthOf(boxOfSprites(sprites)) + gap, 0);

/** @param {Sprite[][]} stacks */
const tallest = (stacks) => Math.max(32, ...stacks.map((sprites) => heightOf(boxOfSprites(sprites))));

/**
 * Side by side across the middle of a box. Upright stacks stand on its floor.
 * @param {Sprite[][]} stacks
 * @param {Box} box
 * @param {number} scale
 * @param {number} gap
 */
function inALine(stacks, box, scale, gap) {
  let right = middle(box)[0] - (lengthOf(stacks, gap) * scale) / 2;
  return stacks.flatMap((sprites) => {
    const own = boxOfSprites(sprites);
    const width = (widthOf(own) + gap) * scale;
    right += width;
    const y = sprites[0]?.pose === "upright" ? box[3] - (heightOf(own) * scale) / 2 : middle(box)[1];
    return centred(sprites, [right - width / 2, y], scale);
  });
}

/** @type {(place: DrawnPlace, box: Box, sprites: Sprite[]) => Space} */
const spaceOf = (place, box, sprites) => ({ place, box, sprites, at: middle(box), points: [], cards: [], dice: [] });

/**
 * @param {Space[]} spaces
 * @param {number} height
 * @returns {Scene}
 */
function sceneFrom(spaces, height, margin = 1) {
  /** @type {(space: Space) => Label[]} */
  const caption = ({ place, box }) => {
    const text = place.renamable ? place.caption : capital(place.caption ?? "");
    return text
      ? [{ text, size: sizeToFit(text, widthOf(box) - 6, 11), at: [middle(box)[0], box[1] + 9], kind: "title" }]
      : [];
  };
  const labels = spaces.flatMap(caption);
  return { box: grown([0, 0, WIDTH, height], margin), unit: 1, spaces, labels, markings: [], overlays: [], links: [] };
}

/**
 * Rivals' areas are farthest, then those that are nobody's, then the viewer's own.
 * @param {DrawnPlace[]} places
 * @param {number} turn
 * @param {number} seat
 */
export function areasScene(places, turn, seat) {
  const clockwise = (/** @type {DrawnPlace} */ { owner }) => ((owner ?? 0) - seat + 100) % 100;
  const rivals = places.filter(({ owner }) => owner && owner !== seat).sort((a, b) => clockwise(a) - clockwise(b));
  const bands = [rivals, places.filter(({ owner }) => !owner), places.filter(({ owner }) => owner === seat)];
  const rows = bands.flatMap((band) => {
    const count = Math.ceil(band.length / MOST_ABREAST);
    return Array.from({ length: count }, (_, row) =>
      band.filter((_, at) => Math.floor((at * count) / band.length) === row),
    );
  });
  let top = 0;
  const spaces = rows.flatMap((row) => {
    const made = rowOfAreas(row, top, turn === 180);
    top = (made[0]?.box[3] ?? top) + GAP;
    return made;
  });
  return sceneFrom(spaces, top - GAP);
}

/**
 * @param {DrawnPlace[]} row
 * @param {number} top
 * @param {boolean} flipped
 */
function rowOfAreas(row, top, flipped) {
  const width = (WIDTH + GAP) / row.length - GAP;
  // Where order counts, a line shrinks rather than breaks.
  const unbroken = row
    .filter((place) => place.sequence_matters)
    .map((place) => lengthOf(stacksOf(place, flipped), GAP));
  const scale = Math.min(row.length > 1 ? 1.1 : 1.6, (width - 9) / Math.max(1, ...unbroken));
  const wrapped = row.map((place) => linesOf(stacksOf(place, flipped), (width - 8) / scale));
  /** @param {Sprite[][]} line */
  const depth = (line) => tallest(line) * scale + 4;
  const needs = wrapped.map((lines) => lines.reduce((sum, line) => sum + depth(line), 0));
  const bottom = top + CAPTION + Math.max(...needs) + 8;
  return row.map((place, column) => {
    const left = column * (width + GAP);
    let floor = bottom - 5 - (needs[column] ?? 0);
    const sprites = (wrapped[column] ?? []).flatMap((line) => {
      floor += depth(line);
      return inALine(line, [left, floor - depth(line), left + width, floor], scale, GAP);
    });
    return spaceOf(place, [left, top, left + width, bottom], sprites);
  });
}

/**
 * @param {Sprite[][]} stacks
 * @param {number} width
 */
function linesOf(stacks, width) {
  /** @type {Sprite[][][]} */
  const lines = [[]];
  for (const stack of stacks) {
    const last = lines.at(-1) ?? [];
    if (last.length && lengthOf([...last, stack], GAP) > width) lines.push([stack]);
    else last.push(stack);
  }
  return lines;
}

/**
 * Each place in its cell of a grid.
 * @param {DrawnTable} table
 * @param {DrawnPlace[]} places
 * @param {number} turn
 */
export function cellsScene(table, places, turn) {
  const flipped = turn >= 180;
  /** @type {(axis: number, kept: number[], way: number) => number[]} */
  const used = (axis, kept, way) =>
    [...new Set([...kept, ...places.map((place) => place.cell?.[axis] ?? 0)])].sort((a, b) => way * (a - b));
  const [rows, columns] = [
    used(0, table.rows, flipped ? 1 : -1),
    used(1, table.starry ? [0, 1, 2] : [], flipped ? -1 : 1),
  ];
  let top = 0;
  const gap = table.starry ? SYSTEM.gap : 3;
  const spaces = rows.flatMap((row) => {
    const cells = columns.map((column) => places.find(({ cell }) => cell?.[0] === row && cell[1] === column));
    const made = (table.starry ? rowOfSystems : rowOfStacks)(cells, top, flipped);
    top = (made[0]?.box[3] ?? top + SYSTEM.height) + gap;
    return made;
  });
  const links = table.links.flatMap((ends) => {
    const [one, other] = spaces.filter((space) => ends.includes(space.place.name));
    return one && other ? [{ ends, path: linkBetween(one.box, other.box, spaces) }] : [];
  });
  return { ...sceneFrom(spaces, top - gap, table.starry ? 7 : 1), links };
}

/** @type {(cells: (DrawnPlace | undefined)[], top: number, flipped: boolean) => Space[]} */
function rowOfStacks(cells, top, flipped) {
  const pitch = WIDTH / Math.max(cells.length, 5);
  const scale = Math.min(1.6, (pitch - 8) / 27);
  const stacks = cells.map((place) => (place ? stacksOf(place, flipped) : []));
  const bottom = top + tallest(stacks.flat()) * scale + 10;
  return cells.flatMap((place, column) => {
    const left = WIDTH / 2 + (column - cells.length / 2) * pitch + 1.5;
    const sprites = inALine(stacks[column] ?? [], [left, top, left + pitch - 3, bottom - 4], scale, 1);
    return place ? [spaceOf(place, [left, top, left + pitch - 3, bottom], sprites)] : [];
  });
}

/** @type {(cells: (DrawnPlace | undefined)[], top: number, flipped: boolean) => Space[]} */
function rowOfSystems(cells, top, flipped) {
  const pitch = WIDTH / cells.length;
  return cells.flatMap((place, column) => {
    if (!place) return [];
    // A crowded system spreads halfway to its neighbours before its pieces shrink.
    const [before, after] = [cells.slice(0, column).reverse(), cells.slice(column + 1)].map((side) => {
      const nearest = side.findIndex(Boolean);
      return (nearest < 0 ? side.length : nearest / 2) * pitch - (side.length ? 2 : 0);
    });
    const [least, most] = [column * pitch - (before ?? 0), (column + 1) * pitch + (after ?? 0)];
    const stacks = stacksOf(place, flipped, true);
    const [length, caption] = [lengthOf(stacks, SYSTEM.between), (place.caption?.length ?? 0) * 6.8 + 10];
    const width = Math.min(most - least, Math.max(SYSTEM.narrowest, caption, length * SYSTEM.scale + 6));
    const left = Math.min(most - width, Math.max(least, (column + 0.5) * pitch - width / 2));
    /** @type {Box} */
    const inside = [left, top + CAPTION - 1, left + width, top + SYSTEM.height - 1];
    const between = length * SYSTEM.scale > width ? 2 : SYSTEM.between;
    const sprites = inALine(stacks, inside, Math.min(SYSTEM.scale, (width - 4) / lengthOf(stacks, between)), between);
    return [spaceOf(place, [left, top, left + width, top + SYSTEM.height], sprites)];
  });
}

/**
 * It bows round any system in between, so as not to seem to join that one.
 * @param {Box} upper
 * @param {Box} lower
 * @param {Space[]} spaces
 */
function linkBetween(upper, lower, spaces) {
  const [[x], [otherX]] = [middle(upper), middle(lower)];
  if (upper[1] === lower[1])
    return `M${x} ${upper[3]}Q${(x + otherX) / 2} ${upper[3] + 2 * SYSTEM.gap} ${otherX} ${upper[3]}`;
  const lean = Math.max(-24, Math.min(24, (otherX - x) / 3));
  const halfway = (x + otherX) / 2;
  const blocked = spaces.some(
    ({ box }) => box[1] > upper[3] && box[3] < lower[1] && box[0] < halfway && halfway < box[2],
  );
  const bow = blocked ? (halfway < WIDTH / 2 - 1 ? -140 : 140) : 0;
  const bend = [halfway + bow, (upper[3] + lower[1]) / 2];
  return `M${x + lean} ${upper[3] - 4}Q${bend} ${otherX - lean} ${lower[1] + 4}`;
}
