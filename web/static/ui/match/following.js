// @ts-check
// Keeping a match, and the actions that this phone may take in it, up to date.

import { api, follow, pause } from "../../api.js";
import { useLayoutEffect, useMemo, useRef, useState } from "../../vendor/hooks.js";

/** @import { LegalActions, MatchView } from "api-answers" */
/** @typedef {(path: string, body?: object) => Promise<void>} Post Sends a change to the match. */

/**
 * @typedef {object} Following
 * @property {MatchView} view
 * @property {boolean} offline
 * @property {number | null} seat Whose secrets were asked for, on a phone that holds several seats.
 * @property {(seat: number | null) => void} lookFrom
 * @property {Post} post
 * @property {Post} send It names the revision on the screen, so that a decision made too late is refused.
 */

const RETRY_MS = 700;
const PATIENCE_MS = 15000;

/** A request that hangs must end, or it would leave the page waiting for good. */
const inTime = () => AbortSignal.timeout?.(PATIENCE_MS);

/**
 * @param {MatchView} first
 * @returns {Following}
 */
export function useMatch(first) {
  const [view, setView] = useState(first);
  const [offline, setOffline] = useState(false);
  const [seat, setSeat] = useState(/** @type {number | null} */ (null));
  const live = useRef({ view, seat, answeredAt: 0, afresh: () => {} }).current;

  /** @param {number | null} number */
  function lookFrom(number) {
    live.seat = number;
    setSeat(number);
    live.afresh();
  }

  /** @param {MatchView} next */
  function show(next) {
    const before = live.view;
    // A change comes twice, as the answer to its request and by the poll, which may still be a step behind.
    const behind = next.revision < before.revision && Date.now() - live.answeredAt < PATIENCE_MS;
    if (behind || (next.tag === before.tag && JSON.stringify(next) === JSON.stringify(before))) return;
    live.view = next;
    setView(next);
    // The phone is about to be passed on.
    if (next.moved_at !== before.moved_at && live.seat && !next.seats[live.seat - 1]?.to_act) lookFrom(null);
  }

  useLayoutEffect(() => {
    const leaving = new AbortController();
    /** @param {{ status?: number } | null} error */
    function trouble(error) {
      if (error?.status === 404 || error?.status === 401) location.replace("#/");
      setOffline(Boolean(error));
    }
    live.afresh = follow(
      () => `/matches/${first.id}?${live.seat ? `seat=${live.seat}` : ""}`,
      show,
      trouble,
      leaving.signal,
    );
    return () => leaving.abort();
  }, []);

  /** @type {Post} */
  async function post(path, body = {}) {
    try {
      const answer = await api(
        "POST",
        `/matches/${first.id}/${path}`,
        body,
        body instanceof FormData ? undefined : inTime(),
      );
      live.answeredAt = Date.now();
      if (live.seat) live.afresh();
      else if (answer.revision > live.view.revision) show(answer);
    } catch (error) {
      live.afresh();
      throw error;
    }
  }

  /** @type {Post} */
  const send = (path, body = {}) => post(path, body instanceof FormData ? body : { revision: view.revision, ...body });
  return { view, offline, seat, lookFrom, post, send };
}

/**
 * Null until they have come. They are asked for again and again until they do.
 * @param {MatchView} view
 * @param {boolean} corrections Whether to list corrections to the board instead.
 * @returns {LegalActions | null}
 */
function useLegalActions(view, corrections) {
  const wanted = view.may_act || corrections;
  const key = JSON.stringify([view.moved_at, view.viewer, view.seats, wanted, corrections]);
  const [held, setHeld] = useState(/** @type {{ key: string, legal: LegalActions } | null} */ (null));
  useLayoutEffect(() => {
    let stale = !wanted;
    const path = `/matches/${view.id}/actions?corrections=${corrections}${view.viewer ? `&seat=${view.viewer}` : ""}`;
    (async () => {
      while (!stale) {
        const legal = await api("GET", path, undefined, inTime()).catch(() => pause(RETRY_MS));
        if (legal && !stale) return setHeld({ key, legal });
      }
    })();
    return () => {
      stale = true;
    };
  }, [key]);
  const none = useMemo(
    () => ({ revision: view.revision, may_roll: false, actions: [], targets: [], example: "" }),
    [key],
  );
  return !wanted ? none : held?.key === key ? held.legal : null;
}

/** @type {(match: Following) => import("./playing.js").Rules} */
export const rulesOf = ({ view, send }) => ({
  useActions: (corrections) => useLegalActions(view, corrections),
  play: (action) => send("actions", { action }),
  objectionAt: `/matches/${view.id}/objection?seat=${view.viewer ?? 0}`,
});

/**
 * State that goes back to its first value whenever `key` changes.
 * @template Value
 * @param {unknown} key
 * @param {Value} first
 * @returns {[Value, (value: Value) => void]}
 */
export function useStateUntil(key, first) {
  const [held, setHeld] = useState({ key, value: first });
  return [held.key === key ? held.value : first, (value) => setHeld({ key, value })];
}
