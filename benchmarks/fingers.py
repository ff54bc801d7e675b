"""Entering an action on a match's page by touch alone, for the browser tests and the measurements."""

from collections.abc import Mapping

from playwright.sync_api import Page

from benchmarks.serving import Phone

_TRIES = 20
_POINT_ON = """async ({ ready, place, things, button }) => {
  const named = (name, value) => `[${name}="${CSS.escape(value)}"]`;
  const all = (selector) => [...document.querySelectorAll(selector)];
  function find() {
    if (!place) return all(`.controls ${button.selector}`).filter((n) => !button.text || n.textContent === button.text);
    const at = named("data-place", place);
    const pieces = (things ?? []).flatMap((id) => all(`${at} ${named("data-thing", id)}`));
    return pieces.length ? pieces : all(at);
  }
  function pointIn(node) {
    const { left, top, width, height } = node.getBoundingClientRect();
    const shares = [0.5, 0.25, 0.75, 0.1, 0.9, 0.04, 0.96];
    const points = shares.flatMap((down) => shares.map((across) => [left + across * width, top + down * height]));
    const hit = (point) => document.elementFromPoint(...point);
    // A place as a whole is tapped clear of its pieces, if it can be.
    const clear = (point) => !node.querySelector("[data-thing]") || !hit(point).closest("[data-thing]");
    const on = (point) => node.contains(hit(point));
    return points.find((point) => on(point) && clear(point)) ?? points.find(on);
  }
  const controls = () => document.querySelector(".controls");
  for (const until = performance.now() + 20000; performance.now() < until; ) {
    for (const node of controls()?.dataset.ready === `${ready}` ? find() : []) {
      if (!pointIn(node) && !document.getElementById("shield")) node.scrollIntoView({ block: "center" });
      if (pointIn(node)) return pointIn(node);
    }
    await new Promise((resolve) => setTimeout(resolve, 15));
  }
  throw new Error(`Nothing to tap for ${JSON.stringify({ ready, place, things, button })}: ${controls()?.innerText}`);
}"""


def point_on(page: Page, ready: int, target: Mapping[str, object]) -> list[float]:
    """Where a finger would tap a target, once the page is ready for the position of revision `ready`."""
    return page.evaluate(_POINT_ON, {"ready": ready, **target})


def enter(page: Page, api: Phone, path: str, text: str) -> int:
    """Tap in an action by its first gesture, and say how many taps that took. `api` has the page's cookie."""
    seat = int(text.split()[0])
    view, legal = api.ask(f"{path}?seat={seat}"), api.ask(f"{path}/actions?seat={seat}")
    action = next(action for action in legal["actions"] if action["text"] == text)
    ready, name = view["moved_at"], view["seats"][seat - 1]["name"] if seat else "The dice"
    if view["has_secrets"] and sum(each["holder"] == "you" for each in view["seats"]) > 1:
        _choose(page, ready, "Whose secrets", name if seat else "Hide")
    if len({each["seat"] for each in legal["actions"]}) > 1:
        _choose(page, ready, "Play as", name)
    gesture = action["gestures"][0]
    for number in gesture:
        target = legal["targets"][number]
        button = {"button": {"selector": f'.offer[data-target="{number}"]'}}
        page.touchscreen.tap(*point_on(page, ready, target if "place" in target else button))
    # The page asks which action was meant if those taps could also be, or begin, another.
    if not page.evaluate(f"""Boolean(document.querySelector('[data-ready="{ready}"] [data-target="-1"]'))"""):
        return len(gesture)
    verb = {"selector": '.offer[data-target="-1"]', "text": action["verb"]}
    page.touchscreen.tap(*point_on(page, ready, {"button": verb}))
    return len(gesture) + 1


def _choose(page: Page, ready: int, group: str, name: str) -> None:
    chips = f'[aria-label="{group}"] button'
    chosen = "(chips) => document.querySelector(`${chips}[aria-pressed=true]`).textContent"
    # Just after a move the last player's secrets are being hidden, which shifts the buttons, so a tap may miss.
    for _ in range(_TRIES):
        point = point_on(page, ready, {"button": {"selector": chips, "text": name}})
        if page.evaluate(chosen, chips) == name:
            return
        page.touchscreen.tap(*point)
    raise TimeoutError(f"{name} could not be chosen under {group}.")
