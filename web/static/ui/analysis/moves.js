// @ts-check
// The numbered list of a game's turns, with the variations that have been tried.

import { remembered } from "../../dom.js";
import { useEffect, useRef, useState } from "../../vendor/hooks.js";
import { Chips } from "../controls.js";
import { html } from "../html.js";
import { isSame, lineOf } from "./exploring.js";

/** @import { TurnView, TurningPointView } from "api-answers" */
/** @import { Address, Exploring } from "./exploring.js" */

const STYLES = [
  ["notation", "Notation"],
  ["words", "Words"],
];

/**
 * Whether a game has a notation of its own, and not only the general form.
 * @param {TurnView[]} turns
 */
const hasNotation = (turns) => turns.some((turn) => turn.notation !== turn.actions.join("; "));

/** @param {{ turns: TurnView[], points: TurningPointView[], exploring: Exploring }} props */
export function Moves({ turns, points, exploring: { address, variations, go } }) {
  const [chosen, setChosen] = useState(() => remembered.get("move-list"));
  const style = chosen ?? (hasNotation(turns) ? "notation" : "words");
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  // The list scrolls by itself, so that the table stays where it is. It has no height until the page is shown.
  useEffect(() => {
    const row = list.current?.querySelector("[aria-current]");
    if (!list.current || !(row instanceof HTMLElement)) return;
    list.current.scrollTop = row.offsetTop - (list.current.clientHeight - row.offsetHeight) / 2;
  }, [address.at, address.line.join(), style]);

  /** @type {(turn: TurnView, to: Address, turning?: boolean) => unknown} */
  const row = ({ number, notation, words, finished }, to, turning) => html`
    <button type="button" class="move" aria-current=${isSame(to, address) ? "step" : null} onClick=${() => go(to)}>
      <small>${number ? `${number}.` : ""}</small>
      <span class=${number ? "grow" : "grow quiet"}>${(number && style === "notation" && notation) || words}${!finished && " …"}</span>
      ${turning && html`<b class="turning" role="img" aria-label="A turning point">?</b>`}
    </button>`;
  const rows = turns.map((turn, at) => [
    row(
      at ? turn : { ...turn, words: "The start" },
      { at, line: [] },
      points.some((point) => point.at === at - 1),
    ),
    variations
      .filter((variation) => variation.at === at)
      .map(
        ({ turns: tried }) => html`
          <div class="variation" role="group" aria-label="A variation">
            ${tried.map((each, index) => row(each, { at, line: lineOf(tried.slice(0, index + 1)) }))}
          </div>`,
      ),
  ]);

  /** @param {string} next */
  function choose(next) {
    remembered.set("move-list", next);
    setChosen(next);
  }
  return html`
    <section class="column moves" aria-label="Moves">
      <div class="line"><h2 class="grow">Moves</h2><${Chips} label="Show the moves in" options=${STYLES} chosen=${style} choose=${choose} /></div>
      <div class="list" ref=${list}>${rows}</div>
    </section>`;
}
