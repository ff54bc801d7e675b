// @ts-check
// A hint, given away a step at a time.

import { api } from "../../api.js";
import { html } from "../html.js";
import { useStateUntil } from "./following.js";
import { knownForHints } from "./jottings.js";
import { Explained } from "./terms.js";

/** @import { HintAnswer, MatchView } from "api-answers" */
/** @typedef {ReturnType<typeof useHint>} Hinting */

/**
 * @param {MatchView} view
 * @param {number} seat
 */
export function useHint(view, seat) {
  const [hint, setHint] = useStateUntil(
    `${view.moved_at} ${view.viewer}`,
    /** @type {(HintAnswer & { step: number }) | null} */ (null),
  );
  const ask = async () =>
    setHint({ ...(await api("GET", `/matches/${view.id}/hint?seat=${seat}${knownForHints(view)}`)), step: 0 });
  return { hint, ask, more: () => hint && setHint({ ...hint, step: hint.step + 1 }), close: () => setHint(null) };
}

/** @param {{ view: MatchView, hinting: Hinting }} props */
export function Hint({ view, hinting: { hint, more, close } }) {
  if (!hint) return null;
  const [text = "", last] = [hint.steps[hint.step], hint.step === hint.steps.length - 1];
  return html`
    <section class="alert waiting" role="status">
      <p><${Explained} text=${text} terms=${view.terms} /></p>
      ${hint.warnings.filter((warning) => warning !== text).map((warning) => html`<small>${warning}</small>`)}
      ${last && html`<small>${hint.why}</small>`}
      <div class="chips">
        ${!last && html`<button type="button" class="minor" onClick=${more}>Tell me more</button>`}
        <button type="button" class="minor" onClick=${close}>Hide</button>
      </div>
    </section>`;
}
