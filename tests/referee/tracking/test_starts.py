"""The first picture of a match, where the rules cannot vouch for it."""

from dataclasses import replace

import pytest

from benchmarks.video import varied
from referee.tracking import Kind, Tracker
from rules import registry
from rules.layout import upright
from rules.pieces import Piece
from rules.table import Table
from tests.referee.tracking.test_misreadings import without
from vision.photos import load_photo
from vision.reader import Reader


def row(codes, x, y):
    pieces = ([Piece.parse(code[n : n + 2]) for n in range(0, len(code), 2)] for code in codes.split())
    return [upright(*each, at=(x + 32 * n, y)) for n, each in enumerate(pieces)]


def started(game_id, table):
    game = registry.find(game_id)
    tracker = Tracker(game, game.setup())
    return tracker, tracker.see(table, mounted=True)[0].text


@pytest.mark.parametrize("spares", [[], row("g3g2g1 g3g2g1", -150, -125), row("w3w2w1", 0, -190)])
def test_pieces_dealt_at_random_are_an_opening_whatever_trees_stand_by(spares):
    tracker, text = started("powerhouse", Table((*row("p1 p3 r2", -48, -125), *row("r3 r2 b1", 0, 130), *spares)))
    assert (text, tracker.pending) == ("Powerhouse is set up.", None)
    assert tracker.state.position() == "grid-1=p1,r2,p3; grid-2=b1,r2,r3"


def test_a_piece_more_than_was_dealt_is_a_game_under_way():
    tracker, _ = started("powerhouse", Table((*row("p1 p3 r2 y1", -48, -125), *row("r3 r2 b1", 0, 130))))
    assert tracker.state.position() == "grid-1=p1,y1,r2,p3; grid-2=b1,r2,r3"


def test_an_opening_less_one_piece_is_checked_since_that_piece_may_have_been_missed():
    tracker, _ = started("powerhouse", Table((*row("p1 p3 r2", -48, -125), *row("r3 r2", 0, 130))))
    assert tracker.pending.kind is Kind.QUESTION and "drawn right" in tracker.pending.text


def test_a_spare_tree_is_not_taken_for_the_area_of_a_game_under_way():
    stacks = (*row("r3 b2", -150, -70), *row("w3w2w1", 0, -124), *row("b3 g2", 100, 75))
    assert len([piece for grid in started("powerhouse", Table(stacks))[0].state.grids for piece in grid]) == 4


def test_nests_that_are_read_as_piles_do_not_keep_a_game_from_starting():
    opening = registry.find("volcano").start(seed=3)
    table = opening.layout().tidy()

    def miscounted(stack):
        pile = replace(stack, pieces=stack.pieces[-1:] * 2)
        return replace(pile, odds=replace(pile.chances, heights={1: 0.02, 2: 0.98}))

    nests = [stack for stack in table.stacks if len(stack.pieces) == 3][:10]
    tracker, _ = started(
        "volcano", replace(table, stacks=tuple(miscounted(s) if s in nests else s for s in table.stacks))
    )
    assert tracker.state.position() == opening.position() and tracker.pending.kind is Kind.QUESTION


def test_a_start_that_supposes_a_covered_piece_is_checked():
    table = registry.find("looney-ludo").start().layout().tidy()
    pair = next(stack for stack in table.stacks if stack.pieces == (Piece.parse("r3"), Piece.parse("b1")))
    large = replace(pair, pieces=pair.pieces[:1])
    unsure = replace(large, odds=replace(large.chances, heights={1: 0.6, 2: 0.4}))
    tracker, text = started("looney-ludo", replace(table, stacks=(*without(table, pair.at).stacks, unsure)))
    assert "from the position on the table" in text and tracker.pending.kind is Kind.QUESTION


def test_a_first_move_that_is_badly_read_is_not_taken_for_the_opening_again(shared, tmp_path):
    reader, stills = Reader(), varied(shared / "renders/volcano-a", tmp_path / "stills", 250)
    opening = reader.read(load_photo(stills / "00.jpg"), prints=False, lines=True)
    tracker, _ = started("volcano", opening.table)
    moved = reader.read(load_photo(stills / "01.jpg"), like=opening, prints=False, lines=True)
    assert {event.kind for event in tracker.see(moved.table, mounted=True)} & {Kind.TURN, Kind.QUESTION}
