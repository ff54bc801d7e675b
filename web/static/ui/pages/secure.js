// @ts-check
// The way from plain HTTP to HTTPS, which is the only place where the host's code is asked for.

import { api } from "../../api.js";
import { Header } from "../controls.js";
import { html, mount } from "../html.js";
import { Warning } from "../warning.js";

/** @import { HttpsAddress } from "api-answers" */

const TABLE_CODE_LENGTH = 5;

/**
 * Where to join instead, if the host's code or cookie would otherwise cross the network in clear.
 * @param {string} [code] It may be only the table's.
 * @returns {Promise<string | null>}
 */
export async function saferAddress(code) {
  if (isSecureContext || (code && code.trim().length <= TABLE_CODE_LENGTH)) return null;
  return (await api("GET", "/https")).address;
}

/**
 * Goes to this page if there is a safer address for the code, and says whether it did.
 * @param {string} [typed]
 */
export async function leftForHttps(typed) {
  if (!(await saferAddress(typed))) return false;
  location.hash = "/secure";
  return true;
}

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} leaving
 */
export async function secure(page, leaving) {
  mount(page, leaving, html`<${SecurePage} https=${await api("GET", "/https")} />`);
}

/** @param {{ https: HttpsAddress }} props */
const SecurePage = ({ https: { address, own_certificate } }) => html`
  <${Header} title="The secure page" />
  <main class="narrow">
    <p class="card">
      ${address ? "The host's code is taken only on a secure page, so that nobody on the Wi-Fi can read it. Players need only the table's code, of five letters." : "This Icewatch has no secure page."}
    </p>
    ${own_certificate && html`<${Warning} /><${Installing} />`}
  </main>
  ${address && html`<footer><a class="button primary grow" href=${address}>Go to the secure page</a></footer>`}`;

const Installing = () => html`
  <details class="card">
    <summary>Stop the warning for good</summary>
    <p>Install Icewatch's certificate on the phone, on a network that you trust. It vouches only for local addresses, not for web sites.</p>
    <a class="button" href="/api/https/icewatch.crt">Get the certificate</a>
    <p><b>iPhone.</b> Get it in Safari. In Settings, tap Profile Downloaded and Install. Then turn it on under General, About, Certificate Trust Settings.</p>
    <p><b>Android.</b> In Settings, search for “CA certificate”, and choose the file.</p>
  </details>`;
