// The score of a finished table, with every tower marked on the photo and open to correction.

import { api, form } from "../api.js";
import { CAMERA, button, capital, fileButton, h, header, icon, put, redraw } from "../dom.js";
import { editStacks } from "../editor.js";
import { drawPhoto } from "../photo.js";
import { COLOURS, stackFigure, stackName } from "../pieces.js";

export async function score(page, leaving, id) {
  const main = h("main.split");
  const correct = async (index, pieces) => draw(await api("PUT", `/scores/${id}/stacks/${index}`, { pieces }));
  const edit = ({ index, pieces }) =>
    editStacks("This tower, from the top down", [{ pieces }], { Save: (stacks) => correct(index, stacks[0]?.pieces ?? []) }, { one: true });
  const worth = (stack) => (stack.owner ? `${capital(stack.owner)} ${stack.points}` : "");

  function draw(card) {
    const doubted = (stack) => card.doubts.some((doubt) => doubt.stack === stack.index);
    const marks = card.stacks.filter((stack) => card.photo.marks[stack.index]).map((stack) => ({
      ...stack,
      outline: card.photo.marks[stack.index].outline,
      label: `${worth(stack)}: ${stackName(stack)}`,
      colour: stack.owner ?? "plain",
      doubt: doubted(stack),
      badge: (stack.owner ? `${COLOURS[stack.owner]} ${stack.points}` : "") + (doubted(stack) ? "?" : ""),
    }));
    const winners = card.winners.map(capital).join(" and ");
    const verdict = card.winners.length > 1 ? `${winners} tie` : winners ? `${winners} ${card.doubts.length ? "seems to win" : "wins"}` : "No winner";
    const total = ([name, points]) =>
      h("div.seat", { class: card.winners.includes(name) && "acting" }, name in COLOURS && h(`span.swatch.${name}`), h("span.grow", {}, capital(name)), h("b.points", {}, `${points}`));
    const doubt = ({ text, stack, alternatives }) =>
      h("section.alert.question", {}, h("p.line", {}, icon("question"), h("span.grow", {}, text)),
        stack !== null && alternatives.length > 0 && h("div.towers", {}, alternatives.map((pieces) =>
          button(pieces.length ? stackFigure({ pieces }, false, 1.6) : "Nothing", () => correct(stack, pieces), "tower"))));
    const tower = (stack) => button([stackFigure(stack, false, 1.5), h("small", {}, worth(stack), doubted(stack) && "?")], () => edit(stack), "tower");
    redraw(main,
      h("div.column", {}, h("h2.status", { role: "status" }, verdict), h("div.seats", {}, Object.entries(card.scores ?? {}).map(total)), drawPhoto(card.photo, marks, edit)),
      h("div.column", {},
        card.doubts.map(doubt),
        h("section.card", {}, h("small", {}, "Tap a tower, here or in the photo, to correct it."), h("div.towers", {}, card.stacks.map(tower)),
          button("Add a missed tower", () => edit({ index: card.next_index, pieces: [{ colour: card.winners[0] in COLOURS ? card.winners[0] : "red", size: "large" }] }), "plain")),
      ),
    );
    return card;
  }

  const { game } = draw(await api("GET", `/scores/${id}`));
  const again = async (photo) => draw(await api("POST", `/scores/${id}/photo`, form({ photo })));
  const afresh = async (photo) => location.replace(`#/scores/${(await api("POST", "/scores", form({ photo, game: game.id }))).id}`);
  put(page, header(game.name), main,
    h("footer", {}, fileButton("Add another view", CAMERA, again, "grow"), fileButton([icon("camera"), "New table"], CAMERA, afresh, "primary.grow")));
}
