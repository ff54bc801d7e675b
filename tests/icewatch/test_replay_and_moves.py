import json
from random import Random

import pytest

from icewatch.cli import main
from rules import registry
from rules.records import replay, write_record

WON = "h b1 y2 g3 Ann\nh b3 r1 g3 Bo\nsacrifice g3 Ann\n"
OPENING = "Ann home=1 stars=b3r1 p1=g1g1g3 p2=-; Bo home=2 stars=b1g2 p1=- p2=y1y3"


@pytest.fixture
def run(capsys, tmp_path):
    def command(*arguments, records=()):
        paths = [tmp_path / f"{number}.txt" for number in range(len(records))]
        for path, record in zip(paths, records, strict=True):
            path.write_bytes(record if isinstance(record, bytes) else record.encode())
        status = main([*arguments, *map(str, paths)])
        printed = capsys.readouterr()
        lines = printed.out.splitlines()
        return status, list(map(json.loads, lines)) if "--json" in arguments else lines, printed.err.splitlines()

    return command


def test_a_legal_record(run):
    status, [line], _ = run("replay", "homeworlds", "--json", records=[WON])
    del line["record"]
    position = "Bo home=2 stars=b3r1 p1=- p2=g3"
    expected = {"legal": True, "turns": 3, "over": True, "winners": [2], "position": position, "to_move": 2}
    assert (status, line) == (0, {**expected, "error": None})


def test_a_broken_rule_gives_status_1_and_the_other_records_are_still_played(run):
    status, lines, errors = run("replay", "martian-chess", "--json", records=["b3-a2\na6-a1\n", "1. b3-a2\n2. A6-A5"])
    assert (status, errors, [line["turns"] for line in lines]) == (1, [], [1, 2])
    assert lines[0]["error"]["turn"] == 2 and not lines[0]["legal"] and lines[1]["legal"]


def test_people_get_sentences(run):
    assert "Won by Player 2" in run("replay", "homeworlds", records=[WON])[1][0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ("", "empty"),
        ("Dear diary", "not a Homeworlds action"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "not a text file"),
        ("x" * 100_000, "Line 1"),
        ("game: martian-chess\nb3-a2", "record of martian-chess"),
        ("record: 2\n", "format 2"),
        ("players: many\n", "whole number"),
        ("options: cheat=yes\n", "no option"),
    ],
    ids=range(8),
)
def test_nonsense_gets_one_line_and_status_2(run, record, cause):
    status, lines, [error] = run("replay", "homeworlds", "--json", records=[record])
    assert (status, lines) == (2, []) and cause in error and len(error) < 500


def test_a_missing_record(run, tmp_path):
    status, _, [error] = run("replay", "homeworlds", str(tmp_path / "lost.txt"))
    assert status == 2 and "lost.txt" in error


@pytest.mark.parametrize("game", registry.games().values(), ids=list(registry.games()))
def test_a_written_record_replays_to_the_same_state(game):
    options = {
        option.id: option.alternatives[0] for option in game.options[:1] if option.alternatives and not option.players
    }
    setup, rng, actions = game.setup(options=options), Random(3), []
    state = game.start(setup, 5)
    closed = False
    while (len(actions) < 25 or not closed) and not state.outcome():
        actions.append(rng.choice(state.actions()))
        before, state = state, state.play(actions[-1])
        closed = before.closes_turn(actions[-1], state)
    played = replay(game, write_record(game, setup, 5, actions))
    assert (played.breach, played.state) == (None, state)


def test_moves_lists_turns_that_replay(run):
    status, [listed], _ = run("moves", "homeworlds", "--position", OPENING, "--to-move", "2", "--json")
    assert (status, listed["count"], len(listed["turns"])) == (0, 18, 18)
    game = registry.find("homeworlds")
    ends = [replay(game, f"position: {OPENING}\nfirst: 2\n{turn}") for turn in listed["turns"]]
    assert len({end.state.identity() for end in ends if not end.breach}) == 18


def test_moves_counts_sequences(run, shared):
    rows = map(json.loads, (shared / "records" / "martian-chess-perft.jsonl").read_text().splitlines())
    known = next(row["nodes_no_capture_undo"] for row in rows if row["depth"] == 3)
    assert run("moves", "martian-chess", "--depth", "3", "--count", "--json")[1] == [{"count": known}]


@pytest.mark.parametrize("arguments", [("--position", "hello"), ("--to-move", "3"), ("--depth", "0")])
def test_moves_refuses_bad_input(run, arguments):
    status, lines, errors = run("moves", "homeworlds", *arguments)
    assert (status, lines, len(errors)) == (2, [], 1)
