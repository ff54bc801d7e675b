// @ts-check
// Half-filled forms, kept by their page's address so that going back to one finds it as it was left.

import { useState } from "../vendor/hooks.js";

/** @type {Map<string, Map<string, any>>} */
const pages = new Map();

function ofThisPage() {
  const drafts = pages.get(location.hash) ?? new Map();
  pages.set(location.hash, drafts);
  return drafts;
}

/**
 * For an object that the form changes in place.
 * @template Value
 * @param {string} name
 * @param {Value} first
 * @returns {Value}
 */
export function draft(name, first) {
  const drafts = ofThisPage();
  if (!drafts.has(name)) drafts.set(name, first);
  return drafts.get(name);
}

/**
 * As `useState`.
 * @template Value
 * @param {string} name
 * @param {Value} first
 * @returns {[Value, (value: Value) => void]}
 */
export function useDraft(name, first) {
  const [drafts] = useState(ofThisPage);
  const [value, setValue] = useState(() => drafts.get(name) ?? first);
  return [value, (next) => void [drafts.set(name, next), setValue(next)]];
}

/** Once the form has been sent. */
export const forgetDrafts = () => pages.delete(location.hash);
