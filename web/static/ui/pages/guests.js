// @ts-check
// The two codes, and who has joined with them. For hosts.

import { api } from "../../api.js";
import { capital } from "../../dom.js";
import { useState } from "../../vendor/hooks.js";
import { useAnswer } from "../answer.js";
import { ask } from "../ask.js";
import { Button, Header, List, Row, Topic } from "../controls.js";
import { html, mount } from "../html.js";
import { counted } from "../words.js";

/** @import { Guests, JoinedGuest } from "api-answers" */
/** @import { Change } from "../answer.js" */
/** @import { Choice } from "../ask.js" */
/** @typedef {"table" | "host"} Which */

const CODES = { table: "the table's code", host: "the host's code" };
const AFTER_A_CHANGE =
  "Once a code is changed, printed QR cards and links with the old one stop working. Those who have joined stay.";

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} leaving
 */
export async function guests(page, leaving) {
  mount(page, leaving, html`<${GuestsPage} first=${await api("GET", "/guests")} />`);
}

/** @param {{ first: Guests }} props */
function GuestsPage({ first }) {
  const [door, change] = useAnswer("/guests", first);
  const hostsFirst = [...door.guests].sort((a, b) => Number(b.host) - Number(a.host));
  const rows = hostsFirst.map((guest) => html`<${GuestRow} key=${guest.number} guest=${guest} change=${change} />`);
  const others = door.guests.filter((guest) => !guest.host).length;
  return html`
    <${Header} title="Guests and codes" />
    <main class="narrow">
      <${Code} which="table" code=${door.code} change=${change} />
      <${Code} which="host" code=${door.host_code} change=${change} />
      <${Topic} title="Who has joined" help="Hosts first, then the newest. Each browser is one guest.">
        <${List} rows=${rows} />
        ${others > 0 && html`<${Button} work=${() => removeAll(others, change)}>Remove all guests<//>`}
      <//>
    </main>`;
}

/** @param {{ which: Which, code: string, change: Change }} props */
function Code({ which, code, change }) {
  const title = capital(CODES[which]);
  const help = `Anyone who has it can ${which === "host" ? "be a host" : "join"}.`;
  // Others may be looking at the phone, so each new code of the host's starts hidden too.
  const [revealed, reveal] = useState("");
  const shown = which === "table" || revealed === code;
  const toggle = () => reveal(shown ? "" : code);
  const confirm = () =>
    ask(
      `Change ${CODES[which]}?`,
      [AFTER_A_CHANGE],
      [
        {
          label: "Change the code",
          kind: "danger",
          work: () => change("POST", `/codes/${which}`),
          done: "The code is changed.",
        },
      ],
    );
  return html`
    <section class="card entry-code" aria-label=${title}>
      <div class="line">
        <div class="grow"><h2>${title}</h2><small>${help}</small></div>
        <${Button} class="chip" aria-label="Change ${CODES[which]}" work=${confirm}>Change<//>
      </div>
      <div class="line">
        <p class="code grow" aria-hidden=${!shown}>${shown ? code : "•".repeat(code.length)}</p>
        ${which === "host" && html`<${Button} class="chip" work=${toggle}>${shown ? "Hide" : "Show"}<//>`}
      </div>
    </section>`;
}

/** @param {JoinedGuest} guest */
const nameOf = (guest) => guest.names[0] ?? `Guest ${guest.number}`;

/** @param {JoinedGuest} guest */
function about({ names, number }) {
  if (!names.length) return "Has not sat under any name";
  return `Guest ${number}${names.length > 1 ? ` · also ${names.slice(1).join(", ")}` : ""}`;
}

/** @param {{ guest: JoinedGuest, change: Change }} props */
function GuestRow({ guest, change }) {
  const choices = guest.you
    ? [
        { label: "Stop being a host", work: () => stepDown(guest) },
        { label: "Remove this phone", work: () => leave(guest) },
      ]
    : [
        guest.host && { label: "Demote to guest", work: () => demote(guest, change) },
        !guest.host && { label: "Make a host", work: () => promote(guest, change) },
        { label: "Remove", work: () => remove(guest, change) },
      ];
  const pill = guest.host && html`<span class="pill">${guest.you ? "Host · you" : "Host"}</span>`;
  const offer = () => ask(nameOf(guest), [about(guest)], choices);
  return html`<${Row} title=${nameOf(guest)} aside=${pill} detail=${about(guest)} work=${offer} />`;
}

/**
 * The same work with and without changing some codes. They change first, so that nobody rejoins in between.
 * @param {Choice} choice
 * @param {[Which, ...Which[]]} codes
 * @param {Change} change
 * @returns {Choice[]}
 */
function withNewCodes({ label, work, done }, codes, change) {
  const named = codes.length > 1 ? "both codes" : CODES[codes[0]];
  async function changeFirst() {
    for (const which of codes) await change("POST", `/codes/${which}`);
    await work();
  }
  return [
    { label: `${label} and change ${named}`, kind: "danger", work: changeFirst, done: `${done} You changed ${named}.` },
    { label: `${label} and keep the ${codes.length > 1 ? "codes" : "code"}`, work, done },
  ];
}

/**
 * @param {JoinedGuest} guest
 * @param {Change} change
 */
function promote(guest, change) {
  const work = () => change("PUT", `/guests/${guest.number}`, { host: true });
  ask(
    `Make ${nameOf(guest)} a host?`,
    [
      "A host sees both codes, and can delete games and photos, and remove anyone, you included.",
      "On their phone they then tap “I am the host”.",
    ],
    [{ label: "Make a host", kind: "primary", work, done: `${nameOf(guest)} is a host.` }],
  );
}

/**
 * @param {JoinedGuest} guest
 * @param {Change} change
 */
function demote(guest, change) {
  const work = () => change("PUT", `/guests/${guest.number}`, { host: false });
  ask(
    `Demote ${nameOf(guest)}?`,
    ["They stay as a guest, but could use the host's code to be a host again.", AFTER_A_CHANGE],
    withNewCodes({ label: "Demote", work, done: `${nameOf(guest)} is no longer a host.` }, ["host"], change),
  );
}

/**
 * @param {JoinedGuest} guest
 * @param {Change} change
 */
function remove(guest, change) {
  const work = () => change("DELETE", `/guests/${guest.number}`);
  const codes = guest.host ? "either code" : CODES.table;
  ask(
    `Remove ${nameOf(guest)}?`,
    [`They could use ${codes} to come back. Their seats stay theirs until a host frees them.`, AFTER_A_CHANGE],
    withNewCodes(
      { label: "Remove", work, done: `${nameOf(guest)} is removed.` },
      guest.host ? ["host", "table"] : ["table"],
      change,
    ),
  );
}

/**
 * @param {number} count
 * @param {Change} change
 */
function removeAll(count, change) {
  const work = () => change("DELETE", "/guests");
  ask(
    `Remove ${counted(count, "guest")}?`,
    [`Hosts stay. The others could use ${CODES.table} to come back.`, AFTER_A_CHANGE],
    withNewCodes({ label: "Remove", work, done: "Only hosts are left." }, ["table"], change),
  );
}

/**
 * Giving up your own place changes no code: you would never see the new one, and may be the only host.
 * @param {string} question
 * @param {Choice} choice
 */
function giveUp(question, choice) {
  async function work() {
    await choice.work();
    location.replace("#/");
  }
  const warning = "You will need the host's code to be a host again, so note it first. The codes do not change.";
  ask(question, [warning], [{ ...choice, kind: "danger", work }]);
}

/** @param {JoinedGuest} you */
const stepDown = (you) =>
  giveUp("Stop being a host?", {
    label: "Become a guest",
    work: () => api("PUT", `/guests/${you.number}`, { host: false }),
    done: "You are no longer a host.",
  });

/** @param {JoinedGuest} you */
const leave = (you) =>
  giveUp("Remove this phone?", {
    label: "Leave the table",
    work: () => api("DELETE", `/guests/${you.number}`),
    done: "You have left the table.",
  });
