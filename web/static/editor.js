// Saying what a place or a tower really holds.

import { button, capital, choices, h, redraw, sheet } from "./dom.js";
import { COLOURS, SIZES, pieceName, stackFigure } from "./pieces.js";

const POSES = [[null, "Upright"], [90, "Flat ↑"], [0, "Flat →"], [270, "Flat ↓"], [180, "Flat ←"]];

/**
 * `finishes` maps the label of each closing button to what it does with the corrected stacks.
 * `one` keeps to a single upright stack, `plain` leaves out colour, and `turn` is how far the viewer's table is turned.
 */
export function editStacks(title, given, finishes, { one = false, plain = false, turn = 0 } = {}) {
  let stacks = given.map(({ pieces, flat = false, heading = 0 }) => ({ pieces: pieces.map((piece) => ({ ...piece })), flat, heading }));
  let stack = stacks[0];
  let piece = stack?.pieces.at(-1);
  const body = h("div.column");
  const dialog = sheet(title, body);

  const change = (work) => (value) => {
    work(value);
    draw();
  };
  const add = (to) => {
    piece = { colour: "red", size: "small", ...piece };
    stack = to ?? { pieces: [], flat: false, heading: 0 };
    stack.pieces.push(piece);
    if (!to) stacks.push(stack);
  };
  const remove = () => {
    stack.pieces = stack.pieces.filter((other) => other !== piece);
    stacks = stacks.filter((other) => other.pieces.length);
    stack = stack.pieces.length ? stack : stacks[0];
    piece = stack?.pieces.at(-1);
  };
  const lower = () => {
    const level = stack.pieces.indexOf(piece);
    stack.pieces.splice(level - 1, 2, piece, stack.pieces[level - 1]);
  };
  const pose = (heading) => Object.assign(stack, { flat: heading !== null, heading: ((heading ?? turn) - turn + 360) % 360 });

  const pile = (each) =>
    h("div.pile", {}, each.pieces.map((other) =>
      button([stackFigure({ pieces: [other], flat: each.flat, heading: each.heading + turn }, plain, 1), pieceName(other, plain)],
        change(() => ([stack, piece] = [each, other])), "chip", { "aria-pressed": other === piece }),
    ).reverse());

  function draw() {
    const swatches = Object.keys(COLOURS).map((colour) => [colour, [h(`span.swatch.${colour}`), capital(colour)]]);
    const heading = stack?.flat ? (Math.round((stack.heading + turn) / 90) * 90 + 360) % 360 : null;
    redraw(body,
      h("div.piles", {}, stacks.length ? stacks.map(pile) : h("p.quiet", {}, "Nothing is here.")),
      h("div.chips", {},
        stack && !stack.flat && button("Add on top", change(() => add(stack)), "chip"),
        !(one && stack) && button("Add a piece", change(() => add()), "chip"),
        stack?.pieces.indexOf(piece) > 0 && button("Move down", change(lower), "chip"),
        piece && button("Remove", change(remove), "chip"),
      ),
      piece && [
        h("hr"),
        !plain && choices("Colour", swatches, piece.colour, change((colour) => (piece.colour = colour))),
        choices("Size", Object.keys(SIZES).map((size) => [size, capital(size)]), piece.size, change((size) => (piece.size = size))),
        !one && stack.pieces.length === 1 && choices("Pose", POSES, heading, change(pose)),
      ],
      h("div.line", {}, Object.entries(finishes).map(([label, finish], index) =>
        button(label, async () => {
          await finish(stacks);
          dialog.close();
        }, index ? "grow" : "primary.grow"),
      )),
    );
  }
  draw();
}
