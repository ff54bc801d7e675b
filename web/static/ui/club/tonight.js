// @ts-check
// What is being played, for the front page. It keeps itself up to date.

import { api, today } from "../../api.js";
import { h, link, redraw } from "../../dom.js";
import { matchRow } from "../../pages/library.js";

/** @import { EveningBrief, TournamentBrief } from "api-answers" */

const LOOK_MS = 3000;
const [MOST_MATCHES, MOST_OF_THE_REST] = [4, 2];

async function rows() {
  /** @type {[{ matches: { over: boolean }[] }, EveningBrief[], TournamentBrief[]]} */
  const [{ matches }, evenings, tournaments] = await Promise.all([
    api("GET", "/matches"),
    api("GET", "/evenings"),
    api("GET", "/tournaments"),
  ]);
  return [
    ...evenings
      .filter(({ date }) => date === today())
      .slice(0, MOST_OF_THE_REST)
      .map(({ id, game, players }) =>
        link(`#/evenings/${id}`, `${game.name}: the tally`, Object.values(players).join(", "), "count"),
      ),
    ...tournaments
      .filter(({ over, date }) => !over || date === today())
      .slice(0, MOST_OF_THE_REST)
      .map(({ id, name, status }) => link(`#/tournaments/${id}`, name, status, "cup")),
    ...matches
      .filter((match) => !match.over)
      .slice(0, MOST_MATCHES)
      .map(matchRow),
  ];
}

/**
 * @param {AbortSignal} leaving
 * @returns {Promise<HTMLElement>}
 */
export async function tonight(leaving) {
  const section = h("section.column", { "aria-label": "On the table" });
  let shown = "";
  async function look() {
    const list = h("div.list", {}, await rows());
    // Drawing it again would take a row from under a finger.
    if (list.innerHTML === shown) return;
    shown = list.innerHTML;
    redraw(section, shown && [h("h2", {}, "On the table"), list]);
  }
  async function again() {
    if (leaving.aborted) return;
    if (!document.hidden) await look().catch(() => {});
    setTimeout(again, LOOK_MS);
  }
  await look();
  setTimeout(again, LOOK_MS);
  return section;
}
