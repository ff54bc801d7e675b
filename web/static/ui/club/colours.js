// @ts-check
// Giving names to colours.

import { api } from "../../api.js";
import { capital } from "../../dom.js";
import { COLOURS } from "../../pieces.js";
import { useState } from "../../vendor/hooks.js";
import { Button } from "../controls.js";
import { html } from "../html.js";
import { Menu, panel, Swatch } from "./parts.js";
import { NamePicker, sameName } from "./picking.js";

/** @import { RosterMember } from "api-answers" */
/** @typedef {Record<string, string>} Names */
/** @typedef {{ label: string, work: (names: Names) => Promise<unknown> }} Finish */

/**
 * @param {Names} names Each colour that is in play, with its name so far or none.
 * @param {Finish[]} finishes
 */
export async function nameColours(names, finishes) {
  const members = await api("GET", "/members");
  panel(
    "Who plays which colour?",
    (close) => html`<${ColourNames} first=${names} members=${members} finishes=${finishes} close=${close} />`,
  );
}

/** @param {{ first: Names, members: RosterMember[], finishes: Finish[], close: () => void }} props */
function ColourNames({ first, members, finishes, close }) {
  const [names, setNames] = useState(first);
  const unnamed = (/** @type {Names} */ given) => Object.keys(given).find((colour) => !given[colour]) ?? "";
  const [colour, setColour] = useState(unnamed(first));

  /** @param {string} name A name that has a colour already loses it, unless another colour is waiting for one. */
  function give(name) {
    const had = name && Object.keys(names).find((each) => sameName(names[each] ?? "", name));
    const changed = { ...names, ...(had && { [had]: "" }), ...(colour && { [colour]: name }) };
    setNames(changed);
    setColour(unnamed(changed));
  }
  /** @param {string} added */
  function add(added) {
    setNames({ ...names, [added]: "" });
    setColour(added);
  }

  const chips = Object.entries(names).map(
    ([each, name]) => html`
      <button type="button" class="chip" aria-pressed=${each === colour} onClick=${() => setColour(each)}>
        <${Swatch} colour=${each} />${capital(each)}${name && `: ${name}`}
      </button>`,
  );
  const spare = Object.keys(COLOURS).filter((each) => !(each in names));
  const options = [["", "Choose…"], ...spare.map((each) => [each, capital(each)])];
  const buttons = finishes.map(
    ({ label, work }, at) =>
      html`<${Button} class=${at ? "" : "primary"} work=${() => work(names).then(close)}>${label}<//>`,
  );
  return html`
    <div class="chips" role="group" aria-label="Colours">${chips}</div>
    ${spare.length > 0 && html`<${Menu} key=${spare.length} label="Add a colour" options=${options} chosen="" choose=${add} />`}
    <h3 role="status">${colour ? `Who plays ${colour}?` : "Tap a colour to change its player."}</h3>
    ${colour && html`<${NamePicker} members=${members} picked=${Object.values(names)} tap=${give} />`}
    ${names[colour] && html`<${Button} class="plain" work=${() => give("")}>Nobody plays ${colour}<//>`}
    ${buttons}`;
}
