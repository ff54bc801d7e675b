"""What may be the camera's mistake is asked about or passed over, and nobody is accused of it."""

from dataclasses import replace

import pytest

from referee.tracking import Kind
from rules.layout import Site, upright
from rules.pieces import Piece
from tests.referee.matches.tables import OPENING, played
from tests.referee.tracking.test_hidden_play import FLEETS, HOMES, stacks_of
from tests.referee.tracking.test_misreadings import at, read, watching, without

SMALL_SHIP = next(stack for stack in stacks_of(FLEETS, "Player1") if stack.pieces == (Piece.parse("y1"),))


def test_pieces_that_have_only_vanished_are_no_foul():
    state = at("powerhouse", "grid-1=y1,y2,b3; grid-2=p1,p2,g3")
    table, (first, second, _) = read(state.layout().tidy()), stacks_of(state, "grid-1")
    tracker = watching(state, table)
    tracker.see(without(without(table, first.at), second.at), mounted=True)
    assert (tracker.state, tracker.pending.kind) == (state, Kind.QUESTION)


@pytest.mark.parametrize(("missed", "kind"), [(False, Kind.FOUL), (True, Kind.QUESTION)])
def test_an_illegal_move_is_only_asked_about_when_a_piece_has_just_been_missed(missed, kind):
    (gone,), (pawn,), table = stacks_of(OPENING, "b6"), stacks_of(OPENING, "b3"), OPENING.layout().tidy()
    tracker, table = watching(OPENING), without(table, gone.at) if missed else table
    tracker.see(table, mounted=True)
    moved = replace(pawn, at=OPENING.layout()["b4"].centre)
    tracker.see(replace(table, stacks=(*without(table, pawn.at).stacks, moved)), mounted=True)
    assert tracker.pending.kind is kind and "diagonally" in tracker.pending.rule


def test_a_ship_that_lies_beside_an_upright_bank_has_not_been_sacrificed():
    in_play = [stack for place in FLEETS.layout() if place.site is Site.LOOSE for stack in place.tidy().stacks]
    x, y = max(stack.at[0] for stack in in_play if stack.at[1] < 0) + 60, SMALL_SHIP.at[1]
    codes = ("y3", "y3", "b3", "b3", "r3", "r3", "g2", "g2", "y2", "r2", "b2", "b1")
    bank = [upright(Piece.parse(code), at=(x + 30 * (1 + n % 3), y + 30 * (n // 3))) for n, code in enumerate(codes)]
    table = replace(FLEETS.layout().tidy(), stacks=(*in_play, *bank))
    tracker, left = watching(FLEETS, read(table)), without(table, SMALL_SHIP.at)
    tracker.see(read(replace(left, stacks=(*left.stacks, replace(SMALL_SHIP, at=(x, y))))), mounted=True)
    assert tracker.state == FLEETS


def test_a_bank_that_has_been_counted_rightly_shows_that_a_missing_ship_was_not_sacrificed():
    state, proven = HOMES, watching(HOMES, read(HOMES.layout().tidy()))
    for move in ("1 build g1 Player1", "2 build g1 Player2", "1 trade g1 y1 Player1", "2 build g1 Player2"):
        state = played(state, move)
        proven.see(read(state.layout().tidy()), mounted=True)
    table = read(FLEETS.layout().tidy())
    untried = watching(FLEETS, table)
    for tracker in (proven, untried):
        tracker.see(without(table, SMALL_SHIP.at), mounted=True)
    assert (proven.state, proven.pending, untried.pending.kind) == (FLEETS, None, Kind.QUESTION)
