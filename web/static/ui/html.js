// @ts-check
// Templates for components, and putting a component on a page. Strings always become text, never markup.

import htm from "../vendor/htm.js";
import { h, render } from "../vendor/preact.js";

/** @typedef {import("preact").ComponentChildren} Children */

export const html = htm.bind(h);

/**
 * Show `content` in `node` until `leaving` aborts.
 * @param {HTMLElement} node
 * @param {AbortSignal} leaving
 * @param {Children} content
 */
export function mount(node, leaving, content) {
  if (leaving.aborted) return;
  render(content, node);
  leaving.addEventListener("abort", () => render(null, node));
}

/**
 * Drawn once, for a page that is not made of components.
 * @param {Children} content
 */
export function element(content) {
  const parent = document.createElement("div");
  render(content, parent);
  return parent.firstElementChild;
}
