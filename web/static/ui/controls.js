// @ts-check
// The parts that pages are made of. They look like those of dom.js.

import { CAMERA, ICONS, toast } from "../dom.js";
import { useLayoutEffect, useRef, useState } from "../vendor/hooks.js";
import { html } from "./html.js";

/** @import { Children } from "./html.js" */

const FIRST_ROWS = 8;
const MORE_ROWS = 40;

/** @param {{ name: keyof typeof ICONS }} props */
export const Icon = ({ name }) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;

/** @param {{ title: string, children?: Children }} props */
export function Header({ title, children }) {
  useLayoutEffect(() => {
    document.title = `${title} · Icewatch`;
  }, [title]);
  return html`
    <header>
      <a class="tool" href="#/" aria-label="Back"><${Icon} name="back" /></a>
      <h1>${title}</h1>
      ${children}
    </header>`;
}

/**
 * Whether work is under way, and a way to start some unless it is. If the work fails, a toast says why.
 * @returns {[boolean, (work: () => unknown) => Promise<void>]}
 */
function useBusy() {
  const [busy, setBusy] = useState(false);
  // State changes only at the next drawing, which a second tap may come before.
  const working = useRef(false);

  /** @param {() => unknown} work */
  async function run(work) {
    if (working.current) return;
    working.current = true;
    setBusy(true);
    try {
      await work();
    } catch (error) {
      toast(error instanceof Error ? error.message : String(error));
    } finally {
      working.current = false;
      setBusy(false);
    }
  }
  return [busy, run];
}

/**
 * It is deaf until its work is done, and shows why if the work fails. Other props become attributes.
 * @param {{ work: () => unknown, children: Children }} props
 */
export function Button({ work, children, ...attributes }) {
  const [busy, run] = useBusy();
  return html`<button type="button" aria-busy=${busy} onClick=${() => run(work)} ...${attributes}>${children}</button>`;
}

/**
 * It opens the phone's camera, and hands over the photo.
 * @param {{ work: (photo: File) => unknown, class: string, children: Children }} props
 */
export function PhotoButton({ work, class: kind, children }) {
  const [busy, run] = useBusy();
  /** @param {{ currentTarget: HTMLInputElement }} event */
  async function onChange({ currentTarget: input }) {
    const photo = input.files?.[0];
    if (photo) await run(() => work(photo));
    input.value = "";
  }
  return html`
    <label class=${`button ${kind}`} aria-busy=${busy}>
      ${children}<input class="unseen" type="file" ...${CAMERA} onChange=${onChange} />
    </label>`;
}

/**
 * Elements that are not components. They are made again only when `version` changes. Other props become attributes.
 * @param {{ make: () => Node[], version: unknown }} props
 */
export function Elements({ make, version, ...attributes }) {
  const node = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => node.current?.replaceChildren(...make()), [version]);
  return html`<div ref=${node} ...${attributes} />`;
}

/**
 * One choice among a few, all in view.
 * @template Value
 * @param {{ label: string, options: [Value, string][], chosen: Value, choose: (value: Value) => void }} props
 */
export function Chips({ label, options, chosen, choose }) {
  const chips = options.map(
    ([value, text]) =>
      html`<button type="button" class="chip" aria-pressed=${value === chosen} onClick=${() => choose(value)}>${text}</button>`,
  );
  return html`<div class="chips" role="group" aria-label=${label}>${chips}</div>`;
}

/**
 * A line of a list: a link if it has `href`, or else a button.
 * @param {{ title: string, aside?: Children, detail?: string, href?: string, work?: () => unknown,
 *   disabled?: boolean }} props
 */
export function Row({ title, aside, detail, href, work, disabled }) {
  const content = html`
    <span class="grow">
      <b><span>${title}</span> ${aside && html`<small class="aside">${aside}</small>`}</b>
      ${detail && html`<small>${detail}</small>`}
    </span>
    ${!disabled && html`<${Icon} name="next" />`}`;
  return href
    ? html`<a class="row" href=${href}>${content}</a>`
    : html`<${Button} class="row" work=${work} disabled=${disabled}>${content}<//>`;
}

/**
 * It shows the first few rows, so that what comes after a long list can still be reached.
 * @param {{ rows: Children[] }} props
 */
export function List({ rows }) {
  const [shown, setShown] = useState(FIRST_ROWS);
  const more = () => setShown(shown + MORE_ROWS);
  return html`
    <div class="list">${rows.slice(0, shown)}</div>
    ${rows.length > shown && html`<${Button} class="plain" work=${more}>Show more of the ${rows.length}<//>`}`;
}

/** @param {{ title: string, help?: string, children: Children }} props */
export const Topic = ({ title, help, children }) => html`
  <section class="column topic" aria-label=${title}>
    <div><h2>${title}</h2>${help && html`<small>${help}</small>`}</div>
    ${children}
  </section>`;
