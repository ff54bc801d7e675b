// @ts-check
// What a match is waiting for its players to decide: a foul, a question, a takeback, a result or a claim on time.

import { Button, Icon } from "../controls.js";
import { html } from "../html.js";
import { Board } from "../table/board.js";
import { Explained } from "./terms.js";

/** @import { AlertView, CropView, MatchView } from "api-answers" */
/** @import { Post } from "./following.js" */
/** @typedef {{ view: MatchView, post: Post }} Props */

const TITLES = { foul: "Foul", question: "A question", waiting: "Set the table" };

/** @param {Props & { turn: number }} props `turn` is how far the viewer's table is turned. */
export function Decisions({ view, post, turn }) {
  const { alert, request, provisional, clocks } = view;
  return [
    alert && html`<${AlertCard} key=${alert.text} view=${view} alert=${alert} post=${post} turn=${turn} />`,
    request && html`<${TakebackCard} view=${view} post=${post} />`,
    provisional && !request && !alert && html`<${ResultCard} view=${view} post=${post} />`,
    clocks?.may_claim.map((seat) => html`<${ClaimCard} key=${seat} view=${view} post=${post} seat=${seat} />`),
  ];
}

/** @param {Props & { alert: AlertView, turn: number }} props */
function AlertCard({ view, post, alert, turn }) {
  const foul = alert.kind === "foul";
  const answers = alert.choices.map(({ label, table }, choice) => {
    const work = () => post("answer", { revision: view.revision, choice });
    return html`
      <${Button} class="answer" work=${work} disabled=${!view.may_rule}>
        ${alert.kind === "question" && table && html`<span aria-hidden="true"><${Board} table=${table} turn=${turn} /></span>`}
        ${label}
      <//>`;
  });
  // Putting it back is the usual ruling, so it is shown first.
  if (foul) answers.unshift(...answers.splice(1, 1));
  return html`
    <section class=${`alert ${alert.kind}`}>
      <h2 class="line"><${Icon} name=${foul ? "foul" : "question"} />${TITLES[alert.kind]}</h2>
      <p><${Explained} text=${alert.text} terms=${view.terms} /></p>
      ${foul && alert.played_on && html`<p><b>Play has gone on since. None of it counts until this is settled.</b></p>`}
      ${alert.after && html`<div class="crops">${cropOf(alert.before, "Before")}${cropOf(alert.after, "After")}</div>`}
      ${alert.advice.length > 0 && html`<ul>${alert.advice.map((line) => html`<li>${line}</li>`)}</ul>`}
      ${answers.length > 0 && html`<div class=${foul ? "answers rulings" : "answers"}>${answers}</div>`}
    </section>`;
}

/**
 * @param {CropView | null} crop
 * @param {string} when
 */
const cropOf = (crop, when) =>
  crop &&
  html`
    <figure>
      <svg viewBox=${crop.box.join(" ")} role="img" aria-label=${`The disputed spot, ${when.toLowerCase()}`}>
        <image href=${crop.url} width=${crop.width} height=${crop.height} preserveAspectRatio="none" />
      </svg>
      <figcaption>${when}</figcaption>
    </figure>`;

/** @param {Props} props */
function TakebackCard({ view, post }) {
  if (!view.request) return null;
  const { text, waiting, yours, may_answer } = view.request;
  /** @param {boolean} agrees */
  const answer = (agrees) => () => post("consent", { revision: view.revision, agrees });
  const names = waiting.map((seat) => view.seats[seat - 1]?.name).join(" and ");
  return html`
    <section class="alert question">
      <h2 class="line"><${Icon} name="undo" />A takeback</h2>
      <p>${text}</p>
      ${!may_answer && html`<small>It needs the consent of ${names}, or the host's.</small>`}
      <div class="answers">
        ${may_answer && html`<${Button} work=${answer(true)}>Allow it<//>`}
        ${(may_answer || yours) && html`<${Button} work=${answer(false)}>${yours ? "Never mind" : "Refuse"}<//>`}
      </div>
    </section>`;
}

/** @param {Props} props */
const ResultCard = ({ view, post }) => html`
  <section class="alert waiting">
    <h2 class="line"><${Icon} name="cup" />Is that the result?</h2>
    <p>It counts once a player confirms it. If the table was misread, correct the piece, or sit down and tap Undo.</p>
    <${Button} class="primary" disabled=${!view.may_rule} work=${() => post("confirm", { revision: view.revision })}>
      Confirm the result
    <//>
  </section>`;

/** @param {Props & { seat: number }} props */
function ClaimCard({ view, post, seat }) {
  const name = view.seats[seat - 1]?.name;
  const duel = view.seats.filter((each) => !each.out).length === 2;
  return html`
    <section class="alert foul">
      <p>${name} is out of time.</p>
      <${Button} work=${() => post("clocks/claim", { seat })}>${duel ? "Claim the win on time" : `Put ${name} out`}<//>
    </section>`;
}
