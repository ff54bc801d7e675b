// @ts-check
// Secrets noted on this phone: goals, peeks, a hand of cards. They leave it only with a request for a hint.

import { capital, remembered } from "../../dom.js";
import { useState } from "../../vendor/hooks.js";
import { html } from "../html.js";

/** @import { JottingView, MatchView } from "api-answers" */

/** @param {MatchView} view */
const storedAt = (view) => `notes-${view.id}-${view.viewer}`;

/**
 * Whatever has stopped being possible, such as a card that was played, drops out.
 * @param {MatchView} view
 * @param {JottingView} jotting
 */
function noted(view, { key, choices, most }) {
  /** @type {string[]} */
  const values = remembered.get(storedAt(view))?.[key] ?? [];
  return values.filter((value) => choices.includes(value)).slice(-most);
}

/** @param {MatchView} view */
export const knownForHints = (view) =>
  view.jottings
    .flatMap((jotting) => noted(view, jotting).map((value) => `&know=${encodeURIComponent(`${jotting.key}=${value}`)}`))
    .join("");

/** @param {{ view: MatchView, jotting: JottingView }} props */
function Jotting({ view, jotting }) {
  const [, redraw] = useState({});
  const values = noted(view, jotting);
  /** @param {string[]} next */
  function keep(next) {
    remembered.set(storedAt(view), { ...remembered.get(storedAt(view)), [jotting.key]: next });
    redraw({});
  }
  /** @param {{ currentTarget: HTMLSelectElement }} event */
  function onChange({ currentTarget: menu }) {
    keep([...values, menu.value]);
    menu.value = "";
  }
  const chips = values.map((value, at) => {
    const remove = () => keep(values.filter((_, other) => other !== at));
    return html`<button type="button" class="chip" aria-label=${`Remove ${value}`} onClick=${remove}>${capital(value)} ✕</button>`;
  });
  return html`
    <div class="column">
      <label class="field">
        <span>${jotting.label}</span>
        <select onChange=${onChange}>
          <option value="">${values.length < jotting.most ? "Note…" : "Change…"}</option>
          ${jotting.choices.map((value) => html`<option value=${value}>${capital(value)}</option>`)}
        </select>
      </label>
      <div class="chips">${chips}</div>
    </div>`;
}

/** @param {{ view: MatchView }} props */
export const Jottings = ({ view }) =>
  view.jottings.length > 0 &&
  html`
    <details class="card">
      <summary>Your secrets</summary>
      <small>Kept on this phone, as a reminder and for hints.</small>
      ${view.jottings.map((jotting) => html`<${Jotting} key=${jotting.key} view=${view} jotting=${jotting} />`)}
    </details>`;
