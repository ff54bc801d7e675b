// The sheets that rise over a match: its menu, and each seat's.

import { api, download, form } from "../api.js";
import { CAMERA, button, capital, confirmed, field, fileButton, h, remembered, sheet } from "../dom.js";
import { changeClock } from "../ui/match/clocks.js";
import { howToPlay } from "./games.js";
import { invite, storageLink } from "./home.js";

export function seatSheet(view, seat, send) {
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
    view.turn > 0 && view.turn !== seat.number && !seat.to_act && !view.over && !seat.out && view.may_rule &&
      button(`It is really ${seat.name}'s turn`, then(() => post("correction", { turn: seat.number }))),
    view.correctable.colours && (!view.over || view.provisional) && view.may_rule && button("That is not the right colour", then(() => post("correction/colours"))),
    view.clocks?.may_change && button("Change the clock", () => changeClock(seat, send)),
  );
}

export async function noticeSheet(notice) {
  const { host } = await api("GET", "/table");
  sheet("Notice", h("p", {}, notice), host && notice.includes("Storage") && storageLink());
}

/** The photo is refereed first, so that what is filed is the table as it stands. */
async function pauseWith(view, photo) {
  const path = `/matches/${view.id}`;
  const pause = ({ revision }) => api("POST", `${path}/pause`, form({ revision }));
  const seen = await api("POST", `${path}/photo`, form({ photo }));
  const ask = (question, ...children) => {
    const dialog = sheet(question, children.flat().map((child) => (child.work ? button(child.label, () => child.work().then(() => dialog.close())) : child)));
  };
  if (seen.alert) {
    const problem = [seen.alert.text, ...seen.alert.advice].map((line) => h("p", {}, line));
    return ask("Settle this first?", problem, { label: "Pause anyway", work: () => pause(seen) });
  }
  if (!seen.recent.at(-1).under_way || !seen.turn || seen.photo?.token) return pause(seen);
  const withTurn = async (turn) => pause(turn === seen.turn ? seen : await api("POST", `${path}/correction`, { revision: seen.revision, turn }));
  ask("Whose turn is it?", seen.seats.filter((seat) => !seat.out).map((seat) => ({ label: seat.name, work: () => withTurn(seat.number) })));
}

export function matchMenu(view, send, { addGroup, correctRoll, typeTurn, turnTable }) {
  const path = `/matches/${view.id}`;
  const row = (label, work) => button(label, async () => dialog.close(await work()), "row");
  const marking = () => import("./marking.js");
  const drawing = document.querySelector(".felt .board");
  const exportable = !view.has_secrets || (view.over && !view.provisional);
  const correctable = view.may_rule && (!view.over || view.provisional);
  const pausable = !view.over && !view.paused;
  const { present, watching } = view.camera;
  const dialog = sheet(view.game.name,
    h("div.list", {},
      row("How to play", async () => sheet(`How to play ${view.game.name}`, howToPlay(await api("GET", `/games/${view.game.id}`)),
        h("h3", {}, "Words"), Object.entries(view.terms).map(([word, meaning]) => h("p", {}, h("b", {}, `${capital(word)}. `), meaning)))),
      view.may_act && row("Type a turn", typeTurn),
      drawing && row("See it from the other side", turnTable),
      row("Invite a player", async () => invite(await api("GET", "/table"))),
      h("a.row", { href: `#${path}/timeline` }, "Timeline"),
      view.may_analyse && h("a.row", { href: `#${path}/analysis` }, "Analysis board"),
      h("a.row", { href: `#/tv/${view.id}` }, "Show on a big screen"),
      correctable && view.correctable.dice.length > 0 && row("Correct the last roll", correctRoll),
      correctable && view.correctable.added && row("Add a group that was missed", addGroup),
      pausable && row("Pause", () => send("pause", form({ revision: view.revision }))),
      pausable && !watching && fileButton("Pause with a photo", CAMERA, (photo) => pauseWith(view, photo).then(() => dialog.close()), "row"),
      present && row(watching ? "Mark this game's part of the table" : "Turn the camera to this game", async () => (await marking()).markArea(view)),
      pausable && h("a.row", { href: `#/phone-cameras/${view.id}` }, "Use a phone as the camera (host only)"),
      present && watching && row("Stop the camera watching", () => api("PUT", "/camera", { match: view.id, watching: false })),
      view.camera.may_put_away && row("It is off the table (host only)", () =>
        confirmed("Is all of this game off the table? The camera's pictures will be shown again, to everyone.", "It is off the table", () => send("put-away"))),
      pausable && view.photo?.marks && view.table.places.filter((place) => place.site === "fixed").length > 3 &&
        row("Mark the board", async () => (await marking()).markBoard(view)),
      exportable && row("Export as a web page", () => download(`${path}/page`)),
      exportable && row("Export as a file", () => download(`${path}/export`)),
      exportable && row("Export the turns as text", () => download(`${path}/record`)),
      drawing && row("Save a picture of the position", async () => (await import("../ui/table/picture.js")).savePicture(view, `${view.game.id}-${view.id}`)),
      row("Delete", () => confirmed("Put this game in the bin? The host can get it back under Storage.", "Put it in the bin", () => api("DELETE", path).then(() => location.replace("#/")))),
    ),
    h("small", {}, "To resign, offer a draw or put the turn right, tap a player's name. To correct a piece, tap it on the table."),
  );
}
