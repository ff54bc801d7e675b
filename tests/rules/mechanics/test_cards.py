import pytest

from rules.actions import IllegalAction
from rules.mechanics.cards import JOKER, Deck, card_name, laid, number_of, pack


def test_the_pack_has_five_suits_of_thirteen():
    assert len(set(pack())) == 65
    assert sum(1 for card in pack() if number_of(card)) == 45


def test_cards_are_named_with_or_without_a_suit():
    assert [card_name(card) for card in ("10h", "Qx", "K", JOKER)] == [
        "10 of hearts",
        "Queen of stars",
        "King",
        "Joker",
    ]
    assert (laid("10h").rank, laid("10h").suit, laid(None).face_up) == ("10", "hearts", False)


def test_a_card_can_be_shown_once_and_only_from_a_hand_that_has_cards():
    deck = Deck.of(["2h", "3h", "4h"], players=2, each=1).show(1, "2h")
    assert (deck.hands, deck.pile) == ((0, 1), 1)
    with pytest.raises(IllegalAction, match="No 2 of hearts"):
        deck.show(2, "2h")
    with pytest.raises(IllegalAction, match="that many"):
        deck.show(1, "3h")


def test_the_discards_come_back_only_when_the_pile_runs_out():
    deck = Deck.of(["2h", "3h", "4h"], players=1, each=2).show(1, "2h").discard("2h").shed(1, 1)
    assert "2h" not in deck.draw(1).unseen
    assert deck.draw(1, 2) == Deck(("2h", "3h", "4h"), (2,))
    assert deck.draw(1, 9).hands == (3,)


def test_turning_up_needs_a_card_to_turn():
    deck = Deck.of(["2h"]).turn_up("2h")
    assert deck.discard("2h").turn_up("2h") == deck
    with pytest.raises(IllegalAction, match="no cards left"):
        deck.turn_up("2h")
