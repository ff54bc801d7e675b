from random import Random

import pytest

from rules.actions import CHANCE, IllegalAction
from rules.games.runs_and_wild_suits import GAME
from rules.games.runs_and_wild_suits.hands import combination
from rules.games.runs_and_wild_suits.movement import GRID
from rules.mechanics.cards import Deck, pack
from rules.options import BadSetup
from rules.pieces import Piece
from simulator.players import play_out

RED = "2-hearts 4-clubs 6-stars 9-spades 9-clubs"
YELLOW = "3-hearts 3-clubs 8-stars 10-spades J-clubs"


def table(pieces="", red=RED, yellow=YELLOW, options=None, **cards):
    """Squares that are not named get the rest of the pack. Red's wild suit is hearts, and Yellow's stars."""
    hands = (tuple(red.split()), tuple(yellow.split()))
    rest = [card for card in pack() if card not in (*hands[0], *hands[1], *cards.values())]
    board = tuple(cards.get(square) or rest.pop(0) for square in GRID.squares)
    state = GAME.start(GAME.setup(2, options)).but(hands=hands, board=board, deck=Deck.of(rest))
    return state.with_pieces({word[3:]: Piece.parse(word[:2]) for word in pieces.split()})


def landing_on(card, **more):
    return play(table("r2@a1 y1@c2", a1="5-diamonds", c1=card, **more), "1 move a1 c1")


def play(state, text):
    for action in state.read_turn(text):
        state = state.play(action)
    return state


def ends(state, start):
    return " ".join(action.end for action in state.actions() if action.verb() == "move" and action.start == start)


@pytest.mark.parametrize(("players", "pile"), [(2, 30), (3, 25), (4, 20)])
def test_the_deal(players, pile):
    state, rng = GAME.start(GAME.setup(players)), Random(3)
    while state.actors() == (CHANCE,):
        state = state.play(rng.choice(state.actions()))
    assert (state.deck.pile, state.turn, {action.verb() for action in state.actions()}) == (pile, 1, {"enter"})


def test_a_winning_deal_is_dealt_again():
    suits = ("hearts", "stars", "clubs", "spades", "diamonds")
    assert play(GAME.start(), ";".join(f"0 deal 7 {suit}" for suit in suits)) == GAME.start()


def test_each_seat_enters_on_its_nearest_row():
    state = GAME.start(GAME.setup(4))
    assert ["".join(state.home_row(seat)[::4]) for seat in (1, 2, 3, 4)] == ["a1e1", "a5a1", "e5a5", "e1e5"]
    assert play(table(), "1 enter 2 c1; 2 enter 1 a5").turn == 1


@pytest.mark.parametrize(
    ("hand", "wild", "wins"),
    [
        ("5-hearts 6-spades 7-spades 8-diamonds 9-stars", "spades", True),
        ("5-hearts 6-spades 7-spades 8-diamonds 9-stars", "hearts", False),
        ("7-hearts 7-spades 7-clubs 7-diamonds 7-stars", "hearts", True),
        ("5-clubs 6-clubs 7-clubs 7-hearts 9-clubs", "hearts", False),
        ("5-clubs 6-clubs 7-clubs 8-hearts 9-clubs", "hearts", True),
        ("2-clubs 4-clubs 6-clubs 8-clubs 10-clubs", "hearts", True),
        ("3-clubs 5-clubs 7-clubs 9-clubs J-clubs", "hearts", False),
        ("5-clubs J-stars 7-clubs J-hearts 9-clubs", "hearts", True),
        ("7-clubs 8-clubs 9-clubs 10-clubs Q-clubs", "hearts", False),
        ("A-clubs 2-clubs 3-clubs 4-clubs 5-clubs", "hearts", False),
        ("J-clubs J-stars J-hearts J-spades K-clubs", "hearts", True),
    ],
)
def test_winning_hands(hand, wild, wins):
    assert bool(combination(hand.split(), wild)) == wins


def test_pieces_move_like_rooks_and_equal_sizes_only_block():
    assert ends(table("r2@a1 y2@c1"), "a1") == "a2 a3 a4 a5 b1"


def test_a_smaller_piece_caroms_off_larger_ones_more_than_once():
    assert ends(table("r1@a1 y2@c1"), "a1") == "a2 a3 a4 a5 b1 b2 b3 b4 b5"
    assert ends(table("r1@a1 y2@c1 r3@b3"), "a1") == "a2 a3 a4 a5 b1 b2 c2 d2 e2"


def test_a_larger_piece_bumps_one_card_on_or_off_the_edge():
    assert play(table("r3@a1 y1@c1"), "1 bump a1 c1 d1").position().startswith("c1=r3; d1=y1")
    assert Piece.parse("y1") in play(table("r3@a1 y1@e1"), "1 bump a1 e1 ?").waiting(2)
    assert play(table("r3@a1 r1@c1", a1="5-diamonds", c1="5-stars"), "1 bump a1 c1 d1").matched == "c1"


@pytest.mark.parametrize(
    ("state", "text", "rule"),
    [
        (GAME.start(), "0 deal 7 hearts; 0 deal 7 hearts", "No 7 of hearts is left"),
        (GAME.start(), "1 enter 1 a1", "tap the card"),
        (table(), "1 enter 1 a2", "row nearest you"),
        (table("y1@a1"), "1 enter 3 a1", "vacant card"),
        (table("r1@c3"), "1 enter 1 a1", "no such piece"),
        (table(), "1 pass", "must move"),
        (table(), "1 end-turn", "must move"),
        (table("y1@a1"), "1 move a1 a2", "your own"),
        (table("r1@a1"), "1 move a1 b2", "clear row or column"),
        (table("r2@a1 y2@b1"), "1 move a1 c1", "clear row or column"),
        (table("r2@a1 y2@b1"), "1 move a1 b1", "never stack"),
        (table("r2@a1 y2@b1"), "1 bump a1 b1 c1", "smaller piece"),
        (table("r3@a1 y2@b1 y1@c1"), "1 bump a1 b1 c1", "behind it"),
        (table(), "1 exchange 2-hearts", "with a match"),
        (landing_on("5-stars"), "1 end-turn", "must be taken"),
        (landing_on("5-stars"), "1 move c1 d1", "one move"),
        (landing_on("5-stars"), "1 exchange 3-clubs", "your own five"),
        (landing_on("5-stars"), "1 rotate left", "land on a Queen"),
        (landing_on("5-stars", red=RED.replace("2-", "K-")), "1 exchange 4-clubs", "given up first"),
        (landing_on("A-diamonds", red=RED.replace("2-", "K-")), "1 steal J-clubs 4-clubs", "given up first"),
        (landing_on("A-diamonds"), "1 steal 9-clubs 4-clubs", "opponent's five"),
        (landing_on("K-diamonds"), "1 fetch d2 4-clubs", "share a side"),
        (landing_on("K-diamonds", d1="Q-stars"), "1 fetch d1 4-clubs", "number card or a Jack"),
    ],
)
def test_refusals(state, text, rule):
    with pytest.raises(IllegalAction, match=rule):
        play(state, text)


@pytest.mark.parametrize("card", ["5-stars", "7-diamonds", "J-diamonds"])
def test_a_match_by_rank_or_suit_trades_the_card(card):
    state = play(landing_on(card), "1 exchange 4-clubs")
    assert (card in state.hand(1), state.card("c1"), state.turn) == (True, "4-clubs", 2)


@pytest.mark.parametrize("card", ["7-stars", "J-stars", "7-hearts"])
def test_jacks_and_wild_suits_do_not_make_a_match(card):
    assert landing_on(card).turn == 2


def test_an_ace_steals_and_a_replacement_that_matches_does_nothing():
    state = play(landing_on("A-diamonds"), "1 steal J-clubs 4-clubs; 0 deal 10 diamonds")
    assert "J-clubs" in state.hand(1) and "4-clubs" in state.hand(2)
    assert (state.card("c1"), state.deck.discards, state.turn, state.matched) == ("10-diamonds", ("A-diamonds",), 2, "")


def test_a_power_may_be_declined_and_its_card_stays():
    assert play(landing_on("A-diamonds"), "1 end-turn").card("c1") == "A-diamonds"


def test_powers_first_is_a_house_ruling():
    state = landing_on("A-diamonds", red=RED.replace("2-", "K-"), options={"powers-first": False})
    assert "K-hearts" in play(state, "1 steal J-clubs 4-clubs").hand(1)


def test_a_king_fetches_from_under_a_piece_or_through_another_king():
    state = landing_on("K-diamonds", c2="8-clubs", d1="K-stars", e1="8-hearts")
    near, far = play(state, "1 fetch c2 4-clubs"), play(state, "1 fetch e1 4-clubs")
    assert ("8-clubs" in near.hand(1), near.card("c2"), near.deck.discards) == (True, "4-clubs", ("K-diamonds",))
    assert ("8-hearts" in far.hand(1), far.deck.discards) == (True, ("K-diamonds", "K-stars"))
    assert play(far, "0 deal A stars").turn == 1 and play(far, "0 deal A stars; 0 deal A clubs").turn == 2


def test_a_queen_turns_its_line_with_the_pieces_and_is_replaced_where_it_ends():
    before = landing_on("Q-diamonds")
    after = play(before, "1 rotate nearer")
    assert (after.gap(), after.card("c1"), after.card("c4")) == ("c5", before.card("c2"), before.card("c5"))
    assert after.position().startswith("c1=y1; c5=r2") and after.card("b1") == before.card("b1")


def test_an_ace_that_completes_two_hands_wins_for_its_player():
    red, yellow = "7-hearts 7-clubs 7-stars 7-spades 8-clubs", "8-hearts 8-stars 8-spades 8-diamonds 7-diamonds"
    state = landing_on("A-diamonds", red=red, yellow=yellow)
    assert play(state, "1 steal 7-diamonds 8-clubs").outcome().winners == (1,)
    state = landing_on("A-diamonds", red=red.replace("7-hearts", "2-hearts"), yellow=yellow)
    assert play(state, "1 steal 7-diamonds 8-clubs").outcome().winners == (2,)


def test_the_options():
    assert set(GAME.stock(GAME.setup(2, {"one-size": True})).values()) == {3}
    assert len(GAME.start(GAME.setup(4, {"start": "nearest row"})).pieces) == 12
    assert GAME.start(GAME.setup(2, {"suits": "spades"})).name(1) == "Purple"
    with pytest.raises(BadSetup, match="different suit"):
        GAME.setup(2, {"suits": "clubs, clubs"})


def test_a_bump_is_read_from_the_table():
    state = table("r3@a1 y1@e1")
    assert list(map(str, state.interpret(state.layout(), table("r3@e1").layout()))) == ["1 bump a1 e1 ?"]


def test_simulated_players_finish():
    assert play_out(GAME.start(), Random(1))[-1].verb() != "resign"
