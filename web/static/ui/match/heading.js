// @ts-check
// All that is above the table.

import { api, today } from "../../api.js";
import { matchRow } from "../../pages/library.js";
import { useEffect, useState } from "../../vendor/hooks.js";
import { Button, Elements, Icon } from "../controls.js";
import { html } from "../html.js";
import { PressClock } from "./clocks.js";
import { Decisions } from "./decisions.js";
import { News } from "./news.js";
import { Seats } from "./seats.js";

/** @import { MatchView, SeatView } from "api-answers" */
/** @import { Post } from "./following.js" */
/** @typedef {{ id: number, date: string, your_turn: boolean }} Listed */

const ELSEWHERE_MS = 3000;

export const menus = () => import("../../pages/match-menus.js");

/**
 * A player in several games at once is told where else it is their turn.
 * @param {{ id: number, seated: boolean }} props
 */
function Elsewhere({ id, seated }) {
  const [waiting, setWaiting] = useState(/** @type {Listed[]} */ ([]));
  useEffect(() => {
    async function look() {
      if (document.hidden) return;
      /** @type {{ matches: Listed[] }} */
      const { matches } = await api("GET", "/matches");
      setWaiting(matches.filter((other) => other.your_turn && other.id !== id && other.date === today()));
    }
    const looking = seated ? setInterval(() => look().catch(() => {}), ELSEWHERE_MS) : undefined;
    return () => clearInterval(looking);
  }, [seated]);
  return html`<${Elements} class="list" version=${JSON.stringify(waiting)} make=${() => waiting.map(matchRow)} />`;
}

/** @param {{ notices: string[] }} props */
function Notices({ notices }) {
  const buttons = notices.map((notice) => {
    // Its first words hold no figure that changes with each move, so it is not read aloud again.
    const headline = notice.split(/[.,:] /)[0];
    return html`
      <${Button} key=${headline} class="notice" work=${async () => (await menus()).noticeSheet(notice)}>
        <span class="grow">${headline}</span><${Icon} name="next" />
      <//>`;
  });
  return html`<div class="notices" aria-live="polite">${buttons}</div>`;
}

/** @param {{ view: MatchView, post: Post, turn: number }} props */
export function Heading({ view, post, turn }) {
  /** @param {SeatView} seat */
  const open = async (seat) => (await menus()).seatSheet(view, seat, post);
  return html`
    <div class="column heading">
      <${Elsewhere} id=${view.id} seated=${view.seats.some((seat) => seat.holder === "you")} />
      <${Notices} notices=${view.notices} />
      <${Seats} view=${view} open=${open} />
      <${PressClock} view=${view} post=${post} />
      <${News} view=${view} />
      <div class="column" role="alert">
        <${Decisions} view=${view} post=${post} turn=${turn} />
        ${view.camera.problem && html`<p class="alert question">${view.camera.problem}</p>`}
      </div>
    </div>`;
}
