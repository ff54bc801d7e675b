// The players, with their records and ranked lists, and what the table owns.

import { api } from "../api.js";
import { button, capital, field, h, header, icon, menu, put, redraw, remembered, sheet, toast } from "../dom.js";

export async function players(page) {
  let [everyone, games] = await Promise.all([api("GET", "/players"), api("GET", "/games")]);
  const list = h("div.list");

  function ranking(name) {
    const body = h("div.column");
    const known = () => everyone.find((player) => player.name.toLowerCase() === name.toLowerCase())?.games ?? [];
    async function rank(change) {
      const ids = known().map((game) => game.id);
      change(ids);
      everyone = await api("PUT", "/players", { name, games: ids });
      draw();
      show();
    }
    const row = (game, place) =>
      h("div.row", {}, h("small", {}, `${place + 1}`),
        h("span.grow", {}, h("b", {}, game.name), game.played > 0 && h("small", {}, `Won ${game.won} of ${game.played}`)),
        !game.played && button(icon("close"), () => rank((ids) => ids.splice(place, 1)), "tool", { "aria-label": `Remove ${game.name}` }),
        button(icon("up"), () => rank((ids) => ids.splice(place - 1, 2, game.id, ids[place - 1])), "tool", { "aria-label": `Raise ${game.name}`, disabled: !place }));
    function show() {
      const unknown = games.filter((game) => !known().some(({ id }) => id === game.id)).map((game) => [game.id, game.name]);
      const add = (id) => rank((ids) => ids.push(id)).catch((error) => toast(error.message));
      redraw(body, h("small", {}, "The games that you know, the one you most want to play first. Three make a First Class Space Cadet, and ten a Starship Captain."),
        h("div.list", {}, known().map(row)), field("Add a game", menu([[null, "Choose…"], ...unknown], null, add)));
    }
    show();
    sheet(name, body);
  }

  const row = (player) =>
    button([h("span.grow", {}, h("b", {}, player.name, h("small.aside", {}, `Won ${player.won} of ${player.played}`)),
      h("small", {}, [player.title, player.games[0] && `likes ${player.games[0].name}`].filter(Boolean).join(" · "))), icon("next")], () => ranking(player.name), "row");
  const draw = () => redraw(list, everyone.map(row));
  const name = h("input.grow", { "aria-label": "A new player's name", placeholder: "A new player", maxlength: 40, value: everyone.length ? "" : remembered.get("name") });
  draw();
  put(page, header("Players"), h("main.narrow", {}, list, h("p.quiet", {}, "Every finished game counts for the names typed at its seats.")),
    h("footer", {}, name, button("Start a list", () => (name.value.trim() ? ranking(name.value.trim()) : toast("Type a name first.")))));
}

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
