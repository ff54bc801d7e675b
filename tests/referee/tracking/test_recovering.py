"""The tracker after a bad picture, a wrong call or a gap in what it saw."""

import math
from dataclasses import replace
from random import Random

import pytest

from benchmarks.mishaps import followed
from referee.tracking import Kind, Tracker
from rules import registry
from rules.appearance import look_alike, span
from rules.layout import Site
from rules.pieces import Size
from rules.table import Die, Table
from simulator.misreading import seen_from
from tests.referee.tracking.test_tracker import Play, kinds


def pick(play, text):
    return play.tracker.answer([choice.text for choice in play.tracker.pending.choices].index(text))


def reordered(table):
    """The same table, as another reading of it."""
    return replace(table, stacks=table.stacks[::-1])


@pytest.fixture
def chess():
    play = Play("martian-chess")
    play.play("d3-d5")
    return play


@pytest.mark.parametrize("game", ["ice-dice", "homeworlds", "looney-ludo", "ice-towers"])
def test_a_blank_picture_is_waited_out_and_forgotten(game):
    play = Play(game)
    assert kinds(play.see(Table())) == [Kind.WAITING]
    assert kinds(play.see()) == [Kind.CLEARED]
    assert play.followed


def test_a_question_ends_when_the_piece_that_was_missed_is_seen_again(chess):
    assert kinds(chess.see(chess.changed(chess.on("c8")))) == [Kind.QUESTION]
    assert kinds(chess.see()) == [Kind.CLEARED]
    assert chess.followed


@pytest.mark.parametrize(("start", "end"), [("c8", "d7"), ("b1", "a5")])
def test_a_foul_that_was_a_misreading_is_not_raised_again(chess, start, end):
    misread = chess.carried(start, end)
    assert kinds(chess.see(misread)) == [Kind.FOUL]
    pick(chess, "You misread it")
    if chess.tracker.pending:
        pick(chess, "Nothing has moved")
    assert chess.see(misread) == chess.see(reordered(misread)) == []
    assert chess.followed


@pytest.mark.parametrize("seed", range(4))
def test_many_unseen_turns_are_never_guessed_at(chess, seed):
    rng = Random(seed)
    for _ in range(9):
        chess.state = chess.state.play(rng.choice([each for each in chess.state.actions() if "move" in str(each)]))
    chess.arrange()
    chess.see()
    assert chess.tracker.pending.kind is Kind.QUESTION


@pytest.mark.parametrize("shift", [16, 32, 900])
def test_marks_from_before_the_camera_moved_give_way_to_the_board(chess, shift):
    chess.tracker, layout = Tracker.of(chess.tracker.match), chess.state.layout()
    chess.tracker.pin({name: (layout[name].centre[0], layout[name].centre[1] + shift) for name in ("a1", "d1", "d8")})
    assert chess.see() == []
    assert kinds(chess.play("a6-a4")) == [Kind.TURN]
    assert look_alike(chess.tracker.state, chess.state)


def test_a_correction_that_turns_the_board_round_is_followed(chess):
    def turned(state):
        layout = state.layout()
        squares = [place for place in layout if place.site is Site.FIXED]
        moved = {place.name: place.holding(other.stacks) for place, other in zip(squares, squares[::-1], strict=True)}
        return state.rearranged(replace(layout, places=tuple(moved.get(place.name, place) for place in layout)))

    for turn in ("b6-a5", "b1-a1", "c8-d8", "a1-b1"):
        chess.play(turn)
    chess.tracker.restart(turned(chess.state).but(turn=1), corrected=True)
    (turn,) = chess.play("d8-c8")
    assert (turn.kind, turn.text) == (Kind.TURN, "Player 1 moves a Drone from a1 to b1.")


def test_from_the_side_players_are_asked_whose_home_row_is_whose():
    play = Play("hijinks")
    tracker = Tracker(play.game, play.setup)
    tracker.see(seen_from(play.table, 90), mounted=True)
    for text in ("0 roll S", "1 move a2 b2 1"):
        play.state = play.state.play(play.state.parse_action(text))
    play.arrange()
    tracker.tell(play.state.parse_action("0 roll S"))
    assert kinds(tracker.see(seen_from(play.table, 90), mounted=True)) == [Kind.TURN, Kind.QUESTION]
    tracker.answer([choice.text for choice in tracker.pending.choices].index("Player 1 sits on the left"))
    assert tracker.state.towers == play.state.towers and not tracker.pending


def test_a_spare_piece_just_off_a_wide_space_is_not_on_it():
    play = Play("intersect")
    layout = play.state.layout()
    x, y = layout["c4"].centre
    spare = max(play.table.stacks, key=lambda stack: math.dist(stack.at, (x, y)))
    assert play.see(play.changed(spare, at=(x, y + span(layout["c4"]) / 2 + 22))) == []


def test_dice_that_are_told_and_then_seen_are_one_roll():
    play = Play("ice-dice")
    for spot, (sizes, colour, piece) in enumerate((("M", "green", "g2"), ("S", "red", "r1"))):
        roll = f"0 roll {sizes},{colour}"
        play.tracker.tell(play.state.parse_action(roll))
        for text in ("1 roll-again",) * spot + (roll, f"1 take {piece} bank"):
            play.state = play.state.play(play.state.parse_action(text))
        play.arrange()
        dice = (Die("pyramid", sizes, (200, 40 * spot)), Die("colour", colour, (240, 40 * spot)))
        play.tracker.see(replace(play.table, dice=dice), mounted=True)
        assert play.tracker.state == play.state


def test_after_a_missed_turn_it_asks_who_took_what():
    tally = followed(registry.find("volcano"), 61, "picture missed", turns=6)
    assert "who took which pieces" in tally.troubles[0] and not tally.counts["wrong"]


def test_turns_that_are_caught_up_with_are_checked_if_they_leave_something_unexplained():
    chess = Play("martian-chess")
    chess.unseen("d3-d4", "a6-a5")
    pawn = chess.on("d1")
    chess.see(chess.changed(pawn, pieces=(pawn.pieces[0]._replace(size=Size.SMALL),)))
    assert chess.tracker.state.position() == chess.state.position()
    assert "does not explain the whole table" in chess.tracker.pending.text
