// Teaching Icewatch a deck or a die by showing it.

import { api } from "../api.js";
import { button, capital, confirmed, field, h, header, menu, put, redraw, toast } from "../dom.js";
import { lookButtons } from "../looking.js";
import { drawPhoto } from "../photo.js";
import { COLOURS, boxOf } from "../pieces.js";

const RANKS = ["A", 2, 3, 4, 5, 6, 7, 8, 9, 10, "J", "Q", "K"];
const DICE = {
  Pyramid: ["pyramid", "S M L SM SL ML"],
  Color: ["colour", "red yellow green cyan purple wild"],
  Treehouse: ["treehouse", "tip aim hop dig swap wild"],
  Lightning: ["lightning", "split pyramids recycle arrow bolt wild"],
  Ordinary: ["standard", "1 2 3 4 5 6"],
};
const LESSONS = [
  ...["hearts", "diamonds", "clubs", "spades", "stars"].map((suit) => [`Cards: ${suit}`, RANKS.map((rank) => ["card", `${rank}`, suit])]),
  ...["tree", "nest"].map((shape) => [`Twin Win: ${shape}s`, Object.keys(COLOURS).map((colour) => ["card", shape, colour])]),
  ...Object.entries(DICE).map(([title, [kind, faces]]) => [`${title} die`, faces.split(" ").map((face) => ["die", kind, face])]),
];

const called = ([sort, first, second]) => capital(sort === "die" ? second : `${first} of ${second}`);

/** Row by row from the far side, and from the left. */
function inReadingOrder(prints) {
  const rows = [];
  for (const print of [...prints].sort((a, b) => a.box[1] - b.box[1])) {
    const first = rows.at(-1)?.[0];
    if (!first || print.box[1] > (first.box[1] + first.box[3]) / 2) rows.push([]);
    rows.at(-1).push(print);
  }
  return rows.flatMap((row) => row.sort((a, b) => a.box[0] - b.box[0]));
}

export async function teach(page) {
  let [table, learnt] = await Promise.all([api("GET", "/table"), api("GET", "/own-set")]);
  let names = LESSONS[0][1];
  let next = 0; // A die shows one face at a time, so each photo goes on from the last.
  const [steps, found, summary] = [h("p"), h("div.column"), h("section.card")];

  function draw() {
    put(steps, names[0][0] === "die"
      ? `Stand the die with ${called(names[next])} on top, and take a photo from where the camera will be.`
      : `Lay them face up in rows, a little apart, from ${called(names[0])} at the far left to ${called(names.at(-1))}. Then take a photo.`);
    const forget = () => api("DELETE", "/own-set").then(() => location.reload());
    redraw(summary, h("h2", {}, "Learnt so far"),
      h("p", {}, `${learnt.faces} cards and faces of dice. The colours of ${learnt.colours} of your pyramids, from accepted turns and corrections.`),
      table.host && learnt.examples > 0 && [
        h("a.button", { href: "/api/own-set/examples", download: true }, `Export ${learnt.examples} corrected photos`),
        h("small", {}, "With their labels, so that real tables can improve the models. They leave this machine only if you export them."),
      ],
      table.host && button("Forget it all", () => confirmed("Forget the colours, cards, dice and corrected photos?", "Forget", forget), "plain"));
  }

  function show(look) {
    const die = names[0][0] === "die";
    const all = look.photo.prints.map((print, index) => ({ ...print, index, box: boxOf(print.outline) }));
    const prints = inReadingOrder(all.filter((print) => print.die === die));
    if (!prints.length) throw new Error(`No ${die ? "die" : "card"} can be seen. Come closer, on a plain surface.`);
    prints.forEach((print, place) => Object.assign(print, { name: names[next + place] ?? null, badge: `${place + 1}`, colour: "plain" }));
    const options = [[null, "Leave it out"], ...names.map((name) => [name, called(name)])];
    async function save() {
      const faces = prints.filter((print) => print.name).map((print) => ({ print: print.index, name: print.name }));
      learnt = await api("POST", "/own-set/faces", { look: look.id, faces });
      next = die ? (names.indexOf(faces.at(-1).name) + 1) % names.length : 0;
      put(found);
      draw();
      toast("Learnt.");
    }
    function check() {
      const renamed = prints.filter((print) => print.name && print.read_as && `${print.name}` !== `${print.read_as}`);
      if (!renamed.length) return save();
      const changes = renamed.slice(0, 3).map((print) => `Number ${print.badge} reads clearly as ${called(print.read_as)}, not ${called(print.name)}.`);
      const more = renamed.length > 3 ? ` ${renamed.length - 3} more differ too.` : "";
      return confirmed(`${changes.join(" ")}${more} Teach your names all the same?`, "Teach them", save);
    }
    put(found, drawPhoto(look.photo, prints, (print) => toast(`Read as ${print.label}`)),
      h("div.tiles", {}, prints.map((print) => field(`Number ${print.badge}`, menu(options, print.name, (name) => (print.name = name))))),
      button("Learn these", check, "primary"));
  }

  const choose = (chosen) => {
    [names, next] = [chosen, 0];
    put(found);
    draw();
  };
  draw();
  put(page, header("Teach your set", "#/settings"),
    h("main.narrow", {},
      h("section.card", {}, h("p.quiet", {}, "Ordinary cards and dice need no teaching. Teach those that Icewatch misreads."),
        field("What to teach", menu(LESSONS.map(([title, faces]) => [faces, title]), names, choose)), steps),
      found, summary),
    h("footer", {}, lookButtons(table, "Show it", show)));
}
