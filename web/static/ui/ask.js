// @ts-check
// A sheet that offers a few choices, or asks for one to be confirmed.

import { sheet, toast } from "../dom.js";
import { Button } from "./controls.js";
import { html, mount } from "./html.js";

const DOUBLE_TAP_MS = 400;

/**
 * @typedef {object} Choice
 * @property {string} label
 * @property {() => unknown} work If it fails, the sheet stays and says why.
 * @property {string} [done] What to say once it has worked.
 * @property {"primary" | "danger"} [kind]
 */

/**
 * It takes the place of any sheet that is open.
 * @param {string} title
 * @param {(string | false)[]} paragraphs
 * @param {(Choice | false)[]} choices
 */
export function ask(title, paragraphs, choices) {
  for (const open of document.querySelectorAll("dialog")) open.close();
  const body = Object.assign(document.createElement("div"), { className: "column" });
  // The second half of a double tap must not choose whatever rises under the finger.
  body.style.pointerEvents = "none";
  setTimeout(() => body.style.removeProperty("pointer-events"), DOUBLE_TAP_MS);
  const dialog = sheet(title, body);
  const leaving = new AbortController();
  const closed = new Promise((resolve) => dialog.addEventListener("close", resolve)).then(() => leaving.abort());

  /** @param {Choice} choice */
  async function choose({ work, done }) {
    await work();
    dialog.close();
    await closed; // Closing a sheet clears the toast.
    if (done) toast(done);
  }
  mount(body, leaving.signal, [
    paragraphs.map((text) => text && html`<p>${text}</p>`),
    choices.map((each) => each && html`<${Button} class=${each.kind} work=${() => choose(each)}>${each.label}<//>`),
  ]);
}
