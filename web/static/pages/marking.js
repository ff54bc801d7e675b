// Showing the camera where things are: a board in a picture, and a game's own part of the table.

import { api } from "../api.js";
import { button, choices, h, put, redraw, sheet, svg, toast } from "../dom.js";
import { shareOf } from "../looking.js";
import { drawBoard } from "../table.js";

/** A picture that reports where it is tapped, with a drawing over it from 0 to 1 each way. */
function tappable(src, shapes, tapped) {
  const node = h("div.marking", { onclick: (event) => tapped(shareOf(event, node)) },
    h("img", { src, alt: "The table" }), svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true }, shapes));
  return node;
}

const dot = ([x, y]) => svg("path", { class: "dot", d: `M${x} ${y}h0` });
const area = ([left, top, right, bottom], kind) => svg("rect", { class: kind, x: left, y: top, width: right - left, height: bottom - top });

const spacesOf = (view) => view.table.places.filter((place) => place.site === "fixed");

export function markBoard(view) {
  const farthest = ([across, up]) => spacesOf(view).reduce((best, place) => (across * (place.at[0] - best.at[0]) + up * (place.at[1] - best.at[1]) > 0 ? place : best));
  const corners = [...new Set([[-1, -1], [1, -1], [1, 1], [-1, 1]].map(farthest))];
  const taps = [];
  const body = h("div.column");
  const dialog = sheet("Mark the board", body);

  async function save() {
    const spaces = Object.fromEntries(taps.map(([x, y], index) => [corners[index].name, [x * view.photo.width, y * view.photo.height]]));
    await api("PUT", `/matches/${view.id}/board`, { spaces });
    dialog.close();
  }
  function draw() {
    const wanted = corners[taps.length];
    put(body, h("p", { role: "status" }, wanted ? `In the photo, tap the middle of ${wanted.label}. It is outlined in the drawing.` : "That is all of them."),
      tappable(view.photo.url, taps.map(dot), (at) => wanted && draw(taps.push(at))),
      wanted && h("div.answer", {}, drawBoard(view.table, { marks: { [wanted.name]: "chosen" } })),
      h("div.line", {}, button("Back", () => draw(taps.pop()), "grow", { disabled: !taps.length }), button("Save", save, "primary.grow", { disabled: Boolean(wanted) })));
  }
  draw();
}

export async function markArea(view) {
  const { cameras } = await api("GET", "/table");
  let camera = Math.max(0, cameras.findIndex(({ matches }) => matches.some(({ id }) => id === view.id)));
  let taps = [];
  const body = h("div.column");
  const dialog = sheet("Where is this game?", body);
  const box = () => [Math.min, Math.max].flatMap((pick) => [0, 1].map((axis) => pick(...taps.map((at) => at[axis]))));

  async function save(chosen) {
    await api("PUT", "/camera", { match: view.id, camera: cameras[camera].number, area: chosen });
    dialog.close();
    toast("The camera is watching.");
  }
  function draw() {
    const { hidden } = cameras[camera];
    const others = cameras[camera].matches.filter(({ id }) => id !== view.id);
    const shapes = [others.map((other) => area(other.area, "taken")), taps.length === 2 && area(box(), "chosen"), taps.map(dot)];
    redraw(body,
      cameras.length > 1 && choices("Camera", cameras.map(({ name }, number) => [number, name]), camera, (number) => draw((camera = number))),
      hidden ? h("p.alert.question", {}, hidden) : h("p", {}, "To share the camera with other games, tap two opposite corners of this game's part of the table."),
      others.length > 0 && h("small", {}, `${hidden ? "It is watching" : "Outlined in amber:"} ${others.map(({ game }) => game).join(", ")}. A game whose place you take is no longer watched.`),
      !hidden && tappable(`/api/camera/picture?camera=${cameras[camera].number}`, shapes, (at) => draw((taps = [...(taps.length === 1 ? taps : []), at]))),
      h("div.line", {}, button("The whole view", () => save([0, 0, 1, 1]), "grow"), button("This part", () => save(box()), "primary.grow", { disabled: Boolean(hidden) || taps.length < 2 })));
  }
  draw();
}
