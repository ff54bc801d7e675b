// @ts-check
// The score of a finished table, with every tower marked on the photo and open to correction.

import { api, download, form, today } from "../../api.js";
import { capital, toast } from "../../dom.js";
import { editStacks } from "../../editor.js";
import { drawPhoto } from "../../photo.js";
import { COLOURS, stackFigure, stackName } from "../../pieces.js";
import { useState } from "../../vendor/hooks.js";
import { ask } from "../ask.js";
import { nameColours } from "../club/colours.js";
import { BackHeader, Drawn, Field, FileButton, Input, panel, Swatch, useFollowed } from "../club/parts.js";
import { checkOf, NextRound, who } from "../club/rounds.js";
import { Button, Icon, Row } from "../controls.js";
import { html, mount } from "../html.js";

/** @import { EveningBrief, ScoreAnswer, ScorePiece, ScoreQuestion, ScoreStack } from "api-answers" */
/** @typedef {(method: string, path: string, body: object) => Promise<ScoreAnswer>} Send */
/** @typedef {{ card: ScoreAnswer, send: Send }} Props */

const LETTERS = /** @type {Record<string, string>} */ (COLOURS);

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} leaving
 * @param {string} id
 */
export async function score(page, leaving, id) {
  const [first, { host }, [latest]] = await Promise.all(
    [`/scores/${id}`, "/table", "/evenings"].map((path) => api("GET", path)),
  );
  mount(page, leaving, html`<${ScorePage} first=${first} host=${host} latest=${latest} />`);
}

/** @param {{ first: ScoreAnswer, host: boolean, latest?: EveningBrief }} props */
function ScorePage({ first, host, latest }) {
  const [card, show, offline] = useFollowed(`/scores/${first.id}`, first);
  /** @type {Send} */
  async function send(method, path, body) {
    const answer = await api(method, `/scores/${card.id}${path}`, body);
    show(answer);
    return answer;
  }
  /** @param {File[]} files */
  async function addView([photo]) {
    const { left_out } = await send("POST", "/photo", form({ photo }));
    if (left_out) toast(left_out);
  }
  /** @param {File[]} files */
  async function afresh([photo]) {
    location.replace(
      `#/scores/${(await api("POST", "/scores", form({ photo, game: card.game.id, date: today() }))).id}`,
    );
  }
  const props = { card, send };
  const next = card.evening
    ? html`<${NextRound} evening=${card.evening} round=${card.next_round} />`
    : html`<${FileButton} kind="primary grow" work=${afresh}><${Icon} name="camera" />New table<//>`;
  const evening = `#/evenings/${card.evening}`;
  return html`
    <${BackHeader} title=${card.evening ? `Round ${card.round}` : card.game.name} back=${card.evening ? evening : "#/"}>
      ${card.evening && html`<a class="button plain" href=${evening}>The tally</a>`}
    <//>
    ${offline}
    <main class="split">
      <div class="column"><${Result} ...${props} /><${MarkedPhoto} ...${props} /></div>
      <div class="column">
        ${!card.evening && card.lines.length > 0 && html`<${Naming} card=${card} latest=${latest} />`}
        ${card.doubts.map((doubt) => html`<${Doubt} doubt=${doubt} send=${send} />`)}
        <${Towers} ...${props} />
        <${Choices} ...${props} host=${host} />
      </div>
    </main>
    <footer>${card.views_left > 0 && html`<${FileButton} kind="grow" work=${addView}>Add another view<//>`}${next}</footer>`;
}

/** @param {Props} props */
function Result({ card, send }) {
  const seats = card.lines.map(
    (line) => html`
      <div class="seat ${line.won && "acting"}">
        ${line.colour in COLOURS && html`<${Swatch} colour=${line.colour} />`}
        <b class="grow">${who(line)}</b><b class="points">${line.points}</b>
      </div>`,
  );
  const unsure = card.check && !card.by_hand && (card.doubts.length > 0 || !card.check.adds_up);
  const stake = `${card.winner_in_doubt ? "A" : "No"} doubt about the towers could change the winner.`;
  return html`
    ${card.notice && html`<p class="alert question">${card.notice}</p>`}
    <div role="status">
      <h2 class="status">${card.verdict}</h2>
      <p class="quiet">${checkOf(card)}${unsure && html`. <span class=${card.winner_in_doubt && "unsettled"}>${stake}</span>`}</p>
    </div>
    <div class="seats">${seats}</div>
    ${!card.counted && card.lines.length > 0 && html`<${NotCounted} card=${card} send=${send} />`}`;
}

/** @param {Props} props */
function NotCounted({ card, send }) {
  const restacked = `These towers look as if they were restacked to be counted, and then the top piece no longer tells
    whose they are. Next time, take the photo first.`;
  return html`
    <section class="alert question">
      <p>${card.restacked && restacked} This score does not count.</p>
      ${card.restacked && html`<${Button} work=${() => askForPoints({ card, send })}>Give the points by hand<//>`}
      <${Button} work=${() => send("PATCH", "", { counted: true })}>${card.restacked ? "They are as the game ended" : "Count it"}<//>
    </section>`;
}

/** @param {ScoreStack} stack */
const worth = ({ owner, points }) => (owner ? `${capital(owner)} ${points}` : "");

/**
 * @param {ScoreAnswer} card
 * @param {ScoreStack} stack
 */
const doubted = (card, stack) => card.doubts.some((doubt) => doubt.stack === stack.index);

/**
 * @param {Send} send
 * @param {{ index: number, pieces: ScorePiece[] }} stack
 */
function edit(send, { index, pieces }) {
  /** @param {{ pieces: ScorePiece[] }[]} stacks */
  const Save = (stacks) => send("PUT", `/stacks/${index}`, { pieces: stacks[0]?.pieces ?? [] });
  editStacks("This tower, from the top down", [{ pieces }], { Save }, { one: true });
}

/** @param {Props} props */
function MarkedPhoto({ card, send }) {
  const marks = card.stacks
    .filter((stack) => card.photo.marks[stack.index])
    .map((stack) => ({
      ...stack,
      outline: card.photo.marks[stack.index]?.outline,
      label: `${worth(stack)}: ${stackName(stack)}`,
      colour: stack.owner ?? "plain",
      doubt: doubted(card, stack),
      badge: `${stack.owner ? `${LETTERS[stack.owner]} ${stack.points}` : ""}${doubted(card, stack) ? "?" : ""}`,
    }));
  const draw = () => drawPhoto(card.photo, marks, (/** @type {ScoreStack} */ stack) => edit(send, stack));
  return card.photo.url && html`<${Drawn} draw=${draw} of=${[card.photo.url, marks]} />`;
}

/** @param {{ pieces: ScorePiece[] }} props */
const Tower = ({ pieces }) => html`<${Drawn} draw=${() => stackFigure({ pieces }, false, 1.5)} of=${pieces} />`;

/** @param {{ doubt: ScoreQuestion, send: Send }} props */
function Doubt({ doubt: { text, stack, alternatives }, send }) {
  const answers = alternatives.map(
    (pieces) => html`
      <${Button} class="tower" work=${() => send("PUT", `/stacks/${stack}`, { pieces })}>
        ${pieces.length ? html`<${Tower} pieces=${pieces} />` : "Nothing"}
      <//>`,
  );
  return html`
    <section class="alert question">
      <p class="line"><${Icon} name="question" /><span class="grow">${text}</span></p>
      ${stack !== null && answers.length > 0 && html`<div class="towers">${answers}</div>`}
    </section>`;
}

/** @param {Props} props */
function Towers({ card, send }) {
  const towers = card.stacks.map(
    (stack) => html`
      <${Button} key=${stack.index} class="tower" work=${() => edit(send, stack)}>
        <${Tower} pieces=${stack.pieces} /><small>${worth(stack)}${doubted(card, stack) && "?"}</small>
      <//>`,
  );
  const colour = card.winners.find((winner) => winner in COLOURS) ?? "red";
  const add = () => edit(send, { index: card.next_index, pieces: [{ colour, size: "large" }] });
  return html`
    <section class="card">
      <small>Tap a tower, here or in the photo, to correct it.</small>
      <div class="towers">${towers}</div>
      <${Button} class="plain" work=${add}>Add a missed tower<//>
    </section>`;
}

/** @param {{ card: ScoreAnswer, latest?: EveningBrief }} props */
function Naming({ card, latest }) {
  /** @param {Record<string, string>} players */
  async function begin(players) {
    location.hash = `/evenings/${(await api("POST", "/evenings", { players, date: today(), score: card.id })).id}`;
  }
  const colours = Object.fromEntries(card.lines.map((line) => [line.colour, line.name]));
  const join = () => api("PUT", `/evenings/${latest?.id}/rounds/${card.id}`);
  return html`
    ${latest?.date === today() && html`<${Button} work=${join}>Add it to this evening's tally<//>`}
    <${Button} work=${() => nameColours(colours, [{ label: "Begin", work: begin }])}>Name the players, and begin a tally<//>`;
}

/** @param {Props & { host: boolean }} props */
function Choices({ card, send, host }) {
  const path = `/scores/${card.id}`;
  const gone = () => location.replace(card.evening ? `#/evenings/${card.evening}` : "#/matches");
  const remove = () =>
    ask(
      "Delete this score and its photo?",
      ["This cannot be undone."],
      [{ label: "Delete for good", kind: "danger", work: () => api("DELETE", path).then(gone) }],
    );
  return html`
    <div class="list">
      ${card.photo.url && html`<${Row} title="Save the marked picture" work=${() => download(`${path}/picture`)} />`}
      ${card.by_hand && html`<${Row} title="Use the photo's points again" work=${() => send("PATCH", "", { points: null })} />`}
      ${card.check && html`<${Row} title="Change the points" work=${() => askForPoints({ card, send })} />`}
      ${card.counted && html`<${Row} title="Do not count this score" work=${() => send("PATCH", "", { counted: false })} />`}
      ${host && html`<${Row} title="Delete" work=${remove} />`}
    </div>`;
}

/** @param {Props} props */
const askForPoints = (props) =>
  panel("Each player's points", (close) => html`<${Points} ...${props} close=${close} />`);

/** @param {Props & { close: () => void }} props */
function Points({ card, send, close }) {
  const [typed, setTyped] = useState(Object.fromEntries(card.lines.map((line) => [line.colour, `${line.points}`])));
  const points = Object.fromEntries(Object.entries(typed).map(([colour, text]) => [colour, Number(text)]));
  const total = Object.values(points).reduce((sum, each) => sum + each, 0);
  async function save() {
    if (!Object.values(typed).every((text) => /^\d{1,3}$/.test(text)))
      throw new Error("Give each player a whole number.");
    await send("PATCH", "", { points, counted: true });
    close();
  }
  const fields = card.lines.map(
    (line) => html`
      <${Field} label=${who(line)}>
        <${Input} inputmode="numeric" value=${typed[line.colour]}
          set=${(/** @type {string} */ text) => setTyped({ ...typed, [line.colour]: text })} />
      <//>`,
  );
  return html`
    <div class="tiles">${fields}</div>
    <small>These make ${total || 0}. The pieces in the photo make ${card.check?.points}.</small>
    <${Button} class="primary" work=${save}>Save<//>`;
}
