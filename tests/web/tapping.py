"""What a player does on a page."""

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
