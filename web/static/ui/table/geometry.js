// @ts-check
// Points and boxes on the screen, where y runs down.

/** @typedef {[number, number]} Point */
/** @typedef {[number, number, number, number]} Box Left, top, right and bottom. */

/**
 * @param {number[][]} points
 * @returns {Box}
 */
export function boxOf(points) {
  const [xs, ys] = [points.map(([x = 0]) => x), points.map(([, y = 0]) => y)];
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

/** @param {Box[]} boxes */
export const around = (boxes) => boxOf(boxes.flatMap((box) => [box.slice(0, 2), box.slice(2)]));

/** @type {(box: Box, by: number) => Box} */
export const grown = ([left, top, right, bottom], by) => [left - by, top - by, right + by, bottom + by];

/** @type {(box: Box, at: Point, scale?: number) => Box} */
export const placed = ([left, top, right, bottom], [x, y], scale = 1) => [
  x + left * scale,
  y + top * scale,
  x + right * scale,
  y + bottom * scale,
];

/** @type {(one: Box, other: Box) => Box} */
export const overlap = (one, other) => [
  Math.max(one[0], other[0]),
  Math.max(one[1], other[1]),
  Math.min(one[2], other[2]),
  Math.min(one[3], other[3]),
];

/** @type {(box: Box) => Point} */
export const middle = ([left, top, right, bottom]) => [(left + right) / 2, (top + bottom) / 2];

/** @param {Box} box */
export const widthOf = (box) => box[2] - box[0];

/** @param {Box} box */
export const heightOf = (box) => box[3] - box[1];

/** @param {Box} box */
export const viewBox = (box) => `${box[0]} ${box[1]} ${widthOf(box)} ${heightOf(box)}`;

/**
 * The attributes of a `rect`.
 * @param {Box} box
 */
export const rectOf = (box) => ({
  x: box[0],
  y: box[1],
  width: Math.max(0, widthOf(box)),
  height: Math.max(0, heightOf(box)),
});

/**
 * From the table's axes to the screen's, turned anticlockwise by `turn` degrees.
 * @param {number} turn
 * @returns {(point: number[]) => Point}
 */
export function projection(turn, stretch = 1) {
  const [cos, sin] = [Math.cos((turn * Math.PI) / 180), Math.sin((turn * Math.PI) / 180)];
  return ([x = 0, y = 0]) => [x * cos - y * stretch * sin, -(x * sin + y * stretch * cos)];
}
