"""What the tracker makes of dice, cards and the token, given tables that are read without fault."""

import math
from dataclasses import replace
from itertools import takewhile
from random import Random

import pytest

from benchmarks.following import follow
from benchmarks.untidy_games import set_out
from referee.scene.boards import Board
from referee.tracking import Kind, Tracker
from rules import registry
from rules.actions import CHANCE
from rules.layout import upright
from rules.pieces import Piece
from rules.table import Die, Table
from simulator.misreading import NONE, misread, seen_from
from simulator.players import play_out
from simulator.scenes import act_out
from tests.referee.matches.tables import played
from tests.referee.tracking.test_every_game_followed import troubles
from tests.referee.tracking.test_lasting_misreadings import likeliest

WITH_DICE = [game for game in registry.games().values() if game.state.has_dice() and not game.state.CARDS]


def table_of(state, face=None, at=(110, 0), confidence=1.0):
    return replace(state.layout().tidy(), dice=(Die("pyramid", face, at, confidence),) if face else ())


@pytest.fixture
def hijinks():
    game = registry.find("hijinks")
    tracker = Tracker(game, game.setup())
    assert tracker.see(table_of(game.start(), "L", (110, 60)))[0].kind is Kind.START
    assert not tracker.state.dice
    return tracker


def test_a_piece_that_seems_to_join_the_tower_in_front_of_it_is_a_question_and_no_foul():
    game = registry.find("hijinks")
    state = played(game.start(), "0 roll M", "1 move b2 b3 2,1")
    tracker, layout = Tracker(game, game.setup(), state), state.layout()
    tracker.see(layout.tidy())
    medium = layout["b3"].pieces[0]
    merged = {"b3": (), "b2": (upright(*layout["b2"].pieces, medium),)}
    tracker.see(replace(layout, places=tuple(p.holding(merged.get(p.name, p.stacks)) for p in layout)).tidy())
    assert tracker.pending.kind is Kind.QUESTION


@pytest.mark.slow
def test_a_turn_that_only_a_supply_showed_makes_the_next_a_question_and_no_foul():
    game = registry.find("iceglotz")
    first = played(game.start(), "1 put 3 c3 north")
    tracker = Tracker(game, game.setup(), first)
    unseen = played(first, "2 put 3 f6 east")
    tracker.see(first.layout().tidy())
    for state in (unseen, played(unseen, "1 put 2 a1 north")):
        layout = state.layout()
        tracker.see(replace(layout, places=tuple(p.holding(()) if p.name == "f6" else p for p in layout)).tidy())
    assert tracker.pending.kind is Kind.QUESTION


@pytest.mark.slow
@pytest.mark.parametrize("game", WITH_DICE, ids=lambda game: game.id)
def test_a_game_is_followed_from_its_dice_alone(game):
    rng = Random(1)
    scenes = act_out(game.start(), play_out(game.start(), rng)[:30], rng, rolls="seen")
    assert not any(action.verb() == "roll" for scene in scenes for action in scene.taps)
    assert troubles(game, follow(game, scenes, [[misread(scene.table, rng, NONE)] for scene in scenes])) == []


def test_a_move_is_checked_against_the_die_and_one_tap_overrules_it(hijinks):
    opening = hijinks.state
    assert hijinks.see(table_of(opening, "M"))[0].text == "Player 1 rolls Medium."
    small = played(opening, "0 roll S", "1 move a2 a1 1")
    (foul,) = hijinks.see(table_of(small, "M"))
    assert (foul.kind, foul.rule) == (Kind.FOUL, "The die says to move a Medium.")
    events = hijinks.answer([choice.text for choice in foul.choices].index("The dice were misread"))
    assert (hijinks.state, events[-1].unchecked) == (small, True)


def test_a_move_against_a_doubtful_die_is_not_called_a_foul(hijinks):
    small = played(hijinks.state, "0 roll S", "1 move a2 a1 1")
    hijinks.see(table_of(hijinks.state, "M", confidence=0.75))
    assert Kind.FOUL not in [event.kind for event in hijinks.see(table_of(small, "M", confidence=0.75))]


def test_a_second_throw_with_no_play_is_asked_about_until_a_move_settles_it(hijinks):
    opening = hijinks.state
    hijinks.see(table_of(opening, "M"))
    (question,) = hijinks.see(table_of(opening, "S", (120, -50)))
    assert question.kind is Kind.QUESTION and "no play was seen" in question.text
    *_, turn, seats = hijinks.see(table_of(played(opening, "0 roll S", "1 move a2 a1 1"), "S", (120, -50)))
    assert (turn.kind, turn.unchecked, str(turn.actions[0])) == (Kind.TURN, False, "0 roll S")
    assert seats.text == hijinks.pending.text and seats.text.startswith("Where does Player 1 sit")


def test_a_second_throw_counts_once_the_players_say_so(hijinks):
    opening = hijinks.state
    hijinks.see(table_of(opening, "M"))
    hijinks.see(table_of(opening, "S", (120, -50)))
    hijinks.answer(0)
    assert (hijinks.state, hijinks.pending) == (played(opening, "0 roll S"), None)


def test_one_photo_shows_both_the_roll_and_the_move(hijinks):
    *_, turn, _ = hijinks.see(table_of(played(hijinks.state, "0 roll S", "1 move a2 a1 1"), "SL"))
    assert (turn.unchecked, str(turn.actions[0])) == (False, "0 roll SL")


def test_a_die_that_is_hard_to_read_leaves_the_move_unchecked(hijinks):
    assert hijinks.see(table_of(hijinks.state, "M", confidence=0.6)) == []
    assert hijinks.see(table_of(played(hijinks.state, "0 roll S", "1 move a2 a1 1"), "M", confidence=0.6))[0].unchecked


@pytest.mark.slow
@pytest.mark.parametrize("game_id", ["runs-and-wild-suits", "zark-city"])
def test_cards_that_are_dealt_or_built_need_no_tap(game_id):
    game, rng = registry.find(game_id), Random(2)
    state, tracker, seen = game.start(), Tracker(game, game.setup()), 0

    def shown(state):
        table = state.layout().tidy()
        stacks, cards = (
            [replace(each, at=(each.at[0] + 45, each.at[1] - 30)) for each in part]
            for part in (table.stacks, table.cards)
        )
        return replace(table, stacks=tuple(stacks), cards=tuple(cards))

    tracker.see(shown(state))
    for action in play_out(state, rng)[:60]:
        state = state.play(action)
        on_the_table = action.verb() in ("deal", "build")
        if action.source != "camera" and not on_the_table:
            tracker.tell(action)
        if CHANCE not in state.actors():
            tracker.see(shown(state))
            assert tracker.pending is None, [choice.text for choice in tracker.pending.choices]
            assert tracker.state.position() == state.position()
        seen += on_the_table
    assert seen >= 2


def test_the_token_says_whose_turn_it_is_in_a_game_under_way():
    game = registry.find("martian-chess")
    state = played(game.start(), "1 move c3 d4", "2 move b6 a5", "1 move c2 c3", "2 move c7 d6")
    for y, turn in ((-150, 1), (150, 2)):
        tracker = Tracker(game, game.setup())
        tracker.see(replace(state.layout().tidy(), token=(100, y)))
        assert tracker.state.turn == turn


def deployed():
    homes = (("NA-S", "NA-NW", "NA-NE"), ("AS-N", "AS-SW", "AS-SE"))
    turns = (f"{seat} deploy {n + 1} {homes[seat - 1][n]}" for n in range(3) for seat in (1, 2))
    return played(registry.find("world-war-5").start(), *turns)


@pytest.fixture
def invasion():
    """The positions before and after it is declared, and a way to show more to a tracker that has seen both."""
    game, start = registry.find("world-war-5"), deployed()
    attack, tracker = played(start, "1 invade NA-NW AS-SE"), Tracker(game, game.setup(), start)

    def see(state, faces="", x=0):
        dice = tuple(Die("standard", face, (x + 30 * n, -150)) for n, face in enumerate(faces))
        return tracker.see(replace(state.layout().tidy(), dice=dice))

    see(start)
    see(attack)
    return start, attack, see


def test_nobody_is_said_to_have_won_a_roll_against_one_that_was_not_read(invasion):
    _, attack, see = invasion
    see(attack, "1")
    assert Kind.TURN not in {event.kind for event in see(attack, "345", 100)}


def test_an_attacker_may_stand_up_again_after_a_roll_of_which_one_die_was_missed(invasion):
    start, attack, see = invasion
    see(attack, "44")
    see(attack, "14", 100)
    assert not {Kind.FOUL, Kind.QUESTION} & {event.kind for event in see(start, "14", 100)}


@pytest.mark.parametrize("shift", [(-70, 0), (70, 0), (0, 70)])
def test_a_board_of_cards_is_found_by_their_faces_wherever_it_is_dealt(shift):
    game, rng = registry.find("runs-and-wild-suits"), Random(2)
    state, tracker = game.start(), Tracker(game, game.setup())
    tracker.see(state.layout().tidy())
    for deal in takewhile(lambda action: action.verb() == "deal", play_out(state, rng)):
        state = state.play(deal)
        tracker.tell(deal)
    state = played(state, "1 enter 2 c1")
    table = state.layout().tidy()
    aside = game.start().layout().tidy().stacks

    def moved(thing):
        return replace(thing, at=(thing.at[0] + shift[0], thing.at[1] + shift[1]))

    entered = max(table.stacks, key=lambda stack: min(math.dist(stack.at, each.at) for each in aside))
    stacks = tuple(moved(stack) if stack is entered else stack for stack in table.stacks)
    tracker.see(replace(table, stacks=stacks, cards=tuple(map(moved, table.cards))))
    assert tracker.state.position() == state.position()


def test_a_card_that_is_cut_off_does_not_skew_the_board():
    layout = registry.find("intersect").start().layout()
    first, *row, _ = layout.tidy().cards[:5]
    cut_off = replace(first, rank="", suit="", at=(first.at[0] + 22, first.at[1]))
    (_, board), *_ = Board(layout, Table(cards=(cut_off, *row, *layout.tidy().cards[5:]))).by_marks
    far = complex(*layout["a4"].centre)
    assert abs(board(far) - far) < 5


@pytest.mark.parametrize("bearing", [55, 140, 230])
def test_a_board_of_cards_that_was_told_to_a_phone_is_found_from_any_side(bearing):
    game = registry.find("runs-and-wild-suits")
    scenes = set_out(game, 1801, 3).scenes
    tally = follow(game, scenes, [[seen_from(scene.table, bearing)] for scene in scenes])
    assert tally.counts["stills"] > 3 and not tally.troubles


def test_a_piece_on_a_towers_card_is_on_the_tower_though_the_pile_is_beside_it():
    built = ("0 roll L", "1 add-piece 3", "1 add-piece 3", "1 add-piece 3", "1 add-card", "0 roll M")
    state = played(registry.find("verticality").start(), *built)
    layout, tracker = state.layout(), Tracker(registry.find("verticality"), state.setup, state)
    (x, y), codes = layout["tower-1"].centre, ("r2", "g2", "b2", "y2", "r1", "g1", "b1", "y1", "r3", "g3", "b3", "y3")

    def table(left, on_the_card):
        pile = [upright(Piece.parse(code), at=(left + 30 * (n % 4), y + 30 * (n // 4))) for n, code in enumerate(codes)]
        pile[0] = replace(pile[0], at=(x + 10, y)) if on_the_card else pile[0]
        return replace(layout.tidy(), stacks=tuple(pile))

    tracker.see(table(x - 300, on_the_card=False), mounted=True)
    tracker.see(table(x + 50, on_the_card=True), mounted=True)
    assert (tracker.state, tracker.pending) == (played(state, "1 add-piece 2"), None)


def test_a_piece_that_has_left_a_supply_is_looked_for_where_something_faint_has_come():
    state = played(registry.find("iceglotz").start(), "1 put 3 c3 north")
    tracker, after = Tracker(registry.find("iceglotz"), state.setup, state), played(state, "2 put 3 f6 east")
    tracker.see(state.layout().tidy(), mounted=True)
    table, (put,) = after.layout().tidy(), after.layout()["f6"].tidy().stacks
    faint = replace(put, odds=replace(put.chances, real=0.4))
    tracker.see(replace(table, stacks=tuple(s for s in table.stacks if s != put), faint=(faint,)), mounted=True)
    assert likeliest(tracker) == after


def test_a_move_that_an_unseen_die_may_allow_is_no_foul():
    state = registry.find("pharaoh").start()
    tracker, table = Tracker(registry.find("pharaoh"), state.setup, state), state.layout().tidy()
    tracker.see(table, mounted=True)
    dice = (Die("standard", "1", (120, 0)),)
    tracker.see(replace(table, dice=dice), mounted=True)
    # As if the search had kept only one guess at the other die.
    beam = tracker._follower._beam
    tracker._follower._beam = [next(each for each in beam if str(each.line.play.steps[-1].action) == "0 roll 1,2")]
    tracker.see(replace(played(state, "0 roll 1,6", "1 enter 3 d1").layout().tidy(), dice=dice), mounted=True)
    assert tracker.pending.kind is Kind.QUESTION
