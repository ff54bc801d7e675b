"""Icewatch answers the offer of a draw."""

import pytest

from referee.people import COMPUTER, Seat
from rules import registry

pytestmark = pytest.mark.slow


def offered(server, guest, position, to_move=1):
    """The match once South has offered a draw, and Icewatch has said or done something."""
    game = registry.find("martian-chess")
    state = game.from_position(game.setup(first=to_move), position)
    path = f"/matches/{server.library.start(state, [Seat('South'), Seat(COMPUTER.name, COMPUTER.id)]).id}"
    view = guest.ask(f"{path}/actions", {"revision": 0, "action": "1 agree-draw"})
    return path, until(guest, path, view, lambda view: view["over"] or view["notices"])


def until(guest, path, view, test):
    for _ in range(6):
        view = view if test(view) else guest.ask(f"{path}?after={view['tag']}")
    return view


def test_it_agrees_when_it_is_losing_and_an_undo_takes_back_the_offer_too(server, guest):
    path, view = offered(server, guest, "..../..../..../...1/1.../..../..../....")
    assert view["notes"] == ["The players agreed to a draw."]
    view = guest.ask(f"{path}/undo", {"revision": view["revision"]})
    assert not view["over"] and not any(seat["offers_draw"] for seat in view["seats"])


def test_it_declines_when_it_is_winning_even_while_it_thinks_and_says_so_until_the_next_move(server, guest):
    path, view = offered(server, guest, "3..3/3..3/..../..../..../..../..../1.11", to_move=2)
    view = until(guest, path, view, lambda view: view["turn"] == 1 and view["notices"])
    assert view["notices"][0].startswith("Icewatch declines the draw.") and view["turn"] == 1
    move = guest.ask(f"{path}/actions")["actions"][0]["text"]
    assert guest.ask(f"{path}/actions", {"revision": view["revision"], "action": move})["notices"] == []
