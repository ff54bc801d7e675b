// @ts-check
// One tournament: its pairings, results and standings.

import { api, download, today } from "../../api.js";
import { toast } from "../../dom.js";
import { ask } from "../ask.js";
import { BackHeader, dotted, halves, messageOf, panel, Ranking, useFollowed } from "../club/parts.js";
import { NamePicker } from "../club/picking.js";
import { Button, Row, Topic } from "../controls.js";
import { html, mount } from "../html.js";

/** @import { TournamentAnswer, TournamentLine, TournamentRound, TournamentTable } from "api-answers" */
/** @import { Choice } from "../ask.js" */
/** @typedef {(method: string, path: string, body?: object) => Promise<void>} Send */
/** @typedef {{ view: TournamentAnswer, send: Send }} Props */

/** @type {Record<string, string>} */
const SHORT = { Buchholz: "Bh", "Direct encounter": "DE", "Sonneborn-Berger": "SB", Wins: "W" };

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} leaving
 * @param {string} id
 */
export async function tournament(page, leaving, id) {
  const [first, { host }] = await Promise.all([api("GET", `/tournaments/${id}`), api("GET", "/table")]);
  mount(page, leaving, html`<${TournamentPage} first=${first} host=${host} />`);
}

/** @param {{ first: TournamentAnswer, host: boolean }} props */
function TournamentPage({ first, host }) {
  const path = `/tournaments/${first.id}`;
  const [view, show, offline] = useFollowed(path, first);
  /** @type {Send} */
  const send = async (method, target, body) => show(await api(method, path + target, body));
  const props = { view, send };
  const rounds = view.rounds.map((round) => html`<${Round} key=${round.round} round=${round} ...${props} />`).reverse();
  const next = view.rounds.length + 1;
  const pair = () => send("POST", "/rounds", { round: next });
  // The games come first while they are being played, and then the standings.
  const playing = view.over || view.may_pair ? 0 : 1;
  return html`
    <${BackHeader} title=${view.name} back="#/tournaments" />
    ${offline}
    <main class="narrow">
      <div role="status"><h2 class="status">${view.status}</h2><small>${dotted(view.game.name, view.date)}</small></div>
      ${rounds.slice(0, playing)}
      <${Standings} view=${view} />
      ${rounds.slice(playing)}
      <${Directing} ...${props} host=${host} />
      <${Topic} title="The rules">
        <ul class="card">${view.rules.map((rule) => html`<li>${rule}</li>`)}</ul>
        <small>Equal points are parted by these, in order.</small>
        <ol class="card">${view.tie_breaks.map(({ name, meaning }) => html`<li><b>${name} (${SHORT[name]}).</b> ${meaning}</li>`)}</ol>
      <//>
    </main>
    ${view.may_direct && view.may_pair && html`<footer><${Button} class="primary grow" work=${pair}>Pair round ${next}<//></footer>`}`;
}

/**
 * @param {TournamentTable} table
 * @returns {Record<string, string>}
 */
const resultsAt = ({ first, second }) => ({
  first: `${first} won`,
  draw: "Drawn",
  second: `${second} won`,
  "first-by-forfeit": `${first} won by forfeit`,
  "second-by-forfeit": `${second} won by forfeit`,
  "both-forfeit": "Both forfeited",
});

/** @param {TournamentTable} table */
function stateOf(table) {
  if (table.result) return resultsAt(table)[table.result];
  return table.provisional ? "The result waits to be confirmed" : table.match ? "Being played" : "Not begun";
}

/** @param {Props & { round: TournamentRound }} props */
function Round({ round: { round, tables, bye, free }, ...props }) {
  const rows = tables.map(
    (table) => html`
      <${Row} key=${table.table} title="${table.first} v ${table.second}" aside="Table ${table.table}"
        detail=${stateOf(table)} work=${() => offer(round, table, props)} />`,
  );
  const idle = dotted(bye && `${bye} has a bye`, free.length > 0 && `No game for ${free.join(", ")}`);
  return html`
    <${Topic} title="Round ${round}" help="The first named moves first.">
      <div class="list">${rows}${idle && html`<p class="row">${idle}</p>`}</div>
    <//>`;
}

/**
 * @param {number} round
 * @param {TournamentTable} table
 * @param {Props} props
 */
function offer(round, table, { view, send }) {
  const path = `/rounds/${round}/tables/${table.table}`;
  const title = `${table.first} v ${table.second}`;
  async function play() {
    const { match } = await api("POST", `/tournaments/${view.id}${path}/match`, { date: today() });
    location.hash = `/matches/${match}`;
  }
  /** @type {(result: string | null, label: string) => Choice} */
  const entering = (result, label) => ({ label, work: () => send("PUT", `${path}/result`, { result }) });
  const byHand = () =>
    ask(
      title,
      [table.match !== null && "This stands in place of the match's own result."],
      [
        ...Object.entries(resultsAt(table)).map(([result, label]) => entering(result, label)),
        table.by_hand && entering(null, table.match ? "Use the match's result" : "No result yet"),
      ],
    );
  const mayEnter = view.may_direct || !(table.match || table.result);
  ask(
    title,
    [
      `Table ${table.table}. ${stateOf(table)}.`,
      !mayEnter && "The phone that began the tournament, or the host, can change a result.",
    ],
    [
      Boolean(table.match || !table.result) && {
        label: table.match ? "Open the game" : "Start the game",
        kind: "primary",
        work: play,
      },
      mayEnter && { label: table.result ? "Correct the result" : "Give the result by hand", work: byHand },
    ],
  );
}

/** @param {{ view: TournamentAnswer }} props */
function Standings({ view: { id, standings, tie_breaks } }) {
  const heads = [["#", "Place"], "Player", ["Pts", "Points"], ...tie_breaks.map(({ name }) => [SHORT[name], name])];
  const rows = standings.map((line) => [
    line.place,
    html`${line.name}<small>${dotted(line.rating !== null && `Rated ${line.rating}`, line.left && "Dropped out")}</small>`,
    html`<b>${halves(line.points)}</b>`,
    ...line.tie_breaks.map(halves),
  ]);
  return html`
    <${Topic} title="Standings">
      <${Ranking} label="Standings" heads=${heads} rows=${rows} />
      <${Button} class="plain" work=${() => download(`/tournaments/${id}/standings.csv`)}>Export as CSV<//>
    <//>`;
}

/** @param {Props & { host: boolean }} props */
function Directing({ view, send, host }) {
  if (!view.may_direct) return null;
  const last = view.rounds.at(-1);
  const unbegun = last?.tables.every(({ match, result }) => !match && (!result || result.includes("forfeit")));

  async function admit() {
    const [members, picked] = [await api("GET", "/members"), view.standings.map((line) => line.name)];
    panel("Who has arrived?", (close) => {
      /** @param {string} name */
      const tap = (name) => send("POST", "/players", { name }).then(close, (error) => toast(messageOf(error)));
      return html`
        <small>They play from the next round that is paired, with no points for those that they missed.</small>
        <${NamePicker} members=${members} picked=${picked} tap=${tap} />`;
    });
  }
  /** @param {TournamentLine} line */
  const presence = ({ player, name, left }) => ({
    label: left ? `${name} comes back` : `${name} drops out`,
    work: () => send("PUT", `/players/${player}`, { left: !left }),
  });
  const drop = () =>
    ask(
      "Who is leaving?",
      ["Their results stand. A game of theirs that has not begun is forfeited."],
      view.standings.map(presence),
    );
  const unpair = () =>
    ask(
      `Withdraw round ${last?.round}?`,
      ["You can then pair it again, with any late arrival or corrected result."],
      [{ label: "Withdraw its pairings", kind: "danger", work: () => send("DELETE", `/rounds/${last?.round}`) }],
    );
  const erase = () => api("DELETE", `/tournaments/${view.id}`).then(() => location.replace("#/tournaments"));
  const remove = () =>
    ask(
      "Delete this tournament?",
      ["Its matches stay in the library. The results that were given by hand go for good."],
      [{ label: "Delete for good", kind: "danger", work: erase }],
    );
  return html`
    <${Topic} title="Running it">
      <div class="list">
        <${Row} title="Add a late arrival" work=${admit} />
        <${Row} title="A player drops out, or comes back" work=${drop} />
        ${unbegun && html`<${Row} title="Withdraw round ${last?.round}" work=${unpair} />`}
        ${host && html`<${Row} title="Delete the tournament" work=${remove} />`}
      </div>
    <//>`;
}
