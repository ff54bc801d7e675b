// @ts-check
// Setting the clocks of a new game, pressing one, and the host's changes to one.

import { useLayoutEffect, useMemo } from "../../vendor/hooks.js";
import { Button, Chips } from "../controls.js";
import { useDraft } from "../drafts.js";
import { html } from "../html.js";

/** @import { MatchView } from "api-answers" */
/** @import { Post } from "./following.js" */
/** @typedef {{ seconds: number[], increment: number }} ClockTerms */

const LATE_PRESS_MS = 600;
const CHANGES = [
  { label: "Add 15 seconds", seconds: 15 },
  { label: "Add 2 minutes", seconds: 120 },
  { label: "Take 15 seconds away", seconds: -15 },
  { label: "Take 2 minutes away", seconds: -120 },
];

/** @param {{ view: MatchView, post: Post }} props */
export function PressClock({ view, post }) {
  const seat = view.clocks?.may_press;
  const passedAt = useMemo(() => performance.now(), [seat]);
  if (!view.clocks?.pressed) return null;
  // It keeps its place between turns, so that nothing below it moves under a finger.
  if (!seat) return html`<button type="button" class="press" disabled>Press the clock</button>`;
  // On a shared phone it passes to the next player at once, and must not take a press that was meant for the last.
  const press = () => performance.now() - passedAt > LATE_PRESS_MS && post("clocks/press", { seat });
  return html`<${Button} class="primary press" work=${press}>Press ${view.seats[seat - 1]?.name}'s clock<//>`;
}

/**
 * @param {{ number: number, name: string }} seat
 * @param {Post} post
 */
export async function changeClock({ number, name }, post) {
  const { ask } = await import("../ask.js");
  const choices = CHANGES.map(({ label, seconds }) => ({
    label,
    work: () => post("clocks/time", { seat: number, seconds }),
  }));
  ask(`${name}'s clock`, [], choices);
}

/** @param {{ roles: string[], agree: (terms: ClockTerms | null) => void }} props */
export function ClockForm({ roles, agree }) {
  const [kind, setKind] = useDraft("clocks", "none");
  const [minutes, setMinutes] = useDraft("minutes", /** @type {Record<number, string>} */ ({ 0: "10" }));
  const [increment, setIncrement] = useDraft("increment", "5");
  /** @param {number} index */
  const minutesOf = (index) => (kind === "each" ? minutes[index] : undefined) ?? minutes[0] ?? "";
  const seconds = roles.map((_, index) => Math.round(60 * Number(minutesOf(index))));
  useLayoutEffect(() => agree(kind === "none" ? null : { seconds, increment: Number(increment) }));

  const kinds = { none: "No clocks", same: "Equal clocks", each: "Unequal clocks" };
  const times = (kind === "each" ? roles.map((role) => `${role}'s minutes`) : ["Minutes each"]).map((label, index) =>
    numberField(label, minutesOf(index), "any", (value) => setMinutes({ ...minutes, [index]: value })),
  );
  return html`
    <${Chips} label="Clocks" options=${Object.entries(kinds)} chosen=${kind} choose=${setKind} />
    ${kind !== "none" && html`<div class="tiles">${times}${numberField("Seconds added a turn", increment, "1", setIncrement)}</div>`}`;
}

/**
 * @param {string} label
 * @param {string} value
 * @param {string} step
 * @param {(value: string) => void} set
 */
function numberField(label, value, step, set) {
  /** @param {{ currentTarget: HTMLInputElement }} event */
  const onInput = (event) => set(event.currentTarget.value);
  return html`
    <label class="field">
      <span>${label}</span>
      <input type="number" inputmode="decimal" min="0" max="600" step=${step} value=${value} onInput=${onInput} />
    </label>`;
}
