// @ts-check
// A component in a panel that rises from the bottom.

import { sheet } from "../dom.js";
import { mount } from "./html.js";

/**
 * @param {string} title
 * @param {(close: () => void) => import("./html.js").Children} content
 */
export function openSheet(title, content) {
  const body = Object.assign(document.createElement("div"), { className: "column" });
  const dialog = sheet(title, body);
  const leaving = new AbortController();
  dialog.addEventListener("close", () => leaving.abort());
  mount(
    body,
    leaving.signal,
    content(() => dialog.close()),
  );
}
