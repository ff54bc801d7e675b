"""How good the hints are: python -m benchmarks.hints {homeworlds,wheel,match GAME...} [--games N] [--seconds S].

Budgets and timings are CPU seconds, so that a busy machine does not change the result.
"""

import argparse
import math
import time
from collections.abc import Callable, Sequence
from random import Random
from typing import cast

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


def timed_hint(
    state: State, seat: int, seconds: float, seed: int = 0, known: Known | None = None
) -> tuple[Hint, float]:
    began = time.process_time()
    found = hint_within(state, seat, Budget(seconds * THINKING, Strength.STRONG, time.process_time), seed, known)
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


RIVALS: dict[str, Player] = {"random": at_random, "two-plies": two_plies_for_points, "one-turn": one_turn_evaluator}


def play(game_id: str, rival: Player, seconds: float, seed: int) -> tuple[bool, bool]:
    """Whether the hints, in each seat by turns, won alone, and whether the game finished."""
    game, rng = registry.find(game_id), Random(seed)
    state = game.start(seed=seed)
    ours, played = 1 + seed % state.setup.players, 0
    keeper = KEEPERS.get(game_id, Keeper)(rng)
    keeper.follow(state, None)
    while state.actors() and played < _LONGEST_GAME:
        possible = [action for action in state.actions() if keeper.allows(state, action)]
        seat = rng.choice(sorted({action.seat for action in possible}))
        actions: Sequence[Action] = ()
        if seat == ours:
            actions = timed_hint(state, seat, seconds, rng.getrandbits(32), keeper.known(state, seat))[0].actions
        while not (actions and keeper.allows(state, actions[0])):
            actions = (at_random if seat == CHANCE else rival)(state, seat, rng)
        for action in actions:
            state, played = state.play(action), played + 1
            keeper.follow(state, action)
    outcome = state.outcome()
    return bool(outcome and outcome.winners == (ours,)), outcome is not None


def interval(wins: int, games: int) -> str:
    """Wilson's, at 95%."""
    z = 1.96
    spread = z * math.sqrt(wins * (games - wins) / games + z * z / 4)
    return " to ".join(f"{(wins + z * z / 2 + side * spread) / (games + z * z):.0%}" for side in (-1, 1))


def match(game_id: str, rival: str, games: int, seconds: float) -> str:
    try:
        results = [play(game_id, RIVALS[rival], seconds, seed) for seed in range(games)]
    except NoHint as reason:
        return f"{game_id}: no hints. {reason}"
    wins, finished = (sum(column) for column in zip(*results, strict=True))
    players = registry.find(game_id).players[0]
    return (
        f"{game_id}, {players} seats, against {rival}: won {wins} of {games} ({interval(wins, games)}), "
        f"{games - finished} cut off"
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


def wheel(deals: int, seconds: float) -> None:
    lengths = []
    for seed in range(deals):
        budget = Budget(seconds, clock=time.process_time)
        lengths.append(len(color_wheel.solve(deal(Random(seed)), False, budget, Random(seed))))
    solved = [length for length in lengths if 0 < length <= PAR]
    print(f"{len(solved)} of {deals} within {PAR} swaps: mean {sum(solved) / len(solved):.1f}, most {max(solved)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("homeworlds", "wheel", "match"))
    parser.add_argument("ids", nargs="*", metavar="GAME")
    parser.add_argument("--against", choices=list(RIVALS), default="random")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=0.1, help="for each hint")
    arguments = parser.parse_intermixed_args()
    if arguments.what == "homeworlds":
        homeworlds(arguments.seconds)
    elif arguments.what == "wheel":
        wheel(arguments.games, arguments.seconds)
    else:
        for game_id in arguments.ids or registry.games():
            began = time.process_time()
            line = match(game_id, arguments.against, arguments.games, arguments.seconds)
            print(f"{line} [{time.process_time() - began:.0f} CPU s]", flush=True)


if __name__ == "__main__":
    main()
