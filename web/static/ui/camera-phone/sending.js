// @ts-check
// Pairing, and sending pictures for as long as the page is open. The server decides when the table is at rest.

import { form, pause } from "../../api.js";
import { remembered } from "../../dom.js";
import { NeedsTap } from "./capture.js";

/** @import { CameraOrders } from "api-answers" */
/** @import { Capture, Kind } from "./capture.js" */

/**
 * @typedef {object} Progress
 * @property {CameraOrders} [orders] The server's last answer, while all is well.
 * @property {string} [trouble]
 * @property {() => void} [tapped] Nothing more happens until this is called.
 */

const TOKEN = "camera-token";
const BYTES_A_SECOND = 24_000;
/** For the headers of a request and its answer. */
const WRAPPING_BYTES = 1800;
const LEAST_GAP_MS = 200;
const RETRY_MS = 1000;
const PATIENCE_MS = { preview: 10_000, frame: 30_000, photo: 30_000 };

class NotPaired extends Error {}

/**
 * @param {string} path
 * @param {FormData | Blob} body
 * @param {number} patience
 */
async function post(path, body, patience) {
  // A connection that the network has dropped may never report an error.
  const request = new AbortController();
  const timer = setTimeout(() => request.abort(), patience);
  const token = remembered.get(TOKEN);
  const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
  const [status, answer] = await fetch(`/api/camera-phone/${path}`, {
    method: "POST",
    body,
    headers,
    signal: request.signal,
  })
    .then(async (response) => [response.status, await response.json()])
    .catch(() => [
      0,
      { message: "Icewatch cannot be reached. Trying again. If this lasts, check the Wi-Fi and reload." },
    ]);
  clearTimeout(timer);
  if (status === 200 || status === 201) return answer;
  throw status === 401 || status === 403 ? new NotPaired(answer.message) : new Error(answer.message);
}

/** @param {string} code */
export async function pair(code) {
  const body = new Blob([JSON.stringify({ code })], { type: "application/json" });
  try {
    remembered.set(TOKEN, (await post("pair", body, PATIENCE_MS.preview)).token);
  } catch (error) {
    // The phone that used the code may open the same link again.
    if (!(error instanceof NotPaired && remembered.get(TOKEN))) throw error;
  }
  if (!remembered.get(TOKEN))
    throw new Error("This browser keeps nothing for this site. Allow it cookies, and scan a new code.");
}

/**
 * @param {Capture} capture
 * @param {(progress: Progress) => void} show
 * @param {AbortSignal} leaving
 */
export async function keepSending(capture, show, leaving) {
  /** @type {Kind} */
  let wanted = "preview";
  while (!leaving.aborted) {
    try {
      if (document.hidden) throw new Error("Keep this page in front.");
      await capture.open();
      const began = performance.now();
      const shot = await capture.take(wanted);
      /** @type {CameraOrders} */
      const orders = await post("pictures", form(shot), PATIENCE_MS[shot.kind]);
      show({ orders });
      wanted = orders.wanted;
      if (shot.kind === "preview" && wanted === "preview") {
        const gap = Math.max(LEAST_GAP_MS, (1000 * (shot.photo.size + WRAPPING_BYTES)) / BYTES_A_SECOND);
        await pause(began + gap - performance.now());
      }
    } catch (error) {
      const trouble = /** @type {Error} */ (error).message;
      wanted = "preview";
      show({ trouble });
      if (error instanceof NotPaired) break;
      await (error instanceof NeedsTap ? new Promise((go) => show({ trouble, tapped: () => go(0) })) : pause(RETRY_MS));
    }
  }
  capture.close();
}
