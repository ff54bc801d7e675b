// @ts-check
// Going through a game with the arrow keys, and with swipes across the table.

import { useLayoutEffect } from "../../vendor/hooks.js";
import { spotAt } from "../table/spots.js";

/** @import { Playing } from "../match/playing.js" */
/** @import { Exploring } from "./exploring.js" */

const SWIPE_PX = 48;

/**
 * @param {{ current: HTMLElement | null }} area
 * @param {{ current: { exploring: Exploring, playing: Playing } }} latest
 */
export function useStepping(area, latest) {
  useLayoutEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;

    /** @param {KeyboardEvent} event */
    function press(event) {
      const { step, go, last } = latest.current.exploring;
      const work = {
        ArrowLeft: () => step(-1),
        ArrowRight: () => step(1),
        Home: () => go({ at: 0, line: [] }),
        End: () => go({ at: last, line: [] }),
      }[event.key];
      if (!work || event.altKey || event.metaKey || event.ctrlKey || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      work();
    }

    /** @type {Touch | undefined} */
    let start;
    /** @param {TouchEvent} event */
    function touch({ target, touches }) {
      const spot = spotAt(target);
      // A finger on a piece that can move is dragging it.
      const free = touches.length === 1 && !(spot && latest.current.playing.canLift(spot));
      start = free && target instanceof Element && target.closest(".felt, .news") ? touches[0] : undefined;
    }
    /** @param {TouchEvent} event */
    function lift({ changedTouches: { 0: end } }) {
      if (!start || !end) return;
      const [across, down] = [end.clientX - start.clientX, end.clientY - start.clientY];
      start = undefined;
      if (Math.abs(across) > Math.max(SWIPE_PX, 2 * Math.abs(down))) latest.current.exploring.step(across < 0 ? 1 : -1);
    }

    addEventListener("keydown", press, { signal });
    area.current?.addEventListener("touchstart", touch, { signal, passive: true });
    area.current?.addEventListener("touchend", lift, { signal, passive: true });
    return () => leaving.abort();
  }, []);
}
