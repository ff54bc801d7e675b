// @ts-check
// All that a player taps that is not on the table. It stays in view, above the footer.

import { Button, Chips, Icon } from "../controls.js";
import { html } from "../html.js";
import { besideThePlay, isRoll, Tray } from "../table/trays.js";
import { FixButtons } from "./fixes.js";
import { Hint } from "./hints.js";
import { Offers } from "./offers.js";
import { placeAt } from "./playing.js";

/** @import { MatchView } from "api-answers" */
/** @import { Spot } from "../table/spots.js" */
/** @import { Fixes } from "./fixes.js" */
/** @import { Following } from "./following.js" */
/** @import { Hinting } from "./hints.js" */
/** @import { Playing } from "./playing.js" */

/** @type {(match: Following, playing: Playing, listing?: boolean) => Promise<void>} */
export const typeTurn = async ({ send }, { legal }, listing) =>
  (await import("./typing.js")).typeTurn(legal, send, listing);

/**
 * Whose secrets to show, and whose actions to enter, on a phone that plays several seats.
 * @param {{ match: Following, playing: Playing }} props
 */
function WhoPlays({ match: { view, lookFrom }, playing }) {
  const held = view.has_secrets && !view.over ? view.seats.filter((seat) => seat.holder === "you") : [];
  const holders = [[null, "Hide"], ...held.map((seat) => [seat.number, seat.name])];
  const actors = [...playing.entries.keys()].map((seat) => [seat, view.seats[seat - 1]?.name ?? "The dice"]);
  /** @param {number} seat */
  const playAs = (seat) => [playing.setActor(seat), playing.cancel()];
  return [
    view.has_secrets &&
      !held.length &&
      !view.over &&
      html`<p class="quiet">This game has secrets. Tap your seat to see yours and to play.</p>`,
    held.length > 1 &&
      !view.viewer &&
      html`<small>Pass the phone, then tap your name to see your secrets and play.</small>`,
    held.length > 1 &&
      html`<${Chips} label="Whose secrets" options=${holders} chosen=${view.viewer} choose=${lookFrom} />`,
    actors.length > 1 && html`<${Chips} label="Play as" options=${actors} chosen=${playing.actor} choose=${playAs} />`,
  ];
}

/** @param {{ view: MatchView, playing: Playing, fixes: Fixes }} props */
function MinorButtons({ view, playing, fixes }) {
  const { entry, legal, mending, sent } = playing;
  const place = entry.focus && placeAt(view, entry.focus);
  /** @type {(label: string, onClick: () => void) => unknown} */
  const button = (label, onClick) => html`<button type="button" class="minor" onClick=${onClick}>${label}</button>`;
  if (sent) return null;
  if (place || entry.depth) {
    return html`
      ${place && html`<${FixButtons} view=${view} place=${place} fixes=${fixes} />`}
      <button type="button" class="minor" aria-label="Cancel" onClick=${playing.cancel}><${Icon} name="close" /></button>`;
  }
  const leftToCamera = playing.onTheTable && legal?.actions.some((action) => action.source === "camera");
  return [
    view.may_correct_board &&
      button(mending ? "Back to the game" : "Correct the board", () => playing.setMending(!mending)),
    leftToCamera && button("Enter a move by hand", () => playing.setByHand(true)),
  ];
}

/**
 * @param {{ match: Following, playing: Playing, fixes: Fixes, hinting: Hinting, turn: number,
 *   tap: (spot: Spot) => void }} props
 */
export function Panel({ match, playing, fixes, hinting, turn, tap }) {
  const { view, send } = match;
  const { legal, sent } = playing;
  const untimed = view.timer?.seconds_left === null && view.seats.some((seat) => seat.yours) && !view.paused;
  const dice = besideThePlay(view.table)
    .filter(isRoll)
    .map((place) => html`<${Tray} key=${place.name} place=${place} tap=${tap} />`);
  return html`
    <div class="column controls" data-ready=${legal && !sent ? view.moved_at : null}>
      ${view.may_act && html`<${Button} class="for-keyboard" work=${() => typeTurn(match, playing, true)}>List the moves, or type one<//>`}
      ${untimed && html`<${Button} class="primary" work=${() => send("timer")}>Start the timer<//>`}
      <${Hint} view=${view} hinting=${hinting} />
      <${WhoPlays} match=${match} playing=${playing} />
      ${legal?.may_roll && html`<${Button} class="primary" work=${() => send("roll")}><${Icon} name="die" />Roll or draw on screen<//>`}
      <${Offers} view=${view} playing=${playing} turn=${turn} dice=${dice}>
        <${MinorButtons} view=${view} playing=${playing} fixes=${fixes} />
      <//>
      ${fixes.edited.length > 0 && html`<p class="quiet">Your correction is not saved yet. Tap the next place to correct.</p>`}
    </div>`;
}
