"""Records as sites save them, and a fixed sample of the sweeps in benchmarks/homeworlds_records.py."""

import pytest

from benchmarks.homeworlds_records import BREACHES, game_fault, load, state_of, successor_fault, verdict
from rules.actions import Unreadable
from rules.games.homeworlds import GAME, threats
from rules.games.homeworlds.galaxy import canonical_text
from rules.records import decode, replay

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


@pytest.fixture(scope="module")
def games(shared):
    return {entry["id"]: entry for entry in load("games", shared / "records")}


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
