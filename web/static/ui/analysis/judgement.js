// @ts-check
// What Icewatch makes of a game: a graph of who stood better, and the turning points.

import { api } from "../../api.js";
import { capital } from "../../dom.js";
import { useEffect, useState } from "../../vendor/hooks.js";
import { Button } from "../controls.js";
import { html } from "../html.js";

/** @import { Judgement, MatchView, MoveListView, SeatView } from "api-answers" */
/** @import { Exploring } from "./exploring.js" */
/** @typedef {ReturnType<typeof useJudgement>} Judging */

const [WIDTH, HEIGHT, EDGE] = [360, 76, 6];
const LEVEL = 0.1;
const DASHES = ["none", "6 3", "2 3", "8 3 2 3", "12 4", "1 5"];

/**
 * A finished game is judged at once. In one under way it counts as a hint, so it waits to be asked for.
 * @param {MatchView} match
 * @param {MoveListView} list
 */
export function useJudgement(match, list) {
  const [state, setState] = useState(/** @type {{ found?: Judgement, problem?: string, busy?: boolean }} */ ({}));
  async function ask() {
    setState({ busy: true });
    try {
      setState({ found: await api("POST", `/matches/${match.id}/analysis/judgement`) });
    } catch (error) {
      setState({ problem: error instanceof Error ? error.message : String(error) });
    }
  }
  const possible = !list.why_no_review && list.turns.length > 1;
  useEffect(() => {
    if (possible && match.over && !match.provisional) ask();
  }, []);
  return { ...state, found: state.found?.moved_at === list.moved_at ? state.found : undefined, possible, ask };
}

/**
 * @param {number[]} prospects
 * @param {SeatView[]} seats
 */
function standing(prospects, seats) {
  const [best = 0, second = 1 - best] = [...prospects].sort((a, b) => b - a);
  if (Math.abs(best - second) < LEVEL) return "It is about level.";
  if (seats.length === 1) return best > second ? "It is going well." : "It is going badly.";
  return `${seats[prospects.indexOf(best)]?.name} stands ${best - second > 0.6 ? "far " : ""}better.`;
}

/** @param {{ found: Judgement, seats: SeatView[], exploring: Exploring }} props */
function Graph({ found: { prospects, turning_points: points }, seats, exploring: { address, go } }) {
  const last = prospects.length - 1;
  const x = (/** @type {number} */ at) => EDGE + ((WIDTH - 2 * EDGE) * at) / last;
  const y = (/** @type {number} */ at, seat = 0) => EDGE + (HEIGHT - 2 * EDGE) * (1 - (prospects[at]?.[seat] ?? 0));
  const trace = (seat = 0) => prospects.map((_, at) => `${x(at)},${y(at, seat)}`).join(" ");
  const duel = seats.length === 2;
  /** @param {MouseEvent & { currentTarget: Element }} event */
  function jump({ clientX, currentTarget }) {
    const { left, width } = currentTarget.getBoundingClientRect();
    const at = Math.round(((((clientX - left) / width) * WIDTH - EDGE) / (WIDTH - 2 * EDGE)) * last);
    go({ at: Math.max(0, Math.min(last, at)), line: [] });
  }
  const key = seats.map(
    ({ name }, seat) => html`
      <span><svg viewBox="0 0 24 8" aria-hidden="true"><path class=${`trace seat-${seat}`} d="M0 4h24" stroke-dasharray=${DASHES[seat]} /></svg>${name}</span>`,
  );
  return html`
    <svg class="graph" viewBox=${`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label="Who stood better, turn by turn" onClick=${jump}>
      ${duel && html`<polygon class="lead" points=${`${x(0)},${HEIGHT / 2} ${trace()} ${x(last)},${HEIGHT / 2}`} />`}
      <path class="level" d=${`M0 ${HEIGHT / 2}H${WIDTH}`} />
      ${duel && html`<text x="6" y="14">${seats[0]?.name}</text><text x="6" y=${HEIGHT - 6}>${seats[1]?.name}</text>`}
      ${(duel ? [0] : seats).map((_, seat) => html`<polyline class=${`trace seat-${seat}`} points=${trace(seat)} stroke-dasharray=${DASHES[seat]} />`)}
      <path class="here" d=${`M${x(address.at)} 0V${HEIGHT}`} />
      ${points.map(({ at, seat }) => html`<circle cx=${x(at + 1)} cy=${y(at + 1, duel ? 0 : seat - 1)} r="4" />`)}
    </svg>
    ${seats.length > 2 && html`<small class="key">${key}</small>`}
    <small>${address.line.length ? "Variations are not judged." : standing(prospects[address.at] ?? [], seats)}</small>`;
}

/** @param {{ match: MatchView, list: MoveListView, judging: Judging, exploring: Exploring }} props */
export function Judged({ match, list, judging: { found, problem, busy, possible, ask }, exploring }) {
  if (!possible) return list.why_no_review && html`<small>${list.why_no_review}</small>`;
  if (!found) {
    const label = match.over && !match.provisional ? "Judge the game" : "Judge the game so far (it counts as a hint)";
    return html`
      <div class="column judged" role="status">
        ${problem && html`<p class="why">${problem}</p>`}
        ${busy ? html`<p class="quiet centred" aria-busy="true">Icewatch is judging the game…</p>` : html`<${Button} work=${ask}>${label}<//>`}
      </div>`;
  }
  const points = found.turning_points.map(
    ({ at }) => html`
      <button type="button" class="chip" aria-pressed=${exploring.address.at === at} onClick=${() => exploring.go({ at, line: [] })}>
        Turn ${list.turns[at + 1]?.number}
      </button>`,
  );
  return html`
    <section class="column judged" aria-label="Who stood better">
      <${Graph} found=${found} seats=${match.seats} exploring=${exploring} />
      <div class="chips points-of-turning">
        <b>${points.length ? "Turning points" : match.turn > 0 && "No single turn stands out."}</b>${points}
      </div>
    </section>`;
}

/** @param {{ point: Judgement["turning_points"][number], played?: string, exploring: Exploring }} props */
export function BetterTurn({ point: { at, text, better }, played, exploring }) {
  return html`
    <section class="alert better" aria-label="A turning point">
      <p><b>Played next:</b> ${played} ${capital(text)}</p>
      ${
        better &&
        html`
          <div class="line">
            <p class="grow"><b>Better:</b> ${better.words}</p>
            <button type="button" class="minor" onClick=${() => exploring.go({ at, line: better.actions })}>Try it</button>
          </div>`
      }
    </section>`;
}
