from random import Random

import pytest

from referee.core.inputs import Corrected
from referee.matches.records import export_record, import_record
from referee.people import Seat
from rules import registry
from rules.errors import Refused
from simulator.players import play_out
from simulator.scenes import act_out
from tests.referee.matches.tables import GUEST, decide, show


@pytest.mark.parametrize("game_id", ["homeworlds", "pharaoh", "color-wheel"])
@pytest.mark.parametrize("watched", [False, True])
def test_a_match_goes_out_as_a_record_and_comes_back(library, play, game_id, watched):
    opening = registry.find(game_id).start(seed=4)
    actions = play_out(opening, Random(4))
    match = library.start(opening, [Seat("Zoë: 1)"), Seat("")], seed=4)
    if watched and game_id != "color-wheel":
        for scene in act_out(opening, actions, Random(4)):
            show(match, scene.table)
            play(match, *map(str, scene.taps))
    else:
        play(match, *map(str, actions))
    record = export_record(match)
    assert ("1) Zoë_ 1): homeworld" in record) == (game_id == "homeworlds")
    assert import_record(library, record.encode("utf-16")).now.position.identity() == match.now.position.identity()


def test_a_corrected_game_has_no_record_and_an_illegal_record_names_its_turn(library, play):
    match = library.start(registry.find("martian-chess").start())
    play(match, "1 move c3 d4")
    decide(match, Corrected, GUEST, {"d4": []})
    with pytest.raises(Refused, match="corrected"):
        export_record(match)
    with pytest.raises(Refused, match="Turn 2"):
        import_record(library, b"game: Martian Chess\nc3-d4\nd4-c5\n")
