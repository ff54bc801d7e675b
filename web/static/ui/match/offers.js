// @ts-check
// The line under the table that says what to tap, and the buttons for what the table cannot show.

import { capital } from "../../dom.js";
import { html } from "../html.js";
import { cardFigure, dieFigure, sketchFigure, stackFigure } from "../table/figures.js";
import { describe, pieceAt, pieceName, SUITS, stackName, titleOf } from "../table/names.js";
import { nextTargets, offers } from "./entry.js";
import { placeAt } from "./playing.js";
import { Explained, Term, termsIn } from "./terms.js";

/** @import { MatchView, TapTarget } from "api-answers" */
/** @import { Children } from "../html.js" */
/** @import { Offer } from "./entry.js" */
/** @import { Playing } from "./playing.js" */

/**
 * A square's name keeps its small letter.
 * @param {string} text
 */
const sentence = (text) => (/^[a-z]+\d/.test(text) ? text : capital(text));

/**
 * @param {MatchView} view
 * @param {Playing} playing
 * @param {Offer[]} offered
 */
function instruction(view, { entry, actor, legal, sent }, offered) {
  const place = entry.focus && placeAt(view, entry.focus);
  const onTable = nextTargets(entry).some((target) => target.place);
  const question = offered[0]?.target.question;
  if (sent) return "Playing…";
  if (offered.some(({ target }) => target.place)) return "Which piece?";
  if (place && entry.inert) return sentence(describe(place));
  if (actor === 0 && legal?.may_roll)
    return `Or say what came up${question && entry.depth ? `. Which ${question}?` : ":"}`;
  if (question) return `Which ${question}?`;
  if (!entry.depth) return onTable ? "Tap or drag a piece." : "";
  const chosen = entry.spots.map((spot) => {
    const from = placeAt(view, spot);
    const piece = from && spot.thing && pieceAt(from, spot.thing)?.pieces[0];
    return piece ? pieceName(piece, !from.colour_matters) : from && titleOf(from);
  });
  const choose = offered.length === 1 ? "tap the button." : "choose one.";
  const next = onTable ? `tap a mark${offered.length ? ", or choose" : ""}.` : choose;
  return sentence(chosen.length ? `${chosen.join(", ")}: ${next}` : next);
}

/**
 * @param {MatchView} view
 * @param {TapTarget} target
 * @param {number} turn
 * @returns {{ picture?: unknown, label: string, name: string }}
 */
function faceOf(view, { place: name, things, label = "", stacks, plain, shapes, die }, turn) {
  const place = name ? placeAt(view, { place: name }) : undefined;
  if (place && things?.[0]) {
    const [piece, card] = [pieceAt(place, things[0]), place.cards[Number(things[0].replace("card-", ""))]];
    const picture = piece
      ? stackFigure(piece, { plain: !place.colour_matters, scale: 1, turn })
      : card && cardFigure(card);
    return { picture, label: "", name: piece ? stackName(piece, !place.colour_matters) : "This card" };
  }
  if (die) return { picture: dieFigure(die), label: "", name: label };
  if (shapes) return { picture: sketchFigure(shapes, turn), label, name: label };
  if (!stacks) return { label: label in SUITS ? `${SUITS[label]} ${capital(label)}` : label, name: label };
  // Lines of pieces are drawn from the near side or the far one only, and a piece by itself from any.
  const seen = stacks.length > 1 && turn % 180 ? 0 : turn;
  const picture = (seen === 180 ? [...stacks].reverse() : stacks).map((stack) =>
    stackFigure(stack, { plain, scale: 0.9, turn: seen }),
  );
  const names = stacks.map((stack) => stackName(stack, plain)).join(", ");
  return { picture, label: label === names ? "" : label, name: label === names ? label : `${label}: ${names}` };
}

/**
 * Ranks and numbers are easier to find in order. Anything else keeps the order that the game gave it.
 * @param {Offer[]} offered
 */
function inOrder(offered) {
  /** @param {Offer} offer */
  const word = ({ target }) => target.label ?? "";
  const short = offered.every((offer) => /^\w{1,2}$/.test(word(offer)) && offer.target.die?.kind !== "pyramid");
  return short ? [...offered].sort((a, b) => word(a).localeCompare(word(b), "en", { numeric: true })) : offered;
}

/** @param {{ view: MatchView, playing: Playing, turn: number, dice: Children, children: Children }} props */
export function Offers({ view, playing, turn, dice, children }) {
  const { entry, why, sent, legal, choose } = playing;
  const offered = sent ? [] : inOrder(offers(entry.inert ? { ...entry, focus: undefined } : entry));
  const buttons = offered.map(({ target, entry: next }) => {
    const { picture, label, name } = faceOf(view, target, turn);
    const number = legal?.targets.indexOf(target) ?? -1;
    return html`
      <button type="button" key=${`${entry.depth} ${number} ${name}`} class=${`offer ${picture ? "pictured" : ""}`} data-target=${number}
        aria-label=${picture ? capital(name) : null} onClick=${() => choose(next)}>
        ${picture && html`<span class="picture" aria-hidden="true">${picture}</span>`}${capital(label)}
      </button>`;
  });
  const words = termsIn(offered.map(({ target }) => target.label).join(" "), view.terms);
  const cautions = (entry.focus && !entry.inert && placeAt(view, entry.focus)?.cautions) || [];
  return html`
    <div class="line prompt">
      ${dice}
      <p class=${why ? "grow why" : "grow"} role="status">
        <${Explained} text=${why || [instruction(view, playing, offered), ...cautions.map((each) => each.text)].join(" ")} terms=${view.terms} />
      </p>
      <div class="line">${children}</div>
    </div>
    <div class="offers">
      ${buttons}
      ${words.length > 0 && html`<small>${words.map(({ term }) => html`<${Term} term=${term} terms=${view.terms}>${capital(term)}?<//> `)}</small>`}
    </div>`;
}
