// @ts-check
// Where the game stands, and what happened last.

import { eventText } from "../../pages/library.js";
import { useEffect, useRef } from "../../vendor/hooks.js";
import { html } from "../html.js";
import { Explained } from "./terms.js";

/** @import { MatchView } from "api-answers" */

const SHOWN_ELSEWHERE = ["foul", "question", "waiting", "end", "press"];
const ASIDES = ["request", "secret", "hint", "clock", "confirmed"];
const REVISIONS = ["set", "answer", "correction"];

/**
 * The last thing that happened to the game, with any revision that led to it, and the asides since.
 * @param {MatchView} view
 */
function latest({ recent, request, conceded }) {
  const told = recent.filter(
    ({ kind, revision }) => !SHOWN_ELSEWHERE.includes(kind) && revision > 0 && !(request && kind === "request"),
  );
  const last = told.findLast(({ kind }) => !ASIDES.includes(kind));
  if (!last) return told.slice(-2);
  const led = told.filter(
    ({ revision, at, kind }) => revision < last.revision && at && at === last.at && REVISIONS.includes(kind),
  );
  // A turn that was tapped in is told a step at a time, and its last may only be that it has ended.
  const step = told[told.indexOf(last) - 1];
  const unsaid = last.kind === "turn" && step?.kind === "step" && !last.text.includes(step.text);
  const move = unsaid ? { ...last, text: `${step.text} ${last.text}` } : last;
  // The notes tell of a resignation already.
  return [...led, ...(conceded ? [] : [move]), ...told.filter(({ revision }) => revision > last.revision).slice(-2)];
}

/** @param {{ view: MatchView }} props */
export function News({ view }) {
  const hidden = view.camera.obscured ? ["Part of the table is hidden. Waiting for a clear view."] : [];
  const lines = [...latest(view).map(eventText), ...view.notes, ...hidden];
  // It keeps the room that it has once needed, or the table would jump up and down from turn to turn.
  const node = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => node.current?.style.setProperty("--needed", `${node.current.offsetHeight}px`), [view]);
  return html`
    <div class="news" role="status" ref=${node}>
      <h2 class="status">${view.status} ${view.your_turn && html`<span class="pill">Your turn</span>`}</h2>
      ${lines.map((line) => html`<p class="quiet"><${Explained} text=${line} terms=${view.terms} /></p>`)}
    </div>`;
}
