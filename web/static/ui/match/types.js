// @ts-check
// The parts of a match's answer that these components read.

/**
 * @typedef {object} Crop Part of a photo.
 * @property {string} url
 * @property {number} width
 * @property {number} height
 * @property {number[]} box Left, top, width and height.
 */

/**
 * @typedef {object} Alert
 * @property {"foul" | "question" | "waiting"} kind
 * @property {string} text
 * @property {string[]} advice
 * @property {{ label: string, table: object | null }[]} choices
 * @property {boolean} played_on
 * @property {Crop | null} before
 * @property {Crop | null} after
 */

/**
 * @typedef {object} Clocks
 * @property {boolean} pressed Whether players press them.
 * @property {number | null} may_press
 * @property {number[]} may_claim
 */

/**
 * @typedef {object} MatchView
 * @property {number} revision
 * @property {{ number: number, name: string, out: boolean }[]} seats
 * @property {boolean} may_rule
 * @property {boolean} provisional
 * @property {Alert | null} alert
 * @property {{ text: string, waiting: number[], yours: boolean, may_answer: boolean } | null} request
 * @property {Clocks | null} clocks
 */

/** @typedef {(path: string, body: object) => Promise<void>} Post Sends a change to the match. */

export {};
