// A Throwdown: who plays, their picks and vetoes, and the games.

import { api, follow, today } from "../api.js";
import { button, choices, confirmed, h, header, icon, put, redraw, sheet } from "../dom.js";
import { rosterChips } from "../ui/club/picking.js";
import { draft } from "../ui/drafts.js";

const DOUBLE_TAP_MS = 400;

export async function throwdown(page, leaving) {
  const [main, footer] = [h("main.narrow"), h("footer")];
  const names = draft("names", ["", ""]);
  const members = await api("GET", "/members");
  const post = async (path, body) => draw(await api("POST", `/throwdown${path}`, body));

  function drawSignUp() {
    const resize = (count) => drawSignUp(names.splice(0, Infinity, ...Array.from({ length: count }, (_, index) => names[index] ?? "")));
    const nameField = (name, index) =>
      h("input", { "aria-label": `Player ${index + 1}'s name`, placeholder: `Player ${index + 1}`, maxlength: 40, value: name, oninput: (event) => (names[index] = event.target.value) });
    redraw(main,
      h("p", {}, "Everyone picks a favourite game and a second choice, and has one veto. You play the favourites and one second choice, in a random order. The first to win two games takes the Throwdown."),
      h("section.card", {}, choices("Players", [2, 3, 4, 5].map((count) => [count, `${count}`]), names.length, resize), names.map(nameField), rosterChips(members, names, [...names.keys()], drawSignUp)),
    );
    put(footer, button("Begin", () => post("", { names }), "primary.grow"));
  }

  function drawPicks({ players, picks, vetoes, picking, open_games: games }) {
    const vetoing = players.filter((player) => player.veto);
    const askVeto = (pick) => {
      const dialog = sheet(`Who vetoes ${pick.name}?`, vetoing.map(({ name, number }) => button(name, () => post("/vetoes", { player: number, game: pick.id }).then(() => dialog.close()))));
    };
    const takeBack = (each, label) => button(icon("undo"), () => post("/withdrawals", { player: each.player, game: each.id }), "tool", { "aria-label": `Take back ${label}` });
    const vetoRow = (veto) =>
      h("div.row", {}, h("span.grow", {}, h("s", {}, veto.name), h("small", {}, `${players[veto.player - 1].name}'s veto`)), takeBack(veto, `the veto of ${veto.name}`));
    const row = (pick) =>
      h("div.row", {}, h("span.grow", {}, h("b", {}, pick.name), h("small", {}, `${players[pick.player - 1].name}'s ${pick.second ? "second choice" : "favourite"}`)),
        vetoing.length > 0 && button("Veto", () => askVeto(pick), "chip", { "aria-label": `Veto ${pick.name}` }), takeBack(pick, pick.name));
    const second = picks.some((pick) => pick.player === picking && !pick.second);
    return [
      h("div.list", {}, picks.map(row), vetoes.map(vetoRow)),
      picking && h("h2", {}, `${players[picking - 1].name}, pick ${second ? "a second choice" : "your favourite"}`),
      picking ? h("div.chips", {}, games.map((game) => button(game.name, () => post("/picks", { player: picking, game: game.id }), "chip")))
        : button("No more vetoes: draw the games", () => post("/draw"), "primary"),
    ];
  }

  function drawGames({ players, games }) {
    const winners = players.filter((player) => player.won).map((player) => player.name);
    const play = async (index) => (location.hash = `/matches/${(await api("POST", `/throwdown/games/${index}`, { date: today() })).match}`);
    const row = (game, index) => button([h("span.grow", {}, h("b", {}, game.name), h("small", {}, game.status ?? "Not begun")), icon("next")], () => play(index), "row");
    return [
      h("h2.status", {}, winners.length ? `${winners.join(" and ")} ${winners.length > 1 ? "share" : "takes"} the Throwdown` : "First to win two"),
      h("div.seats", {}, players.map((player) => h("div.seat", { class: player.won && "acting" }, h("b.grow", {}, player.name), h("b.points", {}, `${player.wins}`)))),
      h("div.list", {}, games.map(row)),
    ];
  }

  let shown, deaf;
  function draw({ tag, ...view }) {
    // A move in any game changes the tag, and must not disturb a name being typed here.
    if (JSON.stringify(view) === shown) return;
    shown = JSON.stringify(view);
    if (!view.players.length) return drawSignUp();
    redraw(main, view.games.length ? drawGames(view) : drawPicks(view));
    // The next player's choices rise under the finger, and the second half of a double tap must not take one.
    main.style.pointerEvents = view.games.length ? "" : "none";
    clearTimeout(deaf);
    deaf = setTimeout(() => main.style.removeProperty("pointer-events"), DOUBLE_TAP_MS);
    const clear = () => confirmed("Clear this Throwdown away? Its games stay in the library.", "Clear it away", () => api("DELETE", "/throwdown").then(draw));
    put(footer, button("Clear it away", clear, "grow"));
  }

  draw(await api("GET", "/throwdown"));
  put(page, header("Throwdown"), main, footer);
  follow(() => "/throwdown?", draw, () => {}, leaving);
}
