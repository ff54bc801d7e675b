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

/** @param {{ view: MatchView }} props */
export function Speaker({ view }) {
  const [on, setOn] = useState(() => Boolean(remembered.get("speech")));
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
    if (!on) say("Speech is on."); // A phone lets a page speak only once it has done so in answer to a tap.
  }
  return html`
    <button type="button" class="tool" aria-label="Speak moves and fouls" aria-pressed=${on} hidden=${!window.speechSynthesis} onClick=${toggle}>
      <${Icon} name=${on ? "speech" : "silent"} />
    </button>`;
}
