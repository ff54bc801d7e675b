// @ts-check
// A match, live.

import { api } from "../../api.js";
import { useCallback, useMemo, useRef, useState } from "../../vendor/hooks.js";
import { Header } from "../controls.js";
import { ignoreDoubleTaps } from "../double-taps.js";
import { html, mount } from "../html.js";
import { useDragging } from "../match/dragging.js";
import { allMarks, marksOf } from "../match/entry.js";
import { useFixes } from "../match/fixes.js";
import { rulesOf, useMatch } from "../match/following.js";
import { Footer } from "../match/footer.js";
import { Heading, menus } from "../match/heading.js";
import { useHint } from "../match/hints.js";
import { Jottings } from "../match/jottings.js";
import { Panel, typeTurn } from "../match/panel.js";
import { usePlaying } from "../match/playing.js";
import { sideOf, Timer } from "../match/seats.js";
import { Sight } from "../match/sight.js";
import { Speaker } from "../match/speech.js";
import { Board } from "../table/board.js";
import { besideThePlay, isRoll, Tray } from "../table/trays.js";

/** @import { MatchView } from "api-answers" */
/** @import { Spot } from "../table/spots.js" */

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} leaving
 * @param {string} id
 */
export async function match(page, leaving, id) {
  const first = await api("GET", `/matches/${id}`);
  ignoreDoubleTaps(leaving);
  mount(page, leaving, html`<${MatchPage} first=${first} />`);
}

/** @param {{ first: MatchView }} props */
function MatchPage({ first }) {
  const match = useMatch(first);
  const { view, post, send } = match;
  const [opposite, setOpposite] = useState(false);
  const { turn, seat } = sideOf(view, opposite);
  const playing = usePlaying(view, rulesOf(match));
  const fixes = useFixes(match, turn, playing.cancel);
  const hinting = useHint(view, match.seat ?? playing.actor ?? 0);

  // The table keeps one function for its taps, so that it need not be drawn again after each.
  const [area, latest] = [useRef(null), useRef({ view, playing, turn })];
  latest.current = { view, playing, turn };
  const tap = useCallback((/** @type {Spot} */ spot) => latest.current.playing.tap(spot), []);
  useDragging(area, latest);

  const { marks: entered, tags } = marksOf(playing.entry);
  const marks = allMarks(view, entered, hinting.hint?.step ? hinting.hint.places : [], fixes.edited);
  const trays = besideThePlay(view.table, seat, marks).filter((place) => !isRoll(place));
  const title = `${view.game.name}${view.rated ? ", rated" : ""}`;
  const header = useMemo(
    () => html`<${Header} title=${title}><${Timer} view=${view} /><${Speaker} view=${view} /><//>`,
    [view],
  );
  const heading = useMemo(() => html`<${Heading} view=${view} post=${post} turn=${turn} />`, [view, turn]);
  const below = useMemo(() => html`<${Jottings} view=${view} /><${Sight} view=${view} />`, [view]);
  const extras = { ...fixes, typeTurn: () => typeTurn(match, playing), turnTable: () => setOpposite(!opposite) };
  return html`
    ${header}
    <p class="offline" role="status">${match.offline && "Reconnecting…"}</p>
    <main class=${view.camera.watching && !view.camera.problem ? "match watched" : "match"} ref=${area}>
      ${heading}
      <div class="felt"><${Board} table=${view.table} turn=${turn} seat=${seat} marks=${marks} changed=${view.changed} tap=${tap} /></div>
      <div class="trays">
        ${trays.map((place) => html`<${Tray} key=${place.name} place=${place} marks=${marks} tags=${tags} tap=${tap} />`)}
      </div>
      <${Panel} match=${match} playing=${playing} fixes=${fixes} hinting=${hinting} turn=${turn} tap=${tap} />
      ${below}
    </main>
    <${Footer} view=${view} send=${send} askHint=${hinting.ask} more=${async () => (await menus()).matchMenu(view, send, extras)} />`;
}
