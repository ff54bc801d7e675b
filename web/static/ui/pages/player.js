// @ts-check
// One member: their results against others, their ratings, and their ranked list of games.

import { api } from "../../api.js";
import { useState } from "../../vendor/hooks.js";
import { useAnswer } from "../answer.js";
import { ask } from "../ask.js";
import { BackHeader, Field, Input, Menu, panel } from "../club/parts.js";
import { Button, Icon, List, Row, Topic } from "../controls.js";
import { html, mount } from "../html.js";
import { counted } from "../words.js";
import { titleOf } from "./players.js";

/** @import { GameTitle, KnownGame, PlayerDetails, RosterMember } from "api-answers" */
/** @typedef {(method: string, path: string, body?: object) => Promise<void>} Change */
/** @typedef {{ player: PlayerDetails, change: Change }} Props */

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} leaving
 * @param {string} id
 */
export async function player(page, leaving, id) {
  const [first, games, { host }] = await Promise.all(
    [`/members/${id}`, "/games", "/table"].map((path) => api("GET", path)),
  );
  mount(page, leaving, html`<${PlayerPage} first=${first} games=${games} host=${host} />`);
}

/** @param {{ first: PlayerDetails, games: GameTitle[], host: boolean }} props */
function PlayerPage({ first, games, host }) {
  const [player, change] = useAnswer(`/members/${first.id}`, first);
  const opponents = player.opponents.map(({ id, name, won, drawn, lost }) => {
    const detail = `Won ${won}, drew ${drawn}, lost ${lost}`;
    return html`<${Row} href="#/players/${id}" title="Against ${name}" detail=${detail} />`;
  });
  const ratings = player.ratings.map(
    ({ game, rating, deviation, games }) => html`
      <div class="row">
        <span class="grow"><b>${game.name}</b><small>Give or take ${deviation}, after ${counted(games, "rated game")}</small></span>
        <span class="points">${rating}</span>
      </div>`,
  );
  return html`
    <${BackHeader} title=${player.name} back="#/players" />
    <main class="narrow">
      <div class="list">
        <${Row} href="#/matches?player=${player.id}" title="Won ${player.won} of ${player.played}" detail=${titleOf(player)} />
      </div>
      ${ratings.length > 0 && html`<${Topic} title="Ratings"><${List} rows=${ratings} /><//>`}
      ${opponents.length > 0 && html`<${Topic} title="Head to head"><${List} rows=${opponents} /><//>`}
      <${Favourites} player=${player} change=${change} games=${games} />
      ${host && html`<${HostChoices} player=${player} change=${change} />`}
    </main>`;
}

/** @param {Props & { games: GameTitle[] }} props */
function Favourites({ player, change, games }) {
  const ranked = player.games.filter((game) => game.ranked).map((game) => game.id);
  /** @param {string[]} ids */
  const rank = (ids) => change("PUT", "/players", { name: player.name, games: ids });
  /** @type {(id: string, place: number) => Promise<void>} */
  function putAt(id, place) {
    const others = ranked.filter((each) => each !== id);
    return rank([...others.slice(0, place), id, ...others.slice(place)]);
  }
  /** @type {(game: KnownGame, place: number) => unknown} */
  const row = ({ id, name, played, won, ranked: listed }, place) => html`
    <div class="row" key=${id}>
      ${listed && html`<small>${place + 1}</small>`}
      <span class="grow"><b>${name}</b>${played > 0 && html`<small>Won ${won} of ${played}</small>`}</span>
      ${
        listed
          ? html`
            <${Button} class="tool" aria-label="Remove ${name}" work=${() => rank(ranked.filter((each) => each !== id))}>
              <${Icon} name="close" />
            <//>
            <${Button} class="tool" aria-label="Raise ${name}" disabled=${!place} work=${() => putAt(id, place - 1)}>
              <${Icon} name="up" />
            <//>`
          : html`<${Button} class="chip" aria-label="Rank ${name}" work=${() => rank([...ranked, id])}>Rank it<//>`
      }
    </div>`;
  const unknown = games.filter(({ id }) => !player.games.some((game) => game.id === id));
  const help =
    "Rank the one you most want to play first. Three make a First Class Space Cadet, and ten a Starship Captain.";
  return html`
    <${Topic} title="Games known" help=${help}>
      <div class="list">${player.games.map(row)}</div>
      <${Menu} key=${unknown.length} label="Add a game" chosen="" choose=${(id = "") => rank([...ranked, id])}
        options=${[["", "Choose…"], ...unknown.map(({ id, name }) => [id, name])]} />
    <//>`;
}

/** @param {Props} props */
function HostChoices({ player, change }) {
  const path = `/members/${player.id}`;
  /** @param {RosterMember} into */
  const confirmMerge = (into) =>
    ask(
      `Merge ${player.name} into ${into.name}?`,
      [`Every game of ${player.name}'s becomes ${into.name}'s, under that name. This cannot be undone.`],
      [{ label: "Merge them", kind: "danger", work: () => change("POST", `${path}/merge`, { into: into.id }) }],
    );
  async function merge() {
    /** @type {RosterMember[]} */
    const members = await api("GET", "/members");
    const others = members.filter(({ id }) => id !== player.id).sort((a, b) => a.name.localeCompare(b.name));
    const options = [[null, "Choose…"], ...others.map((member) => [member, member.name])];
    const label = `${player.name} is the same person as`;
    panel(
      "Merge two players",
      () => html`<${Menu} label=${label} options=${options} chosen=${null} choose=${confirmMerge} />`,
    );
  }
  const rename = () => panel("Rename", (close) => html`<${Rename} player=${player} change=${change} close=${close} />`);
  const retire = () => change("PATCH", path, { retired: !player.retired });
  const retiring = player.retired
    ? "Offer them again when players are picked"
    : "No longer offer them when players are picked";
  return html`
    <${Topic} title="For the host">
      <div class="list">
        <${Row} title="Rename" detail="In all their games" work=${rename} />
        <${Row} title="Merge into another player" detail="If a typo has split their record" work=${merge} />
        <${Row} title=${player.retired ? "Bring back" : "Retire"} detail=${retiring} work=${retire} />
      </div>
    <//>`;
}

/** @param {Props & { close: () => void }} props */
function Rename({ player, change, close }) {
  const [name, setName] = useState(player.name);
  return html`
    <${Field} label="Name"><${Input} maxlength="40" value=${name} set=${setName} /><//>
    <${Button} class="primary" work=${() => change("PATCH", `/members/${player.id}`, { name }).then(close)}>Save<//>`;
}
