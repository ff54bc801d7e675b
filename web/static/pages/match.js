// A match, live.

import { api, follow, form, today } from "../api.js";
import { timekeeper } from "../clocks.js";
import { CAMERA, button, choices, fileButton, h, header, icon, put, redraw, toast } from "../dom.js";
import { Entry } from "../entry.js";
import { jotter } from "../jottings.js";
import { drawSight } from "../photo.js";
import { speaker } from "../speech.js";
import { describe, drawBoard, drawTrays } from "../table.js";
import { PressClock } from "../ui/match/clocks.js";
import { Decisions } from "../ui/match/decisions.js";
import { html } from "../ui/html.js";
import { render } from "../vendor/preact.js";
import { eventText, matchRow } from "./library.js";

const ELSEWHERE_MS = 3000;
const SHOWN_ELSEWHERE = ["foul", "question", "waiting", "end", "press"];
const ASIDES = ["request", "secret", "hint", "clock", "confirmed"];
const REVISIONS = ["set", "answer", "correction"];

// Sheets are fetched when they are first opened, so that the table shows sooner.
const menus = () => import("./match-menus.js");
const editStacks = async (...given) => (await import("../editor.js")).editStacks(...given);

/** A notice's first words, which hold no figure that changes with each move. */
const headline = (notice) => notice.split(/[.,:] /)[0];

/** The last thing that happened to the game, with any revision that led to it, and the asides since. */
function latest({ recent, request }) {
  const told = recent.filter((event) => !SHOWN_ELSEWHERE.includes(event.kind) && event.revision > 0 && !(request && event.kind === "request"));
  const last = told.findLast((event) => !ASIDES.includes(event.kind));
  const led = told.filter((event) => event.revision < last?.revision && event.at && event.at === last.at && REVISIONS.includes(event.kind));
  return [...led, last, ...told.filter((event) => !(event.revision <= last?.revision)).slice(-2)].filter(Boolean);
}

export async function match(page, leaving, id) {
  let view = await api("GET", `/matches/${id}`);
  let seat = null; // Whose secrets to show, on a phone that holds several seats.
  let legal = null;
  let entry = new Entry();
  let byHand = false;
  let actor = null;
  let edits = {};
  let hint = null;
  let mending = false; // Whether taps correct the board itself, such as the links on a map.
  const speech = speaker();
  const [seats, status, alert, board, trays, photo, panel, footer] = ["div.seats", "div", "div.column", "div.felt", "div.trays", "div", "div.column", "footer"].map((part) => h(part));
  const stage = h("div.stage", {}, board, photo);
  const time = timekeeper(leaving);
  const notes = jotter(id);
  const press = h("div.column");
  const elsewhere = h("div.list");
  const offline = h("p.offline", { role: "status" });
  const notices = h("div.notices", { "aria-live": "polite" });
  status.role = "status";
  alert.role = "alert";

  const query = () => (seat ? `seat=${seat}` : "");
  const turn = () => {
    const angle = (360 * ((view.viewer ?? 1) - 1)) / view.seats.length;
    return angle % 90 ? 0 : angle;
  };

  /** Every change names the revision on the screen when it was asked for, so a second tap is refused. */
  const send = (path, body = {}, revision = view.revision) => post(path, body instanceof FormData ? body : { revision, ...body });

  async function post(path, body) {
    try {
      await api("POST", `/matches/${id}/${path}`, body);
    } finally {
      afresh();
    }
  }

  function show(next) {
    const moved = next.moved_at !== view.moved_at;
    const stale = moved || !legal || JSON.stringify([next.viewer, next.seats]) !== JSON.stringify([view.viewer, view.seats]);
    speech.announce(next.recent.filter((event) => event.revision > view.revision), next, view);
    view = next;
    time.heard(view);
    if (moved) [edits, hint, mending, byHand] = [{}, null, false, byHand && view.recent.at(-1).kind === "step"];
    if (moved && seat && !view.seats[seat - 1].to_act) return lookFrom(null);
    if (stale) fetchActions();
    draw();
  }

  async function fetchActions() {
    [legal, entry] = [null, new Entry()];
    if (!view.may_act && !mending) return;
    const asked = view;
    const answer = await api("GET", `/matches/${id}/actions?corrections=${mending}&${query()}`).catch((error) => toast(error.message));
    if (!answer || asked.moved_at !== view.moved_at || asked.viewer !== view.viewer) return;
    legal = answer;
    chooseActor(actor);
  }

  function chooseActor(wanted) {
    const actors = [...new Set(legal.actions.map((action) => action.seat))];
    actor = actors.includes(wanted) ? wanted : actors[0];
    const unseen = (action) => byHand || !view.camera.watching || action.source !== "camera";
    entry = new Entry(legal.actions.filter((action) => action.seat === actor && unseen(action)));
    drawPlay();
  }

  function lookFrom(number) {
    [seat, legal, hint] = [number, null, null];
    afresh();
  }

  const play = (action) => send("actions", { action: action.text }, legal.revision);

  function tap(place) {
    const action = entry.tap(place.name);
    if (action) play(action).catch((error) => toast(error.message));
    drawPlay();
  }

  function correct(place) {
    const revision = view.revision;
    const finishes = {
      Save: (stacks) => send("correction", { places: { ...edits, [place.name]: stacks } }, revision),
      "And another": (stacks) => {
        edits[place.name] = stacks;
        entry.clear();
        drawPlay();
      },
    };
    return editStacks(`Correct ${place.label}`, edits[place.name] ?? place.stacks, finishes, { plain: !place.colour_matters, turn: turn() });
  }

  function addGroup() {
    const revision = view.revision;
    return editStacks("Add what was missed", [], { Save: (stacks) => send("correction", { added: [stacks] }, revision) }, { turn: turn() });
  }

  async function correctCards(place) {
    const [revision, { editCards }] = [view.revision, await import("../ui/match/corrections.js")];
    editCards(`Correct ${place.label}`, place.cards, (cards) => send("correction", { cards: { [place.name]: cards } }, revision));
  }

  async function correctRoll() {
    const [{ revision, correctable }, { editRoll }] = [view, await import("../ui/match/corrections.js")];
    editRoll(correctable.dice, (dice) => send("correction/dice", { dice }, revision));
  }

  function drawSeat(each) {
    const tags = [each.name !== each.role && !/^Player \d/.test(each.role) && each.role, each.holder === "you" && "you", each.won && "winner", each.out && "out", each.offers_draw && "offers a draw"];
    const note = tags.filter(Boolean).join(" · ") || (!each.holder && !view.over && "tap to sit");
    return button([
      each.to_act && !view.paused && h("span.marker", { role: "img", "aria-label": "to play" }, "▶"),
      h("span.grow", {}, h("b", {}, each.name), note && h("small", {}, note)),
      time.face(each.number),
      each.score !== null && h("b.points", {}, `${each.score}`),
    ], async () => (await menus()).seatSheet(view, each, post), (each.to_act && !view.paused) || each.won ? "seat.acting" : "seat");
  }

  function drawPanel() {
    const player = view.seats.some((each) => each.yours);
    const place = view.table.places.find((each) => each.name === entry.tapped.at(-1));
    const correcting = place && view.may_rule && (!view.over || view.provisional);
    const actors = [...new Set(legal?.actions.map((action) => action.seat))];
    const held = view.has_secrets ? view.seats.filter((each) => each.holder === "you") : [];
    const rolling = legal?.may_roll && actor === 0;
    const hidden = legal && !byHand && view.camera.watching && legal.actions.some((action) => action.source === "camera");
    const enterByHand = () => chooseActor(actor, (byHand = true));
    const offered = entry.draw(play, drawPlay);
    return [
      view.timer?.seconds_left === null && player && !view.paused && button("Start the timer", () => send("timer"), "primary"),
      hint && h("section.alert.waiting", { role: "status" },
        h("p", {}, hint.steps[hint.step]),
        hint.warnings.filter((warning) => warning !== hint.steps[hint.step]).map((warning) => h("small", {}, warning)),
        hint.step < hint.steps.length - 1 ? button("Tell me more", () => drawPlay(hint.step++), "chip") : h("small", {}, hint.why)),
      view.has_secrets && !player && !view.over && h("p.quiet", {}, "This game has secrets. Tap your seat to see yours and to play."),
      held.length > 1 && [
        h("small", {}, "Pass the phone, then tap your name to see your secrets and play."),
        choices("Whose secrets", [[null, "Hide"], ...held.map((each) => [each.number, each.name])], view.viewer, lookFrom),
      ],
      actors.length > 1 && choices("Play as", actors.map((number) => [number, view.seats[number - 1]?.name ?? "Chance"]), actor, chooseActor),
      legal?.may_roll && button([icon("die"), "Roll or draw on screen"], () => send("roll", {}, legal.revision), "primary"),
      place && h("small", {}, describe(place)),
      rolling && offered.length > 0 && h("small", {}, "Or say what came up on the table:"),
      offered,
      h("div.chips", {},
        (place || entry.narrowed) && button("Cancel", () => drawPlay(entry.clear()), "chip"),
        correcting && place.site !== "away" && !place.dice.length && button(`Correct ${place.label}`, () => correct(place), "chip"),
        correcting && view.correctable.cards && place.cards.length > 0 && button(place.cards.length > 1 ? "Correct a card" : "Correct the card", () => correctCards(place), "chip"),
        correcting && view.correctable.dice.length > 0 && place.dice.length > 0 && button("Correct the roll", correctRoll, "chip"),
        view.may_correct_board && !place && button(mending ? "Back to the game" : "Correct the board", () => fetchActions((mending = !mending)).then(drawPlay), "chip"),
        hidden && button("Enter a move by hand", enterByHand, "chip"),
      ),
      notes.draw(view, drawPlay),
      Object.keys(edits).length > 0 && h("p.quiet", {}, "Your correction is not saved yet. Tap the next place to correct."),
    ];
  }

  function drawPlay() {
    const classed = (names, kind) => Object.fromEntries(names.map((name) => [name, kind]));
    const marks = { ...classed(view.changed, "changed"), ...classed(hint?.step ? hint.places : [], "target"), ...classed(Object.keys(edits), "chosen"), ...entry.marks() };
    redraw(board, drawBoard(view.table, { turn: turn(), marks, tap }));
    // The dice say what may be played, so they go above the actions.
    const aside = drawTrays(view.table, { marks, tap });
    redraw(trays, aside.filter((tray) => !tray.matches(".dice")));
    redraw(panel, aside.filter((tray) => tray.matches(".dice")), drawPanel());
  }

  const drawn = new Map();
  /** Parts that are read aloud or hold a file being chosen are drawn again only when they change. */
  function refresh(node, key, contents) {
    const text = JSON.stringify(key);
    if (drawn.get(node) !== text) redraw(node, contents());
    drawn.set(node, text);
  }

  function draw() {
    const lines = [...latest(view).map(eventText), ...view.notes, view.camera.obscured && "Part of the table is hidden. Waiting for a clear view."].filter(Boolean);
    const { watching, problem } = view.camera;
    stage.classList.toggle("watched", watching && !problem);
    redraw(seats, view.seats.map(drawSeat));
    refresh(status, [view.status, lines], () => [h("h2.status", {}, view.status), lines.map((line) => h("p.quiet", {}, line))]);
    render([html`<${Decisions} view=${view} post=${post} turn=${turn()} />`, problem && html`<p class="alert question">${problem}</p>`], alert);
    render(html`<${PressClock} view=${view} post=${post} />`, press);
    refresh(notices, view.notices.map(headline), () => view.notices.map((notice, index) =>
      button([h("span.grow", {}, headline(notice)), icon("next")], async () => (await menus()).noticeSheet(view.notices[index]), "notice")));
    refresh(photo, view.photo?.url, () => view.photo && drawSight(view.photo));
    refresh(footer, [view.paused, view.over, view.provisional, view.may_undo, view.may_hint, watching, problem], () => [
      button([icon("undo"), "Undo"], () => send("undo"), "tab", { disabled: !view.may_undo }),
      view.paused && button("Resume", () => send("resume"), "primary.grow"),
      !view.paused && !view.over && (watching && !problem
        ? h("span.grow.centred.quiet", {}, "Watching")
        : fileButton([icon("camera"), "Photo"], CAMERA, sendPhoto, "primary.grow")),
      view.provisional && h("span.grow.centred.quiet", {}, "Not confirmed yet"),
      view.over && !view.provisional && h("a.button.primary.grow", { href: `#/games/${view.game.id}` }, "Play again"),
      view.has_hints && !view.over && !view.paused && button([icon("hint"), "Hint"], askHint, "tab", { disabled: !view.may_hint }),
      button([icon("more"), "More"], async () => (await menus()).matchMenu(view, send, { addGroup, correctRoll }), "tab"),
    ]);
    drawPlay();
  }

  async function askHint() {
    const answer = await api("GET", `/matches/${id}/hint?seat=${seat ?? actor ?? 0}${notes.query(view)}`);
    if (answer.revision < view.moved_at) return;
    hint = { ...answer, step: 0 };
    drawPlay();
    panel.scrollIntoView({ block: "center" });
  }

  async function sendPhoto(photo) {
    const before = view.moved_at;
    const after = await api("POST", `/matches/${id}/photo`, form({ photo }));
    if (after.moved_at === before) toast(after.alert ? "The photo does not settle this." : "The photo shows nothing new.");
  }

  /** A player in several games at once is told where else it is their turn. */
  async function lookElsewhere() {
    if (document.hidden || !view.seats.some((each) => each.holder === "you")) return;
    const { matches } = await api("GET", "/matches");
    const waiting = matches.filter((other) => other.your_turn && other.id !== view.id && other.date === today());
    refresh(elsewhere, waiting, () => waiting.map(matchRow));
  }
  const looking = setInterval(() => lookElsewhere().catch(() => {}), ELSEWHERE_MS);
  leaving.addEventListener("abort", () => clearInterval(looking));

  const trouble = (error) => {
    if (error?.status === 404 || error?.status === 401) location.replace("#/");
    offline.textContent = error ? "Reconnecting…" : "";
  };
  put(page, header(`${view.game.name}${view.rated ? ", rated" : ""}`, "#/", time.timer, speech.toggle), offline,
    h("main.match", {}, h("div.column.heading", {}, elsewhere, notices, seats, press, status, alert), stage, h("div.column.controls", {}, panel, trays)), footer);
  time.heard(view);
  draw();
  const afresh = follow(() => `/matches/${id}?${query()}`, show, trouble, leaving);
}
