// @ts-check
// Picking players from the roster.

import { toast } from "../../dom.js";
import { useState } from "../../vendor/hooks.js";
import { render } from "../../vendor/preact.js";
import { html } from "../html.js";
import { Input } from "./parts.js";

/** @import { RosterMember } from "api-answers" */

const MOST_OFFERED = 24;

/** @param {string} name */
const key = (name) => name.normalize("NFKD").replace(/\p{M}/gu, "").trim().toLowerCase();

/**
 * @param {string} one
 * @param {string} other
 */
export const sameName = (one, other) => one.trim().toLowerCase() === other.trim().toLowerCase();

/**
 * The members whose names hold what has been typed. Each keeps its place when it is picked, so that a double tap
 * never picks the next.
 * @param {{ members: RosterMember[], picked: string[], typed?: string, tap: (name: string) => void }} props
 */
export function MemberChips({ members, picked, typed = "", tap }) {
  const chips = members
    .filter(({ name, retired }) => (!retired || typed) && key(name).includes(key(typed)))
    .slice(0, MOST_OFFERED)
    .map(({ name }) => {
      const pressed = picked.some((each) => sameName(each, name));
      return html`<button type="button" class="chip" aria-pressed=${pressed} onClick=${() => tap(name)}>${name}</button>`;
    });
  return chips.length > 0 && html`<div class="chips" role="group" aria-label="Members">${chips}</div>`;
}

/**
 * The members, and a field that narrows them or takes a new name.
 * @param {{ members: RosterMember[], picked: string[], tap: (name: string) => void }} props
 */
export function NamePicker({ members, picked, tap }) {
  const [typed, setTyped] = useState("");
  /** @param {string} name */
  function take(name) {
    setTyped("");
    tap(name);
  }
  /** @param {Event} event */
  function add(event) {
    event.preventDefault();
    const name = members.find((member) => sameName(member.name, typed))?.name ?? typed.trim();
    if (name && !picked.some((each) => sameName(each, name))) take(name);
    else setTyped("");
  }
  return html`
    <${MemberChips} members=${members} picked=${picked} typed=${typed} tap=${take} />
    <form class="line" onSubmit=${add}>
      <${Input} class="grow" aria-label="Find or add a name" placeholder="Find or add a name" maxlength="40"
        autocomplete="off" value=${typed} set=${setTyped} />
      <button>Add</button>
    </form>`;
}

/**
 * For a form with a field for each seat. A tap puts a member in the first empty one, or takes them out of theirs.
 * @param {RosterMember[]} members
 * @param {string[]} names It is changed in place.
 * @param {number[]} seats The indexes of `names` that may be filled.
 * @param {() => void} changed
 */
export function rosterChips(members, names, seats, changed) {
  /** @param {string} name */
  function tap(name) {
    const held = seats.find((seat) => sameName(names[seat] ?? "", name));
    const seat = held ?? seats.find((each) => !names[each]?.trim());
    if (seat === undefined) return toast("Every seat has a name. Clear one first.");
    names[seat] = held === undefined ? name : "";
    changed();
  }
  const holder = Object.assign(document.createElement("div"), { className: "column" });
  render(
    html`<${MemberChips} members=${members} picked=${seats.map((seat) => names[seat] ?? "")} tap=${tap} />`,
    holder,
  );
  return holder;
}
