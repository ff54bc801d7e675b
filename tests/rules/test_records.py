"""The lines of a record in any game, and the short forms of Martian Chess and Volcano."""

import pytest

from rules import registry
from rules.actions import Unreadable
from rules.records import game_of, read_file, replay
from rules.turns import whole_turns

CHESS, VOLCANO, HOMEWORLDS = map(registry.find, ("martian-chess", "volcano", "homeworlds"))
CLOCK = "options: deadlock=7\n"
SHUFFLE = ["d3-d4", "a6-a5", "d4-d3", "a5-a6"] * 3
MOUNTAIN = "position: k1 k1 w1 w1 w1 / - - - - - / - - - - - / - - - - - / k1 - r1 - -; y2; -\n"


@pytest.mark.parametrize(
    "text",
    [
        "1. d3-d4 a6-a5\n2. d4-d3 a5-a6\n",
        "1.d3-d4, a6-a5 2.d4-d3, a5-a6 1-0",
        "1.\nd3-d4\n1...\na6-a5\n2.\nd4-d3\n2...\na5-a6\n",
        "\x1b[32md3-d4\x1b[0m\na6-a5\n\ufeffd4-d3\n-----\na5-a6\n",
        "1) d3-d4\n   a6-a5\n2) d4-d3\n   a5-a6\n",
        '[Event "Club night"]\nMartian Chess\nDd3\u2013d4!\nKim: a6 - a5 # waiting\nd4d3\na5-a6\nresign\n\x1a',
    ],
)
def test_moves_of_chess_however_they_are_set_out(text):
    played = replay(CHESS, text)
    assert (played.breach, played.turns, played.state) == (None, 4, replay(CHESS, "\n".join(SHUFFLE[:4])).state)


def test_a_foul_in_a_pair_of_moves_has_its_own_turn():
    assert replay(CHESS, "1. d3-d4 a6-a5\n2. d4-d3 a5-b6").breach.turn == 4


@pytest.mark.parametrize(("call", "turns"), [("{}*", 8), ("{} *", 8), ("{}; clock", 8), ("clock, {}", 7)])
def test_the_clock_counts_the_moves_after_its_call(call, turns):
    for count in (1, turns - 1, turns):
        played = replay(CHESS, CLOCK + "\n".join([call.format(SHUFFLE[0]), *SHUFFLE[1:count]]))
        assert (played.breach, played.turns, played.mid_turn) == (None, count, False)
        assert bool(played.state.outcome()) == (count == turns)


def test_a_second_star_leaves_the_clock_running():
    assert replay(CHESS, f"{CLOCK}1. d3-d4* a6-a5 *").state.clock == 6


@pytest.mark.parametrize(
    "steps", ["a1-b1, b1-c1, c1-d1", "A1-B1 B1-C1 C1-D1", "a1-b1,b1-c1/c1 - d1", "a1-b1-c1-d1", "a1-b1,\nb1-c1\nc1-d1"]
)
def test_the_steps_of_a_cap_make_one_turn(steps):
    played = replay(VOLCANO, f"{MOUNTAIN}y2@a2, {steps}")
    assert (played.breach, played.turns) == (None, 1)
    assert played.state == replay(VOLCANO, f"{MOUNTAIN}y2@a2; a1-b1; b1-c1; 1 move-cap c1 d1").state


@pytest.mark.parametrize(
    ("game", "text", "why"),
    [
        (CHESS, "d3-d4*", "options: deadlock=7"),
        (VOLCANO, "c3-c4", "random set-up"),
        (VOLCANO, f"{MOUNTAIN}a1-b1, oops", "'oops' is not a step"),
    ],
)
def test_what_a_record_leaves_unclear_is_no_foul(game, text, why):
    with pytest.raises(Unreadable, match=why):
        replay(game, text)


def test_seats_are_not_taken_for_turn_numbers():
    assert replay(CHESS, "players: 4\n1 move a3 a5\n2 move a5 a3\n3 move h6 h5\n4 move h3 h4").turns == 4


def test_a_header_names_the_game_before_any_guess():
    games = registry.games().values()
    assert game_of("hw r1 b2 g3\n", games) is HOMEWORLDS
    assert game_of("game: volcano\n# hw r1 b2 g3\n1) Kim: e1-d1\n", games) is VOLCANO


def test_the_outside_records_as_typed(shared):
    folder = shared / "records" / "as-typed"
    unfinished = {"bga-mid-turn": (HOMEWORLDS, 4), "bga-draw": (HOMEWORLDS, 9)}
    unfinished |= {"mc-clock": (CHESS, 10), "vol-comma": (VOLCANO, 1)}
    for path in folder.glob("*.txt"):
        game, turns = unfinished.get(path.stem, (HOMEWORLDS, 11))
        played = replay(game, read_file(path))
        winners = (outcome := played.state.outcome()) and outcome.winners
        assert (played.breach, played.turns, winners) == (None, turns, None if path.stem in unfinished else (1,)), path
    state = HOMEWORLDS.from_position(HOMEWORLDS.setup(), read_file(folder / "community-position.pos"))
    assert len(list(whole_turns(state))) == 23
