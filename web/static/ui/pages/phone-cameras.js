// @ts-check
// Where a host makes a phone the camera, and sees how each is doing.

import { api } from "../../api.js";
import { useEffect, useState } from "../../vendor/hooks.js";
import { ask } from "../ask.js";
import { Button, Header, Row, Topic } from "../controls.js";
import { html, mount } from "../html.js";
import { Warning } from "../warning.js";

/** @import { CameraInvitation, HttpsAddress, ListedPhone } from "api-answers" */
/** @typedef {{ id: number, over: boolean, game: string }} Listed */

const REFRESH_MS = 1500;

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} leaving
 * @param {string} [match] The game that a new phone is to watch.
 */
export async function phoneCameras(page, leaving, match) {
  const invite = () => api("POST", "/phone-cameras/invitations", match ? { match: Number(match) } : {});
  const [first, https] = await Promise.all([invite(), api("GET", "/https")]);
  mount(page, leaving, html`<${PhoneCameras} first=${first} https=${https} invite=${invite} match=${match} />`);
}

/** @param {{ first: CameraInvitation, https: HttpsAddress, invite: () => Promise<CameraInvitation>, match?: string }} props */
function PhoneCameras({ first, https, invite, match }) {
  const [invitation, setInvitation] = useState(/** @type {CameraInvitation | null} */ (first));
  const [phones, setPhones] = useState(/** @type {ListedPhone[]} */ ([]));
  const picture = invitation && `/api/phone-cameras/invitations/${invitation.code}`;
  useEffect(() => {
    async function refresh() {
      if (document.hidden) return;
      setPhones((await api("GET", "/phone-cameras")).phones);
      if (picture && (await fetch(picture, { method: "HEAD" })).status === 404) setInvitation(null);
    }
    const quietly = () => refresh().catch(() => {}); // The next try may get through.
    const timer = setInterval(quietly, REFRESH_MS);
    quietly();
    return () => clearInterval(timer);
  }, [picture]);
  const another = async () => setInvitation(await invite());
  const rows = phones.map(
    (phone) =>
      html`<${Row} key=${phone.camera} title=${phone.name} detail=${about(phone)} work=${() => manage(phone)} />`,
  );
  return html`
    <${Header} title="A phone as the camera" />
    <main class="narrow">
      ${invitation && html`<${Invitation} invitation=${invitation} picture=${picture} reachable=${Boolean(https.address)} />`}
      ${phones.length > 0 && html`<${Topic} title="Phones that are cameras"><div class="list">${rows}</div><//>`}
      ${!invitation && html`<${Button} work=${another}>${phones.length ? "Add another phone" : "Show a new code"}<//>`}
      ${invitation && https.own_certificate && html`<${Warning} />`}
    </main>
    ${
      !invitation &&
      html`<footer><a class="button primary grow" href=${match ? `#/matches/${match}` : "#/games"}>${match ? "Back to the game" : "New game"}</a></footer>`
    }`;
}

/** @param {{ invitation: CameraInvitation, picture: string, reachable: boolean }} props */
const Invitation = ({ invitation, picture, reachable }) => html`
  <section class="card" aria-label="Pairing">
    ${
      reachable
        ? html`
          <img class="qr" src=${picture} alt="A QR code that makes a phone the camera" />
          <ol>
            <li>Scan this with the spare phone, on the same Wi-Fi.</li>
            <li>Pass the browser's warning, and allow the camera.</li>
            <li>Stand it beside the table, looking down at the game. Its screen says when the view will do.</li>
          </ol>`
        : html`<p>Icewatch is listening only on this machine, so no phone can reach it. Start it without --host.</p>`
    }
    <a class="button plain" href="#/camera-phone/${invitation.code}">Use this device's own camera</a>
  </section>`;

/** @param {ListedPhone} phone */
function about({ problem, advice, matches }) {
  const games = matches.map(({ game }) => game).join(" and ");
  return problem || [games ? `Watching ${games}.` : "Ready for a game.", ...advice].join(" ");
}

/** @param {ListedPhone} phone */
async function manage(phone) {
  /** @type {[{ matches: Listed[] }, { cameras: { problem: string, matches: { id: number }[] }[] }]} */
  const [{ matches }, { cameras }] = await Promise.all([api("GET", "/matches"), api("GET", "/table")]);
  const others = matches.filter(({ id, over }) => !over && !phone.matches.some((each) => each.id === id));
  const choices = others.slice(0, 4).flatMap(({ id, game }) => {
    const turn = (also = false) => api("PUT", "/camera", { match: id, camera: phone.camera, also });
    const watched = cameras.some((camera) => !camera.problem && camera.matches.some((each) => each.id === id));
    return [
      { label: `Watch ${game} (game ${id})`, work: () => turn() },
      watched && { label: `Be a second view of ${game} (game ${id})`, work: () => turn(true) },
    ];
  });
  const remove = () => api("DELETE", `/phone-cameras/${phone.camera}`);
  ask(phone.name, [about(phone)], [...choices, { label: "Remove this camera", kind: "danger", work: remove }]);
}
