// Talking to the server.

const LONGEST_WAIT_MS = 30000;
const RETRY_MS = 1000;

export async function api(method, path, body, signal) {
  const response = await ask(method, path, body, signal);
  return response.status === 204 ? null : response.json();
}

async function ask(method, path, body, signal) {
  const json = body !== undefined && !(body instanceof FormData);
  let response;
  try {
    response = await fetch(`/api${path}`, {
      method,
      signal,
      headers: json ? { "Content-Type": "application/json" } : {},
      body: json ? JSON.stringify(body) : body,
    });
  } catch {
    throw new Error("Icewatch cannot be reached. Check the Wi-Fi.");
  }
  if (response.ok) return response;
  const { message } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(message ?? `The server refused: ${response.statusText}.`), { status: response.status });
}

export function form(fields) {
  const data = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value != null) data.append(name, value);
  return data;
}

/** Have the browser save a file. It is asked about first, since the browser would save a refusal in its place. */
export async function download(path) {
  const allowed = await fetch(`/api${path}`, { method: "HEAD" }).then(({ ok }) => ok, () => false);
  if (!allowed) await (await ask("GET", path)).body.cancel(); // Only this answer says why.
  Object.assign(document.createElement("a"), { href: `/api${path}`, download: "" }).click();
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Keep `show` supplied with the newest answer from `path()` until `leaving` aborts. Each request waits at the server
 * for a change and brings the whole state, so nothing can be missed. Returns a function that asks afresh at once.
 */
export function follow(path, show, trouble, leaving) {
  let tag = "";
  let request;
  const afresh = () => {
    tag = "";
    request?.abort("afresh");
  };
  // A phone that slept may hold a dead connection that never reports an error.
  for (const event of ["visibilitychange", "pageshow", "online"]) addEventListener(event, afresh, { signal: leaving });
  leaving.addEventListener("abort", afresh);
  (async () => {
    while (!leaving.aborted) {
      request = new AbortController();
      // Hidden tabs do not wait, because a browser has only six connections to share among them.
      const waiting = document.hidden ? "" : tag;
      const timer = setTimeout(() => request.abort(), LONGEST_WAIT_MS);
      try {
        const answer = await api("GET", `${path()}&after=${waiting}`, undefined, request.signal);
        if (request.signal.reason === "afresh") continue; // It had arrived already, but answers the old path.
        trouble(null);
        const changed = answer.tag !== tag;
        tag = answer.tag;
        if (changed) show(answer);
        if (!changed || document.hidden) await pause(RETRY_MS);
      } catch (error) {
        if (request.signal.reason === "afresh") continue;
        tag = "";
        trouble(error);
        await pause(RETRY_MS);
      } finally {
        clearTimeout(timer);
      }
    }
  })();
  return afresh;
}

/** The date on this phone, since a Pi with no network does not know it. */
export const today = () => new Date().toLocaleDateString("sv");
