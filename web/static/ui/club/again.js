// @ts-check
// Playing a match again.

import { api, today } from "../../api.js";

/**
 * Go to a new match with the same players, options and clock.
 * @param {string} path The match's, such as `/matches/7`.
 */
export async function playAgain(path) {
  location.hash = `/matches/${(await api("POST", `${path}/again`, { date: today() })).match}`;
}
