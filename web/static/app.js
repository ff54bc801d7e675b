// Chooses the page from the address. A page is a function of (root, leaving, ...what its address captured).

import { api } from "./api.js";
import { h, header, put, remembered, toast } from "./dom.js";

const PAGES = [
  [/^\/$/, "home", "home"],
  [/^\/games$/, "games", "chooser"],
  [/^\/games\/([\w-]+)$/, "games", "newMatch"],
  [/^\/games\/([\w-]+)\/board\/(.+)$/, "board", "printableBoard"],
  [/^\/matches(?:\?(.*))?$/, "../ui/pages/library", "library"],
  [/^\/matches\/(\d+)$/, "../ui/pages/match", "match"],
  [/^\/matches\/(\d+)\/timeline$/, "library", "timeline"],
  [/^\/matches\/(\d+)\/analysis(?:\/(\d+))?(?:\?(.*))?$/, "../ui/pages/analysis", "analysis"],
  [/^\/scores\/(\w+)$/, "../ui/pages/score", "score"],
  [/^\/throwdown$/, "throwdown", "throwdown"],
  [/^\/evenings$/, "../ui/pages/evenings", "evenings"],
  [/^\/evenings\/(\d+)$/, "../ui/pages/evenings", "evening"],
  [/^\/tournaments$/, "../ui/pages/tournaments", "tournaments"],
  [/^\/tournaments\/new$/, "../ui/pages/tournaments", "newTournament"],
  [/^\/tournaments\/(\d+)$/, "../ui/pages/tournament", "tournament"],
  [/^\/camera(?:\/(\d+))?$/, "camera", "camera"],
  [/^\/camera-phone(?:\/([\w-]+))?$/, "../ui/pages/camera-phone", "cameraPhone"],
  [/^\/phone-cameras(?:\/(\d+))?$/, "../ui/pages/phone-cameras", "phoneCameras"],
  [/^\/secure$/, "../ui/pages/secure", "secure"],
  [/^\/tables$/, "tables", "savedTables"],
  [/^\/tables\/(\d+)$/, "tables", "savedTable"],
  [/^\/counters$/, "../ui/pages/counters", "counters"],
  [/^\/settings$/, "../ui/pages/settings", "settings"],
  [/^\/teach$/, "teach", "teach"],
  [/^\/players$/, "../ui/pages/players", "players"],
  [/^\/players\/(\d+)$/, "../ui/pages/player", "player"],
  [/^\/season$/, "../ui/pages/players", "season"],
  [/^\/cupboard$/, "club", "cupboard"],
  [/^\/storage$/, "../ui/pages/storage", "storage"],
  [/^\/guests$/, "../ui/pages/guests", "guests"],
  [/^\/tv(?:\/(\d+))?$/, "../ui/pages/tv", "tv"],
];

const root = document.getElementById("page");
let leaving = new AbortController();
let refusal = ""; // Why the code in the link did not join.

async function open() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  const path = location.hash.slice(1) || "/";
  const [pattern, file, name] = PAGES.find(([pattern]) => pattern.test(path)) ?? PAGES[0];
  const page = h("div");
  try {
    await (await import(`./pages/${file}.js`))[name](page, signal, ...(pattern.exec(path)?.slice(1) ?? []));
  } catch (error) {
    if (error.status === 401) (await import("./pages/home.js")).join(page, open, refusal);
    else put(page, header("Sorry"), h("main", {}, h("p.card", {}, error.message)));
  }
  if (signal.aborted) return;
  put(root, page);
  scrollTo(0, 0);
  if (refusal && !page.querySelector(".refusal")) toast(refusal);
  refusal = "";
}

// A card from before there was HTTPS has the host's code in a plain link.
async function join(code) {
  const safer = !isSecureContext && (await (await import("./ui/pages/secure.js")).saferAddress(code));
  if (!safer) return api("POST", "/join", { code });
  location.replace(`${safer}/?${new URLSearchParams({ code })}${location.hash}`);
  await new Promise(() => {}); // This page is on its way out.
}

// The QR code carries the table's code, so scanning it is all that joining takes.
const code = new URLSearchParams(location.search).get("code");
if (code) {
  await join(code).catch((error) => (refusal = `The link did not work. ${error.message}`));
  history.replaceState(null, "", location.pathname + location.hash);
}
document.documentElement.dataset.theme = remembered.get("theme") ?? "auto";
addEventListener("hashchange", open);
open();
