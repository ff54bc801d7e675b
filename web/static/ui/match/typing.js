// @ts-check
// Sheets with something to type: a turn, or a place's name.

import { api } from "../../api.js";
import { useLayoutEffect, useRef, useState } from "../../vendor/hooks.js";
import { Button } from "../controls.js";
import { html } from "../html.js";
import { openSheet } from "../sheet.js";

/** @import { DrawnPlace, LegalActions, MatchView } from "api-answers" */
/** @import { Children } from "../html.js" */
/** @import { Post } from "./following.js" */

const MOST_LISTED = 30;

/**
 * A refusal is shown under the field, and the text stays to be mended.
 * @param {{ label: string, help: string, first?: string, button: string, submit: (text: string) => Promise<void>,
 *   below?: (text: string) => Children }} props
 */
function TextForm({ label, help, first = "", button, submit, below }) {
  const [text, setText] = useState(first);
  const [refusal, setRefusal] = useState("");
  const [field, save] = [
    useRef(/** @type {HTMLElement | null} */ (null)),
    useRef(/** @type {HTMLElement | null} */ (null)),
  ];
  useLayoutEffect(() => field.current?.focus(), []);
  /** @param {{ currentTarget: HTMLTextAreaElement }} event */
  const onInput = (event) => setText(event.currentTarget.value);
  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    save.current?.querySelector("button")?.click();
  }
  const work = () => submit(text).catch((error) => setRefusal(error.message));
  return html`
    <label class="field">
      <span>${label}</span>
      <textarea ref=${field} rows=${below ? 2 : 1} value=${text} onInput=${onInput} onKeyDown=${onKeyDown}
        autocapitalize="none" autocomplete="off" spellcheck=${false} />
      <small>${help}</small>
    </label>
    <p class="why" role="alert">${refusal}</p>
    <div class="column" ref=${save}><${Button} class="primary" work=${work}>${button}<//></div>
    ${below?.(text)}`;
}

/**
 * With `listing`, the legal actions whose words match are listed too, for a keyboard or a screen reader.
 * @param {LegalActions | null} legal
 * @param {Post} send
 */
export const typeTurn = (legal, send, listing = false) =>
  openSheet("Type a turn", (close) => {
    /** @param {string} text */
    function below(text) {
      const words = text.toLowerCase().split(/\s+/);
      const matching = (listing ? (legal?.actions ?? []) : []).filter(({ says }) =>
        words.every((word) => says.toLowerCase().includes(word)),
      );
      return [
        matching
          .slice(0, MOST_LISTED)
          .map(
            ({ text: action, says }) =>
              html`<${Button} key=${action} class="action" work=${() => send("actions", { action }).then(close)}>${says}<//>`,
          ),
        matching.length > MOST_LISTED &&
          html`<small>There are ${matching.length}. Type some of their words to see the rest.</small>`,
      ];
    }
    const help = `Put a semicolon between actions.${legal?.example ? ` For example: ${legal.example}` : ""}`;
    /** @param {string} text */
    const submit = (text) => send("turn", { text }).then(close);
    return html`<${TextForm} label="The turn" help=${help} button="Play it" submit=${submit} below=${below} />`;
  });

/**
 * @param {MatchView} view
 * @param {DrawnPlace} place
 */
export const rename = (view, place) =>
  openSheet(`Rename ${place.caption}`, (close) => {
    /** @param {string} name */
    const submit = (name) => api("PUT", `/matches/${view.id}/names`, { place: place.name, name }).then(close);
    return html`<${TextForm} label="New name" help="One word. Leave it empty for the usual name." button="Save" submit=${submit} />`;
  });
