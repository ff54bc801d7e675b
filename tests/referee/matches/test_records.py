from random import Random

import pytest

from benchmarks.homeworlds_records import load
from benchmarks.importing import import_fault
from referee.core.inputs import Corrected, PositionSet
from referee.matches.move_list import move_list
from referee.matches.records import export_record, import_record
from referee.people import Seat
from referee.storage.catalogue import ItemKind
from rules import records, registry
from rules.errors import Refused
from simulator.players import choose, play_out
from simulator.scenes import act_out
from tests.referee.matches.tables import GUEST, HOST, MOVED, decide, played, show

TODAY = "2026-12-31"
MOVES = "c3-d4\nb6-a5\n"
FOUNDED = ["1 homeworld b1,y2 g3 Earth", "2 homeworld b3,r1 g3 Mars", "1 build g1 Earth", "2 build g1 Mars"]


def told(match):
    now = match.now
    return [seat.name for seat in now.seats], match.date, now.result and now.result.winners


def comes_back(library, match):
    copy = import_record(library, export_record(match).encode("utf-16"))
    here, there = match.now.position, copy.now.position
    assert (there.but(setup=here.setup).identity(), there.outcome()) == (here.identity(), here.outcome())
    assert told(copy) == told(match)
    return copy


@pytest.mark.parametrize("game_id", ["homeworlds", "pharaoh", "color-wheel"])
@pytest.mark.parametrize("watched", [False, True])
def test_a_match_goes_out_as_a_record_and_comes_back(library, play, game_id, watched):
    opening = registry.find(game_id).start(seed=4)
    actions = play_out(opening, Random(4))
    match = library.start(opening, [Seat("Zoë: 1)"), Seat("")], "2026-12-30", seed=4)
    if watched and game_id != "color-wheel":
        for scene in act_out(opening, actions, Random(4)):
            show(match, scene.table)
            play(match, *map(str, scene.taps))
    else:
        play(match, *map(str, actions))
    record = export_record(match)
    assert ("1) Zoë_ 1): homeworld" in record) == (game_id == "homeworlds")
    copy = import_record(library, record.encode("utf-16"))
    assert copy.now.position.identity() == match.now.position.identity()
    assert told(copy)[:2] == told(match)[:2]


@pytest.mark.slow
@pytest.mark.parametrize("game", registry.games().values(), ids=list(registry.games()))
def test_any_game_goes_out_from_any_start_at_any_moment(library, game):
    """With its seed lost or taken up part-way, in mid-turn, with a draw on offer, and resigned."""
    rng, state = Random(3), game.start(game.setup(2 if 2 in game.counts else None), seed=9)
    for _ in range(2):
        match = library.start(state, [Seat("Player2", GUEST.id), *[Seat("", GUEST.id)] * 5])
        for step, text in enumerate((None, None, None, None, None, "1 agree-draw", None, None, "1 resign")):
            if not match.now.position.outcome():
                state = match.now.position
                match.play(GUEST, match.now.revision, text or str(choose(state, rng)))
                if step in (1, 5, 8):
                    comes_back(library, match)


@pytest.mark.parametrize("names", [("Player2", ""), ("", "Player1"), ('Jo, "JJ" # 1', "Player 1"), ("Al", "al")])
@pytest.mark.parametrize(
    "ending",
    [
        ["2 resign"],
        ["1 lose-on-time"],
        ["1 sacrifice g3 Earth"],
        ["1 sacrifice g3 Earth", "1 build g1 Earth", "2 resign"],
    ],
)
def test_homeworlds_goes_out_however_it_stopped(library, names, ending):
    match = library.start(registry.find("homeworlds").start(), list(map(Seat, names)))
    for text in (*FOUNDED, *ending):
        match.tracker.tell(match.now.position.parse_action(text), GUEST, match.now.revision)
    comes_back(library, match)


def test_a_game_filed_from_a_photo_goes_out_with_its_position(library, play):
    match = library.start(registry.find("martian-chess").start())
    show(match, played(MOVED, "2 move b6 a5", "1 move c2 c3", "2 move c7 d6", "1 move d4 c5").layout().tidy())
    decide(match, Corrected, GUEST, turn=2)
    play(match, "2 move c8 c7")
    assert "\nfirst: 2\nposition: " in export_record(match)
    comes_back(library, match)


def test_colours_that_stand_in_are_no_correction(library, play):
    game = registry.find("homeworlds")
    match = library.start(game.start(game.setup(stand_ins={"red": ["black"]})))
    play(match, *FOUNDED)
    comes_back(library, match)


def test_a_damaged_state_line_is_refused_by_its_field(library):
    match = library.start(registry.find("looney-ludo").start())
    match.apply(PositionSet(HOST, match.now.position.but(turn=2)))
    record = export_record(match)
    with pytest.raises(Refused, match=r"`state:` is damaged.*seat.*`turn`"):
        records.replay(match.game, record.replace('"turn":2', '"turn":9'))


def test_a_corrected_game_has_no_record_and_an_illegal_record_names_its_turn(library, play):
    match = library.start(registry.find("martian-chess").start())
    play(match, "1 move c3 d4")
    decide(match, Corrected, GUEST, {"d4": []})
    with pytest.raises(Refused, match="corrected"):
        export_record(match)
    with pytest.raises(Refused, match="Turn 2"):
        import_record(library, b"game: Martian Chess\nc3-d4\nd4-c5\n")


@pytest.mark.parametrize(
    ("text", "names", "date", "winners"),
    [
        (f"Ann vs Bo\nDate: 3rd May 2026\n{MOVES}Bo resigns", ["Ann", "Bo"], "2026-05-03", (1,)),
        (
            f'[White "Ann Lee"]\n[Black "Bo"]\n[Date "2026.05.03"]\n[Result "0-1"]\n{MOVES}',
            ["Ann Lee", "Bo"],
            "2026-05-03",
            (2,),
        ),
        (f"players: Ann, Bo\nDate: 30/12/2026\nWinner: bo\n{MOVES}", ["Ann", "Bo"], "2026-12-30", (2,)),
        ("Bo v Ann\nAnn: c3-d4\nBo: b6-a5\nresign", ["Ann", "Bo"], TODAY, (2,)),
        ("1. c3-d4 b6-a5 1-0", ["", ""], TODAY, (1,)),
        (f"Date: 01/02/2026\n{MOVES}1/2-1/2", ["", ""], "", ()),
        (f"Ann vs Bo\nWinner: Cy\n{MOVES}", ["Ann", "Bo"], TODAY, None),
        (f"Ann vs Bo\nWinner: Ann\n{MOVES}Ann resigns", ["Ann", "Bo"], TODAY, None),
        ("hw b1 y2 g3 (Ann Lee)\nhw b3 r1 g3 Bo\nBo wins on time", ["Ann Lee", "Bo"], TODAY, (2,)),
        ("Players: Ann,Bo\nh,b1A,y2A,g3A\nh,y3A,b3A,g3B\ne,Ann", ["Ann", "Bo"], TODAY, (2,)),
    ],
)
def test_a_record_brings_its_players_date_and_result(library, text, names, date, winners):
    match = import_record(library, text.encode(), TODAY)
    assert told(match) == (names, date, winners)
    assert records.replay(match.game, text).state.outcome() is None
    assert len(move_list(match).turns) >= 3
    assert bool(library.store.catalogue.of(ItemKind.MATCH, match.id).note) == (winners is None or not date)
    comes_back(library, match)


def test_a_record_is_kept_once_until_it_is_deleted(library):
    text = f"Zo\xeb vs Bo\n{MOVES}"
    copies = [
        text.encode(),
        text.replace("\n", "\r\n").replace("\xeb", "e\u0308").encode("utf-16"),
        f"{text}1-0".encode(),
    ]
    assert [import_record(library, data, f"day {n}").id for n, data in enumerate(copies)] == [1, 1, 2]
    library.delete(1)
    assert import_record(library, copies[0]).id == 3


@pytest.mark.parametrize("name", ["A" * 41, "An\u202en"])
def test_a_name_that_new_game_refuses_is_refused(library, name):
    with pytest.raises(Refused, match="name for player 1"):
        import_record(library, f"players: {name}, Bo\n{MOVES}".encode())


@pytest.mark.slow
def test_real_games_come_in_with_their_winner_turns_players_and_date(library, shared):
    games = load("games")
    sample = [game for game in games if game["id"] in ("sdg-627", "sdg-710") or game["notation"] != "sdg"]
    assert {game["id"]: fault for game in sample + games[::200] if (fault := import_fault(library, game))} == {}
    assert (
        "Blueberry"
        in import_record(
            library, next(g for g in games if g["id"] == "sdg-627")["text"].encode()
        ).now.position.position()
    )


def test_the_outside_records_as_typed_come_in(library, shared):
    results = {"bga-mid-turn": None, "bga-draw": (), "mc-clock": None, "vol-comma": None}
    for path in (shared / "records" / "as-typed").glob("*.txt"):
        assert told(import_record(library, path.read_bytes()))[2] == results.get(path.stem, (1,)), path
