"""A piece that stays hidden, and a tower that stays misread, do not count against the truth again."""

from dataclasses import replace

import pytest

from referee.scene.evidence import Evidence
from referee.scene.fit import PLAIN, Fit
from referee.scene.motion import motions
from referee.scene.view import View
from referee.tracking import Kind
from rules import registry
from rules.layout import upright
from rules.pieces import Piece
from tests.referee.matches.tables import played
from tests.referee.tracking.test_hidden_play import stacks_of
from tests.referee.tracking.test_misreadings import at, read, unexplained, watching, without

REST = "a1=g3p1; c1=y3g2c1; a3=c3p2r1; c3=r3y2g1"
TWIN = at("twin-win", f"{REST}; b2=c2r2; b1=p3; a2=y1")


def showing(state, **held):
    """Its table, as read with these places holding otherwise."""
    layout = state.layout()
    towers = {name: [upright(*map(Piece.parse, codes.split()))] if codes else [] for name, codes in held.items()}
    return read(replace(layout, places=tuple(p.holding(towers.get(p.name, p.stacks)) for p in layout)).tidy())


def likeliest(tracker):
    """The position that it has taken, or the first that it offers."""
    offered = (choice.play.end for choice in (tracker.pending.choices if tracker.pending else ()) if choice.play)
    return next(offered, tracker.state)


def test_a_foul_onto_a_misread_tower_is_called():
    state = played(registry.find("twin-win").start(), "1 move g1 c3 c2", "1 move y1 b2 b3")
    tracker = watching(state, showing(state, c3="r3 r2"))
    tracker.see(showing(state, c3="r3 r2 p1", a1="g3 c2"), mounted=True)
    assert tracker.pending.kind is Kind.FOUL and "arrow" in tracker.pending.rule
    tracker.answer(0)
    assert "c3=r3y2p1" in tracker.state.position()


def test_a_piece_that_could_not_be_seen_is_followed_to_where_it_shows():
    state = played(at("give-or-take", "set-1=y1,r3; set-2=g2; bank=y1y1,g2g2,r3r3"), "0 roll S")
    small = next(stack for stack in stacks_of(state, "set-1") if stack.pieces == (Piece.parse("y1"),))
    table = without(state.layout().tidy(), small.at)
    tracker, (x, y) = watching(state, read(table)), stacks_of(state, "set-2")[0].at
    tracker.see(read(replace(table, stacks=(*table.stacks, replace(small, at=(x + 30, y))))), mounted=True)
    assert likeliest(tracker) == played(state, "1 move 1 set-1 set-2")


def test_a_piece_that_could_not_be_seen_is_taken_when_it_turns_up_aside():
    state = played(registry.find("iceglotz").start(), "1 put 3 c3 north", "2 put 3 f6 east")
    tracker, after = watching(state), played(state, "1 take-back c3")
    tracker.see(showing(state, c3=""))
    tracker.restart(state, corrected=True)
    tracker.see(showing(after), mounted=True)
    assert likeliest(tracker) == after


@pytest.mark.parametrize("spot", [(0, 0), (-9, 12)], ids=["under a Large", "behind one"])
def test_a_hidden_piece_grows_no_less_likely_while_nothing_changes(spot):
    state = played(registry.find("launchpad-23").start(), "1 choose c1", "2 choose y3", "0 roll S,red", "1 add r1")
    state = played(state, "1 end-turn", "0 roll L,green")
    table = replace(without(state.layout().tidy(), stacks_of(state, "b2")[0].at), eye=(-300, -400, 450))
    tracker = watching(state, replace(table, stacks=(*table.stacks, upright(Piece.parse("r1"), at=spot))))
    large, paid = upright(Piece.parse("g3"), at=(1.8 * spot[0], -0.2 * spot[1])), []
    for number in range(3):
        spare = upright(Piece.parse("k1"), at=(300, 10 * number))
        tracker.see(replace(table, stacks=(*table.stacks, large, spare)), mounted=True)
        paid += [each.cost for key, each in tracker._follower._beam[0].scene.unseen.items() if key.place == "b2"]
    assert len(paid) == 3 and paid[0] == pytest.approx(paid[-1])


def cost_of_reading(state, **held):
    return unexplained(watching(TWIN, showing(TWIN)), showing(state, **held), state)


def test_what_shows_under_the_rim_of_a_larger_piece_is_expected_to_be_misread():
    perched = at("twin-win", f"{REST}; b2=c2r2p3; a2=y1")
    assert cost_of_reading(perched, b2="p3") < PLAIN < cost_of_reading(perched, b2="c2 g3")


def test_a_covered_piece_that_shows_through_costs_less_than_one_that_is_not_there():
    covering, bare = (at("twin-win", f"{REST}; {rest}") for rest in ("b2=r2p3; b1=c2; a2=y1", "b2=p3; b1=c2r2; a2=y1"))
    assert cost_of_reading(covering, b2="r3 p3") + 1 < cost_of_reading(bare, b2="r3 p3")


def test_a_camera_that_has_not_moved_is_less_likely_to_misread_a_stack_in_a_new_way():
    tracker = watching(TWIN, showing(TWIN))
    tracker.see(showing(TWIN, b2="c2 g2"), mounted=True)
    scene, table = tracker._follower._beam[0].scene, showing(TWIN, b2="r3 y2 g2")
    still = Fit(Evidence(scene, view := View(table), motions(scene.view, view, mounted=True)[0]), TWIN.layout())
    assert still.unexplained > PLAIN > unexplained(tracker, table, TWIN)
