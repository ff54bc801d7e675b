// @ts-check
// The roster, and a season's table.

import { api, today } from "../../api.js";
import { useState } from "../../vendor/hooks.js";
import { BackHeader, dotted, Field, halves, Input, Menu, places, Ranking } from "../club/parts.js";
import { Button, Header, List, Row, Topic } from "../controls.js";
import { html, mount } from "../html.js";

/** @import { PlayerRecord, SeasonTable } from "api-answers" */
/** @typedef {{ game: string, since: string, until: string }} Period */

/**
 * Only a game that they have put on their list themselves is said to be liked.
 * @param {PlayerRecord} player
 */
export const titleOf = ({ title, games: [first] }) => dotted(title, first?.ranked && `likes ${first.name}`);

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} leaving
 */
export async function players(page, leaving) {
  mount(page, leaving, html`<${Roster} first=${await api("GET", "/players")} />`);
}

/** @param {{ first: PlayerRecord[] }} props */
function Roster({ first }) {
  const [everyone, setEveryone] = useState(first);
  const [typed, setTyped] = useState("");
  async function add() {
    await api("POST", "/members", { name: typed });
    setEveryone(await api("GET", "/players"));
    setTyped("");
  }
  /** @param {boolean} retired */
  const rows = (retired) =>
    everyone
      .filter((player) => player.retired === retired && player.name.toLowerCase().includes(typed.trim().toLowerCase()))
      .map((player) => {
        const [href, aside] = [`#/players/${player.id}`, `Won ${player.won} of ${player.played}`];
        return html`<${Row} key=${player.id} href=${href} title=${player.name} aside=${aside} detail=${titleOf(player)} />`;
      });
  return html`
    <${Header} title="Players" />
    <main class="narrow">
      <a class="button" href="#/season">The season's table</a>
      <div class="list">${rows(false)}</div>
      <p class="quiet">Whoever plays under a name joins the roster. The host can rename a player, or merge two.</p>
      ${rows(true).length > 0 && html`<${Topic} title="Retired"><${List} rows=${rows(true)} /><//>`}
    </main>
    <footer>
      <${Input} class="grow" aria-label="Find or add a name" placeholder="Find or add a name" maxlength="40"
        value=${typed} set=${setTyped} />
      <${Button} work=${add} disabled=${!typed.trim()}>Add<//>
    </footer>`;
}

/** @param {string} year */
const wholeYear = (year) => ({ since: year && `${year}-01-01`, until: year && `${year}-12-31` });

/** @param {Period} period */
const tableOf = (period) =>
  api("GET", `/season?${new URLSearchParams(Object.entries(period).filter(([, value]) => value))}`);

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} leaving
 */
export async function season(page, leaving) {
  const period = { game: "", ...wholeYear(today().slice(0, 4)) };
  mount(page, leaving, html`<${Season} first=${await tableOf(period)} asked=${period} />`);
}

/** @param {{ first: SeasonTable, asked: Period }} props */
function Season({ first, asked }) {
  const [[period, { lines, games, years }], setShown] = useState(/** @type {[Period, SeasonTable]} */ ([asked, first]));
  /** @param {Partial<Period>} change */
  async function show(change) {
    const wanted = { ...period, ...change };
    setShown([wanted, await tableOf(wanted)]);
  }
  const seasons = [...new Set([asked.since.slice(0, 4), ...years]), ""];
  const chosen = seasons.find(
    (year) => wholeYear(year).since === period.since && wholeYear(year).until === period.until,
  );
  const options = [
    ...seasons.map((year) => [year, year || "All time"]),
    ...(chosen === undefined ? [[chosen, "Other"]] : []),
  ];
  /** @type {(label: string, end: "since" | "until") => unknown} */
  const day = (label, end) => html`
    <${Field} label=${label}>
      <input type="date" max="9999-12-31" value=${period[end]}
        onChange=${(/** @type {{ currentTarget: HTMLInputElement }} */ event) => show({ [end]: event.currentTarget.value })} />
    <//>`;
  const rated = lines.some((line) => line.rating !== null);
  const heads = [["#", "Place"], "Player", ["W", "Won"], ["D", "Drawn"], ["L", "Lost"], ["Pts", "Points"]];
  const place = places(lines, (line) => `${line.points} ${line.played}`);
  const rows = lines.map((line, at) => [
    place[at],
    html`<a href="#/players/${line.id}">${line.name}</a>`,
    ...[line.won, line.drawn, line.lost, html`<b>${halves(line.points)}</b>`],
    ...(rated ? [line.rating ?? ""] : []),
  ]);
  const table = html`<${Ranking} label="The season" heads=${rated ? [...heads, "Rating"] : heads} rows=${rows} />`;
  return html`
    <${BackHeader} title="The season's table" back="#/players" />
    <main class="narrow">
      <div class="tiles">
        <${Menu} label="Season" options=${options} chosen=${chosen} choose=${(year = "") => show(wholeYear(year))} />
        <${Menu} label="Game" options=${[["", "All"], ...games.map(({ id, name }) => [id, name])]} chosen=${period.game}
          choose=${(game = "") => show({ game })} />
        ${day("From", "since")}${day("To", "until")}
      </div>
      ${rows.length ? table : html`<p class="card">No game was finished then.</p>`}
      <p class="quiet">
        A win scores 1 and a draw ½. Of those level on points, fewer games come first. Choose a game to see today's
        ratings in it.
      </p>
    </main>`;
}
