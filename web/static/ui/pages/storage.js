// @ts-check
// What takes the room on the disk, and freeing it. For hosts.

import { api, download } from "../../api.js";
import { useAnswer } from "../answer.js";
import { ask } from "../ask.js";
import { Button, Header, List, Row, Topic } from "../controls.js";
import { html, mount } from "../html.js";
import { counted, size } from "../words.js";

/** @import { Photos, StorageUse as Storage, StoredGame } from "api-answers" */
/** @import { Change } from "../answer.js" */
/** @import { Choice } from "../ask.js" */
/** @typedef {{ stored: Storage, change: Change }} Props */

// The longest that each can be, so that "more than a month" is always true.
const DAYS = { "a week": 7, "a month": 31, "three months": 92, "a year": 366 };
const ISO_DATE = /^\d{4}-\d\d-\d\d$/;
const FINAL = "This cannot be undone.";

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} leaving
 */
export async function storage(page, leaving) {
  mount(page, leaving, html`<${StoragePage} first=${await api("GET", "/storage")} />`);
}

/** @param {{ first: Storage }} props */
function StoragePage({ first }) {
  const [stored, change] = useAnswer("/storage", first);
  const props = { stored, change };
  return html`
    <${Header} title="Storage" />
    <main class="narrow">
      ${stored.notice && html`<p class="alert question">${stored.notice}</p>`}
      <${Room} ...${props} />
      <${Bin} ...${props} />
      <${Games} ...${props} />
      ${stored.games.length > 0 && html`<${Ages} ...${props} />`}
      <${OtherPhotos} ...${props} />
    </main>`;
}

/**
 * @param {StoredGame[]} games
 * @param {"photos" | "bytes" | "turn_bytes"} field
 */
const total = (games, field) => games.reduce((sum, game) => sum + game[field], 0);

/** @param {Photos} usage */
const amount = ({ photos, bytes }) => (photos ? `${counted(photos, "photo")}, ${size(bytes)}` : "No photos");

/** @param {StoredGame} game */
const whenAndWho = (game) => [game.date, game.names.join(", ")].filter(Boolean).join(" · ");

/** @param {StoredGame} game */
const about = (game) => [whenAndWho(game), `${amount(game)}. Its moves take ${size(game.log_bytes)}.`];

/**
 * @param {Change} change
 * @param {string} path
 * @param {string} freed
 * @returns {Choice}
 */
const deletion = (change, path, freed) => ({
  label: "Delete the photos",
  kind: "danger",
  work: () => change("DELETE", path),
  done: `Freed ${freed}.`,
});

/** @param {Props} props */
function Room({ stored }) {
  const { budget_bytes: budget, used_bytes: used, left_bytes: left } = stored;
  const percent = left ? Math.round((100 * used) / (used + left)) : 100;
  const shares = {
    Games: total(stored.games, "bytes"),
    "The bin": total(stored.bin, "bytes"),
    "Scored tables": stored.scores.bytes,
    "Saved tables": stored.tables.bytes,
    "Corrected photos": stored.examples.bytes,
  };
  return html`
    <section class="card">
      <h2>${size(left)} left for photos</h2>
      <div class="meter ${stored.notice && "low"}" role="meter" aria-label="Room used" aria-valuenow=${percent}>
        <div style=${{ width: `${percent}%` }} />
      </div>
      <p>
        ${size(used)} of the budget's ${size(budget)} is used.
        ${left < budget - used && " The disk has less room than the budget."}
      </p>
      <dl class="shares">
        ${Object.entries(shares).map(([name, bytes]) => html`<dt>${name}</dt><dd>${size(bytes)}</dd>`)}
      </dl>
      <small>
        The moves and the rest take ${size(stored.other_bytes)} more. Icewatch deletes nothing unless a host asks.
      </small>
    </section>`;
}

/** @param {{ game: StoredGame, work: () => void }} props */
const GameRow = ({ game, work }) =>
  html`<${Row} title=${game.game} aside=${size(game.bytes + game.log_bytes)} detail=${whenAndWho(game)} work=${work} />`;

/** @param {Props} props */
function Games({ stored: { games }, change }) {
  /** @param {StoredGame} game */
  const deletePhotos = (game) =>
    ask(
      "Delete this game's photos?",
      [
        game.game,
        whenAndWho(game),
        `All of its photos go (${amount(game)}), those of pauses too. Its moves stay. ${FINAL}`,
      ],
      [deletion(change, `/matches/${game.id}/photos`, size(game.bytes))],
    );

  /** @param {StoredGame} game */
  const offer = (game) =>
    ask(game.game, about(game), [
      { label: "Open the game", work: () => location.assign(`#/matches/${game.id}`) },
      ...(game.photos ? [{ label: "Delete its photos", work: () => deletePhotos(game) }] : []),
      {
        label: "Put it in the bin",
        work: () => change("DELETE", `/matches/${game.id}`),
        done: "It is in the bin. Empty the bin to free its room.",
      },
    ]);

  const rows = games.map((game) => html`<${GameRow} key=${game.id} game=${game} work=${() => offer(game)} />`);
  return html`
    <${Topic} title="Games that take room" help=${games.length ? "Largest first." : "No game has any photos."}>
      <${List} rows=${rows} />
    <//>`;
}

/**
 * By this phone's clock, since a Pi with no network does not know the date.
 * @param {number} days
 */
function daysAgo(days) {
  const day = new Date();
  day.setDate(day.getDate() - days);
  return day.toLocaleDateString("sv");
}

/** @param {Props} props */
function Ages({ stored, change }) {
  const rows = Object.entries(DAYS).map(([age, days]) => {
    const before = daysAgo(days);
    const games = stored.games.filter((game) => game.turn_bytes && ISO_DATE.test(game.date) && game.date < before);
    const [freed, count] = [size(total(games, "turn_bytes")), counted(games.length, "game")];
    const confirm = () =>
      ask(
        `Delete the turn photos of ${count}?`,
        [
          `This frees ${freed}, from the games begun before ${before}.`,
          `Their moves and the photos of pauses stay. ${FINAL}`,
        ],
        [deletion(change, `/storage/photos?before=${before}`, freed)],
      );
    const detail = games.length ? `Frees ${freed} from ${count}` : "Nothing to free";
    return html`<${Row} title="More than ${age} ago" detail=${detail} work=${confirm} disabled=${!games.length} />`;
  });
  return html`
    <${Topic} title="Delete turn photos by age" help="By the day that each game began. Photos of pauses stay.">
      <${List} rows=${rows} />
    <//>`;
}

/** @param {Props} props */
function Bin({ stored: { bin }, change }) {
  const [photos, bytes] = [total(bin, "photos"), total(bin, "bytes")];
  const andPhotos = photos ? ` and ${counted(photos, "photo")}` : "";

  /** @param {StoredGame} game */
  const offer = (game) =>
    ask(game.game, about(game), [
      {
        label: "Put it back",
        kind: "primary",
        work: () => change("POST", `/bin/${game.id}/restore`),
        done: "It is back in the library.",
      },
    ]);

  const empty = () =>
    ask(
      "Empty the bin?",
      [
        `This deletes ${counted(bin.length, "game")}, with every move${andPhotos}.`,
        `${photos ? `It frees ${size(bytes)}. ` : ""}${FINAL}`,
      ],
      [{ label: "Delete for good", kind: "danger", work: () => change("DELETE", "/bin"), done: "The bin is empty." }],
    );

  const rows = bin.map((game) => html`<${GameRow} key=${game.id} game=${game} work=${() => offer(game)} />`);
  const help = bin.length ? "Tap a game to put it back." : "It is empty. A deleted game waits here until you empty it.";
  return html`
    <${Topic} title="The bin" help=${help}>
      <${List} rows=${rows} />
      ${bin.length > 0 && html`<${Button} work=${empty}>Empty the bin${photos > 0 && ` to free ${size(bytes)}`}<//>`}
    <//>`;
}

/** @param {Props} props */
function OtherPhotos({ stored: { examples, scores, tables }, change }) {
  const deleteExamples = () =>
    ask(
      "Delete the corrected photos?",
      [`All of them go (${amount(examples)}), with their labels. What Icewatch learnt from them stays. ${FINAL}`],
      [deletion(change, "/own-set/examples", size(examples.bytes))],
    );

  const offer = () =>
    ask(
      "Corrected photos",
      [`${amount(examples)}.`, "Players corrected what was read in these, so they can help to train better models."],
      [
        { label: "Export them", work: () => download("/own-set/examples") },
        { label: "Delete them", work: deleteExamples },
      ],
    );

  return html`
    <${Topic} title="Other photos">
      <div class="list">
        <${Row} title="Corrected photos" detail=${amount(examples)} work=${offer} disabled=${!examples.photos} />
        <${Row} title="Scored tables" detail=${amount(scores)} href="#/matches?kind=score" />
        <${Row} title="Saved tables" detail=${amount(tables)} href="#/tables" />
      </div>
    <//>`;
}
