// The sheets that rise over a match: its menu, and each seat's.

import { api, form } from "../api.js";
import { CAMERA, button, confirmed, field, fileButton, h, remembered, sheet } from "../dom.js";
import { howToPlay } from "./games.js";
import { invite } from "./home.js";

export function seatSheet(view, seat) {
  const path = `/matches/${view.id}`;
  const then = (work) => () => work().then(() => dialog.close());
  const post = (what, body) => api("POST", `${path}/${what}`, { revision: view.revision, ...body });
  const suggested = view.seats.some((each) => each.holder === "you") ? "" : remembered.get("name");
  const name = h("input", { maxlength: 40, placeholder: seat.role, value: seat.name === seat.role ? suggested : seat.name, autocomplete: "given-name" });
  const sit = () => {
    if (suggested !== "") remembered.set("name", name.value || null);
    return api("PUT", `${path}/seats/${seat.number}`, { name: name.value });
  };
  const mine = seat.holder === "you";
  const playing = seat.yours && !view.over && !view.paused && !seat.out;
  const offered = view.seats.some((each) => each.offers_draw);
  const dialog = sheet(seat.name,
    (mine || !seat.holder) && [
      field("Your name", name, !mine && "Once you sit, only this phone plays the seat."),
      button(mine ? "Change name" : "Sit here", then(sit), "primary"),
    ],
    seat.holder && button(mine ? "Leave the seat" : "Free the seat (host only)", then(() => api("DELETE", `${path}/seats/${seat.number}`))),
    playing && view.seats.length > 1 && !seat.offers_draw && button(offered ? "Agree to the draw" : "Offer a draw", then(() => post("actions", { action: `${seat.number} agree-draw` }))),
    playing && button("Resign", () => confirmed(`Does ${seat.name} resign?`, "Resign", then(() => post("actions", { action: `${seat.number} resign` })))),
    view.turn > 0 && view.turn !== seat.number && !view.over && !seat.out && view.seats.some((each) => each.yours) &&
      button(`It is really ${seat.name}'s turn`, then(() => post("correction", { turn: seat.number }))),
  );
}

export function menu(view, send) {
  const path = `/matches/${view.id}`;
  const row = (label, work) => button(label, async () => dialog.close(await work()), "row");
  const pause = (photo) => send("pause", form({ revision: view.revision, photo }));
  const pausable = !view.over && !view.paused;
  const { present, watching } = view.camera;
  const dialog = sheet(view.game.name,
    h("div.list", {},
      row("How to play", async () => sheet(`How to play ${view.game.name}`, howToPlay(await api("GET", `/games/${view.game.id}`)))),
      row("Invite a player", async () => invite(await api("GET", "/table"))),
      h("a.row", { href: `#${path}/timeline` }, "Timeline"),
      pausable && row("Pause", () => pause()),
      pausable && !watching && fileButton("Pause with a photo", CAMERA, (photo) => pause(photo).then(() => dialog.close()), "row"),
      present && row(watching ? "Stop the camera watching" : "Turn the camera to this game", () => api("PUT", "/camera", { match: watching ? null : view.id })),
      (!view.has_secrets || view.over) && h("a.row", { href: `/api${path}/export`, download: true }, "Export as a file"),
      row("Delete", () => confirmed("Delete this game and its photos for good?", "Delete", () => api("DELETE", path).then(() => location.replace("#/")))),
    ),
    h("small", {}, "To resign, offer a draw or put the turn right, tap a player's name. To correct a piece, tap it on the table."),
  );
}
