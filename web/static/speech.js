// Says what happens, for players who keep their eyes on the table. Everything said is also shown.

import { button, icon, put, remembered } from "./dom.js";
import { eventText } from "./pages/library.js";

export function speaker() {
  const voice = window.speechSynthesis;
  let on = Boolean(remembered.get("speech"));
  const say = (text) => on && voice?.speak(new SpeechSynthesisUtterance(text));
  const toggle = button(icon(on ? "speech" : "silent"), () => {
    remembered.set("speech", (on = !on));
    put(toggle, icon(on ? "speech" : "silent")).ariaPressed = on;
    voice.cancel();
    say("Speech is on."); // A phone lets a page speak only once it has done so in answer to a tap.
  }, "tool", { "aria-label": "Speak moves and fouls", "aria-pressed": on, hidden: !voice });

  function announce(events, view, before) {
    // After a long sleep, only the latest matters.
    for (const event of events.filter(({ kind }) => kind !== "press" && kind !== "end").slice(-2)) say(eventText(event));
    if (view.over && !before.over) say(view.status);
    if (events.at(-1)?.kind === "foul" && navigator.userActivation?.hasBeenActive) navigator.vibrate?.([150, 80, 150]);
  }
  return { toggle, announce };
}
