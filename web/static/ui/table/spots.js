// @ts-check
// What a finger is on: a place, and perhaps a thing in it.

/** @typedef {{ place: string, thing?: string }} Spot */
/** @typedef {"chosen" | "target" | "movable" | "changed" | "hinted"} Mark */
/** @typedef {Record<string, Mark>} Marks By `keyOf` the spot. */

/** @param {Spot} spot */
export const keyOf = ({ place, thing }) => (thing ? `${place}\n${thing}` : place);

/**
 * @param {EventTarget | null} node
 * @returns {Spot | null}
 */
export function spotAt(node) {
  const place = node instanceof Element && node.closest("[data-place]")?.getAttribute("data-place");
  if (!(node instanceof Element && place)) return null;
  return { place, thing: node.closest("[data-thing]")?.getAttribute("data-thing") ?? undefined };
}

/**
 * The attributes that make a place work as a button.
 * @param {string} place
 * @param {string} label
 * @param {(spot: Spot) => void} tap
 */
export function tappable(place, label, tap) {
  /** @param {Event} event */
  const onClick = (event) => tap(spotAt(event.target) ?? { place });
  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    onClick(event);
  }
  return { "data-place": place, role: "button", tabindex: 0, "aria-label": label, onClick, onKeyDown };
}
