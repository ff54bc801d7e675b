from dataclasses import replace
from random import Random

import pytest

from rules.actions import DoubtfulAction, IllegalAction
from rules.games.zark_city import GAME
from rules.games.zark_city.city import City, Lot, is_power_block
from rules.mechanics.banks import heap
from rules.pieces import Piece
from simulator.players import play_out


def city(*rows, hand=4, players=2, options=None):
    """Rows from the centre northward, cards eastward between bars. Red is to play, and has drawn."""
    state = GAME.start(GAME.setup(players, options))
    lots = [
        Lot((x, y), cell.split()[0], heap(map(Piece.parse, cell.split()[1:])))
        for y, row in enumerate(rows)
        for x, cell in enumerate(row.split("|"))
        if cell.strip()
    ]
    deck = state.deck
    for lot in lots:
        deck = deck.turn_up(lot.card)
    return state.but(turn=1, city=City(tuple(sorted(lots))), deck=replace(deck, hands=(hand,) + (3,) * (players - 1)))


def play(state, text):
    for action in state.read_turn(text):
        state = state.play(action)
    return state


def on(state, spot):
    return " ".join(piece.code for piece in state.lot(spot).pieces)


STREET = city("2-hearts r1 | 9-clubs b1 b3 | 5-stars b2")


def test_the_decks():
    assert (len(GAME.start().deck.unseen), GAME.start().deck.hands) == (65, (3, 3))
    standard = GAME.start(GAME.setup(2, {"standard-deck": True})).deck.unseen
    assert (len(standard), standard.count("joker"), "2-stars" in standard) == (54, 2, False)


def test_a_hand_with_no_numbers_gives_everyone_a_card():
    assert play(GAME.start(), "2 no-numbers; 2 no-numbers").deck.hands == (5, 5)


def test_the_highest_starter_goes_first_and_a_tie_to_whoever_chose_first():
    three = GAME.start(GAME.setup(3))
    assert play(three, "1 choose-starter 9 clubs; 2 choose-starter 10 clubs; 3 choose-starter 2 clubs").turn == 2
    assert play(three, "3 choose-starter 9 clubs; 1 choose-starter 9 stars; 2 choose-starter 2 clubs").turn == 3


def test_a_starter_is_secret_even_from_someone_who_names_the_same_card():
    one, other = (play(GAME.start(), f"1 choose-starter {rank} clubs") for rank in (4, 5))
    assert one.view(2) == other.view(2) and one.actions(2) == other.actions(2)
    assert play(one, "2 choose-starter 4 clubs") == GAME.start()


def test_the_first_round():
    state = play(GAME.start(), "1 choose-starter 2 clubs; 2 choose-starter 3 clubs; 2 lay-starter centre")
    for text, rule in (("1 lay-starter E1N1", "side by side"), ("1 draw", "starter card")):
        with pytest.raises(IllegalAction, match=rule):
            play(state, text)
    state = play(state, "1 lay-starter W1")
    assert (on(state, "centre"), on(state, "W1"), state.turn, state.deck.hands) == ("b1", "r1", 2, (2, 3))


def test_draw_takes_three_and_the_hand_limit_is_six():
    assert play(city("2-hearts r1", hand=3), "1 draw").deck.hands == (6, 4)
    state = play(city("2-hearts r1", hand=5), "1 draw")
    assert state.deck.hands == (6, 4) and "Red discards 2 to get down to six cards." in state.layout().notes


def test_grow_spawn_move_and_build():
    assert on(play(STREET, "1 grow centre 1"), "centre") == "r2"
    assert on(play(STREET, "1 spawn centre 1"), "centre") == "r1 r1"
    assert on(play(STREET, "1 move centre E1 1"), "E1") == "b1 b3 r1"
    state = play(STREET, "1 build N1 7 spades")
    assert (state.lot("N1").card, on(state, "N1"), state.deck.held(1)) == ("7-spades", "", 3)


@pytest.mark.parametrize(
    ("state", "text", "rule"),
    [
        (GAME.start(), "1 choose-starter K clubs", "number card"),
        (STREET, "1 no-numbers", "only before"),
        (STREET, "1 draw; 1 draw", "Blue's turn"),
        (city("2-hearts r1 r1 r1"), "1 spawn centre 1", "Small in your stash"),
        (STREET, "1 spawn E1 1", "card that you occupy"),
        (STREET, "1 spawn centre 2", "starts as a Small"),
        (city("2-hearts r1 r2 r2 r2"), "1 grow centre 1", "next size up"),
        (city("2-hearts r3"), "1 grow centre 3", "cannot grow"),
        (STREET, "1 move centre E2 1", "shares a side"),
        (city("2-hearts r1", " | 3-clubs"), "1 move centre E1N1 1", "shares a side"),
        (STREET, "1 move centre N1 1", "only on cards"),
        (STREET, "1 build E1N1 7 spades", "beside a card that you occupy"),
        (STREET, "1 build N1 Q spades", "Only number cards"),
        (STREET, "1 build N1 9 clubs", "No 9 of clubs is left"),
        (city("2-hearts r1", hand=0), "1 build N1 9 clubs", "that many cards"),
        (STREET, "1 hatch N1 7 spades", "no pieces on the board"),
        (STREET, "1 demolish E1 b3 K,J", "not needed"),
        (STREET, "1 demolish E1 b3 Q", "must cover"),
        (STREET, "1 demolish E1 b1 joker", "No Joker"),
        (STREET, "1 demolish E1 b1 7-spades", "Number cards"),
        (STREET, "1 demolish E2 b2 K", "beside it"),
        (STREET, "1 demolish centre r1 K", "your own"),
        (STREET, "1 convert E1 b1 J 2", "same size or smaller"),
        (city("2-hearts r1 r1 r1 b1"), "1 convert centre b1 J 1", "in your stash"),
        (STREET, "1 fly E1 N1", "card that you occupy"),
        (STREET, "1 fly centre E3N1", "side by side"),
        (city("2-hearts | 3-clubs r1 | 9-clubs"), "1 fly E1 W1", "cut the board in two"),
    ],
)
def test_refusals(state, text, rule):
    with pytest.raises(IllegalAction, match=rule):
        play(state, text)


@pytest.mark.parametrize(
    ("text", "left", "drawn", "spent"),
    [
        ("1 convert E1 b3 Q,Q 3", "b1 r3", 1, 2),
        ("1 convert E1 b3 K 1", "b1 r1", 0, 1),
        ("1 demolish E1 b1 K", "b3", 2, 1),
        ("1 demolish E1 b3 J,J,A", "b1", 0, 3),
    ],
)
def test_an_attack_draws_a_card_for_each_point_over(text, left, drawn, spent):
    state = play(STREET, text)
    assert (on(state, "E1"), state.deck.held(1)) == (left, 4 - spent + drawn)


def test_a_joker_is_worth_one_and_cannot_fly():
    state = city("2-hearts r1 b1 | 3-clubs", options={"standard-deck": True})
    assert on(play(state, "1 demolish centre b1 joker"), "centre") == "r1"
    no_aces = state.but(deck=replace(state.deck, unseen=tuple(card for card in state.deck.unseen if card != "A")))
    with pytest.raises(IllegalAction, match="No Ace"):
        play(no_aces, "1 fly centre E2")
    assert {card.heading for card in state.layout().tidy().cards} == {0, 90}


def test_a_flight_carries_every_piece_and_may_leave_the_board_joined_by_a_corner():
    state = play(city("2-hearts | 3-clubs r1 b2 | 9-clubs", " | | 4-stars"), "1 fly E1 E1N1")
    assert (on(state, "E1N1"), "E1" in state.city.named, state.deck.discards) == ("b2 r1", False, ("A",))


def test_hatching_builds_anywhere_with_a_small():
    assert on(play(city("2-hearts b1 | 3-clubs"), "1 hatch E2 7 spades"), "E2") == "r1"


@pytest.mark.parametrize(
    ("cards", "counts"),
    [
        ("7-clubs 7-stars 7-hearts", True),
        ("9-clubs 8-clubs 10-clubs", True),
        ("8-clubs 9-stars 10-clubs", False),
        ("9-clubs 10-clubs 2-clubs", False),
        ("7-clubs 7-stars 8-clubs", False),
    ],
)
def test_power_blocks(cards, counts):
    assert is_power_block(*cards.split()) == counts


def test_a_block_wins_in_a_line_or_an_l_for_someone_alone_on_it():
    assert city("7-clubs r1 | 7-stars r2 | 7-hearts r1").outcome().winners == (1,)
    assert city("7-clubs r1 | 7-stars r2", "7-hearts r1").outcome().winners == (1,)
    assert not city("7-clubs r1 | 7-stars r2", " | | 7-hearts r1").outcome()
    assert not city("7-clubs r1 | 7-stars r2 b1 | 7-hearts r1").outcome()
    assert not city("7-clubs r1 | 7-stars b2 | 7-hearts r1").outcome()


def test_leaving_a_card_can_hand_over_the_win_unless_the_mover_wins_too():
    blue = "7-clubs b1 r1 | 7-stars b2 | 7-hearts b1"
    assert play(city(blue, "2-clubs"), "1 move centre N1 1").outcome().winners == (2,)
    assert play(city(blue, "2-clubs | 3-clubs r2 | 4-clubs r2"), "1 move centre N1 1").outcome().winners == (1,)


def test_the_table_shows_a_grow_and_an_attack_waits_for_its_cards():
    def read(text):
        return STREET.interpret(STREET.layout(), play(STREET, text).layout())

    assert list(map(str, read("1 grow centre 1"))) == ["1 grow centre 1"]
    for text in ("1 demolish E1 b1 K", "1 convert E1 b3 K 2"):
        with pytest.raises(DoubtfulAction, match="Tap which"):
            STREET.play(*read(text))


def test_simulated_players_finish():
    assert play_out(GAME.start(), Random(0))[-1].verb() != "resign"
