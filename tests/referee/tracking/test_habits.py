"""Players' habits, which make one explanation of a picture likelier than another."""

from dataclasses import replace

import pytest

from referee.core.steps import Continuation
from referee.search.lines import Line
from referee.tracking import Kind
from rules import registry
from rules.layout import upright
from rules.pieces import Piece
from tests.referee.matches.tables import played
from tests.referee.tracking.test_hidden_play import stacks_of
from tests.referee.tracking.test_misreadings import at, read, watching, without

TURNS = [
    ("1 move g1 c3 c2", "1 move y1 b2 b3"),
    ("2 move c1 c1 b1", "2 move p1 a1 a2"),
    ("1 move r2 b2 c2", "1 move c1 b1 a1"),
]


@pytest.mark.parametrize("pausing", [True, False])
def test_it_learns_whether_players_pause_between_the_steps_of_a_turn(pausing):
    state = registry.find("twin-win").start()
    tracker = watching(state)
    for turn in TURNS:
        for steps in zip(turn) if pausing else [turn]:
            state = played(state, *steps)
            tracker.see(read(state.layout().tidy()), mounted=True)
        state = tracker.state
    begun = tracker._follower._beam[0].line.seen(state.parse_action("2 move r1 a3 b3"))
    assert (replace(begun, fresh=()).cost_of_a_step < begun.cost_of_a_step) == pausing


def test_a_capture_that_is_put_with_the_others_at_the_very_edge_of_the_board_is_not_on_it():
    state = at("martian-chess", "a1=r3; b4=r3; c2=r1; b5=b2; d8=b3; c7=b1; a7=b1; a2=r2; b7=b2")
    table, (mover,), (taken,) = state.layout().tidy(), stacks_of(state, "b4"), stacks_of(state, "b5")
    heap = upright(Piece.parse("b1"), at=(74, -18))
    tracker, left = watching(state, replace(table, stacks=(*table.stacks, heap))), without(table, mover.at)
    stacks = (*without(left, taken.at).stacks, heap, replace(mover, at=taken.at), replace(taken, at=(68, -48)))
    events = tracker.see(replace(table, stacks=stacks), mounted=True)
    assert [event.kind for event in events] == [Kind.TURN] and "takes the Drone on b5" in events[0].text


def test_a_move_that_wins_is_likelier_than_one_that_does_not():
    state = played(at("give-or-take", "set-1=r3,r3; set-2=g2; bank=y1y1y1,g2g2,r3"), "0 roll L")
    line = Line(Continuation(state))
    wins, goes_on = (line.seen(state.parse_action(f"1 move 3 bank {to}")) for to in ("set-1", "set-2"))
    assert wins.state.outcome() and wins.cost < goes_on.cost
