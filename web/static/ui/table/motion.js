// @ts-check
// Showing a move: each piece that has come to a place slides there from where it was.

/** @import { Sprite } from "./pyramids.js" */
/** @import { Scene } from "./scene.js" */

const SLIDE_MS = 260;
const MOST_SLIDING = 12;

/** @param {Scene} scene */
const piecesOf = (scene) => scene.spaces.flatMap(({ place, sprites }) => sprites.map((sprite) => ({ place, sprite })));

/** @type {(one: Sprite, other: Sprite) => boolean} */
const alike = (one, other) =>
  one.piece.size === other.piece.size && (one.plain || one.piece.colour === other.piece.colour);

/**
 * Takes the first item that passes a test out of a list.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => boolean} test
 */
function take(items, test) {
  const index = items.findIndex(test);
  return index < 0 ? undefined : items.splice(index, 1)[0];
}

/**
 * @param {Element} layer It has a child for each piece of `after`, in order.
 * @param {Scene} before
 * @param {Scene} after
 */
export function animate(layer, before, after) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const gone = piecesOf(before);
  const come = piecesOf(after)
    .map((each, index) => ({ ...each, node: layer.children[index] }))
    .filter(({ place, sprite }) => {
      /** @param {Sprite} old */
      const unmoved = (old) =>
        alike(old, sprite) && old.pose === sprite.pose && (old.pose !== "flat" || old.heading === sprite.heading);
      return !take(gone, (old) => old.place.name === place.name && unmoved(old.sprite));
    });
  if (come.length > MOST_SLIDING) return;
  for (const { sprite, node } of come) {
    const from = take(gone, (old) => alike(old.sprite, sprite))?.sprite;
    const [start, end] = [from ?? { at: sprite.at, scale: sprite.scale / 5 }, sprite].map(({ at, scale }) => ({
      transform: `translate(${at[0]}px, ${at[1]}px) scale(${scale})`,
    }));
    if (start && end) node?.animate([start, end], { duration: SLIDE_MS, easing: "ease-out" });
  }
}
