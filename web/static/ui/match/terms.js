// @ts-check
// A game's own words, which explain themselves at a tap.

import { capital, toast } from "../../dom.js";
import { html } from "../html.js";

/** @typedef {Record<string, string>} Terms */

/**
 * Each term that a text uses, as it is first written there.
 * @param {string} text
 * @param {Terms} terms
 */
export const termsIn = (text, terms) =>
  Object.keys(terms)
    .flatMap((term) => {
      const found = new RegExp(`\\b${term.replace(/[^\w ]/g, "\\$&")}(?:e?s|e?d)?\\b`, "i").exec(text);
      return found ? [{ term, written: found[0], at: found.index }] : [];
    })
    .sort((a, b) => a.at - b.at);

/** @param {{ term: string, terms: Terms, children: import("../html.js").Children }} props */
export const Term = ({ term, terms, children }) =>
  html`<button type="button" class="term" onClick=${() => toast(`${capital(term)}: ${terms[term]}`)}>${children}</button>`;

/** @param {{ text: string, terms: Terms }} props */
export function Explained({ text, terms }) {
  let done = 0;
  const parts = termsIn(text, terms).flatMap(({ term, written, at }) => {
    if (at < done) return [];
    const before = text.slice(done, at);
    done = at + written.length;
    return [before, html`<${Term} term=${term} terms=${terms}>${written}<//>`];
  });
  return [...parts, text.slice(done)];
}
