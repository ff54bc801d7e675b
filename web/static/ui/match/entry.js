// @ts-check
// Entering any game's action by touch. Each tap narrows the gestures of the legal actions, down to one.

import { keyOf } from "../table/spots.js";

/** @import { DrawnPlace, LegalAction, MatchView, TapTarget } from "api-answers" */
/** @import { Marks, Spot } from "../table/spots.js" */

/** @typedef {{ action: LegalAction, taps: TapTarget[] }} Path One gesture of one action. */

/**
 * @typedef {object} Entry
 * @property {Path[]} paths Those that begin with the taps so far.
 * @property {number} depth How many taps those are.
 * @property {Spot[]} spots What has been tapped on the table.
 * @property {Spot} [focus] What was tapped last, even if it led nowhere. It is what can be corrected.
 * @property {boolean} [inert] Nothing can be played with it.
 */

/**
 * @typedef {object} Offer A button under the table.
 * @property {TapTarget} target
 * @property {Entry} entry What follows from it.
 */

/**
 * @param {LegalAction[]} actions
 * @param {TapTarget[]} targets
 * @returns {Entry}
 */
export function begin(actions, targets) {
  const paths = actions.flatMap((action) =>
    action.gestures.map((gesture) => ({ action, taps: gesture.flatMap((number) => targets[number] ?? []) })),
  );
  return { paths, depth: 0, spots: [] };
}

/**
 * There may be a thousand paths, and this is asked several times for each tap, so it is kept.
 * @type {WeakMap<Path[], Map<TapTarget, Set<string>>>}
 */
const onwardFrom = new WeakMap();

/**
 * Each target that may be tapped next, with the verbs of the actions that it would finish.
 * @param {Entry} entry
 */
function onward({ paths, depth }) {
  const known = onwardFrom.get(paths);
  if (known) return known;
  /** @type {Map<TapTarget, Set<string>>} */
  const found = new Map();
  for (const { action, taps } of paths) {
    const target = taps[depth];
    if (target && !found.has(target)) found.set(target, new Set());
    if (target && taps.length === depth + 1) found.get(target)?.add(action.verb);
  }
  onwardFrom.set(paths, found);
  return found;
}

/** @param {Entry} entry */
export const nextTargets = (entry) => [...onward(entry).keys()];

/**
 * The action, once a gesture of it is complete and nothing else could be meant.
 * @param {Entry} entry
 */
export function completed({ paths, depth }) {
  const action = paths.find((path) => path.taps.length === depth)?.action;
  return paths.every((path) => path.action === action) ? action : undefined;
}

/**
 * @param {Entry} entry
 * @param {TapTarget[]} targets
 * @param {Spot} [spot]
 * @returns {Entry}
 */
function advanced({ paths, depth, spots, focus }, targets, spot) {
  const left = paths.filter(({ taps }) => targets.includes(taps[depth] ?? {}));
  return { paths: left, depth: depth + 1, spots: spot ? [...spots, spot] : spots, focus: spot ?? focus };
}

/** @type {(target: TapTarget) => Spot} */
const spotOf = ({ place = "", things }) => ({ place, thing: things?.[0] });

/**
 * The entry after a tap on the table, or null if no gesture goes on that way.
 * @param {Entry} entry
 * @param {Spot} spot
 * @param {DrawnPlace} place
 * @returns {Entry | null}
 */
export function tapped(entry, spot, place) {
  const here = nextTargets(entry).filter((target) => target.place === spot.place);
  const hit = here.filter(({ things }) => !things || things.includes(spot.thing ?? ""));
  if (hit.length) return advanced(entry, hit, hit.some(({ things }) => things) ? spot : { place: spot.place });
  // The pieces of a stack are too small to ask for a true aim. Nor need a first tap have one, since it plays nothing.
  const [only] = here;
  const forgiven = place.site === "fixed" || (!spot.thing && !entry.depth);
  if (only && here.length === 1 && forgiven) return advanced(entry, here, spotOf(only));
  // The buttons then ask which piece was meant.
  return only && (forgiven || !spot.thing) ? { ...entry, focus: { place: spot.place } } : null;
}

/**
 * The buttons that go on from here, and the pieces to choose among in a place that was tapped.
 * @param {Entry} entry
 * @returns {Offer[]}
 */
export function offers(entry) {
  const { paths, depth, focus, spots } = entry;
  const unsettled = focus && focus !== spots.at(-1) ? focus.place : null;
  const further = nextTargets(entry)
    .filter((target) => (target.place ? target.place === unsettled && target.things : !unsettled || depth))
    .map((target) => ({ target, entry: advanced(entry, [target], target.place ? spotOf(target) : undefined) }));
  const complete = paths.filter((path) => path.taps.length === depth);
  const whole = complete.map((path) => ({ target: { label: path.action.verb }, entry: { ...entry, paths: [path] } }));
  return [...whole, ...further];
}

/**
 * What is chosen, what may be tapped next, and for a tap that finishes an action, that action's verb.
 * @param {Entry} entry
 */
export function marksOf(entry) {
  const { depth, spots, focus } = entry;
  /** @type {Marks} */
  const marks = {};
  /** @type {Record<string, string>} */
  const tags = {};
  for (const [{ place, things = [undefined] }, verbs] of onward(entry)) {
    for (const key of place ? things.map((thing) => keyOf({ place, thing })) : []) {
      marks[key] = depth ? "target" : "movable";
      tags[key] = [...verbs].join(", ");
    }
  }
  for (const spot of focus ? [...spots, focus] : spots) marks[keyOf(spot)] = "chosen";
  return { marks, tags };
}

/** Past this many, marking what can be moved would mark nearly everything. */
const MOST_MOVABLE = 18;

/**
 * @param {MatchView} view
 * @param {Marks} entered
 * @param {string[]} hinted
 * @param {string[]} edited
 * @returns {Marks}
 */
export function allMarks({ table }, entered, hinted, edited) {
  const board = new Set(table.places.filter((place) => place.site === "fixed").map((place) => place.name));
  const movable = Object.keys(entered).filter((key) => entered[key] === "movable" && board.has(key));
  const crowded = new Set(movable.length > MOST_MOVABLE ? movable : []);
  return Object.fromEntries([
    ...Object.entries(entered).filter(([key]) => !crowded.has(key)),
    ...hinted.filter((place) => (entered[place] ?? "movable") === "movable").map((place) => [place, "hinted"]),
    ...edited.map((place) => [place, "chosen"]),
  ]);
}
