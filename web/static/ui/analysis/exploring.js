// @ts-check
// Where the analysis board stands: a position of the game, or so far along a variation from one.

import { api } from "../../api.js";
import { toast } from "../../dom.js";
import { useRef, useState } from "../../vendor/hooks.js";

/** @import { AnalysedPosition, TurnView, MoveListView } from "api-answers" */
/** @typedef {{ at: number, line: string[] }} Address `line` is the variation's actions. */
/** @typedef {{ at: number, turns: TurnView[] }} Variation */
/** @typedef {ReturnType<typeof useExploring>} Exploring */

const MOST_KEPT = 200;

/** @param {TurnView[]} turns */
export const lineOf = (turns) => turns.flatMap((turn) => turn.actions);

/** @type {(position: AnalysedPosition) => Address} */
export const addressOf = ({ at, variation }) => ({ at, line: lineOf(variation) });

/** @type {(line: string[], start: string[]) => boolean} */
const startsWith = (line, start) => start.every((action, index) => line[index] === action);

/** @type {(one: Address, other: Address) => boolean} */
export const isSame = (one, other) => one.at === other.at && one.line.join() === other.line.join();

/** @param {string[]} line */
export const lineQuery = (line) => `line=${encodeURIComponent(line.join(";"))}`;

/** @type {(id: number | string, address: Address) => string} */
export const linkTo = (id, { at, line }) => `#/matches/${id}/analysis/${at}${line.length ? `?${lineQuery(line)}` : ""}`;

/** @type {(id: number | string, address: Address, roll?: boolean) => Promise<AnalysedPosition>} */
export const fetchPosition = (id, { at, line }, roll = false) =>
  api("GET", `/matches/${id}/analysis/${at}?${lineQuery(line)}&roll=${roll}`);

/**
 * With the variation that leads to a position. It takes the place of any that it only lengthens.
 * @param {Variation[]} variations
 * @param {AnalysedPosition} position
 */
function including(variations, { at, variation: turns }) {
  const line = lineOf(turns);
  if (!line.length || variations.some((each) => each.at === at && startsWith(lineOf(each.turns), line))) {
    return variations;
  }
  return [...variations.filter((each) => each.at !== at || !startsWith(line, lineOf(each.turns))), { at, turns }];
}

/**
 * One turn on or back, or null at an end.
 * @param {Address} from
 * @param {1 | -1} way
 * @param {Variation[]} variations
 * @param {number} last
 * @returns {Address | null}
 */
function beside({ at, line }, way, variations, last) {
  if (!line.length) return at + way >= 0 && at + way <= last ? { at: at + way, line } : null;
  const { turns = [] } = variations.findLast((each) => each.at === at && startsWith(lineOf(each.turns), line)) ?? {};
  const stops = [[], ...turns.map((_, index) => lineOf(turns.slice(0, index + 1)))];
  const stop =
    way > 0 ? stops.find((each) => each.length > line.length) : stops.findLast((each) => each.length < line.length);
  return stop ? { at, line: stop } : null;
}

/**
 * @param {number} id
 * @param {MoveListView} list
 * @param {AnalysedPosition} first
 */
export function useExploring(id, list, first) {
  const [position, setPosition] = useState(first);
  const [variations, setVariations] = useState(() => including([], first));
  // Keys may be pressed faster than positions come, so steps are counted from the one last asked for.
  const held = useRef({ wanted: addressOf(first), shown: first, seen: new Map() }).current;
  const last = list.turns.length - 1;

  /** @type {(address: Address, roll?: boolean) => Promise<void>} */
  async function load(address, roll = false) {
    held.wanted = address;
    try {
      const found = (!roll && held.seen.get(linkTo(id, address))) || (await fetchPosition(id, address, roll));
      if (held.wanted !== address) return;
      if (held.seen.size >= MOST_KEPT) held.seen.clear();
      held.seen.set(linkTo(id, addressOf(found)), found);
      Object.assign(held, { wanted: addressOf(found), shown: found });
      setPosition(found);
      setVariations((known) => including(known, found));
      if (location.hash.startsWith(`#/matches/${id}/analysis`)) history.replaceState(null, "", linkTo(id, held.wanted));
    } catch (error) {
      if (held.wanted === address) held.wanted = addressOf(held.shown);
      throw error;
    }
  }

  /** @param {Address | null} address */
  const go = (address) => address && load(address).catch((error) => toast(error.message));

  /**
   * Playing the very turn that was played goes on with the game.
   * @param {string} action
   */
  function play(action) {
    const { at, line } = addressOf(position);
    const address = { at, line: [...line, action] };
    const next = list.turns[at + 1];
    if (!next || !isSame(address, { at, line: next.actions })) return load(address);
    setVariations(variations.filter((each) => each.at !== at || !startsWith(next.actions, lineOf(each.turns))));
    return load({ at: at + 1, line: [] });
  }

  return {
    position,
    address: addressOf(position),
    variations,
    last,
    go,
    play,
    roll: () => load(addressOf(position), true),
    /** @param {1 | -1} way */
    step: (way) => go(beside(held.wanted, way, variations, last)),
    /** @param {1 | -1} way */
    canStep: (way) => Boolean(beside(addressOf(position), way, variations, last)),
  };
}
