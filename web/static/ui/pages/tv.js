// @ts-check
// A television or a projector: one table or all that are in play, and between games the standings. It takes no input.

import { api, follow, today } from "../../api.js";
import { useEffect, useRef, useState } from "../../vendor/hooks.js";
import { halves } from "../club/parts.js";
import { html, mount } from "../html.js";
import { News } from "../match/news.js";
import { Seats, Timer } from "../match/seats.js";
import { Sight } from "../match/sight.js";
import { Board } from "../table/board.js";
import { besideThePlay, Tray } from "../table/trays.js";

/** @import { MatchView, TournamentAnswer, TournamentBrief } from "api-answers" */
/** @typedef {{ id: number, date: string, over: boolean, status: string }} Listed */
/** @typedef {{ title: string, status?: string, rows: { name: string, wins: number }[] }} Standings */
/** @typedef {{ code: string, address: string }} Invitation */
/** @typedef {{ invitation: Invitation, tables: number[], standings: Standings | null }} Evening */

const LOOK_MS = 3000;
const RESULT_MS = 30000;
const PAGE_MS = 20000;
// Each table holds a connection open, and a browser has six.
const MOST_TABLES = 4;
const MOST_STANDING = 8;

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} leaving
 * @param {string} [id] The one match to show.
 */
export async function tv(page, leaving, id) {
  if (id) await api("GET", `/matches/${id}?seat=0`);
  const look = looker(id);
  const first = await look();
  if (leaving.aborted) return;
  document.title = "Big screen · Icewatch";
  document.documentElement.classList.add("big-screen");
  leaving.addEventListener("abort", () => document.documentElement.classList.remove("big-screen"));
  mount(page, leaving, html`<${BigScreen} first=${first} look=${look} />`);
}

/**
 * A game stays on the screen for a while after it ends, so that its result is seen.
 * @param {string} [id]
 * @returns {() => Promise<Evening>}
 */
function looker(id) {
  /** @type {Map<number, number>} */
  const inPlayAt = new Map();
  return async () => {
    const invitation = await api("GET", "/table");
    if (id) return { invitation, tables: [Number(id)], standings: null };
    /** @type {{ matches: Listed[] }} */
    const { matches } = await api("GET", "/matches");
    for (const { id, date, over, status } of matches) {
      // A game that runs past midnight is still tonight's.
      const tonight = !date || date === today() || inPlayAt.has(id);
      if (tonight && !over && !status.startsWith("Paused")) inPlayAt.set(id, Date.now());
    }
    const tables = matches.map(({ id }) => id).filter((id) => Date.now() - (inPlayAt.get(id) ?? 0) < RESULT_MS);
    return { invitation, tables: tables.sort((a, b) => a - b), standings: tables.length ? null : await standings() };
  };
}

/** @returns {Promise<Standings>} */
async function standings() {
  /** @type {TournamentBrief[]} */
  const tournaments = await api("GET", "/tournaments");
  const todays = tournaments.find(({ date }) => date === today());
  if (todays) return tournamentStandings(todays.id);
  /** @type {{ players?: Standings["rows"] }} */
  const { players = [] } = await api("GET", "/throwdown");
  if (players.length) return { title: "The Throwdown", rows: players };
  const unfinished = tournaments.find(({ over }) => !over);
  if (unfinished) return tournamentStandings(unfinished.id);
  /** @type {{ name: string, won: number, played: number }[]} */
  const everyone = await api("GET", "/players");
  return {
    title: "Games won",
    rows: everyone.filter(({ played }) => played).map(({ name, won }) => ({ name, wins: won })),
  };
}

/**
 * @param {number} id
 * @returns {Promise<Standings>}
 */
async function tournamentStandings(id) {
  /** @type {TournamentAnswer} */
  const { name, status, standings } = await api("GET", `/tournaments/${id}`);
  return { title: name, status, rows: standings.map(({ name, points }) => ({ name, wins: points })) };
}

/** @param {{ first: Evening, look: () => Promise<Evening> }} props */
function BigScreen({ first, look }) {
  const [{ invitation, tables, standings }, setEvening] = useState(first);
  const [offline, setOffline] = useState(false);
  const looking = useRef(false);
  useEffect(() => {
    const timer = setInterval(async () => {
      if (looking.current) return;
      looking.current = true;
      const evening = await look().catch((error) => error.status === 401 && location.reload());
      looking.current = false;
      setOffline(!evening);
      if (evening) setEvening(evening);
    }, LOOK_MS);
    return () => clearInterval(timer);
  }, []);
  const page = Math.floor(Date.now() / PAGE_MS) % Math.ceil(tables.length / MOST_TABLES);
  const shown = tables.slice(page * MOST_TABLES, (page + 1) * MOST_TABLES);
  return html`
    <p class="offline" role="status">${offline && "Reconnecting…"}</p>
    <main class=${`tv tables-${shown.length}`}>
      <div class="tv-tables">
        ${shown.map((id) => html`<${Table} key=${id} id=${id} />`)}
        ${standings && html`<${Ranking} ...${standings} />`}
      </div>
      <aside class="joining">
        <img src=${`/api/invitation.svg?${invitation.code}`} alt="A QR code that joins this table" />
        <div><h1>Icewatch</h1><p>${invitation.address.replace("http://", "")}</p><p class="code">${invitation.code}</p></div>
      </aside>
    </main>`;
}

/** @param {Standings} props */
function Ranking({ title, status, rows }) {
  const ranked = [...rows].sort((a, b) => b.wins - a.wins).slice(0, MOST_STANDING);
  return html`
    <section class="ranking card">
      <h2>${ranked.length ? title : "No game is in play"}</h2>
      ${status && html`<small>${status}</small>`}
      ${ranked.map(({ name, wins }) => html`<p class="line"><span class="grow">${name}</span><b>${halves(wins)}</b></p>`)}
      ${!ranked.length && html`<p class="quiet">Scan the code to start one.</p>`}
    </section>`;
}

/** @param {{ id: number }} props */
function Table({ id }) {
  const [view, setView] = useState(/** @type {MatchView | null} */ (null));
  useEffect(() => {
    const leaving = new AbortController();
    // As an onlooker, even if this browser also sits in the game.
    follow(
      () => `/matches/${id}?seat=0`,
      setView,
      () => {},
      leaving.signal,
    );
    return () => leaving.abort();
  }, []);
  if (!view) return null;
  const { alert, table } = view;
  return html`
    <section class=${view.photo ? "tv-table pictured" : "tv-table"} aria-label=${view.game.name}>
      <div class="felt"><${Board} table=${table} changed=${view.changed} /></div>
      <div class="column tv-side">
        <div class="line"><h2 class="grow">${view.game.name}</h2><${Timer} view=${view} /></div>
        <${Seats} view=${view} />
        ${alert && html`<p class=${`alert ${alert.kind}`} role="alert">${alert.kind === "foul" && "Foul: "}${alert.text}</p>`}
        <${News} view=${{ ...view, terms: {}, your_turn: false }} />
        <${Sight} view=${view} />
      </div>
      <div class="trays">${besideThePlay(table).map((place) => html`<${Tray} key=${place.name} place=${place} />`)}</div>
    </section>`;
}
