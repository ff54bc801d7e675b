// Pyramids, cards and dice, in millimetres. Each piece bears its colour's letter and its pips.

import { capital, svg } from "./dom.js";

export const COLOURS = {
  red: "R", orange: "O", yellow: "Y", green: "G", cyan: "C", blue: "B", purple: "P", clear: "X", black: "K", white: "W",
};
export const SIZES = { small: 1, medium: 2, large: 3 };

const BASE = { small: 17, medium: 22, large: 27 };
// Upright pieces are drawn from the side, and squat, so that each stays within its square.
const STANDING = { small: 18, medium: 22.5, large: 27 };
const LYING = { small: 26, medium: 35, large: 44 };
const BAND = 8;
const SUITS = { hearts: "♥", diamonds: "♦", clubs: "♣", spades: "♠", stars: "★" };

export const pieceName = (piece, plain) => `${plain ? "" : piece.colour + " "}${capital(piece.size)}`;

export const stackName = (stack, plain) =>
  (stack.flat ? "flat " : "") + stack.pieces.map((piece) => pieceName(piece, plain)).join(" under ");

function body(piece, plain, outline, y, turn = 0) {
  const mark = plain ? "•".repeat(SIZES[piece.size]) : COLOURS[piece.colour] + SIZES[piece.size];
  return svg("g", { class: `piece ${plain ? "plain" : piece.colour}` },
    svg("path", { d: outline, transform: turn ? `rotate(${turn})` : null }),
    svg("text", { y }, mark),
  );
}

const height = (stack) => Math.max(...stack.pieces.map((piece, level) => level * BAND + STANDING[piece.size]));

/** How far below its spot an upright stack's foot is drawn. */
const foot = (stack) => Math.min(height(stack), 27) / 2;

/** The box `[left, top, right, bottom]` that a stack's drawing fills, around its spot. */
export function stackBox(stack) {
  const half = Math.max(...stack.pieces.map((piece) => BASE[piece.size])) / 2;
  if (!stack.flat) return [-half - 1, foot(stack) - height(stack) - 1, half + 1, foot(stack) + 3];
  const length = LYING[stack.pieces[0].size];
  const angle = (-stack.heading * Math.PI) / 180;
  const corners = [[length * 0.75, 0], [-length / 4 - 3, half], [-length / 4 - 3, -half]];
  return boxOf(corners.map(([x, y]) => [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)]));
}

export function boxOf(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

/** A flat piece is an arrowhead. An upright stack stands on a plinth, with a band of every piece in view. */
export function drawStack(stack, plain) {
  if (stack.flat) {
    const piece = stack.pieces[0];
    const [half, length] = [BASE[piece.size] / 2, LYING[piece.size]];
    const tail = -length / 4;
    return body(piece, plain, `M${length * 0.75} 0L${tail - 3} ${half}L${tail + 1.5} 0L${tail - 3} ${-half}Z`, 2.8, -stack.heading);
  }
  const floor = foot(stack);
  const width = BASE[stack.pieces[0].size] + 2;
  return [
    svg("rect", { class: "plinth", x: -width / 2, y: floor, width, height: 2.4, rx: 1.2 }),
    stack.pieces.map((piece, level) => {
      const [half, y] = [BASE[piece.size] / 2, floor - level * BAND];
      return body(piece, plain, `M${-half} ${y}H${half}L0 ${y - STANDING[piece.size]}Z`, y - 1.3);
    }),
  ];
}

export const CARD_BOX = [-29, -42, 29, 42];
export const DIE_BOX = [-11, -11, 11, 11];

export const cardName = (card) => [card.rank, card.suit].filter(Boolean).join(card.suit in SUITS ? " of " : " ") || "face-down card";

/** Lines of text, as large as fits within `width` but no larger than `most`. */
export function fitted(lines, width, most, attributes = {}) {
  const size = Math.min(most, (1.6 * width) / Math.max(...lines.map((line) => line.length)));
  return lines.map((line, index) =>
    svg("text", { y: size * (index * 1.1 - (lines.length - 1) * 0.55 + 0.35), "font-size": size, ...attributes }, line),
  );
}

/** At its true size, or as large as `box`. */
export function drawCard(card, box) {
  const sideways = Math.round(card.heading / 90) % 2 === 0;
  const [x, y] = box ? [(box[0] - box[2]) / 2, (box[1] - box[3]) / 2] : sideways ? [CARD_BOX[1], CARD_BOX[0]] : CARD_BOX;
  const index = card.suit in SUITS && card.rank + SUITS[card.suit];
  const words = `${card.rank} ${card.suit}`.trim().split(/[\s-]+/);
  return svg("g", { class: `playing-card ${card.rank || card.suit ? "" : "back"} suit-${card.suit}` },
    svg("rect", { x, y, width: -2 * x, height: -2 * y, rx: 5 }),
    index ? svg("text", { class: "index", x: x + 4, y: y + 23 }, index) : fitted(words, 50, 18),
  );
}

export const drawDie = ({ kind, face }) =>
  svg("g", { class: `die ${face in COLOURS ? face : "white"}` },
    svg("rect", { x: -10, y: -10, width: 20, height: 20, rx: 4 }),
    fitted([kind === "pyramid" ? [...face].join("/") : face], 15.5, 13),
  );

export const viewBox = ([left, top, right, bottom]) => `${left} ${top} ${right - left} ${bottom - top}`;

/** A drawing by itself, for use among words. */
export const figure = (drawing, box, label, scale = 1.15) =>
  svg("svg", {
    class: "figure", viewBox: viewBox(box), width: (box[2] - box[0]) * scale, height: (box[3] - box[1]) * scale,
    role: "img", "aria-label": label,
  }, drawing);

export const stackFigure = (stack, plain, scale) => figure(drawStack(stack, plain), stackBox(stack), stackName(stack, plain), scale);
