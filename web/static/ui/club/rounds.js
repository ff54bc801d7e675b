// @ts-check
// What a scored table and its evening both show and do.

import { api, form } from "../../api.js";
import { capital } from "../../dom.js";
import { Icon } from "../controls.js";
import { html } from "../html.js";
import { counted } from "../words.js";
import { FileButton } from "./parts.js";

/** @import { ScoreLine, ScoreSummary } from "api-answers" */

export const PHOTO_FIRST = "Take the photo before anyone restacks their towers to count them.";

/** @param {ScoreLine} line */
export const who = (line) => line.name || capital(line.colour);

/** @param {ScoreSummary} card */
export function checkOf({ check, by_hand }) {
  if (by_hand) return "Points given by hand";
  return check ? `${check.pieces} of ${counted(check.expected, "piece")}, ${counted(check.points, "point")}` : "";
}

/** @param {{ evening: number, round: number }} props */
export function NextRound({ evening, round }) {
  /** @param {File[]} files */
  async function send([photo]) {
    const card = await api("POST", `/evenings/${evening}/rounds`, form({ photo, round }));
    location.hash = `/scores/${card.id}`;
  }
  return html`<${FileButton} kind="primary grow wide" work=${send}><${Icon} name="camera" />Score round ${round}<//>`;
}
