import pytest

from referee.club.cupboard import Cupboard
from referee.club.players import all_players, rank_games
from referee.errors import StoreError
from referee.people import Seat
from rules import registry


def test_records_count_finished_games_by_name_in_any_case(library, play):
    game = registry.find("martian-chess")
    for names, resigns in ((("Zoë", "Al"), 2), (("al", "ZOË"), 1), (("Al", "Zoë"), None)):
        match = library.start(game.start(), list(map(Seat, names)))
        play(match, *[f"{resigns} resign"] * bool(resigns))
    rank_games(library.store, "al", list(registry.games())[:10])
    assert [(p.name.lower(), p.played.total(), p.won.total(), p.title) for p in all_players(library.store)] == [
        ("zoë", 2, 2, "Space Cadet"),
        ("al", 2, 0, "Starship Captain"),
    ]


@pytest.mark.parametrize("key", ["cupboard", "academy"])
def test_a_note_from_a_newer_release_is_refused_by_name(library, key):
    library.store.set_note(key, {"version": 2})
    with pytest.raises(StoreError, match=f"{key} in format 2"):
        Cupboard.open(library.store), all_players(library.store)
