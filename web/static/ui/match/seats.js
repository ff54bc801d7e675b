// @ts-check
// Who is playing, with their scores and clocks, and the game's own timer.

import { written } from "../../clocks.js";
import { useEffect, useMemo, useState } from "../../vendor/hooks.js";
import { Button } from "../controls.js";
import { html } from "../html.js";
import { COLOURS } from "../table/names.js";

/** @import { MatchView, SeatView } from "api-answers" */

const TICK_MS = 250;
const LATE_S = 20;

/**
 * The whole seconds that are left by now.
 * @param {MatchView} view
 * @param {number} seconds As the view has them.
 * @param {boolean} running
 */
function useCountdown(view, seconds, running) {
  const heardAt = useMemo(() => Date.now(), [view]);
  const left = () => Math.ceil(seconds - (running ? (Date.now() - heardAt) / 1000 : 0));
  const [, redraw] = useState(0);
  useEffect(() => {
    const ticking = running ? setInterval(() => redraw(left()), TICK_MS) : undefined;
    return () => clearInterval(ticking);
  }, [view]);
  return left();
}

/** @param {{ view: MatchView }} props */
export function Timer({ view }) {
  const seconds = view.timer?.seconds_left ?? null;
  const left = useCountdown(view, seconds ?? -1, seconds !== null && !view.paused);
  return html`<b class="points" role="timer">${left < 0 ? "" : written(left)}</b>`;
}

/** @param {{ view: MatchView, seat: number }} props */
function Clock({ view, seat }) {
  const left = useCountdown(
    view,
    view.clocks?.seconds_left[seat - 1] ?? 0,
    Boolean(view.clocks?.running.includes(seat)),
  );
  return html`<span class=${left <= LATE_S ? "clock late" : "clock"} role="timer">${written(Math.max(0, left))}</span>`;
}

/** @param {{ view: MatchView, seat: SeatView, open?: (seat: SeatView) => unknown }} props */
function Seat({ view, seat, open }) {
  const colour = seat.role.toLowerCase().split("/")[0] ?? "";
  const tags = [
    seat.name !== seat.role && !/^Player \d/.test(seat.role) && seat.role,
    seat.holder === "you" && "you",
    seat.won && "winner",
    seat.out && "out",
    seat.offers_draw && "offers a draw",
  ];
  const note = tags.filter(Boolean).join(" · ") || (open && !seat.holder && !view.over && "tap to sit");
  const acting = seat.to_act && !view.paused;
  const kind = acting || seat.won ? "seat acting" : "seat";
  const content = html`
    ${acting && html`<span class="marker" role="img" aria-label="to play">▶</span>`}
    ${colour in COLOURS && html`<span class=${`swatch ${colour}`} />`}
    <span class="grow"><b>${seat.name}</b>${note && html`<small>${note}</small>`}</span>
    ${view.clocks && html`<${Clock} view=${view} seat=${seat.number} />`}
    ${seat.score !== null && html`<b class="points">${seat.score}</b>`}`;
  return open
    ? html`<${Button} class=${kind} work=${() => open(seat)}>${content}<//>`
    : html`<div class=${kind}>${content}</div>`;
}

/** @param {{ view: MatchView, open?: (seat: SeatView) => unknown }} props */
export const Seats = ({ view, open }) =>
  html`<div class="seats">${view.seats.map((seat) => html`<${Seat} key=${seat.number} view=${view} seat=${seat} open=${open} />`)}</div>`;

/**
 * The seat whose side is nearest, and how far the table is turned for that.
 * @param {MatchView} view
 * @param {boolean} opposite
 */
export function sideOf({ seats, viewer, table }, opposite) {
  const yours = seats.filter((seat) => seat.yours);
  const own = viewer ?? (yours.length === 1 ? yours[0]?.number : undefined) ?? 1;
  const turn = ((table.sides[own - 1] ?? 0) + (opposite ? 180 : 0)) % 360;
  return { turn, seat: opposite ? table.sides.indexOf(turn) + 1 || own : own };
}
