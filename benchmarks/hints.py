"""How good the hints are: python -m benchmarks.hints {homeworlds,wins-in-two,wheel,match GAME...} [OPTIONS].

Budgets and timings are CPU seconds, so that a busy machine does not change the result.
"""

import argparse
import math
import statistics
import time
from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple, cast

from benchmarks.homeworlds_records import Entry, load, state_of
from benchmarks.secret_keepers import KEEPERS, Keeper
from referee.hints import Hint, NoHint, Strength
from referee.hints.advice import Budget
from referee.hints.games import color_wheel
from referee.hints.hinting import THINKING, hint_within
from rules import registry
from rules.actions import CHANCE, Action, Source
from rules.games.color_wheel.puzzle import deal
from rules.games.color_wheel.state import PAR
from rules.games.homeworlds import GAME, threats
from rules.games.homeworlds.state import Homeworlds
from rules.jottings import Known
from rules.records import replay
from rules.state import State

Player = Callable[[State, int, Random], Sequence[Action]]

_LONGEST_GAME = 600
"""In actions. A game cut off there counts as not won."""
_AMPLE_S = 60


def timed_hint(
    state: State,
    seat: int,
    seconds: float,
    seed: int = 0,
    known: Known | None = None,
    strength: Strength = Strength.STRONG,
) -> tuple[Hint, float]:
    """The lesser strengths stop by the work that they have done, so they are given all the time that they need."""
    began, seconds = time.process_time(), seconds if strength is Strength.STRONG else _AMPLE_S
    found = hint_within(state, seat, Budget(seconds * THINKING, strength, time.process_time), seed, known)
    return found, time.process_time() - began


def at_random(state: State, seat: int, rng: Random) -> Sequence[Action]:
    actions = [action for action in state.actions(seat) if action.source is not Source.CLOCK] or state.actions()
    return rng.choices(actions, [state.weight(action) if action.seat == CHANCE else 1 for action in actions])


def two_plies_for_points(state: State, seat: int, rng: Random) -> Sequence[Action]:
    def worth(now: State, plies: int) -> float:
        if outcome := now.outcome():
            return 100 if seat in outcome.winners else -100
        if not plies:
            scores = now.scores() or {}
            return 2 * scores[seat] - sum(scores.values())
        return min(worth(now.play(reply), 0) for reply in now.actions())

    return [max(state.actions(seat), key=lambda action: worth(state.play(action), 1) + rng.random() / 10)]


def one_turn_evaluator(state: State, seat: int, rng: Random) -> Sequence[Action]:
    """Takes a win, avoids a loss in one, and otherwise picks by the very evaluation that the hints use."""
    from referee.hints.games.homeworlds import warm
    from referee.hints.games.homeworlds.packing import pack, unpack_turn
    from rules.games.homeworlds.strategy import sound_homeworlds

    assert isinstance(state, Homeworlds)
    if state.homeless:
        return [rng.choice(sound_homeworlds(state))]
    return unpack_turn(state, warm().best(pack(state), seat - 1, Budget(math.inf), 1, rng).steps)


def icewatch_at(strength: Strength) -> Player:
    return lambda state, seat, rng: timed_hint(state, seat, 0, rng.getrandbits(32), strength=strength)[0].actions


RIVALS: dict[str, Player] = {
    "random": at_random,
    "two-plies": two_plies_for_points,
    "one-turn": one_turn_evaluator,
    "easy": icewatch_at(Strength.EASY),
    "medium": icewatch_at(Strength.MEDIUM),
}


class Trial(NamedTuple):
    rival: str
    seconds: float
    strength: Strength = Strength.STRONG
    most_turns: float = math.inf
    """Of all players together."""


def play(game_id: str, trial: Trial, seed: int) -> tuple[bool, bool, int]:
    """Whether the hints, in each seat by turns, won alone, whether the game finished, and how many turns it took."""
    game, rng = registry.find(game_id), Random(seed)
    state = game.start(seed=seed)
    ours, played, turns = 1 + seed % state.setup.players, 0, 0
    keeper = KEEPERS.get(game_id, Keeper)(rng)
    keeper.follow(state, None)
    while state.actors() and played < _LONGEST_GAME and turns < trial.most_turns:
        possible = [action for action in state.actions() if keeper.allows(state, action)]
        seat = rng.choice(sorted({action.seat for action in possible}))
        actions: Sequence[Action] = ()
        if seat == ours:
            known = keeper.known(state, seat)
            actions = timed_hint(state, seat, trial.seconds, rng.getrandbits(32), known, trial.strength)[0].actions
        while not (actions and keeper.allows(state, actions[0])):
            actions = (at_random if seat == CHANCE else RIVALS[trial.rival])(state, seat, rng)
        for action in actions:
            before, state = state, state.play(action)
            played, turns = played + 1, turns + before.closes_turn(action, state)
            keeper.follow(state, action)
    outcome = state.outcome()
    return bool(outcome and outcome.winners == (ours,)), outcome is not None, turns


def interval(wins: int, games: int) -> str:
    """Wilson's, at 95%."""
    z = 1.96
    spread = z * math.sqrt(wins * (games - wins) / games + z * z / 4)
    return " to ".join(f"{(wins + z * z / 2 + side * spread) / (games + z * z):.0%}" for side in (-1, 1))


def match(game_id: str, trial: Trial, seeds: range) -> str:
    try:
        results = [play(game_id, trial, seed) for seed in seeds]
    except NoHint as reason:
        return f"{game_id}: no hints. {reason}"
    wins, finished, _ = (sum(column) for column in zip(*results, strict=True))
    games, turns = len(seeds), statistics.median(turns for _, _, turns in results)
    players = registry.find(game_id).players[0]
    return (
        f"{game_id}, {players} seats, {trial.strength} against {trial.rival}: "
        f"won {wins} of {games} ({interval(wins, games)}), {games - finished} cut off, median {turns:g} turns"
    )


def _long(entry: Entry) -> bool:
    return bool(entry["plies"] > 100 and entry["ending"] and not entry["nonstandard_setup"])


def homeworlds(seconds: float) -> None:
    from referee.hints.games.homeworlds import engine, warm
    from referee.hints.games.homeworlds.packing import pack

    lookahead, positions, edges = warm(), load("positions"), load("edge-cases")
    rows = [(pack(state_of(entry)), entry["to_move"] - 1) for entry in positions]
    began = time.process_time()
    count = sum(engine.list_turns(lookahead.space, row, side, False) for row, side in rows)
    print(
        f"{count} distinct successors of {len(rows)} positions: {count / (time.process_time() - began):,.0f} a second"
    )

    winnable = [e for e in edges if bool(e["winning_successors"]) != e["rulebook_changes_win"]] + load("mate-in-one")
    found = [timed_hint(state_of(entry), entry["to_move"], 1.0) for entry in winnable]
    print(
        f"{sum(hint.wins for hint, _ in found)} of {len(found)} wins, the slowest in {max(t for _, t in found):.3f} s"
    )

    careless, slowest = 0, 0.0
    for entry, (row, side) in zip(positions, rows, strict=True):
        hint, took = timed_hint(state_of(entry), entry["to_move"], seconds)
        slowest = max(slowest, took)
        if threats.winning_turn(cast(Homeworlds, hint.after)):
            careless += lookahead.best(row, side, Budget(math.inf), 1, Random(0)).score > -engine.WIN + 1
    print(f"{careless} of {len(rows)} hints allow a win that could be avoided; slowest {slowest:.3f} s of {seconds} s")

    late = [cast(Homeworlds, replay(GAME, entry["text"]).states[-3]) for entry in load("games") if _long(entry)]
    sizes = {state: engine.list_turns(lookahead.space, pack(state), state.turn - 1, False) for state in late}
    widest = sorted(sizes, key=sizes.__getitem__)[-8:]
    slowest = max(timed_hint(state, state.turn, 2.0)[1] for state in widest)
    print(f"Positions of {sizes[widest[0]]} to {sizes[widest[-1]]} turns: slowest of 8 hints {slowest:.2f} s of 2 s")


def wins_in_two(seconds: float, chosen: slice) -> None:
    """From the winner's last turn but one in real games.

    Which have such a win is found with no limit of time, and with eight times the room that the hints start with.
    """
    from referee.hints.games.homeworlds import engine
    from referee.hints.games.homeworlds.lookahead import Lookahead
    from referee.hints.games.homeworlds.packing import pack

    games = [e for e in load("games") if e["ending"] == "elimination" and not e["nonstandard_setup"] and e["plies"] > 6]
    judge, positions, unsettled, times, missed = Lookahead(21), 0, 0, [], []
    for entry in games[chosen]:
        if (played := replay(GAME, entry["text"])).breach:
            continue
        state = cast(Homeworlds, played.states[-4])
        if judge.can_win(pack(state), state.turn - 1):
            continue
        positions += 1
        if not judge.has_win_in_two(pack(state), state.turn - 1):
            unsettled += engine.has_filled(judge.space)
            continue
        hint, took = timed_hint(state, state.turn, seconds)
        if judge.is_lost(pack(cast(Homeworlds, hint.after)), 2 - state.turn):
            times.append(took)
        else:
            missed.append(entry["id"])
    print(
        f"{len(times) + len(missed)} of {positions} positions with no win in one have a win in two, "
        f"and {unsettled} more have too many turns to list. The hint gave {len(times)}: "
        f"median {statistics.median(times):.3f} s, {sum(t > 2 for t in times)} over 2 s, slowest {max(times):.2f} s"
    )
    if missed:
        print("Missed in:", *missed)


def wheel(deals: int, seconds: float) -> None:
    lengths = []
    for seed in range(deals):
        budget = Budget(seconds, clock=time.process_time)
        lengths.append(len(color_wheel.solve(deal(Random(seed)), False, budget, Random(seed))))
    solved = [length for length in lengths if 0 < length <= PAR]
    print(f"{len(solved)} of {deals} within {PAR} swaps: mean {sum(solved) / len(solved):.1f}, most {max(solved)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("homeworlds", "wins-in-two", "wheel", "match"))
    parser.add_argument("ids", nargs="*", metavar="GAME")
    parser.add_argument("--against", choices=list(RIVALS), default="random")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=0.1, help="for each hint")
    parser.add_argument("--strength", type=Strength, default=Strength.STRONG)
    parser.add_argument("--turns", type=int, default=math.inf, help="after which a game is cut off")
    parser.add_argument("--seed", type=int, default=0, help="the first game's, or the first real game to take")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth real game")
    arguments = parser.parse_intermixed_args()
    if arguments.what == "homeworlds":
        homeworlds(arguments.seconds)
    elif arguments.what == "wins-in-two":
        wins_in_two(arguments.seconds, slice(arguments.seed, None, arguments.every))
    elif arguments.what == "wheel":
        wheel(arguments.games, arguments.seconds)
    else:
        trial = Trial(arguments.against, arguments.seconds, arguments.strength, arguments.turns)
        for game_id in arguments.ids or registry.games():
            began = time.process_time()
            line = match(game_id, trial, range(arguments.seed, arguments.seed + arguments.games))
            print(f"{line} [{time.process_time() - began:.0f} CPU s]", flush=True)


if __name__ == "__main__":
    main()
