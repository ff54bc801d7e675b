// @ts-check
// The latest picture of the table.

import { drawSight } from "../../photo.js";
import { Elements } from "../controls.js";
import { html } from "../html.js";

/** @param {{ view: import("api-answers").MatchView }} props */
export function Sight({ view: { photo, recent, alert } }) {
  // The dots show where the board is taken to be. A move that was read without doubt proves them right.
  const found = !alert && recent.some(({ kind }) => kind === "turn" || kind === "step");
  const make = () => (photo ? [drawSight(found ? { ...photo, grid: [] } : photo)] : []);
  return html`<${Elements} class="sight" version=${`${photo?.url} ${found} ${photo?.grid}`} make=${make} />`;
}
