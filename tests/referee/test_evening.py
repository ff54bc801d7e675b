import io
import json
import zipfile
from contextlib import closing
from dataclasses import replace
from random import Random

import pytest

from referee import academy
from referee.clocks import Clocks
from referee.club import Club
from referee.cupboard import Cupboard
from referee.errors import StoreError
from referee.lookout import Lookout
from referee.store import Seat, Store
from referee.written import export_record, import_record
from rules import registry
from rules.errors import Refused
from rules.pieces import Colour, Piece
from simulator.players import play_out
from simulator.scenes import act_out
from simulator.stage import Stage


@pytest.fixture
def club(tmp_path):
    with closing(Store(tmp_path)) as store:
        yield Club(store)


def play(match, *texts):
    for text in texts:
        match.play("guest", match.now.event.revision, text)


def test_a_clock_runs_for_the_seat_to_move_and_outlives_a_restart(club):
    now = [0.0]
    clocks = Clocks(club.store, lambda: now[0])
    club.listeners.append(clocks.notice)
    match = club.start(registry.find("martian-chess").start(), clock={"minutes": 1, "increment": 5})
    now[0] = 500
    play(match, "1 move c3 d4")
    now[0] += 20
    assert clocks.seconds_left(match) == ((60, 40), (2,))
    play(match, "2 move c7 d6")
    now[0] += 10
    match.pause("guest", 2, None)
    now[0] += 999
    assert clocks.seconds_left(match) == ((50, 45), ())
    (restarted := Clocks(club.store)).notice(match)
    assert restarted.seconds_left(match) == ((50, 45), ())


def test_one_box_is_enough_for_every_game_and_three_colours_are_not(club):
    box = Cupboard.open(club.store)
    assert all(box.seats_for(game) for game in registry.games().values())
    few = replace(box, trios=dict.fromkeys(Colour, 0) | dict.fromkeys([Colour.RED, Colour.BLACK, Colour.CYAN], 3))
    few.save(club.store)
    seats = {game.id: Cupboard.open(club.store).seats_for(game) for game in registry.games().values()}
    assert (seats["ice-towers"], seats["martian-chess"], seats["homeworlds"]) == ([2, 3], [2], [])


def test_two_games_clash_over_colours_until_others_stand_in(club):
    towers, box = registry.find("ice-towers"), Cupboard.open(club.store)
    running = [registry.find("homeworlds").setup()]
    assert "in use" in box.clashes(towers.setup(), running)[0]
    used = sorted({piece.colour for piece in towers.stock(towers.setup())})
    assert box.clashes(towers.setup(stand_ins=dict(zip(used, [["black"], ["white"]], strict=True))), running) == []


def test_records_count_finished_games_by_name_in_any_case(club):
    game = registry.find("martian-chess")
    for names, resigns in ((("Zoë", "Al"), 2), (("al", "ZOË"), 1), (("Al", "Zoë"), None)):
        match = club.start(game.start(), list(map(Seat, names)))
        play(match, *[f"{resigns} resign"] * bool(resigns))
    academy.rank_games(club.store, "al", list(registry.games())[:10])
    assert [(p.name.lower(), p.played.total(), p.won.total(), p.title) for p in academy.players(club.store)] == [
        ("zoë", 2, 2, "Space Cadet"),
        ("al", 2, 0, "Starship Captain"),
    ]


@pytest.mark.parametrize("key", ["cupboard", "academy"])
def test_a_note_from_a_newer_release_is_refused_by_name(club, key):
    club.store.set_note(key, {"version": 2})
    with pytest.raises(StoreError, match=f"{key} in format 2"):
        Cupboard.open(club.store), academy.players(club.store)


@pytest.mark.parametrize("game_id", ["homeworlds", "pharaoh", "color-wheel"])
@pytest.mark.parametrize("watched", [False, True])
def test_a_match_goes_out_as_a_record_and_comes_back(club, game_id, watched):
    opening = registry.find(game_id).start(seed=4)
    actions = play_out(opening, Random(4))
    match = club.start(opening, [Seat("Zoë: 1)"), Seat("")], seed=4)
    if watched and game_id != "color-wheel":
        for scene in act_out(opening, actions, Random(4)):
            match.see(scene.table, b"")
            play(match, *map(str, scene.taps))
    else:
        play(match, *map(str, actions))
    record = export_record(match)
    assert ("1) Zoë_ 1): homeworld" in record) == (game_id == "homeworlds")
    assert import_record(club, record.encode("utf-16")).now.state.identity() == match.now.state.identity()


def test_a_corrected_game_has_no_record_and_an_illegal_record_names_its_turn(club):
    match = club.start(registry.find("martian-chess").start())
    play(match, "1 move c3 d4")
    match.correct("guest", 1, {"d4": []}, None)
    with pytest.raises(Refused, match="corrected"):
        export_record(match)
    with pytest.raises(Refused, match="Turn 2"):
        import_record(club, b"game: Martian Chess\nc3-d4\nd4-c5\n")


def test_a_set_up_teaches_colours_and_a_corrected_photo_can_be_exported(club):
    opening = registry.find("ice-towers").start()
    table = opening.layout().tidy()
    lookout, match = Lookout(club.store), club.start(opening)
    lookout.show(match, Stage.around([table], 3, elevation=55).photograph(table).picture)
    assert len(Lookout(club.store).own_set.palette.examples) >= 16

    sight = lookout.sight(match)
    lookout.own_set.keep_example(sight.jpeg, sight.reading, {0: [Piece.parse("p1")]})
    with zipfile.ZipFile(io.BytesIO(b"".join(lookout.own_set.export_examples()))) as archive:
        assert archive.read("00001.jpg") == sight.jpeg
        assert json.loads(archive.read("00001.json"))["stacks"][0]["agreed"] == ["p1"]
    lookout.own_set.forget()
    assert (Lookout(club.store).own_set.palette.examples, lookout.own_set.examples.photos) == ((), 0)
