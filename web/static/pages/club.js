// What the table owns.

import { api } from "../api.js";
import { button, capital, field, h, header, menu, put } from "../dom.js";

export async function cupboard(page) {
  const { trios, gear, lacking } = await api("GET", "/cupboard");
  const missing = new Set(lacking);
  const counts = [...Array(11).keys()].map((count) => [count, `${count}`]);
  const colour = (name) => field(h("span.line", {}, h(`span.swatch.${name}`), capital(name)), menu(counts, trios[name], (count) => (trios[name] = count)));
  const thing = (name) =>
    h("label.row", {}, h("input", { type: "checkbox", checked: !missing.has(name), onchange: ({ target }) => missing[target.checked ? "delete" : "add"](name) }), capital(name));
  const save = async () => {
    await api("PUT", "/cupboard", { trios, lacking: [...missing] });
    location.hash = "/games";
  };
  put(page, header("What we own", "#/games"),
    h("main.narrow", {},
      h("section.card", {}, h("h2", {}, "Trios of each colour"), h("div.tiles", {}, Object.keys(trios).map(colour))),
      h("h2", {}, "Boards, dice and cards"), h("small", {}, "Every board can be printed from its game's page."), h("div.list", {}, gear.map(thing))),
    h("footer", {}, button("Save", save, "primary.grow")));
}
