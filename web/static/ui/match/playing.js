// @ts-check
// What a tap on the table does: it chooses, plays, lets go, or is told why not.

import { api } from "../../api.js";
import { toast } from "../../dom.js";
import { useMemo, useRef, useState } from "../../vendor/hooks.js";
import { holdsAnything } from "../table/names.js";
import { begin, completed, nextTargets, tapped } from "./entry.js";
import { useStateUntil } from "./following.js";

/** @import { DrawnPlace, LegalActions, MatchView } from "api-answers" */
/** @import { Spot } from "../table/spots.js" */
/** @import { Entry } from "./entry.js" */

/**
 * @typedef {object} Rules Who is asked about the position on the screen: the match, or its analysis.
 * @property {(corrections: boolean) => LegalActions | null} useActions
 * @property {(action: string) => Promise<void>} play
 * @property {string} objectionAt A path, with the start of its query.
 */

/** @typedef {{ entry: Entry, why?: string, sent?: boolean }} Progress */
/** @typedef {ReturnType<typeof useChoices>} Choices */
/** @typedef {ReturnType<typeof usePlaying>} Playing */

const OUT_OF_DATE = 409;
const NOT_THERE = "It cannot go there. Tap one of the marked places, or Cancel.";

/**
 * An entry not yet begun for each seat that this phone may act for.
 * @param {LegalActions | null} legal
 * @param {boolean} onTheTable Whether the moves that a camera can see are left to it.
 */
function entriesOf(legal, onTheTable) {
  const actions = (legal?.actions ?? []).filter((action) => !onTheTable || action.source !== "camera");
  const seats = [...new Set(actions.map((action) => action.seat))];
  return new Map(
    seats.map((seat) => [
      seat,
      begin(
        actions.filter((action) => action.seat === seat),
        legal?.targets ?? [],
      ),
    ]),
  );
}

/**
 * Why a first tap leads nowhere.
 * @param {MatchView} view
 * @param {LegalActions | null} legal
 * @param {boolean} empty
 */
function whyInert(view, legal, empty) {
  if (view.over || !legal) return "";
  if (view.paused) return "The game is paused.";
  if (view.alert?.kind === "foul") return "Settle the foul first.";
  if (!view.may_act)
    return view.seats.some((seat) => seat.yours) ? `Not now: ${view.status}.` : "Only a player can move.";
  if (legal.actions.every((action) => !action.seat)) return "Roll or draw first.";
  return empty
    ? "Nothing can be played there now."
    : "That cannot be played now. Tap where you would put it to see why.";
}

/**
 * The actions that this phone may enter, and the choices that say which those are.
 * @param {MatchView} view
 * @param {Rules} rules
 */
function useChoices(view, rules) {
  const [mending, setMending] = useStateUntil(view.moved_at, false);
  const turnBegan = useRef(view.moved_at);
  if (view.recent.at(-1)?.kind !== "step") turnBegan.current = view.moved_at;
  const [byHand, setByHand] = useStateUntil(turnBegan.current, false);
  const [wanted, setActor] = useState(/** @type {number | null} */ (null));
  const legal = rules.useActions(mending);
  const onTheTable = view.camera.watching && !byHand;
  const entries = useMemo(() => entriesOf(legal, onTheTable), [legal, onTheTable]);
  const seats = [...entries.keys()];
  // When all play at once, an empty seat is open to this phone too, but its own comes first.
  const own = seats.find((seat) => !seat || view.seats[seat - 1]?.holder === "you");
  const actor = wanted !== null && entries.has(wanted) ? wanted : (own ?? seats[0]);
  const fresh = useMemo(() => entries.get(actor ?? -1) ?? begin([], []), [entries, actor]);
  return { legal, entries, fresh, actor, setActor, mending, setMending, onTheTable, setByHand };
}

/** @type {(view: MatchView, spot: Spot) => DrawnPlace | undefined} */
export const placeAt = (view, spot) => view.table.places.find((place) => place.name === spot.place);

/**
 * After a first tap. On a shared phone it may be another seat's.
 * @param {MatchView} view
 * @param {Choices} choices
 * @param {Spot} spot
 * @returns {Progress}
 */
function started(view, { legal, entries, fresh, onTheTable }, spot) {
  const place = placeAt(view, spot);
  const [entry] = place
    ? [...new Set([fresh, ...entries.values()])].flatMap((each) => tapped(each, spot, place) ?? [])
    : [];
  if (entry) return { entry };
  const why = onTheTable ? "" : whyInert(view, legal, !place || !holdsAnything(place));
  return { entry: { ...fresh, focus: spot, inert: true }, why };
}

/**
 * After any tap. `refused` is the piece that the player tried to move there.
 * @param {MatchView} view
 * @param {Choices} choices
 * @param {Entry} entry
 * @param {Spot} spot
 * @param {boolean} dropped Whether it is the end of a drag, which never chooses another piece instead.
 * @returns {Progress & { refused?: Spot }}
 */
function afterTap(view, choices, entry, spot, dropped) {
  const [place, from] = [placeAt(view, spot), entry.focus];
  const onward = place && entry.depth > 0 && tapped(entry, spot, place);
  if (onward) return { entry: onward };
  const again =
    from?.place === spot.place &&
    (place?.site === "fixed" ? !from.thing || from.thing === spot.thing : from.thing === spot.thing);
  if (again && (entry.depth || entry.inert)) return { entry: dropped ? entry : choices.fresh };
  const anew = started(view, choices, spot);
  const stays =
    dropped || anew.entry.inert || isSwap(view, entry, place) || (entry.depth > 1 && from?.place === spot.place);
  if (entry.depth > 0 && stays) return { entry, why: NOT_THERE, refused: from };
  const tried = entry.inert && anew.entry.inert && view.may_act && !choices.onTheTable && choices.actor;
  return tried ? { ...anew, refused: from } : anew;
}

/**
 * Where any two spaces may be chosen in either order, a second tap that fits no action is no change of mind.
 * @param {MatchView} view
 * @param {Entry} entry
 * @param {DrawnPlace} [place]
 */
const isSwap = (view, { paths }, place) =>
  place?.site === "fixed" &&
  paths.every(
    ({ action, taps }) =>
      action.gestures.length > 1 && taps.every(({ place = "" }) => placeAt(view, { place })?.site === "fixed"),
  );

/**
 * @param {string} path
 * @param {Spot} from
 * @param {Spot} to
 * @returns {Promise<string>}
 */
async function objection(path, from, to) {
  const query = new URLSearchParams({
    start: from.place,
    thing: from.thing ?? "",
    end: to.place,
    onto: to.thing ?? "",
  });
  const answer = await api("GET", `${path}&${query}`).catch(() => null);
  return answer?.rule ?? "";
}

/**
 * @param {MatchView} view
 * @param {Rules} rules
 */
export function usePlaying(view, rules) {
  const choices = useChoices(view, rules);
  const { legal, fresh } = choices;
  const key = `${view.moved_at} ${view.viewer} ${choices.mending} ${choices.onTheTable}`;
  const [held, hold] = useStateUntil(key, /** @type {(Progress & { legal: LegalActions | null }) | null} */ (null));
  const latest = useRef(/** @type {Progress | null} */ (null));
  // A tap that came before the legal actions did is taken again.
  const early = held?.entry.focus;
  /** @type {Progress} */
  const progress =
    held && (held.legal === legal || held.sent) ? held : early ? started(view, choices, early) : { entry: fresh };

  /** @param {Progress} next */
  function show(next) {
    latest.current = next;
    hold({ ...next, legal });
  }

  /** @param {Progress} next */
  function go(next) {
    const action = completed(next.entry);
    show({ ...next, sent: Boolean(action) });
    if (next.entry.depth) choices.setActor(next.entry.paths[0]?.action.seat ?? null);
    if (action) rules.play(action.text).catch(failed);
  }

  /** @param {Error & { status?: number }} error */
  function failed({ status, message }) {
    // A tap that came too late is about a position that is leaving the screen.
    if (status === OUT_OF_DATE) toast(message);
    show({ entry: fresh, why: message });
  }

  /** @type {(spot: Spot, how?: "lifted" | "dropped") => void} */
  function tap(spot, how) {
    if (progress.sent) return;
    const { refused, ...next } = afterTap(
      view,
      choices,
      how === "lifted" ? fresh : progress.entry,
      spot,
      how === "dropped",
    );
    go(next);
    const shown = latest.current;
    if (refused)
      objection(rules.objectionAt, refused, spot).then(
        (why) => why && latest.current === shown && show({ ...next, why }),
      );
  }

  /** @param {Spot} spot */
  const canLift = (spot) =>
    !progress.sent && progress.entry.depth < 2 && isLiftable(started(view, choices, spot).entry);
  /** @param {Entry} entry */
  const choose = (entry) => progress.sent || go({ entry });
  const { entry, why, sent } = progress;
  function cancel() {
    latest.current = null;
    hold(null);
  }
  return { ...choices, entry, why, sent, tap, canLift, choose, cancel };
}

/** @param {Entry} entry */
const isLiftable = (entry) => entry.depth > 0 && nextTargets(entry).some((target) => target.place);
