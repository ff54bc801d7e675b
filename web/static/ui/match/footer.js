// @ts-check
// The bar under the thumb.

import { api, form } from "../../api.js";
import { toast } from "../../dom.js";
import { Button, Icon, PhotoButton } from "../controls.js";
import { html } from "../html.js";

/** @import { MatchView } from "api-answers" */
/** @import { Post } from "./following.js" */

/** @param {{ view: MatchView, send: Post }} props */
function MainButton({ view, send }) {
  /** @param {File} photo */
  async function referee(photo) {
    /** @type {MatchView} */
    const after = await api("POST", `/matches/${view.id}/photo`, form({ photo }));
    if (after.moved_at === view.moved_at)
      toast(after.alert ? "The photo does not settle this." : "The photo shows nothing new.");
  }
  if (view.paused) return html`<${Button} class="primary grow" work=${() => send("resume")}>Resume<//>`;
  if (view.provisional) return html`<span class="grow centred quiet">Not confirmed yet</span>`;
  const again = async () => (await import("../club/again.js")).playAgain(`/matches/${view.id}`);
  if (view.over) return html`<${Button} class="primary grow" work=${again}>Play again<//>`;
  if (view.camera.watching && !view.camera.problem) return html`<span class="grow centred quiet">Watching</span>`;
  // In a game played by touch it is not the thing to press next.
  const kind = view.photo || !view.may_undo ? "primary grow" : "grow";
  return html`<${PhotoButton} class=${kind} work=${referee}><${Icon} name="camera" />Photo<//>`;
}

/** @param {{ view: MatchView, send: Post, askHint: () => unknown, more: () => unknown }} props */
export const Footer = ({ view, send, askHint, more }) => html`
  <footer>
    <${Button} class="tab" work=${() => send("undo")} disabled=${!view.may_undo}><${Icon} name="undo" />Undo<//>
    <${MainButton} view=${view} send=${send} />
    ${view.has_hints && !view.over && !view.paused && html`<${Button} class="tab" work=${askHint} disabled=${!view.may_hint}><${Icon} name="hint" />Hint<//>`}
    ${view.over && view.may_analyse && html`<a class="button tab" href=${`#/matches/${view.id}/analysis`}><${Icon} name="graph" />Analyse</a>`}
    <${Button} class="tab" work=${more}><${Icon} name="more" />More<//>
  </footer>`;
