"""What a player does on a page."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from referee.people import Seat
from rules import registry

expect.set_options(timeout=90_000)


def started(server, game, **terms):
    """`game` is its id, or a position."""
    state = registry.find(game).start() if isinstance(game, str) else game
    return f"matches/{server.library.start(state, [Seat('South'), Seat('North')], **terms).id}"


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name).last.tap()


def move(page, *places):
    expect(page.locator(".controls")).to_contain_text("Tap or drag")
    for place in places:
        page.locator(f"[data-place={place}]").tap()


def shows(page, heading):
    expect(page.get_by_role("heading", name=heading)).to_be_visible()


def send(page, label, jpeg):
    page.get_by_label(label, exact=False).first.set_input_files(
        {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": jpeg}
    )


def check_accessible(page):
    """No serious finding from axe-core in either theme, and nothing wider than the narrowest phone."""
    page.set_viewport_size({"width": 320, "height": 700})
    page.evaluate(f"() => {{ if (!window.axe) {{ {Axe().axe_script} }} }}")
    for theme, only in (("dark", {"runOnly": ["color-contrast"]}), ("light", {})):
        page.emulate_media(color_scheme=theme)
        found = page.evaluate("(only) => axe.run(document, { resultTypes: ['violations'], ...only })", only)
        serious = [each for each in found["violations"] if each["impact"] in ("serious", "critical")]
        assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == [], (page.url, theme)
    assert page.evaluate("document.documentElement.scrollWidth") <= 320, page.url
    cut_off = "nodes => nodes.filter(node => node.scrollWidth > node.clientWidth).map(node => node.outerHTML)"
    assert page.locator("body, main, dialog, .list").evaluate_all(cut_off) == [], page.url
