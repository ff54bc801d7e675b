// @ts-check
// The parts that the club's pages share.

import { follow } from "../../api.js";
import { CAMERA, capital, sheet, toast } from "../../dom.js";
import { useEffect, useLayoutEffect, useRef, useState } from "../../vendor/hooks.js";
import { Icon } from "../controls.js";
import { html, mount } from "../html.js";

/** @import { Children } from "../html.js" */

const DOUBLE_TAP_MS = 400;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {{ title: string, back: string, children?: Children }} props */
export function BackHeader({ title, back, children }) {
  useLayoutEffect(() => {
    document.title = `${title} · Icewatch`;
  }, [title]);
  return html`
    <header>
      <a class="tool" href=${back} aria-label="Back"><${Icon} name="back" /></a>
      <h1>${title}</h1>
      ${children}
    </header>`;
}

/**
 * The newest answer to `GET path`, a way to show a newer one, and a notice for while none can be had.
 * @template Answer
 * @param {string} path
 * @param {Answer} first
 * @returns {[Answer, (answer: Answer) => void, Children]}
 */
export function useFollowed(path, first) {
  const [answer, setAnswer] = useState(first);
  const [trouble, setTrouble] = useState("");
  useEffect(() => {
    const leaving = new AbortController();
    /** @param {(Error & { status?: number }) | null} error */
    const tell = (error) => setTrouble(error ? (error.status ? error.message : "Reconnecting…") : "");
    follow(() => `${path}?`, setAnswer, tell, leaving.signal);
    return () => leaving.abort();
  }, [path]);
  return [answer, setAnswer, html`<div class="offline" role="status">${trouble || null}</div>`];
}

/**
 * Shows what one of the plain modules draws.
 * @param {{ draw: () => Node | Node[], of: unknown }} props It is drawn again when `of` changes.
 */
export function Drawn({ draw, of }) {
  const holder = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => holder.current?.replaceChildren(...[draw()].flat()), [JSON.stringify(of)]);
  return html`<span class="drawn" ref=${holder} />`;
}

/**
 * A button that opens the phone's camera, or with `many` its files.
 * @param {{ work: (files: File[]) => Promise<unknown>, kind?: string, many?: boolean, children: Children }} props
 */
export function FileButton({ work, kind = "", many, children }) {
  const [busy, setBusy] = useState(false);
  /** @param {{ currentTarget: HTMLInputElement }} event */
  async function chosen({ currentTarget: input }) {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (busy || !files.length) return;
    setBusy(true);
    await work(files).catch((error) => toast(messageOf(error)));
    setBusy(false);
  }
  return html`
    <label class="button ${kind}" aria-busy=${busy}>
      ${children}<input class="unseen" type="file" onChange=${chosen} ...${many ? { multiple: true } : CAMERA} />
    </label>`;
}

/** @param {{ label: Children, help?: string, children: Children }} props */
export const Field = ({ label, help, children }) =>
  html`<label class="field"><span>${label}</span>${children}${help && html`<small>${help}</small>`}</label>`;

/**
 * Other props become attributes.
 * @param {{ value: string, set: (value: string) => void, tag?: string }} props
 */
export function Input({ value, set, tag = "input", ...attributes }) {
  /** @param {{ currentTarget: HTMLInputElement }} event */
  const onInput = (event) => set(event.currentTarget.value);
  return html`<${tag} value=${value} onInput=${onInput} ...${attributes} />`;
}

/**
 * One choice among many.
 * @template Value
 * @param {{ label: string, options: [Value, string][], chosen: Value, choose: (value: Value) => unknown }} props
 */
export function Menu({ label, options, chosen, choose }) {
  /** @param {{ currentTarget: HTMLSelectElement }} event */
  async function onChange(event) {
    const option = options[event.currentTarget.selectedIndex];
    try {
      if (option) await choose(option[0]);
    } catch (error) {
      toast(messageOf(error));
    }
  }
  const listed = options.map(([value, text]) => html`<option selected=${value === chosen}>${text}</option>`);
  return html`<${Field} label=${label}><select onChange=${onChange}>${listed}</select><//>`;
}

/**
 * A sheet that holds a component. It takes the place of any sheet that is open.
 * @param {string} title
 * @param {(close: () => void) => Children} content
 */
export function panel(title, content) {
  for (const open of document.querySelectorAll("dialog")) open.close();
  const body = Object.assign(document.createElement("div"), { className: "column" });
  // The second half of a double tap must not choose whatever rises under the finger.
  body.style.pointerEvents = "none";
  setTimeout(() => body.style.removeProperty("pointer-events"), DOUBLE_TAP_MS);
  const dialog = sheet(title, body);
  const leaving = new AbortController();
  dialog.addEventListener("close", () => leaving.abort());
  mount(body, leaving.signal, content(dialog.close.bind(dialog)));
}

/**
 * A table whose second column names each row.
 * @param {{ label: string, heads: (string | [string, string])[], rows: Children[][] }} props A head may be a short
 *   form and its meaning.
 */
export function Ranking({ label, heads, rows }) {
  const head = heads.map(
    (each) =>
      html`<th scope="col">${typeof each === "string" ? each : html`<abbr title=${each[1]}>${each[0]}</abbr>`}</th>`,
  );
  const body = rows.map(
    (cells) =>
      html`<tr>${cells.map((cell, at) => (at === 1 ? html`<th scope="row">${cell}</th>` : html`<td>${cell}</td>`))}</tr>`,
  );
  return html`<table class="ranking" aria-label=${label}><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table>`;
}

/** @param {{ colour: string }} props */
export const Swatch = ({ colour }) => html`<span class="swatch ${colour}" title=${capital(colour)} />`;

/**
 * As chess players write them: 2½.
 * @param {number} points
 */
export function halves(points) {
  const part = { 0: "", 0.25: "¼", 0.5: "½", 0.75: "¾" }[points % 1] ?? "";
  return `${Math.floor(points) || (part ? "" : 0)}${part}`;
}

/**
 * Each line's place, in a list that is best first. Equal lines share one.
 * @template Line
 * @param {Line[]} lines
 * @param {(line: Line) => string} mark
 */
export const places = (lines, mark) => lines.map((line) => 1 + lines.findIndex((other) => mark(other) === mark(line)));

/** @param {(string | false | null | undefined)[]} parts */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");
