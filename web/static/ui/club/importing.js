// @ts-check
// Importing saved games and records, a file at a time so that the page can show how far it has got.

import { api, form, today } from "../../api.js";
import { useState } from "../../vendor/hooks.js";
import { List } from "../controls.js";
import { html } from "../html.js";
import { counted } from "../words.js";
import { FileButton, messageOf, panel } from "./parts.js";

/** @import { ImportedFile } from "api-answers" */

/**
 * @param {File} file
 * @returns {Promise<ImportedFile[]>} A zip file has several.
 */
async function send(file) {
  try {
    const answer = await api("POST", "/imports", form({ file, date: today() }));
    return answer.files ?? [{ name: file.name, match: answer.id, new: answer.new, message: "" }];
  } catch (error) {
    return [{ name: file.name, match: null, new: false, message: messageOf(error) }];
  }
}

/** @param {{ imported: () => void }} props */
export function ImportButton({ imported }) {
  const [progress, setProgress] = useState("");
  /** @param {File[]} files */
  async function importAll(files) {
    const from = location.hash;
    /** @type {ImportedFile[]} */
    const fates = [];
    for (const [at, file] of files.entries()) {
      setProgress(`Importing ${at + 1} of ${files.length}…`);
      fates.push(...(await send(file)));
    }
    setProgress("");
    if (fates.length === 1 && fates[0]?.new && location.hash === from) location.hash = `/matches/${fates[0].match}`;
    else panel("What was imported", () => html`<${Report} fates=${fates} />`);
    imported();
  }
  return html`<${FileButton} many kind="grow" work=${importAll}>${progress || "Import saved games or records"}<//>`;
}

/** @param {{ fates: ImportedFile[] }} props */
function Report({ fates }) {
  const added = fates.filter((fate) => fate.new);
  const known = fates.filter((fate) => fate.match && !fate.new);
  const refused = fates.filter((fate) => !fate.match);
  const rows = [...refused, ...known].map(({ name, match, message }) => {
    const told = html`<span class="grow"><b>${name}</b><small>${message || "It was here already."}</small></span>`;
    return match ? html`<a class="row" href="#/matches/${match}">${told}</a>` : html`<div class="row">${told}</div>`;
  });
  return html`
    <p>${counted(added.length, "new game")}, ${known.length} already here, and ${refused.length} refused.</p>
    <${List} rows=${rows} />`;
}
