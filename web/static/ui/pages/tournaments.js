// @ts-check
// The club's tournaments, and beginning one.

import { api, today } from "../../api.js";
import { optionField } from "../../pages/games.js";
import { useEffect, useState } from "../../vendor/hooks.js";
import { BackHeader, Drawn, dotted, Field, Input, Menu } from "../club/parts.js";
import { NamePicker, sameName } from "../club/picking.js";
import { Button, Chips, Header, Row } from "../controls.js";
import { draft, forgetDrafts, useDraft } from "../drafts.js";
import { html, mount } from "../html.js";
import { ClockForm } from "../match/clocks.js";
import { counted } from "../words.js";

/** @import { GameTitle, RosterMember, TournamentBrief } from "api-answers" */
/** @import { ClockTerms } from "../match/clocks.js" */
/** @typedef {{ options: { players: number[] | null }[], takes_turns: boolean }} GameTerms */

const PAGE = 20;
const MOST_SWISS_ROUNDS = 9;
const SYSTEMS = { swiss: "Swiss", "round-robin": "Round robin" };
const TAKEBACKS = [
  [true, "As usual"],
  [false, "None"],
];
const RATED = [
  [true, "Rated"],
  [false, "Casual"],
];

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} leaving
 */
export async function tournaments(page, leaving) {
  mount(page, leaving, html`<${Tournaments} first=${await api("GET", "/tournaments")} />`);
}

/** @param {{ first: TournamentBrief[] }} props */
function Tournaments({ first }) {
  const [listed, setListed] = useState(first);
  const [more, setMore] = useState(first.length === PAGE);
  async function older() {
    const next = await api("GET", `/tournaments?skip=${listed.length}`);
    setListed([...listed, ...next]);
    setMore(next.length === PAGE);
  }
  const rows = listed.map(
    ({ id, name, status, date }) =>
      html`<${Row} href="#/tournaments/${id}" title=${name} detail=${dotted(status, date)} />`,
  );
  return html`
    <${Header} title="Tournaments" />
    <main class="narrow">
      <p>
        For 3 to 32 players, in any game for two. In a round robin everyone plays everyone. A Swiss has a few rounds, in
        which you meet those on the same points.
      </p>
      <div class="list">${rows}</div>
      ${more && html`<${Button} work=${older}>Show older tournaments<//>`}
    </main>
    <footer><a class="button primary grow" href="#/tournaments/new">New tournament</a></footer>`;
}

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} leaving
 */
export async function newTournament(page, leaving) {
  /** @type {[(GameTitle & { equipped_for: number[] })[], RosterMember[]]} */
  const [games, members] = await Promise.all([api("GET", "/games"), api("GET", "/members")]);
  const owned = games.filter((game) => game.equipped_for.includes(2));
  mount(page, leaving, html`<${NewTournament} games=${owned} members=${members} />`);
}

/** @param {{ games: GameTitle[], members: RosterMember[] }} props */
function NewTournament({ games, members }) {
  const [plan, setPlan] = useDraft("plan", {
    name: "",
    system: "swiss",
    game: "",
    rounds: 0,
    takebacks: true,
    rated: true,
  });
  const [names, setNames] = useDraft("names", /** @type {string[]} */ ([]));
  const terms = draft("terms", { game: "", options: {}, clock: /** @type {ClockTerms | null} */ (null) });
  /** @param {keyof typeof plan} name */
  const setter = (name) => (/** @type {unknown} */ value) => setPlan({ ...plan, [name]: value });

  const most = Math.max(1, Math.min(MOST_SWISS_ROUNDS, names.length - 1 + (names.length % 2)));
  const rounds = Math.min(most, plan.rounds || Math.ceil(Math.log2(Math.max(2, names.length))));
  async function begin() {
    const { options, clock } = terms;
    if (!plan.game) throw new Error("Choose a game.");
    if (clock?.seconds.some((seconds) => !(seconds >= 1 && seconds <= 36000)))
      throw new Error("Give each clock a time, of up to 600 minutes.");
    const body = { ...plan, rounds, names, options, clock: clock ?? undefined, date: today() };
    const { id } = await api("POST", "/tournaments", body);
    forgetDrafts();
    location.replace(`#/tournaments/${id}`);
  }
  const counts = Array.from({ length: most }, (_, at) => [at + 1, `${at + 1}`]);
  const length =
    plan.system === "swiss"
      ? html`<${Menu} label="Rounds" options=${counts} chosen=${rounds} choose=${setter("rounds")} />`
      : names.length > 2 && html`<small>It takes ${names.length - 1 + (names.length % 2)} rounds.</small>`;
  return html`
    <${BackHeader} title="New tournament" back="#/tournaments" />
    <main class="narrow">
      <${Players} members=${members} names=${names} setNames=${setNames} />
      <section class="card">
        <${Field} label="The tournament's name"><${Input} maxlength="40" value=${plan.name} set=${setter("name")} /><//>
        <${Chips} label="Pairing" options=${Object.entries(SYSTEMS)} chosen=${plan.system} choose=${setter("system")} />
        ${length}
        <${Menu} label="Game" options=${[["", "Choose…"], ...games.map(({ id, name }) => [id, name])]} chosen=${plan.game}
          choose=${setter("game")} />
        <div class="tiles">
          <${Menu} label="Takebacks" options=${TAKEBACKS} chosen=${plan.takebacks} choose=${setter("takebacks")} />
          <${Menu} label="Casual or rated" options=${RATED} chosen=${plan.rated} choose=${setter("rated")} />
        </div>
        ${plan.game && html`<${GameChoices} key=${plan.game} game=${plan.game} terms=${terms} />`}
      </section>
    </main>
    <footer><${Button} class="primary grow" work=${begin}>Pair round 1<//></footer>`;
}

/** @param {{ members: RosterMember[], names: string[], setNames: (names: string[]) => void }} props */
function Players({ members, names, setNames }) {
  /** @param {string} name */
  function toggle(name) {
    const others = names.filter((each) => !sameName(each, name));
    setNames(others.length < names.length ? others : [...names, name]);
  }
  const picked = names.map(
    (name) =>
      html`<button type="button" class="chip" aria-label="Take out ${name}" onClick=${() => toggle(name)}>${name} ×</button>`,
  );
  return html`
    <section class="card">
      <h2>Who plays?</h2>
      <${NamePicker} members=${members} picked=${names} tap=${toggle} />
      <h3 role="status">${counted(names.length, "player")}</h3>
      <div class="chips">${picked}</div>
    </section>`;
}

/** @param {{ game: string, terms: { game: string, options: object, clock: ClockTerms | null } }} props It fills in `terms`. */
function GameChoices({ game, terms }) {
  const [known, setKnown] = useState(/** @type {GameTerms | null} */ (null));
  useEffect(() => {
    if (terms.game !== game) Object.assign(terms, { game, options: {}, clock: null });
    const asked = [api("GET", `/games/${game}`), api("POST", `/games/${game}/opening`, { players: 2 })];
    Promise.all(asked).then(([{ options }, { takes_turns }]) => setKnown({ options, takes_turns }));
  }, [game]);
  if (!known) return null;
  const options = known.options.filter(({ players }) => !players || (players[0] ?? 0) <= 2);
  const draw = () => options.map((option) => optionField(option, terms.options, () => {}));
  /** @param {ClockTerms | null} clock */
  const agree = (clock) => void Object.assign(terms, { clock });
  return html`
    ${known.takes_turns && html`<${ClockForm} roles=${["The first player", "The second player"]} agree=${agree} />`}
    ${options.length > 0 && html`<details><summary>Options</summary><div class="column"><${Drawn} draw=${draw} of=${game} /></div></details>`}`;
}
