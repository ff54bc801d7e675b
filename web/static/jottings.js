// Secrets noted on this phone: goals, peeks, a hand of cards. They leave it only with a request for a hint.

import { button, capital, field, h, menu, remembered } from "./dom.js";

export function jotter(id) {
  const key = (view) => `notes-${id}-${view.viewer}`;
  /** Whatever has stopped being possible, such as a card that was played, drops out. */
  const noted = (view, { key: name, choices, most }) => (remembered.get(key(view))?.[name] ?? []).filter((value) => choices.includes(value)).slice(-most);

  function row(view, jotting, changed) {
    const values = noted(view, jotting);
    const keep = (next) => changed(remembered.set(key(view), { ...remembered.get(key(view)), [jotting.key]: next }));
    const chip = (value, place) => button(`${capital(value)} ✕`, () => keep(values.filter((_, other) => other !== place)), "chip", { "aria-label": `Remove ${value}` });
    const options = [[null, values.length < jotting.most ? "Note…" : "Change…"], ...jotting.choices.map((value) => [value, capital(value)])];
    return [field(jotting.label, menu(options, null, (value) => keep([...values, value]))), h("div.chips", {}, values.map(chip))];
  }

  let open = false;
  return {
    query: (view) => view.jottings.flatMap((jotting) => noted(view, jotting).map((value) => `&know=${encodeURIComponent(`${jotting.key}=${value}`)}`)).join(""),
    draw: (view, changed) =>
      view.jottings.length > 0 &&
      h("details.card", { open, ontoggle: ({ target }) => (open = target.open) }, h("summary", {}, "Your secrets"),
        h("small", {}, "Kept on this phone, as a reminder and for hints."), view.jottings.map((jotting) => h("div.column", {}, row(view, jotting, changed)))),
  };
}
