// Any table at all, saved with no rules and set up again.

import { api, today } from "../api.js";
import { button, capital, confirmed, field, h, header, link, put, redraw } from "../dom.js";
import { editStacks } from "../editor.js";
import { lookButtons } from "../looking.js";
import { drawPhoto, drawSight } from "../photo.js";
import { stackName } from "../pieces.js";
import { drawBoard } from "../table.js";
import { draft, forgetDrafts } from "../ui/drafts.js";

export async function savedTables(page) {
  const [table, saved] = await Promise.all([api("GET", "/table"), api("GET", "/tables")]);
  const typed = draft("typed", { name: "" });
  const name = h("input", { maxlength: 40, placeholder: "Zendo, with Friday's group", value: typed.name, oninput: () => (typed.name = name.value) });
  async function save(look) {
    const { id } = await api("POST", "/tables", { look: look.id, name: name.value, date: today() });
    forgetDrafts();
    location.hash = `/tables/${id}`;
  }
  put(page, header("Save any table"),
    h("main.narrow", {},
      h("section.card", {}, h("p", {}, "For games that Icewatch does not referee. One photo keeps every piece, and later ones check that you have set it up again."), field("What is it?", name)),
      h("div.list", {}, saved.map((each) => link(`#/tables/${each.id}`, each.name || `Table ${each.id}`, each.date)))),
    h("footer", {}, lookButtons(table, "Save", save)));
}

export async function savedTable(page, leaving, id) {
  const path = `/tables/${id}`;
  let [table, saved] = await Promise.all([api("GET", "/table"), api("GET", path)]);
  const main = h("main.narrow");

  function edit(index) {
    const { stacks } = saved.table.places.find((place) => place.name === `${index}`);
    const Save = async (corrected) => {
      saved = await api("PUT", `${path}/stacks/${index}`, { stacks: corrected });
      draw();
    };
    editStacks("This stack, from the top down", stacks, { Save });
  }

  function draw(progress, look) {
    const marks = saved.photo.marks.map((mark, index) => ({ ...mark, index, label: capital(stackName(mark)) }));
    const ticked = Object.fromEntries((progress?.placed ?? []).map((index) => [index, "target"]));
    redraw(main,
      progress && h(`section.alert.${progress.advice.length ? "waiting" : "done"}`, { role: "status" },
        h("h2", {}, progress.advice.length ? `${progress.placed.length} of ${marks.length} are in place` : "The table is set up"),
        progress.advice.length > 0 && h("ul", {}, progress.advice.map((line) => h("li", {}, line)))),
      !progress && marks.some((mark) => mark.doubt) && h("p.alert.question", {}, "Check the stacks outlined in amber before you clear the table."),
      h("div.felt", {}, drawBoard(saved.table, { marks: ticked, tap: ({ name }) => /^\d+$/.test(name) && edit(name) })),
      look ? drawSight(look.photo) : drawPhoto(saved.photo, marks.filter((mark) => mark.outline.length), (mark) => edit(mark.index)),
      h("small", {}, "Tap a stack to correct it. A piece under a larger one has to be added this way."),
      table.host && button("Delete", () => confirmed("Delete this table for good?", "Delete", () => api("DELETE", path).then(() => location.replace("#/tables"))), "plain"));
  }

  draw();
  const check = async (look) => draw(await api("POST", `${path}/check`, { look: look.id }), look);
  put(page, header(saved.name || `Table ${id}`, "#/tables"), main, h("footer", {}, lookButtons(table, "Check the set-up", check)));
}
