"""Dice that fall out of view, and photos that show only the last of a turn's rolls."""

from dataclasses import replace
from random import Random

import pytest

from benchmarks.ways_to_play import followed
from referee.scene.dice import throw_between
from referee.scene.transform import Transform
from referee.tracking import Kind
from rules import registry
from rules.table import Die
from tests.referee.matches.tables import played
from tests.referee.tracking.test_dice_and_cards import deployed
from tests.referee.tracking.test_misreadings import at, watching


@pytest.mark.parametrize("name", ["ice-dice", "pharaoh"])
def test_nobody_is_accused_because_a_roll_was_guessed_wrongly(name):
    game = registry.find(name)
    counts = followed(game, game.setup(), Random(2), "unseen", pauses=False, turns=12).counts
    assert counts["stills"] > 5 and counts["false foul"] == 0


def test_a_move_that_no_roll_allows_is_not_accepted():
    state = played(registry.find("pharaoh").start(), "0 roll 1,3", "1 enter 3 b1", "1 end-turn")
    state = played(state, "0 roll 1,3", "2 enter 3 d5", "2 end-turn")
    far = played(state, "0 roll 6,6", "1 move b1 b2", "1 move b2 b3").but(spent=0)
    tracker = watching(state)
    tracker.see(replace(played(far, "1 move b3 b4").layout().tidy(), dice=()), mounted=True)
    assert tracker.state.turn == 1 and "points" in tracker.pending.rule


def test_an_attacker_who_stands_up_again_has_lost_the_battle():
    start = deployed()
    tracker = watching(start)
    tracker.see(played(start, "1 invade NA-NW AS-SE").layout().tidy(), mounted=True)
    (turn,) = tracker.see(start.layout().tidy(), mounted=True)
    assert (turn.kind, turn.unchecked, tracker.state) == (Kind.TURN, True, start.but(turn=2))


def photo(state, size, colour):
    dice = Die("pyramid", size, (250, -150)), Die("colour", colour, (250, -110))
    return replace(state.layout().tidy(), dice=dice)


def test_one_photo_may_show_a_whole_turn_of_many_rolls():
    state = at("ice-dice", "vault-1=c1; vault-2=p2")
    takes = ("0 roll S,red", "1 take r1 bank", "1 roll-again", "0 roll L,green", "1 take g3 bank", "1 roll-again")
    after = played(state, *takes, "0 roll M,yellow", "1 take y2 bank", "1 vault")
    tracker = watching(state, mounted=False)
    tracker.see(photo(after, "M", "yellow"))
    assert (tracker.state, tracker.pending) == (after, None)


def test_a_stolen_piece_that_was_lost_between_photos_is_a_question_and_no_foul():
    state = at("ice-dice", "vault-1=c1; vault-2=p2,p2,r1,r1")
    takes = ("0 roll M,purple", "1 take p2 vault-2", "1 roll-again", "0 roll S,red", "1 take r1 vault-2")
    tracker = watching(state)
    tracker.see(photo(played(state, *takes, "1 roll-again", "0 roll L,red", "1 bust-out"), "L", "red"), mounted=True)
    assert tracker.pending.kind is Kind.QUESTION


def test_a_die_that_comes_back_into_view_with_another_face_has_been_thrown():
    was = Die("standard", "1", (0, 0))
    unseen = throw_between([was], [], Transform())
    assert not throw_between(unseen.gone, [was], Transform()).thrown
    assert throw_between(unseen.gone, [replace(was, face="4")], Transform()).thrown


def test_a_turn_that_shows_fewer_actions_than_it_had_dice_ends_when_they_are_thrown_again():
    def thrown(state, faces):
        dice = state.dice_of(state.parse_action(f"0 roll {faces}"))
        return tuple(replace(die, at=(200 + 30 * n, -220)) for n, die in enumerate(dice))

    start = registry.find("petri-dish").start()
    state, dice = played(start, "0 roll grow,zap,wild"), thrown(start, "grow,zap,wild")
    detour = played(state, "1 grow A5", "1 zap A5", "1 zap B0")
    tracker = watching(state, replace(state.layout().tidy(), dice=dice))
    tracker.see(replace(detour.layout().tidy(), dice=dice), mounted=True)
    assert tracker.state.turn == 1
    tracker.see(replace(detour.layout().tidy(), dice=thrown(detour, "divide,infect,move")), mounted=True)
    assert (tracker.state, tracker.pending) == (played(detour, "0 roll divide,infect,move"), None)


def test_a_die_that_is_first_seen_in_the_middle_of_a_turn_is_no_new_roll():
    start = registry.find("looney-ludo").start()
    dice = Die("standard", "1", (200, 0)), Die("treehouse", "wild", (200, 40)), Die("standard", "6", (200, 80))
    first, tracker = played(start, "0 roll 1,6,wild", "1 move r2 B:c2"), watching(start)
    moved = played(first, "1 move b2 A:c2")
    for state, seen in ((start, dice[:2]), (first, dice[:2]), (first, dice), (moved, dice)):
        tracker.see(replace(state.layout().tidy(), dice=seen), mounted=True)
    assert (tracker.state.turn, tracker.state.position(), tracker.pending) == (1, moved.position(), None)


def test_several_actions_in_one_picture_are_taken_for_a_whole_turn():
    state = played(registry.find("petri-dish").start(), "0 roll grow,move,zap")
    whole, tracker = played(state, "1 grow A5", "1 move B5 A6", "1 zap A6"), watching(state)
    tracker.see(whole.layout().tidy(), mounted=True)
    assert (tracker.state, tracker.pending) == (whole, None)
