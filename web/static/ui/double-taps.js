// @ts-check
// The second half of a double tap must not land on whatever the first half has put under the finger.

const DOUBLE_TAP_MS = 300;
const FINGER_PX = 20;

/**
 * After each tap a clear shield covers the spot for a moment, and the whole of the button if it was on one.
 * A sheet that opens meanwhile takes the shield in.
 * @param {AbortSignal} leaving
 */
export function ignoreDoubleTaps(leaving) {
  const shield = Object.assign(document.createElement("div"), { id: "shield" });
  let timer = 0;

  /** @param {MouseEvent} event */
  function cover({ target, detail, clientX: x, clientY: y }) {
    // A click that a key caused has no detail.
    if (!detail || target === shield || !(target instanceof Element)) return;
    const button = target.closest("button")?.getBoundingClientRect() ?? new DOMRect(x, y);
    const [left, top] = [Math.min(button.left, x - FINGER_PX), Math.min(button.top, y - FINGER_PX)];
    const [right, bottom] = [Math.max(button.right, x + FINGER_PX), Math.max(button.bottom, y + FINGER_PX)];
    shield.style.cssText = `left: ${left}px; top: ${top}px; width: ${right - left}px; height: ${bottom - top}px`;
    document.body.append(shield);
    clearTimeout(timer);
    timer = setTimeout(() => shield.remove(), DOUBLE_TAP_MS);
  }
  // With a listener it counts as tappable, so a phone does not pass its taps to the nearest button.
  shield.addEventListener("click", (event) => event.stopPropagation());
  addEventListener("click", cover, { capture: true, signal: leaving });
}
