// @ts-check
// Every match, scored table and saved table, and searching among them.

import { api, download } from "../../api.js";
import { toast } from "../../dom.js";
import { useEffect, useRef, useState } from "../../vendor/hooks.js";
import { playAgain } from "../club/again.js";
import { ImportButton } from "../club/importing.js";
import { dotted, Field, Input, Menu, messageOf, panel } from "../club/parts.js";
import { Button, Header, Icon, Row } from "../controls.js";
import { html, mount } from "../html.js";

/** @import { GameTitle, LibraryItem, LibraryPage, RosterMember } from "api-answers" */
/** @typedef {Record<string, string>} Search */

const TYPING_MS = 250;
const KINDS = { "": "Everything", match: "Matches", score: "Scored tables", table: "Saved tables" };

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} leaving
 * @param {string} [query] The search is kept in the address, so that Back returns to it.
 */
export async function library(page, leaving, query = "") {
  const search = Object.fromEntries(new URLSearchParams(query));
  const paths = [`/library?${asQuery(search)}`, "/games", "/members"];
  const [first, games, members] = await Promise.all(paths.map((path) => api("GET", path)));
  mount(page, leaving, html`<${Library} first=${first} asked=${search} games=${games} members=${members} />`);
}

/** @param {Search} search */
const asQuery = (search) => `${new URLSearchParams(Object.entries(search).filter(([, value]) => value))}`;

/** @param {{ first: LibraryPage, asked: Search, games: GameTitle[], members: RosterMember[] }} props */
function Library({ first, asked, games, members }) {
  const [search, setSearch] = useState(asked);
  const [{ items, more }, setFound] = useState(first);
  const query = asQuery(search);
  // A slow answer to an earlier search must not replace that to a later one.
  const latest = useRef(query);

  /** @param {LibraryItem[]} kept */
  async function load(kept = []) {
    const wanted = latest.current;
    /** @type {LibraryPage} */
    const page = await api("GET", `/library?${wanted}&skip=${kept.length}`);
    const fresh = page.items.filter((item) => !kept.some(({ id }) => id === item.id));
    if (latest.current === wanted) setFound({ items: [...kept, ...fresh], more: page.more });
  }
  const reload = () => load().catch((error) => toast(messageOf(error)));
  useEffect(() => {
    if (latest.current === query) return;
    latest.current = query;
    history.replaceState(null, "", `#/matches${query && "?"}${query}`);
    const timer = setTimeout(reload, TYPING_MS);
    return () => clearTimeout(timer);
  }, [query]);

  /** @param {LibraryItem} changed */
  const noted = (changed) =>
    setFound((found) => ({ ...found, items: found.items.map((item) => (item.id === changed.id ? changed : item)) }));
  const nothing = query ? "Nothing fits that search." : "No games yet. Each is saved here as it is played.";
  return html`
    <${Header} title="Library" />
    <main class="narrow">
      <${SearchForm} search=${search} set=${setSearch} games=${games} members=${members} />
      <div class="list">${items.map((item) => html`<${Item} key=${item.id} item=${item} noted=${noted} />`)}</div>
      <p class="quiet" role="status">${!items.length && nothing}</p>
      ${more && html`<${Button} work=${() => load(items)}>Show older games<//>`}
    </main>
    <footer><${ImportButton} imported=${reload} /></footer>`;
}

/** @param {{ search: Search, set: (search: Search) => void, games: GameTitle[], members: RosterMember[] }} props */
function SearchForm({ search, set, games, members }) {
  const { words = "", ...filters } = search;
  const [open] = useState(Object.values(filters).some(Boolean));
  /** @param {string} name */
  const setter = (name) => (/** @type {string} */ value) => set({ ...search, [name]: value });
  /** @type {(label: string, name: string, options: string[][]) => unknown} */
  const menu = (label, name, options) =>
    html`<${Menu} label=${label} options=${options} chosen=${search[name] ?? ""} choose=${setter(name)} />`;
  /** @type {(label: string, name: string) => unknown} */
  const day = (label, name) =>
    html`<${Field} label=${label}><${Input} type="date" max="9999-12-31" value=${search[name] ?? ""} set=${setter(name)} /><//>`;
  const players = [...members].sort((a, b) => a.name.localeCompare(b.name)).map(({ id, name }) => [`${id}`, name]);
  return html`
    <${Input} type="search" aria-label="Search" placeholder="Player, game, date or note" maxlength="200"
      value=${words} set=${setter("words")} />
    <details class="card" open=${open}>
      <summary>Filters</summary>
      <div class="tiles">
        ${menu("Player", "player", [["", "Anyone"], ...players])}
        ${menu("Game", "game", [["", "Any"], ...games.map(({ id, name }) => [id, name])])}
        ${day("From", "since")}${day("To", "until")}
        ${menu("Show", "kind", Object.entries(KINDS))}
      </div>
    </details>`;
}

/** @param {{ item: LibraryItem, noted: (item: LibraryItem) => void }} props */
function Item({ item, noted }) {
  const offer = () => panel(item.title, (close) => html`<${Choices} item=${item} noted=${noted} close=${close} />`);
  return html`
    <div class="entry">
      <a class="row" href="#${item.path}">
        <img class="preview" src=${item.thumbnail} alt="" loading="lazy" />
        <span class="grow">
          <b><span>${item.title}</span>${item.your_turn && html`<span class="pill">Your turn</span>`}</b>
          <span>${item.status}</span>
          <small>${dotted(item.names.join(", "), item.date)}</small>
          ${item.note && html`<small class="note">${item.note}</small>`}
        </span>
      </a>
      <${Button} class="tool" work=${offer} aria-label="More for ${dotted(item.title, item.names.join(", "))}">
        <${Icon} name="more" />
      <//>
    </div>`;
}

/** @param {{ item: LibraryItem, noted: (item: LibraryItem) => void, close: () => void }} props */
function Choices({ item: { id, kind, path, names, date, note }, noted, close }) {
  const [typed, setTyped] = useState(note);
  const seen = useRef(/** @type {string | undefined} */ (note));
  async function save() {
    const replaces = seen.current;
    seen.current = undefined; // A refusal shows the other phone's note, and a second tap then replaces it.
    noted(await api("PUT", `/library/${id}/note`, { note: typed, replaces }));
    close();
  }
  /** @type {(title: string, detail: string, what: string) => unknown} */
  const exported = (title, detail, what) =>
    html`<${Row} title=${title} detail=${detail} work=${() => download(`${path}/${what}`)} />`;
  const forMatch = html`
    <${Row} title="Play again" detail="The same players, options and clock" work=${() => playAgain(path)} />
    ${exported("Export as a web page", "Its moves, diagrams and photos, for anyone to read", "page")}
    ${exported("Export as a file", "All of it, for another Icewatch", "export")}
    ${exported("Export the turns as text", "A written record", "record")}`;
  return html`
    <small>${dotted(names.join(", "), date)}</small>
    <${Field} label="Note"><${Input} tag="textarea" rows="3" maxlength="2000" value=${typed} set=${setTyped} /><//>
    <${Button} class="primary" work=${save} disabled=${typed === note}>Save the note<//>
    <div class="list">
      ${kind === "match" && forMatch}
      ${kind === "score" && exported("Save the marked picture", "", "picture")}
    </div>`;
}
