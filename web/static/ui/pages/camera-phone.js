// @ts-check
// What a phone shows while it stands beside the table as its camera.

import { useEffect, useRef, useState } from "../../vendor/hooks.js";
import { Capture } from "../camera-phone/capture.js";
import { useIdle, useWakeLock } from "../camera-phone/screen.js";
import { keepSending, pair } from "../camera-phone/sending.js";
import { html, mount } from "../html.js";
import { counted } from "../words.js";

/** @import { CameraOrders } from "api-answers" */
/** @import { Progress } from "../camera-phone/sending.js" */

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} leaving
 * @param {string} [code]
 */
export async function cameraPhone(page, leaving, code) {
  if (!isSecureContext)
    throw new Error("A browser gives its camera only to a secure page. Scan the code that the host shows.");
  if (code) await pair(code);
  history.replaceState(null, "", "#/camera-phone");
  document.title = "Camera · Icewatch";
  mount(page, leaving, html`<${CameraPhone} leaving=${leaving} />`);
}

/** @param {{ leaving: AbortSignal }} props */
function CameraPhone({ leaving }) {
  const video = useRef(/** @type {HTMLVideoElement | null} */ (null));
  const [{ orders, trouble, tapped }, show] = useState(/** @type {Progress} */ ({}));
  const screen = useWakeLock();
  const [idle, touch] = useIdle();
  useEffect(() => {
    if (!video.current) return;
    const capture = new Capture(video.current);
    keepSending(capture, show, leaving);
    return () => capture.close();
  }, []);
  const games = orders?.matches.map(({ game }) => game).join(" and ");
  const doing = games ? `Watching ${games}` : "No game yet. Start one on another phone.";
  // It stays bright while it is being aimed, or needs a hand.
  const dim = idle && orders && screen !== "needs a tap" && (games || !orders.advice.length);
  return html`
    <main class=${dim ? "camera-phone dim" : "camera-phone"} onClick=${touch}>
      <video ref=${video} muted playsinline aria-label="What the camera sees" />
      <div class="column" role="status">
        <div><h1>${orders ? `${orders.name} is a camera` : "Icewatch's camera"}</h1>${orders && html`<p class="quiet">${doing}</p>`}</div>
        ${trouble && html`<p class="alert question">${trouble}</p>`}
        ${orders && html`<${Verdict} orders=${orders} />`}
        ${!trouble && !orders && html`<p class="card">Starting the camera. Allow it if the browser asks.</p>`}
        ${tapped && html`<button type="button" class="primary" onClick=${tapped}>Start the camera</button>`}
        ${screen === "needs a tap" && !tapped && html`<button type="button" class="primary">Keep the screen awake</button>`}
        ${screen === "cannot" && html`<p class="card">This browser cannot keep the screen on. Set the phone never to lock.</p>`}
        <small>Plug the phone in, and leave this page open. It dims by itself, and a tap brightens it.</small>
      </div>
    </main>`;
}

/** @param {{ orders: CameraOrders }} props */
function Verdict({ orders: { advice, pyramids } }) {
  if (advice.length) return advice.map((text) => html`<p class="alert question">${text}</p>`);
  if (pyramids === null)
    return html`<p class="card">Stand it beside the table, looking down at the game, and let go.</p>`;
  return html`<p class="card will-do"><b>This view will do.</b> It shows ${counted(pyramids, "pyramid")}. If there are more, move it back.</p>`;
}
