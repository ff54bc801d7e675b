// @ts-check
// An evening of Ice Towers: its tally and its rounds, and the list of evenings.

import { api, today } from "../../api.js";
import { capital } from "../../dom.js";
import { useState } from "../../vendor/hooks.js";
import { ask } from "../ask.js";
import { nameColours } from "../club/colours.js";
import { BackHeader, dotted, places, Ranking, Swatch, useFollowed } from "../club/parts.js";
import { checkOf, NextRound, PHOTO_FIRST, who } from "../club/rounds.js";
import { Button, Header, Icon, Row, Topic } from "../controls.js";
import { html, mount } from "../html.js";

/** @import { EveningAnswer, EveningBrief, ScoreSummary } from "api-answers" */
/** @import { Names } from "../club/colours.js" */

const PAGE = 20;

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} leaving
 */
export async function evenings(page, leaving) {
  mount(page, leaving, html`<${EveningsPage} first=${await api("GET", "/evenings")} />`);
}

/** @param {{ first: EveningBrief[] }} props */
function EveningsPage({ first }) {
  const [listed, setListed] = useState(first);
  const [more, setMore] = useState(first.length === PAGE);
  async function older() {
    const next = await api("GET", `/evenings?skip=${listed.length}`);
    setListed([...listed, ...next]);
    setMore(next.length === PAGE);
  }
  /** @param {Names} players */
  async function begin(players) {
    location.hash = `/evenings/${(await api("POST", "/evenings", { players, date: today() })).id}`;
  }
  // People tend to keep their colours.
  const names = () => nameColours(first[0]?.players ?? { red: "", blue: "" }, [{ label: "Begin", work: begin }]);
  const rows = listed.map(
    ({ id, date, players }) =>
      html`<${Row} href="#/evenings/${id}" title=${date || `Evening ${id}`} detail=${Object.values(players).join(", ")} />`,
  );
  return html`
    <${Header} title="Ice Towers evenings" />
    <main class="narrow">
      <p>Say who plays which colour. After each round, one photo gives the score and every phone has the tally.</p>
      <div class="list">${rows}</div>
      ${more && html`<${Button} work=${older}>Show older evenings<//>`}
    </main>
    <footer><${Button} class="primary grow" work=${names}>Begin an evening<//></footer>`;
}

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} leaving
 * @param {string} id
 */
export async function evening(page, leaving, id) {
  const [first, { host }] = await Promise.all([api("GET", `/evenings/${id}`), api("GET", "/table")]);
  mount(page, leaving, html`<${EveningPage} first=${first} host=${host} />`);
}

/** @param {{ first: EveningAnswer, host: boolean }} props */
function EveningPage({ first, host }) {
  const path = `/evenings/${first.id}`;
  const [{ id, game, date, players, tally, rounds }, show, offline] = useFollowed(path, first);
  const colours = rounds.flatMap((round) => round.lines.map((line) => line.colour));
  const unnamed = [...new Set(rounds.flatMap(({ lines }) => lines.filter((l) => !l.name).map((l) => l.colour)))];

  function rename() {
    /** @param {boolean} earlier_too */
    const save = (earlier_too) => (/** @type {Names} */ names) =>
      api("PUT", `${path}/players`, { players: names, earlier_too }).then(show);
    const all = { ...players, ...Object.fromEntries(colours.map((colour) => [colour, players[colour] ?? ""])) };
    const correcting = rounds.length ? [{ label: "Save, and correct earlier rounds too", work: save(true) }] : [];
    return nameColours(all, [{ label: "Save", work: save(false) }, ...correcting]);
  }
  const remove = () =>
    ask(
      "Delete this evening?",
      ["Its rounds stay in the library."],
      [{ label: "Delete", kind: "danger", work: () => api("DELETE", path).then(() => location.replace("#/evenings")) }],
    );

  const place = places(tally, (line) => `${line.wins} ${line.points}`);
  const rows = tally.map((line, at) => [
    place[at],
    html`<span class="line"><${Swatch} colour=${line.colour} /><span>${line.name || capital(line.colour)}</span></span>`,
    line.rounds,
    html`<b>${line.wins}</b>`,
    line.points,
  ]);
  return html`
    <${BackHeader} title="${game.name} evening" back="#/evenings" />
    ${offline}
    <main class="narrow">
      <${Topic} title="The tally" help=${dotted(date, "By rounds won, then by points")}>
        <${Ranking} label="The tally" heads=${[["#", "Place"], "Player", "Played", "Won", "Points"]} rows=${rows} />
      <//>
      ${unnamed.length > 0 && html`<p class="alert question">Nobody is named for ${unnamed.join(" or ")}.</p>`}
      <${Button} work=${rename}>Change names and colours<//>
      <p class="alert waiting">${PHOTO_FIRST}</p>
      <div class="list">${rounds.map((card, at) => html`<${RoundRow} key=${card.id} card=${card} round=${at + 1} />`).reverse()}</div>
      ${host && html`<${Button} class="plain" work=${remove}>Delete this evening<//>`}
    </main>
    <footer><${NextRound} evening=${id} round=${rounds.length + 1} /></footer>`;
}

/** @param {{ card: ScoreSummary, round: number }} props */
function RoundRow({ card, round }) {
  const doubt = card.restacked ? "Not counted: it looks restacked" : "Not counted";
  const caution = card.counted ? card.winner_in_doubt && "A doubt could change the winner" : doubt;
  return html`
    <a class="row" href="#/scores/${card.id}">
      <img class="preview" src=${card.thumbnail} alt="" loading="lazy" />
      <span class="grow">
        <b>Round ${round}: ${card.verdict}</b>
        <small>${card.lines.map((line) => `${who(line)} ${line.points}`).join(", ")}</small>
        <small>${checkOf(card)}</small>
        ${caution && html`<small class="unsettled">${caution}</small>`}
      </span>
      <${Icon} name="next" />
    </a>`;
}
