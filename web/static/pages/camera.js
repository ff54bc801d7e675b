// Aiming the server's camera.

import { api, pause } from "../api.js";
import { button, h, header, put } from "../dom.js";
import { drawSight } from "../photo.js";

const REFRESH_MS = 400;
const BEST_DEGREES = [45, 60];

function angleAdvice(degrees) {
  const [low, high] = BEST_DEGREES;
  const advice = degrees < low - 5 ? "Raise it, or tall pieces will hide others." : degrees > high + 5 ? "Lower it, so that it sees the sides of stacks." : "That is good.";
  return `The camera looks down at about ${degrees}°. ${advice}`;
}

export async function camera(page, leaving, number = 0) {
  const picture = h("img.photo", { alt: "What the camera sees", hidden: true });
  const problem = h("p.alert.question", { hidden: true });
  const findings = h("div.column", { role: "status" });

  async function check() {
    const reading = await api("GET", `/camera/reading?camera=${number}`);
    const count = reading.marks.reduce((sum, mark) => sum + mark.pieces.length, 0);
    const lines = [`Pyramids found: ${count}. Is that all of them?`, count > 0 && angleAdvice(reading.elevation), reading.rotation > 0 && `The camera is ${reading.rotation === 180 ? "upside down" : "on its side"}. Icewatch turns its pictures the right way up.`, ...reading.advice];
    put(findings, h("ul.card", {}, lines.filter(Boolean).map((line) => h("li", {}, line))), drawSight(reading));
  }

  (async () => {
    while (!leaving.aborted) {
      const next = new Image();
      next.src = `/api/camera/picture?camera=${number}&at=${Date.now()}`;
      const arrived = await next.decode().then(() => true, () => false);
      if (arrived) picture.src = next.src;
      else problem.textContent = await api("GET", "/table").then(({ cameras }) => cameras.filter((each) => each.number === Number(number)).map((each) => each.hidden || each.problem)[0] || "The camera has sent no picture.", (error) => error.message);
      [picture.hidden, problem.hidden] = [!arrived, arrived];
      await pause(document.hidden || !arrived ? 5 * REFRESH_MS : REFRESH_MS);
    }
  })();

  put(page, header("Aim the camera"),
    h("main.narrow", {}, problem, picture, findings,
      h("ol.card", {},
        h("li", {}, `Mount it on any side of the table, looking down at ${BEST_DEGREES.join(" to ")} degrees.`),
        h("li", {}, "Come as close as keeps the whole game in view."),
        h("li", {}, "Light the table evenly, with no lamp shining back at the lens."),
        h("li", {}, "Set out some pyramids of all three sizes, and check."),
      )),
    h("footer", {}, button("Check the view", check, "primary.grow")),
  );
}
