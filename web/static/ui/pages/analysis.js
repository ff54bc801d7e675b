// @ts-check
// The analysis board: a game turn by turn, and variations from any of its positions.

import { api, follow } from "../../api.js";
import { toast } from "../../dom.js";
import { useCallback, useEffect, useMemo, useRef, useState } from "../../vendor/hooks.js";
import { fetchPosition, lineQuery, linkTo, useExploring } from "../analysis/exploring.js";
import { BetterTurn, Judged, useJudgement } from "../analysis/judgement.js";
import { analysisMenu, playFromHere } from "../analysis/menu.js";
import { Moves } from "../analysis/moves.js";
import { useStepping } from "../analysis/stepping.js";
import { BackHeader } from "../club/parts.js";
import { Button, Chips, Icon } from "../controls.js";
import { html, mount } from "../html.js";
import { useDragging } from "../match/dragging.js";
import { allMarks, marksOf } from "../match/entry.js";
import { Offers } from "../match/offers.js";
import { usePlaying } from "../match/playing.js";
import { Seats, sideOf } from "../match/seats.js";
import { Explained } from "../match/terms.js";
import { openSheet } from "../sheet.js";
import { Board } from "../table/board.js";
import { keyOf } from "../table/spots.js";
import { besideThePlay, isRoll, Tray } from "../table/trays.js";

/** @import { AnalysedPosition, MatchView, MoveListView, TurningPointView } from "api-answers" */
/** @import { Address, Exploring } from "../analysis/exploring.js" */
/** @import { Playing } from "../match/playing.js" */
/** @import { Spot } from "../table/spots.js" */
/** @typedef {{ match: MatchView, list: MoveListView, first: AnalysedPosition }} Loaded */

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} leaving
 * @param {string} id
 * @param {string} [at] Without it, the last position.
 * @param {string} [query]
 */
export async function analysis(page, leaving, id, at, query) {
  const line = new URLSearchParams(query).get("line")?.split(";") ?? [];
  const loaded = await load(id, at === undefined ? undefined : { at: Number(at), line });
  mount(page, leaving, html`<${FollowingTheMatch} loaded=${loaded} />`);
}

/**
 * @param {number | string} id
 * @param {Address} [address]
 * @returns {Promise<Loaded>}
 */
async function load(id, address) {
  const [match, list] = await Promise.all([api("GET", `/matches/${id}`), api("GET", `/matches/${id}/analysis`)]);
  return { match, list, first: await fetchPosition(id, address ?? { at: list.turns.length - 1, line: [] }) };
}

/**
 * Turns that are played meanwhile join the list. If any that it had are withdrawn, the board starts afresh.
 * @param {{ loaded: Loaded }} props
 */
function FollowingTheMatch({ loaded }) {
  const [shown, setShown] = useState({ ...loaded, starts: 0 });
  useEffect(() => {
    const leaving = new AbortController();
    let movedAt = loaded.list.moved_at;
    /** @param {MatchView} view */
    async function changed({ id, moved_at }) {
      if (moved_at === movedAt) return;
      movedAt = moved_at;
      const fresh = await load(id).catch((error) => toast(error.message));
      if (!fresh || movedAt !== moved_at) return;
      setShown(({ list, starts }) => {
        const kept = JSON.stringify(list.turns) === JSON.stringify(fresh.list.turns.slice(0, list.turns.length));
        return { ...fresh, starts: kept ? starts : starts + 1 };
      });
    }
    follow(
      () => `/matches/${loaded.match.id}?seat=0`,
      changed,
      () => {},
      leaving.signal,
    );
    return () => leaving.abort();
  }, []);
  return html`<${AnalysisBoard} key=${shown.starts} ...${shown} />`;
}

/**
 * The match as it would be in this position, with every seat this phone's to play.
 * @param {MatchView} match
 * @param {AnalysedPosition} position
 * @param {number} count It changes with the position, as `moved_at` does.
 * @returns {MatchView}
 */
const viewOf = (match, { viewer, seats, status, notes, over, table, changed }, count) => ({
  ...match,
  ...{ viewer, seats, status, notes, over, table, changed, moved_at: count, may_act: !over },
  ...{ paused: false, alert: null, clocks: null, recent: [], camera: { ...match.camera, watching: false } },
});

/**
 * The places and pieces that a better turn touches, and an arrow for each of its steps from one to another.
 * @param {TurningPointView} [point]
 */
function drawingOf(point) {
  const runs = point?.taps ?? [];
  const hinted = runs.flat().map(({ place = "", things }) => keyOf({ place, thing: things?.[0] }));
  return { hinted, arrows: runs.flatMap((run) => run.slice(1).map((end, at) => [run[at]?.place, end.place])) };
}

/** @param {Loaded} props */
function AnalysisBoard({ match, list, first }) {
  const exploring = useExploring(match.id, list, first);
  const judging = useJudgement(match, list);
  const { position, address } = exploring;
  const count = useRef(0);
  const view = useMemo(() => viewOf(match, position, ++count.current), [position]);
  const playing = usePlaying(view, {
    useActions: () => position.legal,
    play: exploring.play,
    objectionAt: `/matches/${match.id}/analysis/${address.at}/objection?${lineQuery(address.line)}`,
  });
  const [opposite, setOpposite] = useState(false);
  const { turn, seat } = sideOf(match, opposite);

  const [area, latest] = [useRef(null), useRef({ view, playing, turn, exploring })];
  latest.current = { view, playing, turn, exploring };
  const tap = useCallback((/** @type {Spot} */ spot) => latest.current.playing.tap(spot), []);
  useDragging(area, latest);
  useStepping(area, latest);

  const points = judging.found?.turning_points ?? [];
  const point = address.line.length ? undefined : points.find(({ at }) => at === address.at);
  const { hinted, arrows } = drawingOf(playing.entry.depth ? undefined : point);
  const { marks: entered, tags } = marksOf(playing.entry);
  const marks = allMarks(view, entered, hinted, []);
  const trays = besideThePlay(view.table, seat, marks).filter((place) => !isRoll(place));
  const last = position.variation.at(-1) ?? (address.at ? list.turns[address.at] : undefined);
  const lines = [last && `${last.number ? `${last.number}. ` : ""}${last.words}`, ...view.notes];
  const extras = { turnTable: () => setOpposite(!opposite), listMoves: () => listMoves(exploring) };
  return html`
    <${BackHeader} title=${`${match.game.name}: analysis`} back=${`#/matches/${match.id}`} />
    <main class="match analysis" ref=${area} data-position=${linkTo(match.id, address)}>
      <div class="column heading">
        <${Seats} view=${view} />
        <div class="news" role="status">
          <h2 class="status">${view.status} ${address.line.length > 0 && html`<span class="pill">Variation</span>`}</h2>
          ${[...new Set(lines)].map((line) => line && html`<p class="quiet"><${Explained} text=${line} terms=${view.terms} /></p>`)}
        </div>
      </div>
      <div class="felt">
        <${Board} table=${view.table} turn=${turn} seat=${seat} marks=${marks} changed=${view.changed} arrows=${arrows} tap=${tap} />
      </div>
      <div class="trays">
        ${trays.map((place) => html`<${Tray} key=${place.name} place=${place} marks=${marks} tags=${tags} tap=${tap} />`)}
      </div>
      <${Controls} view=${view} playing=${playing} exploring=${exploring} turn=${turn} tap=${tap} point=${point}>
        ${point && html`<${BetterTurn} point=${point} played=${list.turns[point.at + 1]?.words} exploring=${exploring} />`}
      <//>
      <div class="column study">
        <${Judged} match=${match} list=${list} judging=${judging} exploring=${exploring} />
        <${Moves} turns=${list.turns} points=${points} exploring=${exploring} />
      </div>
    </main>
    <footer>
      <button type="button" class="tab" disabled=${!exploring.canStep(-1)} onClick=${() => exploring.step(-1)}><${Icon} name="back" />Earlier</button>
      <button type="button" class="tab" disabled=${!exploring.canStep(1)} onClick=${() => exploring.step(1)}><${Icon} name="next" />Later</button>
      <${Button} class="grow" disabled=${view.over} work=${() => playFromHere(view, address, !list.why_no_review)}>Play from here<//>
      <${Button} class="tab" work=${() => analysisMenu(view, address, extras)}><${Icon} name="more" />More<//>
    </footer>`;
}

/**
 * @param {{ view: MatchView, playing: Playing, exploring: Exploring, turn: number, tap: (spot: Spot) => void,
 *   point?: TurningPointView, children: import("../html.js").Children }} props
 */
function Controls({ view, playing, exploring, turn, tap, point, children }) {
  const { entry, entries, sent, legal } = playing;
  const { at, line } = exploring.address;
  const dice = besideThePlay(view.table)
    .filter(isRoll)
    .map((place) => html`<${Tray} key=${place.name} place=${place} tap=${tap} />`);
  const actors = [...entries.keys()].map((seat) => [seat, view.seats[seat - 1]?.name ?? "The dice"]);
  /** @param {number} seat */
  const playAs = (seat) => [playing.setActor(seat), playing.cancel()];
  const choosing = Boolean(entry.depth || entry.focus);
  return html`
    <div class="column controls" data-ready=${sent ? null : view.moved_at}>
      ${!choosing && children}
      ${actors.length > 1 && html`<${Chips} label="Play as" options=${actors} chosen=${playing.actor} choose=${playAs} />`}
      ${
        (choosing || !point) &&
        html`
          <${Offers} view=${view} playing=${playing} turn=${turn} dice=${dice}>
            ${choosing && html`<button type="button" class="minor" aria-label="Cancel" onClick=${playing.cancel}><${Icon} name="close" /></button>`}
            ${legal?.may_roll && html`<${Button} class="minor" work=${exploring.roll}>Roll or draw<//>`}
            ${!choosing && line.length > 0 && html`<button type="button" class="minor" onClick=${() => exploring.go({ at, line: [] })}>Back to the game</button>`}
          <//>`
      }
    </div>`;
}

/**
 * For a keyboard or a screen reader.
 * @param {Exploring} exploring
 */
function listMoves({ position, play }) {
  openSheet("The moves", (close) => {
    const rows = position.legal.actions.map(
      ({ text, says }) => html`<${Button} class="row" work=${() => play(text).then(close)}>${says}<//>`,
    );
    return html`<div class="list">${rows}</div>`;
  });
}
