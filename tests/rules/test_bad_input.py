"""Whatever is given to a reader, in any game, it is read or refused, briefly and soon."""

import json
import re
from contextlib import suppress
from dataclasses import fields, replace
from functools import partial
from random import Random

import pytest

from benchmarks import readers
from rules import records, registry
from rules.actions import LONGEST_ACTION, Unreadable
from rules.errors import Refused
from rules.game import LONGEST_POSITION
from rules.games.iceglotz.state import REMEMBERED_MOVES
from rules.layout import upright
from rules.options import LONGEST_OPTION, BadSetup
from rules.pieces import PIECES

every_game = pytest.mark.parametrize("game", registry.games().values(), ids=list(registry.games()))

ROUNDS = 150
CEILING_S = 5
"""CPU seconds. A linear reader takes a hundredth of this on these inputs, and a quadratic one many times more."""
WORDS = (
    *readers.FILLERS,
    *("", "?", '""', "0", "1", "2", "3", "7", "-1", "99", "9" * 18, "9" * 400, "9" * 5000, "yes", "x3", "red", "a1"),
    *("z9", "0,0", "1,", "a:", "%ff", "%00", "\ud800", "\u202e", "resign", "r1,r1", "null", "[]", "1e999"),
)
HOMEWORLDS = registry.find("homeworlds")
HOMES = "homeworld b1 y2 g3\nhomeworld r1 b3 g3\n"


def spoilt(text, rng):
    parts = re.split(r"(\W)", text)
    for _ in range(rng.choice((1, 1, 2, 4))):
        at = rng.randrange(len(parts))
        parts[at] = rng.choice((rng.choice(WORDS), rng.choice(parts), parts[at] * 2, parts[at][:-1], ""))
    return "".join(parts)


def try_out(read, given):
    """Anything but a refusal fails the test."""
    try:
        return read(given)
    except Refused as refusal:
        assert 0 < len(str(refusal)) <= 1000
    except Exception as fault:
        fault.add_note(ascii(given)[:2000])
        raise


def use(state):
    assert state.layout().places is not None and isinstance(state.position(), str)
    assert registry.restore(json.loads(json.dumps(registry.store(state)))) == state
    assert state.outcome() or state.actions()


def states_of(game, rng, most):
    state = game.start()
    for action in readers.random_game(game, rng, most):
        yield state, action
        state = state.play(action)


@pytest.mark.slow
@every_game
def test_spoilt_input_is_read_or_refused(game, tmp_path):
    rng = Random(1)
    for reader in readers.readers_of(game, rng, tmp_path):
        for _ in range(ROUNDS):
            read = try_out(reader.read, spoilt(rng.choice(reader.samples), rng))
            if isinstance(read, game.state):
                use(read)


@pytest.mark.slow
def test_spoilt_names_and_settings_are_read_or_refused(tmp_path):
    rng = Random(1)
    for reader in readers.other_readers(tmp_path):
        for _ in range(5 * ROUNDS):
            try_out(reader.read, spoilt(reader.samples[0], rng))


@every_game
def test_an_option_that_is_accepted_can_be_played(game):
    rng = Random(2)
    for option in (option for option in game.options if not option.choices and not isinstance(option.default, bool)):
        for value in (*WORDS, *(spoilt(str(option.default), rng) for _ in range(ROUNDS // 5)), -1, 10**30, None):
            if setup := try_out(partial(game.setup, rng.choice(game.counts)), {option.id: value}):
                use(game.start(setup))


@pytest.mark.slow
@every_game
def test_nonsense_in_any_field_of_an_action_is_refused(game):
    rng = Random(3)
    for state, action in states_of(game, rng, ROUNDS // 2):
        words = str(action).split()
        seen = [word for other in state.actions()[:50] for word in str(other).split()[2:]] or words
        kind = rng.choice(game.state.ACTIONS)
        for _ in range(30):
            changed = words.copy()
            changed[rng.randrange(len(words))] = rng.choice((rng.choice(WORDS), spoilt(rng.choice(seen), rng)))
            other = [words[0], kind.verb(), *(rng.choice(rng.choice((WORDS, seen))) for _ in fields(kind)[1:])]
            for text in (" ".join(changed), " ".join(other)):
                if try_out(lambda text, state=state: state.play(state.parse_action(text)), text):
                    assert state.parse_action(text).sentence(state)


@pytest.mark.slow
@every_game
def test_any_pieces_in_any_place_make_a_state_or_are_refused(game):
    rng = Random(4)
    for state, _ in states_of(game, rng, ROUNDS // 5):
        layout = state.layout()
        places = list(layout.places)
        for at in rng.sample(range(len(places)), min(len(places), rng.randint(1, 2))):
            pieces = rng.choices(rng.choice((PIECES, list(game.stock(state.setup)))), k=rng.randint(0, 3))
            places[at] = places[at].holding([upright(*pieces)] if pieces else [])
        if rearranged := try_out(state.rearranged, replace(layout, places=tuple(places))):
            assert rearranged.layout().places is not None


@every_game
def test_a_damaged_stored_game_is_restored_or_refused(game):
    rng = Random(5)
    deep = []
    for _ in range(5000):
        deep = [deep]
    text = json.dumps(game.store(game.start()))
    for _ in range(ROUNDS):
        holder = data = json.loads(text)
        while True:
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not holder[key] or not isinstance(holder[key], dict | list):
                break
            if rng.random() < 0.2:
                break
            holder = holder[key]
        holder[key] = rng.choice((None, True, -1, 10**30, 1.5, "", "r9", "a" * 5000, [], [[]], {}, deep))
        with suppress(Refused):
            assert registry.restore(data).setup.players in game.counts


@pytest.mark.slow
@pytest.mark.parametrize("shape", readers.RECORD_SHAPES[::3], ids=str)
def test_no_shape_of_record_is_slow(shape):
    for size in (9_000, 24_000, 300_000):
        assert readers.cost(partial(readers.read_record, HOMEWORLDS), shape.text(size)) < CEILING_S
    assert readers.cost(partial(readers.read_record, HOMEWORLDS), shape._replace(lines=100).text(900_000)) < CEILING_S


@pytest.mark.slow
@every_game
def test_no_long_input_is_slow(game, tmp_path):
    rng = Random(6)
    for reader in readers.readers_of(game, rng, tmp_path):
        for shape in (readers.pumped(reader, rng) for _ in range(8)):
            for size in (10 * reader.sizes[0], 200_000):
                assert readers.cost(partial(try_out, reader.read), shape.text(size)) < CEILING_S, (reader.name, shape)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("#" * records.MOST_BYTES, "5 MB"),
        ("\n" * records.MOST_LINES, "25,000"),
        ("pass\n" * records.MOST_TURNS, "5,000"),
        ("p;p;p;p;p;p;p;p;p;p\n" * (records.MOST_ACTIONS // 10), "25,000"),
        ("p" * (records.LONGEST_LINE + 1), "10,000"),
    ],
    ids=["bytes", "lines", "turns", "actions", "one line"],
)
def test_a_record_past_a_limit_is_refused_before_its_first_turn_is_judged(text, limit):
    assert readers.read_record(HOMEWORLDS, "pass\n").breach.turn == 1
    with pytest.raises(Unreadable, match=f"the limit is {limit}"):
        readers.read_record(HOMEWORLDS, "pass\n" + text)


def test_a_record_at_the_limit_is_played():
    played = readers.read_record(HOMEWORLDS, HOMES + "pass\n" * (records.MOST_TURNS - 2))
    assert (played.turns, played.breach) == (records.MOST_TURNS, None)


def test_positions_actions_and_options_have_limits():
    position = "home=1 stars=b1 p1=g1 p2=-"
    assert HOMEWORLDS.from_position(HOMEWORLDS.setup(), position.ljust(LONGEST_POSITION)).systems
    with pytest.raises(Unreadable, match="at most 5,000"):
        HOMEWORLDS.from_position(HOMEWORLDS.setup(), position.ljust(LONGEST_POSITION + 1))
    with pytest.raises(Unreadable, match="at most 2,000"):
        HOMEWORLDS.start().parse_action("1 pass".ljust(LONGEST_ACTION + 1))
    with pytest.raises(BadSetup, match="at most 3,000"):
        registry.find("pharaoh").setup(options={"edges": " " * (LONGEST_OPTION + 1)})


def test_a_refusal_keeps_its_advice_however_much_it_quotes():
    with pytest.raises(Refused, match=r"^There is no game.{500,700}zark-city\.$"):
        registry.find("q" * 1_000_000)


def test_a_state_does_not_grow_with_the_game():
    game = registry.find("iceglotz")
    state = game.start().but(history=tuple(map(str, range(2 * REMEMBERED_MOVES))))
    assert game.restore(game.store(state)) == state
    assert len(state.play(state.actions()[0]).history) == REMEMBERED_MOVES
