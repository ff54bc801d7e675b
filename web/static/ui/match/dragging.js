// @ts-check
// Dragging a piece. It comes to the same as a tap on the piece, and a tap where it is let go.

import { useLayoutEffect } from "../../vendor/hooks.js";
import { element } from "../html.js";
import { stackFigure } from "../table/figures.js";
import { pieceAt, thingsIn } from "../table/names.js";
import { spotAt } from "../table/spots.js";
import { placeAt } from "./playing.js";

/** @import { MatchView } from "api-answers" */
/** @import { Spot } from "../table/spots.js" */
/** @import { Playing } from "./playing.js" */
/** @typedef {{ current: { view: MatchView, playing: Playing, turn: number } }} Latest */

const SLOP_PX = 10;

/**
 * @param {{ current: HTMLElement | null }} area It holds the board and the trays.
 * @param {Latest} latest
 */
export function useDragging(area, latest) {
  useLayoutEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    let holding = false;
    /** @param {PointerEvent} event */
    function press(event) {
      const spot = spotAt(event.target);
      if (holding || !spot || !event.isPrimary || event.button || !latest.current.playing.canLift(spot)) return;
      holding = true;
      carry(event, spot, latest).then(() => {
        holding = false;
      });
    }
    area.current?.addEventListener("pointerdown", press, { signal });
    // Anywhere else a finger scrolls the page. Safari ignores `touch-action` on the parts of a drawing.
    area.current?.addEventListener("touchmove", (event) => holding && event.preventDefault(), {
      signal,
      passive: false,
    });
    return () => leaving.abort();
  }, []);
}

/**
 * @param {PointerEvent} start
 * @param {Spot} spot
 * @param {Latest} latest
 * @returns {Promise<void>} It settles when the finger lifts.
 */
function carry(start, spot, latest) {
  const done = new AbortController();
  const { signal } = done;
  const carried = Object.assign(document.createElement("div"), { className: "carried" });

  /** @param {PointerEvent} event */
  function move({ pointerId, clientX, clientY }) {
    if (pointerId !== start.pointerId) return;
    if (!carried.isConnected) {
      if (Math.hypot(clientX - start.clientX, clientY - start.clientY) < SLOP_PX) return;
      latest.current.playing.tap(spot, "lifted");
      carried.append(figureAt(spot, latest) ?? "");
      document.body.append(carried);
    }
    carried.style.translate = `${clientX}px ${clientY}px`;
  }

  /** @param {PointerEvent} event */
  function release({ type, pointerId, clientX, clientY }) {
    if (pointerId !== start.pointerId) return;
    const end = carried.isConnected && type === "pointerup" && spotAt(document.elementFromPoint(clientX, clientY));
    // If the game has moved on meanwhile, nothing is held any longer. Let go where it began, it stays chosen.
    const { playing } = latest.current;
    if (end && playing.entry.depth === 1 && end.place !== spot.place) playing.tap(end, "dropped");
    if (carried.isConnected) swallowClick();
    carried.remove();
    done.abort();
  }
  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", release, { signal });
  addEventListener("pointercancel", release, { signal });
  return new Promise((resolve) => signal.addEventListener("abort", () => resolve()));
}

/** A short drag may end in a click too, which would let go of the piece. */
function swallowClick() {
  const soon = new AbortController();
  addEventListener("click", (event) => event.stopPropagation(), { capture: true, signal: soon.signal });
  setTimeout(() => soon.abort(), 50);
}

/**
 * @param {Spot} spot
 * @param {Latest} latest
 */
function figureAt(spot, { current: { view, turn } }) {
  const place = placeAt(view, spot);
  const top = place && thingsIn(place).findLast((thing) => pieceAt(place, thing));
  const piece = place && pieceAt(place, (place.order_matters ? top : (spot.thing ?? top)) ?? "");
  return piece && element(stackFigure(piece, { plain: !place.colour_matters, scale: 1.7, turn }));
}
