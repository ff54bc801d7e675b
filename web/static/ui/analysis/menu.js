// @ts-check
// What can be done with the position on the analysis board.

import { api, today } from "../../api.js";
import { useState } from "../../vendor/hooks.js";
import { Button, Chips } from "../controls.js";
import { html } from "../html.js";
import { openSheet } from "../sheet.js";
import { savePicture } from "../table/picture.js";
import { linkTo } from "./exploring.js";

/** @import { MatchView } from "api-answers" */
/** @import { Address } from "./exploring.js" */

const STRENGTHS = [
  ["easy", "Easy"],
  ["medium", "Medium"],
  ["strong", "Strong"],
];

/** @param {{ view: MatchView, address: Address, icewatchPlays: boolean }} props */
function PlayFromHere({ view: { id, seats }, address, icewatchPlays }) {
  const playing = seats.filter((seat) => !seat.out);
  const [own, setOwn] = useState((playing.find((seat) => seat.to_act) ?? playing[0])?.number);
  const [strength, setStrength] = useState("medium");
  /** @param {number[]} computers */
  async function start(computers) {
    const body = { line: address.line.join(";"), computers, strength, date: today() };
    location.hash = `/matches/${(await api("POST", `/matches/${id}/analysis/${address.at}/matches`, body)).match}`;
  }
  const others = seats.map((seat) => seat.number).filter((seat) => seat !== own);
  const sides = playing.map((seat) => [seat.number, `Play as ${seat.name}`]);
  return html`
    <p>This starts a new, casual game. The one that you are studying stays as it is.</p>
    <${Button} class="primary" work=${() => start([])}>${others.length ? "Against a friend" : "Start"}<//>
    ${
      icewatchPlays &&
      others.length > 0 &&
      html`
        <div class="card">
          <${Chips} label="Your side" options=${sides} chosen=${own} choose=${setOwn} />
          <${Chips} label="Icewatch's strength" options=${STRENGTHS} chosen=${strength} choose=${setStrength} />
          <${Button} class="primary" work=${() => start(others)}>Against Icewatch<//>
        </div>`
    }`;
}

/** @type {(view: MatchView, address: Address, icewatchPlays: boolean) => void} */
export const playFromHere = (view, address, icewatchPlays) =>
  openSheet(
    "Play from here",
    () => html`<${PlayFromHere} view=${view} address=${address} icewatchPlays=${icewatchPlays} />`,
  );

/**
 * @param {MatchView} view
 * @param {Address} address
 * @param {{ turnTable: () => void, listMoves: () => void }} extras
 */
export async function analysisMenu(view, address, { turnTable, listMoves }) {
  // A host's own address may be localhost, or one that warns.
  const link = new URL(linkTo(view.id, address), (await api("GET", "/table")).address).href;
  openSheet("This position", (close) => {
    /** @type {(label: string, work: () => unknown) => unknown} */
    const row = (label, work) =>
      html`<${Button} class="row" work=${() => Promise.resolve(work()).then(close)}>${label}<//>`;
    const name = `${view.game.id}-${view.id}-${address.at}`;
    return html`
      <label class="field">
        <span>Its link</span>
        <input readonly value=${link} onFocus=${(/** @type {{ currentTarget: HTMLInputElement }} */ event) => event.currentTarget.select()} />
        <small>It opens for anyone who has joined this table.</small>
      </label>
      <div class="list">
        ${row("Save a picture of the position", () => savePicture(view, name))}
        ${row("See it from the other side", turnTable)}
        ${!view.over && row("List the moves", listMoves)}
      </div>
      <small>Move any piece to try a variation. Swipe across the table, or use the arrow keys, to go through the turns.</small>`;
  });
}
