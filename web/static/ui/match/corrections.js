// @ts-check
// Saying what a card or a roll really is.

import { capital } from "../../dom.js";
import { useState } from "../../vendor/hooks.js";
import { Button, Chips } from "../controls.js";
import { html } from "../html.js";
import { openSheet } from "../sheet.js";

/** @import { Children } from "../html.js" */
/** @typedef {{ rank: string, suit: string }} Card */
/** @typedef {{ kind: string, face: string, faces: string[] }} Die */

const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const SUITS = ["hearts", "diamonds", "clubs", "spades", "stars"];

/** @param {string[]} values */
const optionsOf = (values) => values.map((value) => [value, capital(value)]);

/**
 * @template Thing
 * @param {{ given: Thing[], save: (things: Thing[]) => Promise<void>,
 *   controls: (thing: Thing, change: (changes: Partial<Thing>) => void) => Children }} props
 */
function Editor({ given, save, controls }) {
  const [things, setThings] = useState(given);
  const [chosen, choose] = useState(0);
  /** @param {Partial<Thing>} changes */
  const change = (changes) => setThings(things.map((each, at) => (at === chosen ? { ...each, ...changes } : each)));
  const names = things.map((thing, at) => [at, nameOf(/** @type {Card | Die} */ (thing))]);
  return html`
    ${things.length > 1 && html`<${Chips} label="Which" options=${names} chosen=${chosen} choose=${choose} /><hr />`}
    ${things[chosen] && controls(things[chosen], change)}
    <${Button} class="primary" work=${() => save(things)}>Save<//>`;
}

/** @param {Card | Die} thing */
const nameOf = (thing) => ("rank" in thing ? `${thing.rank} of ${thing.suit}` : capital(thing.face));

/**
 * @template Thing
 * @param {string} title
 * @param {Parameters<typeof Editor<Thing>>[0]} props
 */
function edit(title, { save, ...props }) {
  openSheet(title, (close) => {
    /** @param {Thing[]} things */
    const saveAndClose = (things) => save(things).then(close);
    return html`<${Editor} ...${props} save=${saveAndClose} />`;
  });
}

/**
 * @param {string} title
 * @param {Card[]} cards
 * @param {(cards: Card[]) => Promise<void>} save
 */
export const editCards = (title, cards, save) =>
  edit(title, {
    given: cards.map(({ rank, suit }) => ({ rank, suit })),
    save,
    controls: (card, change) => html`
      <${Chips} label="Rank" options=${optionsOf(RANKS)} chosen=${card.rank}
        choose=${(/** @type {string} */ rank) => change({ rank })} />
      <${Chips} label="Suit" options=${optionsOf(SUITS)} chosen=${card.suit}
        choose=${(/** @type {string} */ suit) => change({ suit })} />`,
  });

/**
 * @param {Die[]} dice
 * @param {(dice: Omit<Die, "faces">[]) => Promise<void>} save
 */
export const editRoll = (dice, save) =>
  edit("Correct the roll", {
    given: dice,
    save: (edited) => save(edited.map(({ kind, face }) => ({ kind, face }))),
    controls: (die, change) => html`
      <${Chips} label="Face" options=${optionsOf(die.faces)} chosen=${die.face}
        choose=${(/** @type {string} */ face) => change({ face })} />`,
  });
