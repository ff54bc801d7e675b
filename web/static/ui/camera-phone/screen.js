// @ts-check
// Keeping the screen on, since a phone that sleeps stops its camera, and dark, so that it stays cool.

import { useEffect, useState } from "../../vendor/hooks.js";

const DIM_AFTER_MS = 30_000;

/** @returns {"awake" | "needs a tap" | "cannot"} */
export function useWakeLock() {
  const [refused, setRefused] = useState(false);
  useEffect(() => {
    /** @type {Promise<WakeLockSentinel | undefined> | undefined} */
    let held;
    function hold() {
      if (held || document.hidden || !("wakeLock" in navigator)) return;
      /** @param {boolean} lost */
      function note(lost) {
        if (lost) held = undefined;
        setRefused(lost);
      }
      held = navigator.wakeLock.request("screen").then(
        (lock) => {
          lock.addEventListener("release", () => note(true));
          note(false);
          return lock;
        },
        () => void note(true),
      );
    }
    hold();
    // The lock goes when the page is hidden, and Safari grants a page's first only after a tap.
    const events = ["visibilitychange", "click"];
    for (const event of events) document.addEventListener(event, hold);
    return () => {
      for (const event of events) document.removeEventListener(event, hold);
      held?.then((lock) => lock?.release());
    };
  }, []);
  return "wakeLock" in navigator ? (refused ? "needs a tap" : "awake") : "cannot";
}

/**
 * Whether the screen has not been touched for a while, and a way to say that it has.
 * @returns {[boolean, () => void]}
 */
export function useIdle() {
  const [idle, setIdle] = useState(false);
  const [touches, setTouches] = useState(0);
  useEffect(() => {
    setIdle(false);
    const timer = setTimeout(() => setIdle(true), DIM_AFTER_MS);
    return () => clearTimeout(timer);
  }, [touches]);
  return [idle, () => setTouches((count) => count + 1)];
}
