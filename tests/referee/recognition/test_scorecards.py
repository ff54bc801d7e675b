"""Scorecards of tables that are known for certain, so that no network is run."""

from dataclasses import replace
from random import Random

import pytest

from benchmarks.restacking import card_of, finished, restacked
from referee.recognition.score_checks import counts, doubt_could_change_winner, looks_restacked, piece_count
from referee.recognition.scorecards import MOST_PHOTOS, OtherTable, Scorecard, ScoreDoubt
from rules.pieces import Piece
from rules.table import Stack, Table


def pieces(text):
    return tuple(Piece.parse(text[at : at + 2]) for at in range(0, len(text), 2))


TOWERS = [*map(pieces, ["b3r3b2r2", "r3b3r2b1r1", "b3r1", "r3b2r2b2b1", "r1b1"])]
SPOTS = [(0, 0), (90, 10), (30, 120), (-80, 70), (150, 150)]


def table(*indexes):
    return Table(tuple(Stack(TOWERS[index], SPOTS[index]) for index in indexes))


def scored(*indexes):
    card = Scorecard(game="ice-towers", size_px=(1, 1), outlines=(), remarks=(), views=(table(*indexes),))
    return replace(card, shown=len(indexes)).corrected(0, TOWERS[0])


def test_the_check_counts_the_pieces_against_the_colours_in_play():
    assert [counted.total() for counted in piece_count(scored(0, 1, 2, 3))] == [16, 18]


@pytest.mark.parametrize("second_view", [(0, 1, 2, 3), (0, 1, 2, 3, 4), (4, 0, 1, 2)])
def test_a_tower_added_by_hand_stays_and_is_counted_once(second_view):
    card = (short := scored(0, 1, 2, 3)).corrected(short.next_index, TOWERS[4])
    card = card.seen_again(table(*second_view))
    assert (card.scores, len(card.towers)) == ({"red": 24, "blue": 12}, 5)
    assert card.seen_again(table(0, 1, 2, 3, 4)).scores == card.scores


def test_a_photo_of_another_table_uses_up_no_view():
    card = scored(0, 1, 2, 3, 4)
    with pytest.raises(OtherTable):
        card.seen_again(Table(tuple(Stack(pieces("g3y1"), (70 * n, 0)) for n in range(5))))
    for _ in range(MOST_PHOTOS - 1):
        card = card.seen_again(table(0, 1, 2, 3, 4))
    assert len(card.views) == MOST_PHOTOS


@pytest.mark.parametrize(("index", "other", "could"), [(0, "b3r3r2b2", True), (2, "b3b1", False), (0, "b3r3r2", False)])
def test_a_doubt_could_change_the_winner_only_if_it_is_worth_the_lead(index, other, could):
    doubt = ScoreDoubt("", index, (TOWERS[index], pieces(other)))
    assert doubt_could_change_winner(replace(scored(0, 1, 2, 3, 4), doubts=(doubt,))) is could


def test_missing_pieces_could_change_the_winner_only_if_they_are_worth_the_lead():
    close, clear = card_of([TOWERS[0], TOWERS[3], TOWERS[4], TOWERS[2]]), card_of(TOWERS[:4])
    assert (doubt_could_change_winner(close), doubt_could_change_winner(clear)) == (True, False)


@pytest.mark.parametrize("players", [2, 4])
def test_a_restacked_table_waits_for_a_players_word(players):
    towers = finished(players, Random(1))
    card = card_of(restacked(towers))
    assert (looks_restacked(card_of(towers)), looks_restacked(card), counts(card)) == (False, True, False)
    assert counts(replace(card, counted=True)) and counts(replace(card, by_hand={"red": 20, "blue": 16}))


def test_pieces_sorted_back_into_trees_look_restacked():
    assert looks_restacked(card_of([pieces("r3r2r1"), pieces("b3b2b1")] * 3))
