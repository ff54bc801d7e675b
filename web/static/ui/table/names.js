// @ts-check
// What things on the table are called.

import { capital } from "../../dom.js";

/** @import { DrawnPiece, DrawnPlace } from "api-answers" */
/** @typedef {{ pieces: DrawnPiece[], flat?: boolean, heading?: number }} Stack */
/** @typedef {{ colour: string, size: string }} Named */

export const COLOURS = {
  red: "R",
  orange: "O",
  yellow: "Y",
  green: "G",
  cyan: "C",
  blue: "B",
  purple: "P",
  clear: "X",
  black: "K",
  white: "W",
};
export const SIZES = { small: 1, medium: 2, large: 3 };
/** @type {Record<string, string>} */
export const SUITS = { hearts: "♥", diamonds: "♦", clubs: "♣", spades: "♠", stars: "★" };
const WAYS = ["right", "away from you", "left", "towards you"];

/** @type {(piece: Named, plain?: boolean) => string} */
export const pieceName = (piece, plain) => `${plain ? "" : `${piece.colour} `}${capital(piece.size)}`;

/** @type {(stack: { pieces: Named[], flat?: boolean }, plain?: boolean) => string} */
export const stackName = (stack, plain) =>
  (stack.flat ? "flat " : "") + stack.pieces.map((piece) => pieceName(piece, plain)).join(" under ");

/** @param {{ rank: string, suit: string }} card */
export const cardName = (card) =>
  [card.rank, card.suit].filter(Boolean).join(card.suit in SUITS ? " of " : " ") || "face-down card";

/**
 * With the name on the map, if it has one.
 * @param {DrawnPlace} place
 */
export const titleOf = ({ label, caption, renamable }) =>
  renamable && caption && caption !== label ? `${caption}, ${label}` : label;

/**
 * For a screen reader. With `turn`, it says which way flat pieces point on the screen.
 * @param {DrawnPlace} place
 * @param {number} [turn]
 */
export function describe(place, turn) {
  /** @param {Stack} stack */
  const pointing = ({ flat, heading = 0 }) =>
    flat && turn !== undefined ? ` pointing ${WAYS[Math.round((heading + turn) / 90) % 4]}` : "";
  const things = [
    ...place.stacks.map((stack) => stackName(stack, !place.colour_matters) + pointing(stack)),
    ...place.cards.map(cardName),
    ...place.dice.map((die) => (place.counters ? "counter" : `die showing ${die.face}`)),
  ];
  const cautions = (place.cautions ?? []).map((caution) => `. ${caution.text}`);
  return `${titleOf(place)}: ${things.join(", ") || "empty"}${cautions.join("")}`;
}

/** @param {DrawnPlace} place */
export const holdsAnything = (place) => place.stacks.length + place.cards.length + place.dice.length > 0;

/**
 * The piece with an id such as `2.0`, as a stack of its own.
 * @param {DrawnPlace} place
 * @param {string} thing
 */
export function pieceAt(place, thing) {
  const [number = -1, level = -1] = thing.split(".").map(Number);
  const stack = place.stacks[number];
  const piece = stack?.pieces[level];
  return piece && { pieces: [piece], flat: stack.flat, heading: stack.heading };
}

/**
 * The ids of its pieces and cards.
 * @param {DrawnPlace} place
 */
export const thingsIn = (place) => [
  ...place.stacks.flatMap((stack, number) => stack.pieces.map((_, level) => `${number}.${level}`)),
  ...place.cards.map((_, number) => `card-${number}`),
];
