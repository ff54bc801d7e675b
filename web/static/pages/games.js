// Choosing a game, and setting one up.

import { api, today } from "../api.js";
import { button, capital, choices, field, h, header, icon, link, menu, put, redraw, remembered, sheet, toast } from "../dom.js";
import { COLOURS } from "../pieces.js";
import { drawTable } from "../table.js";
import { rosterChips } from "../ui/club/picking.js";
import { draft, forgetDrafts } from "../ui/drafts.js";
import { html } from "../ui/html.js";
import { ClockForm } from "../ui/match/clocks.js";
import { render } from "../vendor/preact.js";

const DOUBLE_TAP_MS = 400;

const anyOf = (things) => things[Math.floor(Math.random() * things.length)];

function facts({ players, minutes }) {
  const unbroken = players.length > 2 && players.at(-1) - players[0] === players.length - 1;
  const counts = unbroken ? `${players[0]}–${players.at(-1)}` : players.join(" or ");
  return `${counts} player${counts === "1" ? "" : "s"}${minutes ? ` · ${minutes} min` : ""}`;
}

export async function chooser(page) {
  const games = await api("GET", "/games");
  const wanted = { players: 0, minutes: 0, complexity: 0, ...remembered.get("filters") };
  const vetoes = h("div.chips");
  const list = h("div.list");
  const fits = (game) =>
    (wanted.players ? game.equipped_for.includes(wanted.players) : game.equipped_for.length > 0) &&
    (!wanted.minutes || game.minutes <= wanted.minutes) && (!wanted.complexity || game.complexity === wanted.complexity);
  const fitting = () => games.filter(fits);
  const lacking = games.filter((game) => !game.equipped_for.length);
  const row = (game) => link(`#/games/${game.id}`, [game.name, h("small.aside", {}, facts(game))], game.summary);
  function draw() {
    remembered.set("filters", wanted);
    put(list, fitting().length ? fitting().map(row) : h("p.row", {}, "No game fits."));
    const lift = (game) => button(`${game.name} ×`, () => draw(setVetoed(vetoed().filter((id) => id !== game.id))), "chip", { "aria-label": `Lift the veto on ${game.name}` });
    put(vetoes, vetoed().length > 0 && h("small", {}, "Vetoed today:"), games.filter((game) => vetoed().includes(game.id)).map(lift));
  }
  const filter = (label, key, values, unit) => field(label, menu([[0, "Any"], ...values.map((value) => [value, unit(value)])], wanted[key], (value) => draw((wanted[key] = value))));
  const counts = [...new Set(games.flatMap((game) => game.players))].sort((a, b) => a - b);
  draw();
  put(page, header("Choose a game"),
    h("main.narrow", {}, 
      h("div.filters", {}, filter("Players", "players", counts, String), filter("Minutes", "minutes", [5, 10, 20, 30], (most) => `Up to ${most}`),
        filter("Rules", "complexity", ["simple", "medium", "complex"], capital)),
      vetoes,
      list,
      lacking.length > 0 && h("details.card", {}, h("summary", {}, "Games that need more than we own"), h("div.list", {}, lacking.map(row))),
      h("a.button.plain", { href: "#/cupboard" }, "Say what we own")),
    h("footer", {}, button([icon("die"), "Draw one at random"], () => drawAtRandom(fitting(), draw), "grow")),
  );
}

// A veto lasts for the evening.
const vetoed = () => (remembered.get("vetoes")?.date === today() ? remembered.get("vetoes").games : []);
const setVetoed = (games) => remembered.set("vetoes", { date: today(), games });

function drawAtRandom(fitting, changed) {
  const games = fitting.filter((game) => !vetoed().includes(game.id));
  const shownAt = performance.now();
  if (!games.length) return toast("No game is left to draw.");
  const game = anyOf(games);
  const veto = () => {
    if (performance.now() - shownAt < DOUBLE_TAP_MS) return;
    dialog.close();
    changed(setVetoed([...vetoed(), game.id]));
    drawAtRandom(games.filter((other) => other !== game), changed);
  };
  const dialog = sheet(game.name, h("small", {}, facts(game)), h("p", {}, game.summary),
    h("div.line", {}, button("Veto", veto, "grow"), h("a.button.primary.grow", { href: `#/games/${game.id}` }, "Play it")));
}

export const howToPlay = (game) => [
  h("p.quiet", {}, `Designed by ${game.designer}. ${game.equipment}`),
  game.how_to_play.map((paragraph) => h("p", {}, paragraph)),
  game.taps && [h("h3", {}, "What you tell the phone"), h("p", {}, game.taps)],
  game.rulings.length > 0 && [h("h3", {}, "House rulings"), h("ul", {}, game.rulings.map((ruling) => h("li", {}, ruling)))],
];

const BASES = { variant: "", "house ruling": "House ruling. ", unknown: "Our guess, not the printed rule. " };

export function optionField(option, values, changed) {
  const set = (value) => changed((values[option.id] = value));
  const value = values[option.id] ?? option.default;
  const listed = typeof value === "boolean" ? [[false, "No"], [true, "Yes"]] : option.choices.map((choice) => [choice, capital(`${choice}`)]);
  const control = listed.length ? menu(listed, value, set) : h("input", { value: `${value}`, onchange: (event) => set(event.target.value) });
  return field(option.label, control, BASES[option.basis] + option.help);
}

export async function newMatch(page, leaving, id) {
  const [game, table, members] = await Promise.all([api("GET", `/games/${id}`), api("GET", "/table"), api("GET", "/members")]);
  const setup = draft("setup", { players: game.players.includes(2) ? 2 : game.players[0], options: {}, stand_ins: {} });
  const seed = draft("seed", Math.floor(Math.random() * 2 ** 31));
  const match = draft("match", { names: [remembered.get("name") ?? ""], computers: [], strength: "medium", first: 1, camera: table.cameras.some((camera) => !camera.problem) });
  const terms = draft("terms", { rated: false, hints: "all", clock: null });
  const [counts, seats, options, colours, preview, clashes, clocks] = [1, 2, 3, 4, 5, 6, 7].map(() => h("div.column"));
  let opening;

  async function look() {
    try {
      opening = await api("POST", `/games/${id}/opening`, { ...setup, seed, date: today() });
    } catch (error) {
      if (!opening) throw error;
      return toast(error.message);
    }
    drawSeats();
    terms.clock = null;
    render(opening.takes_turns && setup.players > 1 && html`<${ClockForm} roles=${opening.roles} agree=${(clock) => (terms.clock = clock)} />`, clocks);
    put(clashes, opening.clashes.map((clash) => h("p.alert.question", {}, clash)));
    const printed = opening.table.markings.length > 0 || opening.table.places.some((place) => place.fill);
    const board = `#/games/${id}/board/${encodeURIComponent(JSON.stringify(setup))}`;
    put(preview, drawTable(opening.table), printed && h("a.button.plain", { href: board }, "Print the board"));
    const palette = Object.keys(COLOURS).map((colour) => [colour, capital(colour)]);
    const standIn = (colour) => menu(palette, setup.stand_ins[colour]?.[0] ?? colour, (real) => look((setup.stand_ins[colour] = [real])));
    redraw(colours, Object.entries(opening.colours).map(([colour, count]) => field(`The ${count} ${colour} pieces are played with`, standIn(colour))));
  }

  function drawSeats() {
    const seatRow = (role, index) => {
      const computer = match.computers.includes(index + 1);
      const toggle = () => drawSeats((match.computers = computer ? match.computers.filter((seat) => seat !== index + 1) : [...match.computers, index + 1]));
      const oninput = (event) => (match.names[index] = event.target.value);
      return h("div.line", {},
        h("input.grow", { "aria-label": `${role}'s name`, placeholder: role, maxlength: 40, value: computer ? "Icewatch" : match.names[index], disabled: computer, oninput }),
        game.icewatch_plays && index > 0 && button("Icewatch", toggle, "chip", { "aria-pressed": computer, "aria-label": `Icewatch plays ${role}` }),
      );
    };
    const firsts = [...opening.roles.map((role, index) => [index + 1, role]), [0, "Draw lots"]];
    const strengths = ["easy", "medium", "strong"].map((strength) => [strength, capital(strength)]);
    const open = opening.roles.map((_, index) => index).filter((index) => !match.computers.includes(index + 1));
    redraw(seats, opening.roles.map(seatRow), rosterChips(members, match.names, open, drawSeats),
      match.computers.length > 0 && choices("Icewatch's strength", strengths, match.strength, (strength) => drawSeats((match.strength = strength))),
      opening.takes_turns && setup.players > 1 && field("Who goes first", menu(firsts, match.first, (seat) => (match.first = seat))),
      h("div.tiles", {},
        field("Casual or rated", menu([[false, "Casual"], [true, "Rated"]], terms.rated, (rated) => drawSeats((terms.rated = rated))), terms.rated && "No hints."),
        game.has_hints && !terms.rated && field("Hints", menu([["all", "For everyone"], ["none", "For nobody"], ...firsts.slice(0, -1).map(([seat, role]) => [seat, `Only ${role}`])], terms.hints, (hints) => (terms.hints = hints)))));
  }

  async function choosePlayers(players) {
    const allowed = game.options.filter((option) => !option.players || (option.players[0] <= players && players <= option.players[1]));
    const kept = Object.entries(setup.options).filter(([name]) => allowed.some((option) => option.id === name));
    if (players !== setup.players) {
      Object.assign(setup, { players, options: Object.fromEntries(kept), stand_ins: {} });
      Object.assign(match, { first: 1, computers: match.computers.filter((seat) => seat <= players) });
    }
    redraw(counts, game.players.length > 1 && choices("Players", game.players.map((count) => [count, `${count}`]), players, choosePlayers));
    put(options, allowed.map((option) => optionField(option, setup.options, look)));
    await look();
  }

  async function start() {
    if (terms.clock?.seconds.some((seconds) => !(seconds >= 1 && seconds <= 36000))) return toast("Give each clock a time, of up to 600 minutes.");
    const names = opening.roles.map((_, index) => match.names[index] ?? "");
    const first = match.first || 1 + Math.floor(Math.random() * setup.players);
    const agreed = { hints: { all: undefined, none: [] }[terms.hints], rated: terms.rated, clock: terms.clock ?? undefined };
    if (Number.isInteger(terms.hints)) agreed.hints = [terms.hints];
    const started = await api("POST", "/matches", { ...setup, ...match, ...agreed, names, first, seed, game: id, date: today() });
    forgetDrafts();
    location.replace(`#/matches/${started.id}`);
    if (match.camera && !started.camera.watching) toast("The camera is busy with another game. Play by photos or touch, or ask the host to turn it to this one.");
  }

  await choosePlayers(setup.players);
  const watchers = [[true, "The camera"], [false, "Photos or touch"]];
  put(page, header(game.name, "#/games"),
    h("main.narrow", {},
      h("p", {}, game.summary),
      clashes,
      h("section.card", {}, h("h2", {}, "Players"), counts, seats, clocks,
        table.cameras.length > 0 && field("Refereed by", menu(watchers, match.camera, (camera) => (match.camera = camera)), table.cameras[0].problem)),
      h("details.card", {}, h("summary", {}, "Options and colours"), options, colours),
      h("details.card", {}, h("summary", {}, "How to play"), howToPlay(game)),
      h("section.card", {}, h("h2", {}, "Setting up"), h("p.quiet", {}, game.equipment), preview),
    ),
    h("footer", {}, button("Start", start, "primary.grow")),
  );
}
