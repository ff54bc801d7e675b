// Pyramids as score counters for any other game.

import { api } from "../api.js";
import { capital, h, header, put } from "../dom.js";
import { lookButtons } from "../looking.js";
import { drawSight } from "../photo.js";

export async function counters(page) {
  const table = await api("GET", "/table");
  const found = h("div.column", { role: "status" });
  const total = ([colour, points]) => h("div.seat", {}, h(`span.swatch.${colour}`), h("span.grow", {}, capital(colour)), h("b.points", {}, `${points}`));
  const show = ({ photo, counters, doubts }) =>
    put(found,
      photo.marks.length ? h("div.seats", {}, Object.entries(counters).map(total)) : h("p.alert.question", {}, "No pyramids can be seen."),
      doubts.map((doubt) => h("p.alert.question", {}, doubt)),
      drawSight(photo));
  put(page, header("Count a score"),
    h("main.narrow", {}, found, h("p.card", {}, "Give each player a colour. A Small counts 1, a Medium 5 and a Large 25. Leave no piece under a larger one, and keep spare pieces out of the picture.")),
    h("footer", {}, lookButtons(table, "Count", show)));
}
