// The front page, and the door for a phone that has not joined.

import { api, form, today } from "../api.js";
import { CAMERA, busy, button, field, fileButton, h, icon, link, put, sheet } from "../dom.js";
import { tonight } from "../ui/club/tonight.js";

const leftForHttps = async (typed) => (await import("../ui/pages/secure.js")).leftForHttps(typed);

function masthead() {
  document.title = "Icewatch";
  return h("header.masthead", {}, h("img", { src: "/static/icon.svg", alt: "" }), h("div", {}, h("h1", {}, "Icewatch"), h("small", {}, "A referee for Looney Pyramids")));
}

export async function home(page, leaving) {
  const [table, playing] = await Promise.all([api("GET", "/table"), tonight(leaving)]);
  const scoreTowers = async (photo) => (location.hash = `/scores/${(await api("POST", "/scores", form({ photo, date: today() }))).id}`);
  put(page, masthead(), h("main.narrow", {},
    table.notice && h("div.alert.question", {}, h("p", {}, table.notice), table.host && storageLink()),
    playing,
    h("div.tiles", {},
      h("a.button.tile.primary", { href: "#/games" }, icon("play"), h("b", {}, "New game"), h("small", {}, "Refereed by camera, photos or touch")),
      fileButton([icon("camera"), h("b", {}, "Score Ice Towers"), h("small", {}, "One photo, before anyone restacks")], CAMERA, scoreTowers, "tile"),
    ),
    h("div.list", {},
      button([icon("people"), h("span.grow", {}, h("b", {}, "Invite a player"), h("small", {}, `The table's code is ${table.code}`)), icon("next")], () => invite(table), "row"),
      table.host && link("#/phone-cameras", "Use a phone as the camera", "Stand a spare one beside the table", "camera"),
      link("#/evenings", "Ice Towers evening", "A photo for each round, and a tally", "count"),
      link("#/tournaments", "Tournaments", "Swiss or round robin", "cup"),
      link("#/throwdown", "Throwdown", "Several games: first to win two", "die"),
      link("#/matches", "Library", "Every match, score and saved table", "library"),
      link("#/players", "Players", "The roster, records and the season's table", "star"),
    ),
    h("div.list", {},
      link("#/tables", "Save any table", "For games that Icewatch does not referee", "save"),
      link("#/counters", "Count a score", "Pyramids as counters worth 1, 5 and 25", "count"),
      link("#/settings", "Settings", "The theme, and teaching it your set", "card"),
      table.cameras.map((camera) => link(`#/camera/${camera.number}`, "Aim the camera", camera.problem || camera.hidden || camera.name, "camera")),
    ),
    table.host && h("div.list", {},
      link("#/storage", "Storage", "Room for photos, and the bin", "disk"),
      link("#/guests", "Guests and codes", "Who has joined, and who is a host", "key"),
    ),
    !table.host && button("I am the host", async () => (await leftForHttps()) || sheet("Become the host", codeForm("The host's code", () => location.reload())), "plain"),
  ));
}

export const storageLink = () => h("a.button", { href: "#/storage" }, "Make room");

export const invite = (table) =>
  sheet("Invite a player",
    h("img.qr", { src: "/api/invitation.svg", alt: "A QR code that joins this table" }),
    h("p.centred", {}, `Scan this on the same Wi-Fi, or open ${table.address} and type`),
    h("p.code", {}, table.code),
  );

function codeForm(label, joined) {
  const code = h("input.code", { autocapitalize: "characters", autocomplete: "off", spellcheck: "false", required: true });
  const submit = h("button.primary", {}, "Join");
  const onsubmit = (event) => {
    event.preventDefault();
    busy(submit, async () => (await leftForHttps(code.value)) || api("POST", "/join", { code: code.value }).then(joined));
  };
  return h("form.column", { onsubmit }, field(label, code, "It is shown where Icewatch was started."), submit);
}

export const join = (page, joined, refusal) =>
  put(page, masthead(), h("main.narrow", {}, refusal && h("p.alert.question.refusal", { role: "alert" }, refusal), h("div.card", {}, codeForm("The table's code", joined))));
