// @ts-check
// Says what happens, for players who keep their eyes on the table. Everything said is also shown.

import { remembered } from "../../dom.js";
import { eventText } from "../../pages/library.js";
import { useEffect, useRef, useState } from "../../vendor/hooks.js";
import { Icon } from "../controls.js";
import { html } from "../html.js";

/** @import { MatchView } from "api-answers" */

/** @param {string} text */
const say = (text) => window.speechSynthesis?.speak(new SpeechSynthesisUtterance(text));

/** An iPhone lets a page speak only once it has done so in answer to a tap, and forgets that at each reload. */
let allowed = false;

/** @param {{ view: MatchView }} props */
export function Speaker({ view }) {
  const [on, setOn] = useState(() => allowed && Boolean(remembered.get("speech")));
  const button = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    /** @param {Event} tap */
    function resume(tap) {
      if (allowed || !remembered.get("speech") || button.current?.contains(/** @type {Node} */ (tap.target))) return;
      allowed = true;
      say("");
      setOn(true);
    }
    document.addEventListener("click", resume, true);
    return () => document.removeEventListener("click", resume, true);
  }, []);
  const heard = useRef(view);
  useEffect(() => {
    const before = heard.current;
    heard.current = view;
    const events = view.recent.filter((event) => event.revision > before.revision);
    if (events.at(-1)?.kind === "foul" && navigator.userActivation?.hasBeenActive) navigator.vibrate?.([150, 80, 150]);
    if (!on) return;
    // After a long sleep, only the latest matters.
    for (const event of events.filter(({ kind }) => kind !== "press" && kind !== "end").slice(-2)) {
      say(eventText({ ...event, text: event.spoken ?? event.text }));
    }
    if (view.over && !before.over) say(view.status);
  }, [view]);

  function toggle() {
    remembered.set("speech", !on);
    setOn(!on);
    speechSynthesis.cancel();
    if (!on) say("Speech is on.");
    allowed = true;
  }
  return html`
    <button ref=${button} type="button" class="tool" aria-label="Speak moves and fouls" aria-pressed=${on} hidden=${!window.speechSynthesis} onClick=${toggle}>
      <${Icon} name=${on ? "speech" : "silent"} />
    </button>`;
}
