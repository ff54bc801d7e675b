"""Records as sites save them, and a fixed sample of the sweeps in benchmarks/homeworlds_records.py."""

from itertools import product
from urllib.parse import quote

import pytest

from benchmarks.homeworlds_records import BREACHES, game_fault, load, state_of, successor_fault, verdict
from rules.actions import IllegalAction, Unreadable
from rules.games.homeworlds import GAME, threats
from rules.games.homeworlds.galaxy import canonical_text
from rules.records import decode, replay, write_record

PLAIN = """\
homeworld b1 y2 g3 Zoë
homeworld r1 b3 g3 sam_99
build g1 Zoë
build g1 sam_99
discover g1 Zoë g3 Vega
pass
sacrifice g1 Vega; build g1 Zoë
"""
SUPER_DUPER = """\
Homeworlds Online (SDG# 1)
Variants: "Unrated"
Participants: sam_99 (S), zoË (N)
Winner: sam_99

1) Zoë: Homeworld B1 Y2 G3
\tsam_99: have fun\r
Build G1 Zoë
3) Zoë: Pass
2) nobody: Pass

2) sam_99: H r1 B3 g3 *\r
\r
3) ZOË: Con G1n zoë (n)
\tZoë: 4) sam_99: Pass\r\r
4) sam_99: b g1 Sam_99 Catastrophe Zoë G

5) Zoë: Discover G1 Zoë G3 Vega Prime

6) sam_99: Pass

7) Zoë: Sac G1 VEGA
Buil G1 Zoë
Pass
\tsam_99: I resign
"""
ARENA = """\
Zoë Z establishes a homeworld with a g3 ship at b1 and y2 binary stars.
Zoë establishes a homeworld with a g3 ship at r1 and b3 binary stars.
Zoë Z trades a g3 ship for a r3 ship in Homeworld Zoë Z.
Zoë Z restarts their turn.
Zoë Z builds a g1 ship in Homeworld Zoë Z.
Zoë Z ends their turn.
Zoë builds a g1 ship in Homeworld Zoë.
Zoë ends their turn.
Zoë Z discovers a g3 system named Alti.
Zoë Z moves a g1 ship from Homeworld Zoë Z to Alti.
Zoë Z ends their turn.
Zoë ends their turn.
Zoë Z sacrifices a g1 ship in Alti.
Alti is forgotten.
Zoë Z builds a g1 ship in Homeworld Zoë Z.
Zoë Z ends their turn.
Zoë builds a g1 ship in Homeworld Zoë.
Zoë concedes the game.
"""
FORMS = {
    "plain": PLAIN,
    "commas": PLAIN.replace(";", " ,"),
    "spaces only": PLAIN.replace(";", ""),
    "numbered": "".join(f"{number}. {line}\n" for number, line in enumerate(PLAIN.splitlines(), 1)),
    "numbered with brackets": "".join(f"{number}) {line}\n" for number, line in enumerate(PLAIN.splitlines(), 1)),
    "superdupergames": SUPER_DUPER,
    "pasted without tabs": SUPER_DUPER.replace("\t", "    "),
    "board game arena": ARENA,
}


@pytest.mark.parametrize("change", [str, str.upper, str.lower, lambda text: text.replace("\n", "\r")])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_one_game_reads_alike(form, change):
    played = replay(GAME, change(FORMS[form]))
    assert (played.breach, played.turns, played.state.outcome()) == (None, 7, None)
    assert canonical_text(played.state.systems) == "home=1 stars=b1y2 p1=g1g3 p2=-; home=2 stars=b3r1 p1=- p2=g1g3"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "latin-1"])
def test_any_encoding_keeps_the_players_names(encoding):
    assert replay(GAME, decode(SUPER_DUPER.encode(encoding))).state.position().startswith("Zoë home=1")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (SUPER_DUPER.replace("6) sam", "8) sam"), "Turn 5 is followed by turn 8"),
        (SUPER_DUPER.replace("\n4) sam", "\nsam"), "Turn 4 is missing"),
        (SUPER_DUPER.replace("(N)", "(N), kim (E)"), "more than two players"),
        (SUPER_DUPER.replace("Buil G1 Zoë", "Buil G1"), "Turn 7: .* is cut short"),
        (ARENA.replace("sacrifices", "scuttles"), "not one of Board Game Arena's sentences"),
        (PLAIN.replace("pass", "dance"), "Turn 6: 'dance' is not a Homeworlds action"),
        (PLAIN.replace("g3 Vega", "p3 Vega"), "Turn 5: 'p3' is not a Homeworlds piece"),
    ],
)
def test_a_damaged_record_is_not_misread(text, problem):
    with pytest.raises(Unreadable, match=problem):
        replay(GAME, text)


def test_two_turns_running_are_refused():
    assert replay(GAME, SUPER_DUPER.replace("6) sam_99", "6) Zoë")).breach.turn == 6


WHOLE = [
    "प्रिया",
    "محمد\u200f",
    "ශ්\u200dරී",
    "👩\u200d🚀",
    "李 明",
    "O'Brien",
    "Anne-Marie",
    "Mary Ann",
    "a;b",
    "42",
    "1) x",
]
WHOLE += [
    "pass",
    "g1",
    "red",
    "Vega",
    "g1 Vega",
    "Mary",
    "x (S)",
    "(N)",
    "#1",
    "ß" * 40,
    "Player2",
    "-",
    "%41",
    "1 resign",
]
AWKWARD = ["", " ", "*", ":", "a: b", "Smith, Jo", "mary ann", "Mary_Ann", "VEGA", "SS" * 20, "a\nb", "n" * 99]


def exported(names, star="Vega", ending=()):
    """A game in which the homes are named in other capitals, a draw is declined and there is a sacrifice."""
    texts = ["1 homeworld b1,y2 g3 Earth", "2 agree-draw", "2 homeworld b3,r1 g3 Mars", "1 build g1 EARTH", "2 pass"]
    texts += [f"1 discover g1 earth g3 {quote(star)}", "2 build g1 Mars", f"1 sacrifice g1 {quote(star)}"]
    state = GAME.start()
    actions = [state.parse_action(text) for text in (*texts, "1 build g1 Earth", *ending)]
    for action in actions:
        state = state.play(action)
    record = write_record(GAME, GAME.setup(), 0, actions, names)
    played = replay(GAME, decode(record.encode()))
    assert (played.breach, played.state.identity(), played.state.outcome()) == (None, state.identity(), state.outcome())
    return record


@pytest.mark.parametrize("name", WHOLE)
def test_an_exported_record_has_its_names_whole(name):
    record = exported([name, "Bo"])
    assert f"Participants: {name} (S), Bo (N)\n\n1) {name}: homeworld" in record
    if " " not in name and ";" not in name:
        assert f"g3 {name}\n" in exported(["Ann", "Bo"], star=name)


@pytest.mark.slow
def test_an_exported_record_reads_back_whatever_the_names():
    for names in product(WHOLE + AWKWARD, repeat=2):
        assert exported(names).startswith("Homeworlds\nParticipants: ")


def test_only_what_the_form_cannot_hold_is_changed():
    assert "Smith_ Jo (S), Player2 (N)" in exported(["Smith, Jo", ""])
    record = exported(["Vega", "Vega"])
    assert "Vega (S), Vega 2 (N)" in record and "discover g1 Vega g3 Vega_3" in record


@pytest.mark.parametrize("ending", [["1 resign"], ["2 resign"], ["2 agree-draw", "1 agree-draw"]])
def test_an_exported_record_keeps_a_concession(ending):
    assert exported(["Ann", "Bo"], ending=ending).endswith(f"{ending[-1]}\n")


@pytest.mark.parametrize("name", ["a\x1bb", "a\x00", "a\x9b", "\u202ea", "a\u2066", "a" * 41, "*"])
def test_a_bad_name_is_refused_for_a_new_system_but_kept_in_a_stored_game(name):
    state = GAME.start()
    with pytest.raises(IllegalAction, match="A system's name"):
        state.play(state.parse_action(f"1 homeworld b1,y2 g3 {quote(name)}"))
    with pytest.raises(Unreadable, match="A system's name"):
        GAME.from_position(GAME.setup(), f"{name} home=1 stars=b1 p1=g1 p2=-")
    state = replay(GAME, PLAIN).state
    state = state.but(systems=(state.systems[0], state.systems[1]._replace(name=name)))
    assert GAME.restore(GAME.store(state)) == state
    assert state.rearranged(state.layout()).play(state.parse_action(f"2 trade g1 y1 {quote(name)}")).turn == 1


@pytest.fixture(scope="module")
def games(shared):
    return {entry["id"]: entry for entry in load("games", shared / "records")}


@pytest.mark.slow
def test_real_games_replay_to_their_final_position(games):
    odd = [entry for entry in games.values() if entry["notation"] != "sdg" or entry["id"] == "sdg-32289"]
    sample = [*odd, *list(games.values())[::12]]
    assert {entry["id"]: fault for entry in sample if (fault := game_fault(entry))} == {}


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("sdg-710", "smallest yellow"),
        ("sdg-10634", "game is over"),
        ("sdg-11214", "Player 1's homeworld has fallen"),
        ("sdg-32225", "different colour"),
        ("sdg-35846", "smallest green"),
        ("sdg-32876", "must set up a homeworld"),
        ("sdg-36238", "must set up a homeworld"),
        ("sdg-36796", "must set up a homeworld"),
    ],
)
def test_real_games_that_break_a_rule_are_refused(games, name, rule):
    breach = replay(GAME, games[name]["text"]).breach
    assert breach.turn == BREACHES[name] and rule in breach.message


@pytest.mark.slow
@pytest.mark.parametrize(("name", "every"), [("positions", 37), ("edge-cases", 1)])
def test_whole_turns_agree_with_another_engine(shared, name, every):
    # The largest edge case has 27,635 turns, and is left to the sweep.
    sample = [entry for entry in load(name, shared / "records")[::every] if entry["successors"] < 10_000]
    assert {entry["id"]: fault for entry in sample if (fault := successor_fault(entry))} == {}


def test_the_edge_cases_turns_get_their_verdicts(shared):
    for entry in load("edge-cases", shared / "records"):
        for turn in entry["turns"]:
            # The other engine also refuses a win that leaves one's own home overpopulated. The rulebook does not.
            allowed = ("suicide", "wins") if turn.get("refused_as") == "suicide" else (turn["verdict"],)
            assert verdict(state_of(entry), turn["turn"]) in allowed, (entry["id"], turn)


def test_wins_in_one_are_found_exactly_where_they_exist(shared):
    records = shared / "records"
    known = [(entry, True) for entry in load("mate-in-one", records)]
    for entry in (*load("edge-cases", records), *load("positions", records)):
        known.append((entry, bool(entry["winning_successors"]) != entry["rulebook_changes_win"]))
    for entry, wins in known:
        state = state_of(entry)
        turn = threats.winning_turn(state)
        assert (turn is not None) == wins, entry["id"]
        assert not wins or verdict(state, [state.write_turn(turn)]) == "wins"
