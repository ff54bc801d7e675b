// @ts-check
// What is set once and left.

import { remembered } from "../../dom.js";
import { useState } from "../../vendor/hooks.js";
import { Chips, Header, Row, Topic } from "../controls.js";
import { html, mount } from "../html.js";

const THEMES = [
  ["auto", "Automatic"],
  ["light", "Light"],
  ["dark", "Dark"],
];

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} leaving
 */
export function settings(page, leaving) {
  mount(page, leaving, html`<${Settings} />`);
}

function Settings() {
  const [theme, setTheme] = useState(document.documentElement.dataset.theme);
  /** @param {string} chosen */
  function choose(chosen) {
    document.documentElement.dataset.theme = chosen;
    remembered.set("theme", chosen);
    setTheme(chosen);
  }
  return html`
    <${Header} title="Settings" />
    <main class="narrow">
      <${Topic} title="Theme" help="For this phone only.">
        <${Chips} label="Theme" options=${THEMES} chosen=${theme} choose=${choose} />
      <//>
      <${Topic} title="Your set" help="For everyone at this table.">
        <div class="list">
          <${Row} href="#/teach" title="Teach your set" detail="Show it a deck or a die" />
          <${Row} href="#/cupboard" title="What we own" detail="So that only games you can play are offered" />
        </div>
      <//>
    </main>`;
}
