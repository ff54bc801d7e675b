// A match as a line of a list, and its timeline.

import { api } from "../api.js";
import { written } from "../clocks.js";
import { button, h, header, link, put, sheet } from "../dom.js";
import { drawTable } from "../table.js";

export const matchRow = (match) =>
  link(`#/matches/${match.id}`,
    [match.game, match.your_turn ? h("span.pill", {}, "Your turn") : h("small.aside", {}, match.date)],
    [match.status, match.names.join(", ")].filter(Boolean).join(" · "));

export const eventText = (event) => `${event.kind === "foul" ? "Foul: " : ""}${event.text}${event.unchecked ? " (Unchecked.)" : ""}`;

const photoNote = (event) => event.photo_not_kept && h("small", {}, "Its photo was not kept.");

function timeNote(event) {
  const at = event.at && new Date(1000 * event.at).toLocaleTimeString([], { timeStyle: "short" });
  const parts = [at, event.clocks && `clocks ${event.clocks.map((seconds) => written(Math.ceil(seconds))).join(", ")}`, !event.final && "not final yet"].filter(Boolean);
  return parts.length > 0 && h("small", {}, parts.join(" · "));
}

const photoOf = (event, kind) => event.photo && h(`img.${kind}`, { src: event.photo, alt: "The table at the time", loading: "lazy", onerror: ({ target }) => target.remove() });

export async function timeline(page, leaving, id) {
  const { game, over, events } = await api("GET", `/matches/${id}/events`);
  const shown = events.filter((event) => event.kind !== "waiting" && event.kind !== "press");

  async function review(index) {
    const body = h("div.column");
    const show = async (at) => {
      const event = await api("GET", `/matches/${id}/events/${shown[at].revision}`);
      put(body, drawTable(event.table), photoOf(event, "photo"), h("p", {}, eventText(event), photoNote(event)),
        h("div.line", {}, button("Earlier", () => show(at - 1), "grow", { disabled: at === 0 }), button("Later", () => show(at + 1), "grow", { disabled: at === shown.length - 1 })));
    };
    await show(index);
    sheet(game, body);
  }

  const row = (event, index) =>
    button([h("small", {}, `${index + 1}`), h("span.grow", {}, eventText(event), timeNote(event), photoNote(event)), photoOf(event, "thumbnail")], () => review(index), `row.event-${event.kind}`);
  put(page, header(`${game}: timeline`, `#/matches/${id}`), h("main.narrow", {}, over && h("a.button", { href: `#/matches/${id}/analysis` }, "Analyse the game"), h("div.list", {}, shown.map(row).reverse())));
}
