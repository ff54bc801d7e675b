// Entering any game's action by touch: each tap on the table or on a chip narrows the legal actions, down to one.

import { button, capital, h } from "./dom.js";
import { COLOURS, stackFigure } from "./pieces.js";

const FEW = 5;

export class Entry {
  constructor(actions = []) {
    this.actions = actions;
    this.clear();
  }

  clear() {
    this.left = this.actions;
    this.tapped = [];
    this.narrowed = false;
  }

  /** Returns the action, if this was the tap on where a piece goes and nothing else could be meant. */
  tap(name) {
    if (this.tapped.at(-1) === name) return this.clear();
    const inOrder = this.left.filter((action) => action.places[this.tapped.length] === name);
    if (!inOrder.length && (this.tapped.length || this.narrowed)) {
      this.clear();
      return this.tap(name);
    }
    this.left = inOrder.length ? inOrder : this.left.filter((action) => action.places.includes(name));
    this.tapped.push(name);
    return this.tapped.length > 1 && this.left.length === 1 ? this.left[0] : undefined;
  }

  marks() {
    const next = this.tapped.length || this.narrowed ? this.left.map((action) => action.places[this.tapped.length]) : [];
    return Object.fromEntries([...next.filter(Boolean).map((name) => [name, "target"]), ...this.tapped.map((name) => [name, "chosen"])]);
  }

  /** A few actions are offered whole. Many are offered by the first thing in which they differ. */
  draw(play, changed) {
    const whole = (action) => button(action.says, () => play(action), "action", { "data-action": action.text });
    const depth = this.left[0]?.steps.findIndex(([, word], at) => this.left.some((action) => action.steps[at]?.[1] !== word));
    const distinct = new Set(this.left.map((action) => action.says)).size === this.left.length;
    if (!(depth >= 0) || (this.left.length <= FEW && distinct)) return this.left.length ? [h("small", {}, "Tap to play:"), this.left.map(whole)] : [];
    const groups = new Map();
    for (const action of this.left) {
      const word = action.steps[depth][1];
      if (!groups.has(word)) groups.set(word, []);
      groups.get(word).push(action);
    }
    const chip = ([word, actions]) =>
      button(labelled(word), () => {
        if (actions.length === 1 && actions[0].steps.length === depth + 1) return play(actions[0]);
        Object.assign(this, { left: actions, narrowed: true });
        changed();
      }, "chip");
    const asked = this.left[0].steps.slice(0, depth + 1).map(([name, word], at) => (at < depth ? word : `${name}?`));
    return [h("small", {}, asked.map(capital).join(" › ")), h("div.chips.scrolling", {}, sorted([...groups]).map(chip))];
  }
}

/** Squares, ranks and numbers are easier to find in order. Words keep the order that the game gave them. */
const sorted = (groups) => (groups.every(([word]) => word.length <= 3) ? groups.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true })) : groups);

function labelled(word) {
  const [, colour, size] = /^(\w+) (Small|Medium|Large)$/.exec(word) ?? [];
  return [colour in COLOURS && h("span", { "aria-hidden": true }, stackFigure({ pieces: [{ colour, size: size.toLowerCase() }] }, false, 0.9)), /\d/.test(word) ? word : capital(word)];
}
