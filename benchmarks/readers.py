"""What it costs to read records, positions, actions, options, taps and settings: python -m benchmarks.readers.

Every shape of input is read at one size and at ten times that size, and input past each limit is refused, all within
1 GB of memory. The status is 1 if ten times the input costs over 15 times as much, if a refusal takes a second, or if
anything but a refusal is raised.
"""

import argparse
import gc
import json
import resource
import signal
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import mean, median
from typing import NamedTuple

from icewatch.positions import state_at
from icewatch.settings import load_settings
from referee.tracking.taps import read_taps
from rules import records, registry
from rules.actions import Action
from rules.errors import Refused
from rules.game import Game

MOST_RATIO = 15
NOISE_S = 0.005
"""A smaller cost counts as this much."""
REFUSAL_S = 1.0
MEMORY_BYTES = 10**9
_PATIENCE_S = 30
_RECORD_SIZES = (900, 2_400, 450_000)

FILLERS = (
    *(" ", "\t", "\n", "\r", " \n", "\xa0", ";", ",", "; ", ":", "/", "=", "-", "+", ".", "[", "(", "#", "%", "*"),
    *("9", "9 ", "\u0669", "\xb2", "a", "a ", "a.", "r1", "r1 ", "%41", "\xdf", "1) ", " to "),
)
SITE_RECORDS = (
    "Participants: Ann Lee (S), Bo (N)\n1) Ann Lee: Homeworld B1 Y2 G3\n\tBo: hello\n2) Bo: H r1 b3 g3\n"
    "3) Ann Lee: Build G1 Ann Lee\n4) Bo: Pass\n5) Ann Lee: Discover G1 Ann Lee G3 Vega\n",
    "1) Ann: Homeworld B1 Y2 G3\n2) Bo: H r1 b3 g3\n3) Ann: Sacrifice G3 Ann\nPass\n",
    "Ann establishes a homeworld with a g3 ship at b1 and y2 binary stars.\n"
    "Bo establishes a homeworld with a g3 ship at r1 and b3 binary stars.\nAnn builds a g1 ship in Homeworld Ann.\n"
    "Ann ends their turn.\nBo ends their turn.\nAnn discovers a g3 system named Alti.\n"
    "Ann moves a g1 ship from Homeworld Ann to Alti.\nAnn ends their turn.\n",
)

Read = Callable[[str], object]


class TextReader(NamedTuple):
    name: str
    read: Read
    samples: Sequence[str]
    """Good input, to spoil."""
    sizes: Sequence[int]
    """In characters. Each is tried, and ten times each."""


class Shape(NamedTuple):
    before: str
    repeated: str
    after: str
    lines: int = 1
    """The whole is written so many times, to reach a size that no one line may have."""

    def text(self, size: int) -> str:
        whole = self.before + self.repeated * (size // self.lines // len(self.repeated.encode())) + self.after
        return "\n".join([whole] * self.lines)

    def __str__(self) -> str:
        return f"{self.before[-25:]!a} + {self.repeated[:25]!a} * n + {self.after[:25]!a}, {self.lines} times"


RECORD_SHAPES = (
    *(Shape(before, filler, "x") for before in ("", "1)", "1) Ann:", "game:", "1 ") for filler in FILLERS),
    Shape("homeworld b1 y2 g3\nhomeworld r1 b3 g3\n", "pass ", ""),
    Shape("homeworld b1 y2 g3\nhomeworld r1 b3 g3\n", "pass\n", ""),
    Shape(SITE_RECORDS[0], "b g1 Ann Lee\n", ""),
    Shape(SITE_RECORDS[2], "Ann ends their turn.\n", ""),
    Shape("Ann", " establishes a homeworld with a g3 ship at", ""),
)


def random_game(game: Game, rng: Random, most: int) -> list[Action]:
    """Legal actions from the usual opening, avoiding those that end the game."""
    state, actions = game.start(), list[Action]()
    while len(actions) < most and not state.outcome():
        choices = state.actions()
        for action in rng.sample(choices, len(choices)):
            if not (after := state.play(action)).outcome():
                break
        state = after
        actions.append(action)
    return actions


def read_record(game: Game, text: str) -> records.Replay:
    """As a server does, and then as the command line does."""
    text = records.decode(text.encode(errors="surrogatepass"))
    with suppress(Refused):
        records.game_of(text, registry.games().values())
    return records.replay(game, text)


def readers_of(game: Game, rng: Random, folder: Path) -> Iterator[TextReader]:
    actions = random_game(game, rng, 12)
    state = game.start()
    for action in actions:
        state = state.play(action)
    record = records.write_record(game, game.setup(), 0, actions)
    sites = [text for text in SITE_RECORDS if game.state.split_record(text)]
    yield TextReader(f"{game.id} record", partial(read_record, game), [record, *sites], _RECORD_SIZES)
    yield TextReader(
        f"{game.id} position", lambda text: state_at(game.id, text, 1, None), [state.position()], (450, 9000)
    )
    yield TextReader(f"{game.id} action", state.parse_action, list(map(str, actions)), (190, 9000))
    for option in game.options:
        if not option.choices and not isinstance(option.default, bool):
            yield TextReader(f"{game.id} option {option.id}", option.accept, [str(option.default)], (250, 9000))
    taps = [{"after": frame, "action": str(action)} for frame, action in enumerate(actions)]
    told = json.dumps({"format": 1, "game": game.id, "players": game.players[0], "options": {}, "taps": taps})
    yield TextReader(f"{game.id} taps", _from_file(folder, partial(read_taps, game=game)), [told], _RECORD_SIZES)


def other_readers(folder: Path) -> Iterator[TextReader]:
    yield TextReader("game's name", registry.find, ["martian chess"], _RECORD_SIZES)
    settings = 'format = 1\ncamera = "auto"\nport = 8000\nname = "ice"\n"more_cameras" = [1, "a"]\n[x.y]\n'
    yield TextReader("settings", _from_file(folder, load_settings), [settings], (280, 9000))


def _from_file(folder: Path, read: Callable[[Path], object]) -> Read:
    def read_text(text: str) -> object:
        (folder / "input").write_bytes(text.encode(errors="surrogatepass"))
        return read(folder / "input")

    return read_text


def pumped(reader: TextReader, rng: Random) -> Shape:
    """A good input with a filler, or a part of itself, repeated somewhere in it."""
    sample = rng.choice(reader.samples)
    at = rng.randint(0, len(sample))
    part = sample[at : at + rng.choice((1, 2, 3, 8, 30))]
    return Shape(sample[:at], part if part and rng.random() < 0.5 else rng.choice(FILLERS), sample[at:])


class TooSlow(BaseException):
    pass


def cost(read: Read, text: str) -> float:
    """CPU seconds to read or refuse it."""
    began = time.process_time()
    with suppress(Refused):
        read(text)
    return time.process_time() - began


def _ratio(read: Read, small: Sequence[str], large: str) -> float:
    """A poor result is measured again, with both sizes given as long, so that other programs disturb them alike."""
    first = cost(read, large)
    ratio = first / max(cost(read, small[0]), NOISE_S)
    if ratio <= 11 or first > 2:
        return ratio
    ten = list(islice(cycle(small), 10))
    return median(cost(read, large) / max(mean(cost(read, text) for text in ten), NOISE_S) for _ in range(5))


def _past_limits(folder: Path) -> Iterator[tuple[str, Read, str]]:
    homeworlds, volcano = registry.find("homeworlds"), registry.find("volcano")
    record, homes = partial(read_record, homeworlds), "homeworld b1 y2 g3\nhomeworld r1 b3 g3\n"
    chat = "\tBo: " + "a " * 110 + "\n"
    yield "bytes", record, homes + "#" * 5_000_000
    yield "lines", record, homes + "\n" * 4_900_000
    yield "turns", record, homes + f"pass{' ' * 190}\n" * 24_000
    yield "turns, with chat", record, SITE_RECORDS[0] + "".join(_passes(6, 5_001)) + chat * 19_000
    yield "turns, as sentences", record, SITE_RECORDS[2] + "Bo ends their turn.\nAnn ends their turn.\n" * 12_000
    yield "actions", record, homes + ("p;" * 500 + "\n") * 4_900
    yield "one line", record, homes + "p " * 2_400_000
    yield "one turn, in many lines", record, SITE_RECORDS[0] + ("m g1 Ann Lee Ann Lee" + " a" * 85 + "\n") * 24_000
    yield "a player's name", record, f"1) {'a ' * 4_000}: h b1 y2 g3\n" * 600
    yield (
        "a system's name",
        lambda text: state_at("homeworlds", text, 1, None),
        "a" * 41 + " home=1 stars=b1 p1=g1 p2=-",
    )
    yield "position", lambda text: state_at("ice-towers", text, 1, None), "r1 " * 1_600_000
    yield "action", volcano.start().parse_action, "1 move-cap a1 " + "%41" * 1_600_000
    yield "option", lambda text: registry.find("pharaoh").setup(options={"edges": text}), " " * 5_000_000
    taps = _from_file(folder, partial(read_taps, game=volcano))
    told = {"format": 1, "game": "volcano", "players": 2, "options": {}}
    yield "taps", taps, json.dumps(told | {"taps": [{"after": 0, "action": "1 resign"}] * 130_000})
    yield "taps' bytes", taps, json.dumps(told | {"taps": []}) + " " * 5_000_000
    yield "taps' nesting", taps, "[" * 4_000_000
    yield "a setting", _from_file(folder, load_settings), "a." * 45_000 + "a = 1"


def _passes(first: int, last: int) -> Iterator[str]:
    return (f"{number}) {'Ann Lee' if number % 2 else 'Bo'}: pass\n" for number in range(first, last + 1))


def _refusal(read: Read, text: str) -> float:
    began = time.process_time()
    try:
        read(text)
    except Refused:
        return time.process_time() - began
    raise AssertionError("it was accepted")


class Results:
    def __init__(self, title: str, most: float) -> None:
        self._title, self._most = title, most
        self._figures: list[tuple[float, str]] = []
        self.misses = 0

    def measure(self, what: str, figure: Callable[[], float]) -> None:
        signal.setitimer(signal.ITIMER_PROF, _PATIENCE_S)
        try:
            self._figures.append((value := figure(), what))
            miss = f"{value:.1f}" if value > self._most else ""
        except (TooSlow, Exception) as fault:  # One fault should not hide the others.
            miss = repr(fault)[:200]
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        if miss:
            self.misses += 1
            print(f"MISS {what}: {miss}", flush=True)

    def report(self) -> None:
        value, what = max(self._figures, default=(0, "none"))
        print(f"{self._title}: {value:.2f} at worst of {len(self._figures)} ({what}), {self.misses} misses", flush=True)


def _give_up(*_: object) -> None:
    raise TooSlow


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", nargs="*", metavar="GAME", help="default: every registered game")
    parser.add_argument("--shapes", type=int, default=12, help="how many random shapes each reader is given")
    parser.add_argument("--actions", type=int, default=3000, help="in each long game, if it can last so long")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    games, rng = [registry.find(name) for name in given.ids or registry.games()], Random(given.seed)
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    signal.signal(signal.SIGPROF, _give_up)
    gc.freeze()  # Or whichever reading meets a full collection pays for every module that is loaded.
    refusals, ratios = Results("Seconds to refuse", REFUSAL_S), Results("Cost of ten times the input", MOST_RATIO)

    def pump(reader: TextReader, shape: Shape) -> None:
        for size in reader.sizes:
            measure = partial(_ratio, reader.read, [shape.text(size)], shape.text(10 * size))
            misses = ratios.misses
            ratios.measure(f"{reader.name}, {shape}, {size} bytes", measure)
            if ratios.misses > misses:
                break

    with tempfile.TemporaryDirectory() as name:
        for limit, read, text in _past_limits(Path(name)):
            refusals.measure(limit, partial(_refusal, read, text))
        refusals.report()
        record = TextReader("record", partial(read_record, registry.find("homeworlds")), (), _RECORD_SIZES)
        for shape in RECORD_SHAPES:
            pump(record, shape)
            pump(record._replace(sizes=(90_000,)), shape._replace(lines=100))
        readers = [reader for game in games for reader in readers_of(game, rng, Path(name))]
        for reader in (*readers, *other_readers(Path(name))):
            for _ in range(given.shapes * min(len(reader.samples), 4)):
                pump(reader, pumped(reader, rng))
    slowest = (0.0, "")
    for game in games:
        actions = random_game(game, rng, given.actions)
        read, write = partial(read_record, game), partial(records.write_record, game, game.setup(), 0)
        slowest = max(slowest, (cost(read, long := write(actions)) / len(actions), game.id))
        # Some positions cost three times as much as others, so one short game would be no fair yardstick.
        if len(actions) == given.actions:
            short = [write(random_game(game, rng, len(actions) // 10)) for _ in range(5)]
            ratios.measure(f"{game.id}, {len(actions)} actions", partial(_ratio, read, short, long))
    ratios.report()
    print(f"Slowest to replay: {slowest[1]}, {1000 * slowest[0]:.2f} ms an action")
    return 1 if refusals.misses or ratios.misses else 0


if __name__ == "__main__":
    raise SystemExit(main())
