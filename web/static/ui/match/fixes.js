// @ts-check
// Putting right what the camera misread, from the place that was tapped.

import { Button } from "../controls.js";
import { html } from "../html.js";
import { isRoll } from "../table/trays.js";
import { useStateUntil } from "./following.js";

/** @import { DrawnPlace, DrawnStack, MatchView } from "api-answers" */
/** @import { Following } from "./following.js" */
/** @typedef {ReturnType<typeof useFixes>} Fixes */

// Sheets are fetched when they are first opened, so that the table shows sooner.
const stackEditor = () => import("../../editor.js");
const printEditor = () => import("./corrections.js");

/**
 * @param {Following} match
 * @param {number} turn
 * @param {() => void} letGo
 */
export function useFixes({ view, send }, turn, letGo) {
  const [edits, setEdits] = useStateUntil(view.moved_at, /** @type {Record<string, DrawnStack[]>} */ ({}));

  /** @param {DrawnPlace} place */
  async function correct({ name, label, stacks, colour_matters }) {
    /** @type {Record<string, (stacks: DrawnStack[]) => unknown>} */
    const finishes = {
      Save: (stacks) => send("correction", { places: { ...edits, [name]: stacks } }),
      "And another": (stacks) => [setEdits({ ...edits, [name]: stacks }), letGo()],
    };
    (await stackEditor()).editStacks(`Correct ${label}`, edits[name] ?? stacks, finishes, {
      plain: !colour_matters,
      turn,
    });
  }

  async function addGroup() {
    /** @param {DrawnStack[]} stacks */
    const Save = (stacks) => send("correction", { added: [stacks] });
    (await stackEditor()).editStacks("Add what was missed", [], { Save }, { turn });
  }

  /** @param {DrawnPlace} place */
  const correctCards = async ({ name, label, cards }) =>
    (await printEditor()).editCards(`Correct ${label}`, cards, (cards) =>
      send("correction", { cards: { [name]: cards } }),
    );
  const correctRoll = async () =>
    (await printEditor()).editRoll(view.correctable.dice, (dice) => send("correction/dice", { dice }));
  return { edited: Object.keys(edits), correct, addGroup, correctCards, correctRoll };
}

/** @param {{ view: MatchView, place: DrawnPlace, fixes: Fixes }} props */
export function FixButtons({ view, place, fixes }) {
  if (!view.may_rule || (view.over && !view.provisional)) return null;
  const { cards, dice } = view.correctable;
  const rename = async () => (await import("./typing.js")).rename(view, place);
  /** @type {(label: string, work: () => unknown, name?: string) => unknown} */
  const button = (label, work, name) => html`<${Button} class="minor" work=${work} aria-label=${name}>${label}<//>`;
  return [
    place.renamable && button("Rename", rename),
    place.site !== "away" &&
      !place.dice.length &&
      button("Correct", () => fixes.correct(place), `Correct ${place.label}`),
    cards &&
      place.cards.length > 0 &&
      button(place.cards.length > 1 ? "Correct a card" : "Correct the card", () => fixes.correctCards(place)),
    dice.length > 0 && isRoll(place) && button("Correct the roll", fixes.correctRoll),
  ];
}
