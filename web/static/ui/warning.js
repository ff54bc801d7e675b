// @ts-check
// How to get past a browser's warning about Icewatch's own certificate, in sketches of its screens.

import { html } from "./html.js";

/** Each browser's heading, then what to tap on each screen. */
const BROWSERS = {
  "Android, or Chrome": { heading: "Your connection is not private", taps: ["Advanced", "Proceed to … (unsafe)"] },
  "iPhone, or Safari": {
    heading: "This Connection Is Not Private",
    taps: ["Show Details", "visit this website", "Visit Website"],
  },
};

/** @param {{ heading: string, tap: string, step: number }} props */
const Screen = ({ heading, tap, step }) => html`
  <div class="sketch" role="img" aria-label="Step ${step}: tap ${tap}">
    <svg viewBox="0 0 24 22"><path d="M12 1l11 20H1z" /><path class="mark" d="M12 8v6M12 17.5v.1" /></svg>
    <b>${heading}</b><i /><i />
    <span class="tap"><span class="pill">${step}</span>${tap}</span>
  </div>`;

export const Warning = () => html`
  <section class="card" aria-label="The browser's warning">
    <h2>The browser will warn you once</h2>
    <p class="quiet">Icewatch made its own certificate, since it works with no internet, and no browser knows it. Tap through:</p>
    ${Object.entries(BROWSERS).map(
      ([name, { heading, taps }]) => html`
        <h3>${name}</h3>
        <div class="sketches">${taps.map((tap, at) => html`<${Screen} heading=${heading} tap=${tap} step=${at + 1} />`)}</div>`,
    )}
  </section>`;
