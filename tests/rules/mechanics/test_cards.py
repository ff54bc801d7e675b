import pytest

from rules.actions import IllegalAction
from rules.mechanics.cards import JOKER, Deck, card_name, laid, number_of, pack


def test_the_pack_has_five_suits_of_thirteen():
    assert len(set(pack())) == 65
    assert sum(1 for card in pack() if number_of(card)) == 45


def test_cards_are_named_with_or_without_a_suit():
    assert [card_name(card) for card in ("10-hearts", "Q-stars", "K", JOKER)] == [
        "10 of hearts",
        "Queen of stars",
        "King",
        "Joker",
    ]
    assert (laid("10-hearts").rank, laid("10-hearts").suit, laid(None).face_up) == ("10", "hearts", False)


def test_a_card_can_be_shown_once_and_only_from_a_hand_that_has_cards():
    deck = Deck.of(["2-hearts", "3-hearts", "4-hearts"], players=2, each=1).show(1, "2-hearts")
    assert (deck.hands, deck.pile) == ((0, 1), 1)
    with pytest.raises(IllegalAction, match="No 2 of hearts"):
        deck.show(2, "2-hearts")
    with pytest.raises(IllegalAction, match="that many"):
        deck.show(1, "3-hearts")


def test_the_discards_come_back_only_when_the_pile_runs_out():
    deck = (
        Deck.of(["2-hearts", "3-hearts", "4-hearts"], players=1, each=2)
        .show(1, "2-hearts")
        .discard("2-hearts")
        .shed(1, 1)
    )
    assert "2-hearts" not in deck.draw(1).unseen
    assert deck.draw(1, 2) == Deck(("2-hearts", "3-hearts", "4-hearts"), (2,))
    assert deck.draw(1, 9).hands == (3,)


def test_turning_up_needs_a_card_to_turn():
    deck = Deck.of(["2-hearts"]).turn_up("2-hearts")
    assert deck.discard("2-hearts").turn_up("2-hearts") == deck
    with pytest.raises(IllegalAction, match="no cards left"):
        deck.turn_up("2-hearts")
