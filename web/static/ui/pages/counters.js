// @ts-check
// Pyramids as score counters for any other game.

import { api, form } from "../../api.js";
import { capital, toast } from "../../dom.js";
import { editStacks } from "../../editor.js";
import { drawPhoto } from "../../photo.js";
import { stackFigure, stackName } from "../../pieces.js";
import { useState } from "../../vendor/hooks.js";
import { Drawn, FileButton, Swatch } from "../club/parts.js";
import { Button, Header, Icon } from "../controls.js";
import { html, mount } from "../html.js";

/** @import { ScoreMark, ScorePhoto, ScorePiece } from "api-answers" */
/**
 * @typedef {object} Look
 * @property {string} id
 * @property {ScorePhoto & { prints: { label: string }[] }} photo
 * @property {Record<string, number>} counters
 * @property {string[]} doubts
 */

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} leaving
 */
export async function counters(page, leaving) {
  const { cameras } = await api("GET", "/table");
  mount(page, leaving, html`<${CountersPage} camera=${cameras.length > 0} />`);
}

/** @param {{ camera: boolean }} props */
function CountersPage({ camera }) {
  const [look, setLook] = useState(/** @type {Look | null} */ (null));
  /** @param {File[]} files */
  const count = async ([photo]) => setLook(await api("POST", "/looks", form({ photo })));
  return html`
    <${Header} title="Count a score" />
    <main class="narrow">
      ${look && html`<${Count} key=${look.id} look=${look} />`}
      <p class="card">
        Give each player a colour. A Small counts 1, a Medium 5 and a Large 25. Leave no piece under a larger one, and
        keep spare pieces out of the picture.
      </p>
    </main>
    <footer>
      ${camera && html`<${Button} class="grow" work=${() => count([])}>Use the table's camera<//>`}
      <${FileButton} kind="primary grow" work=${count}><${Icon} name="camera" />Count<//>
    </footer>`;
}

/** @param {{ look: Look }} props */
function Count({ look: { id, photo, counters, doubts } }) {
  const [totals, setTotals] = useState(counters);
  const [stacks, setStacks] = useState(photo.marks.map((mark) => mark.pieces));

  /** @param {number} index */
  function edit(index) {
    /** @param {{ pieces: ScorePiece[] }[]} edited */
    async function Save(edited) {
      const changed = Object.assign([...stacks], { [index]: edited[0]?.pieces ?? [] });
      const corrections = changed
        .map((pieces, at) => ({ index: at, pieces }))
        .filter((each) => each.pieces !== photo.marks[each.index]?.pieces);
      setTotals((await api("POST", "/counters", { look: id, corrections })).counters);
      setStacks(changed);
    }
    const pieces = stacks[index] ?? [{ colour: Object.keys(totals)[0] ?? "red", size: "small" }];
    editStacks("This stack, from the top down", [{ pieces }], { Save }, { one: true });
  }

  const shown = stacks.map((pieces, index) => ({ pieces, index })).filter(({ pieces }) => pieces.length);
  const outlined = shown.flatMap(({ pieces, index }) =>
    photo.marks.slice(index, index + 1).map(({ outline }) => ({ outline, index, label: stackName({ pieces }) })),
  );
  const marks = [...photo.prints, ...outlined].map((mark) => ({ ...mark, label: capital(mark.label) }));
  /** @param {{ index?: number, label: string }} mark */
  const tap = ({ index, label }) => (index === undefined ? toast(label) : edit(index));
  const seats = Object.entries(totals).map(
    ([colour, points]) => html`
      <div class="seat">
        <${Swatch} colour=${colour} /><span class="grow">${capital(colour)}</span><b class="points">${points}</b>
      </div>`,
  );
  const figures = shown.map(
    ({ pieces, index }) => html`
      <${Button} key=${index} class="tower" work=${() => edit(index)}>
        <${Drawn} draw=${() => stackFigure({ pieces }, false, 1.5)} of=${pieces} />
      <//>`,
  );
  return html`
    <div role="status">
      ${shown.length ? html`<div class="seats">${seats}</div>` : html`<p class="alert question">No pyramids can be seen.</p>`}
    </div>
    ${doubts.map((doubt) => html`<p class="alert question">${doubt}</p>`)}
    <${Drawn} draw=${() => drawPhoto(photo, marks, tap)} of=${stacks} />
    <section class="card">
      <small>Tap a stack, here or in the photo, to correct it.</small>
      <div class="towers">${figures}</div>
      <${Button} class="plain" work=${() => edit(stacks.length)}>Add a missed stack<//>
    </section>`;
}
