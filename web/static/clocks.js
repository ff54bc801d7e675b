// Time on a match's page: the game's own timer, and each seat's chess clock.

import { h } from "./dom.js";

export const written = (seconds) => `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;

export function timekeeper(leaving) {
  const timer = h("b.points", { role: "timer" });
  const faces = new Map();
  let [view, heardAt] = [null, 0];

  function tick() {
    const spent = (Date.now() - heardAt) / 1000;
    const left = Math.ceil((view?.timer?.seconds_left ?? -1) - spent);
    timer.textContent = left < 0 ? "" : written(left);
    for (const [seat, face] of faces) {
      const seconds = Math.ceil(view.clocks.seconds_left[seat - 1] - (view.clocks.running.includes(seat) ? spent : 0));
      face.textContent = written(Math.max(0, seconds));
      face.classList.toggle("late", seconds <= 20);
    }
  }

  const ticking = setInterval(tick, 250);
  leaving.addEventListener("abort", () => clearInterval(ticking));
  return {
    timer,
    heard(next) {
      [view, heardAt] = [next, Date.now()];
      if (view.clocks && !faces.size) for (const { number } of view.seats) faces.set(number, h("span.clock", { role: "timer" }));
      tick();
    },
    face: (seat) => faces.get(seat),
  };
}
