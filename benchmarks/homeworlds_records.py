"""Homeworlds against other people's games and engines: python -m benchmarks.homeworlds_records [--every N]."""

import argparse
import hashlib
import json
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any, cast

from benchmarks import SHARED
from rules.actions import IllegalAction, Unreadable
from rules.games.homeworlds import GAME
from rules.games.homeworlds.galaxy import canonical_text, other
from rules.games.homeworlds.state import Homeworlds
from rules.records import replay
from rules.turns import whole_turns

RECORDS = SHARED / "records"
BREACHES = {
    "sdg-710": 25,
    "sdg-10634": 45,
    "sdg-11214": 84,
    "sdg-32225": 84,
    "sdg-35846": 78,
    "sdg-32876": 1,
    "sdg-36238": 1,
    "sdg-36796": 2,
}

Entry = dict[str, Any]


def load(name: str, folder: Path = RECORDS) -> list[Entry]:
    if not folder.is_dir():
        raise SystemExit(f"This needs other people's games of Homeworlds, which are not in {folder}.")
    return [json.loads(line) for line in (folder / f"homeworlds-{name}.jsonl").read_text("utf-8").splitlines()]


def state_of(entry: Entry) -> Homeworlds:
    return Homeworlds.from_position(GAME.setup(), entry["position"], entry["to_move"])


def game_fault(entry: Entry) -> str | None:
    """How our replay differs from what the other engines found, if it does."""
    try:
        played = replay(GAME, entry["text"])
    except Unreadable as problem:
        return str(problem)
    if entry["id"] in BREACHES:
        return None if played.breach and played.breach.turn == BREACHES[entry["id"]] else f"gave {played.breach}"
    if entry["nonstandard_setup"]:
        return None if played.breach and played.breach.turn <= 2 else "its set-up was accepted"
    if played.breach or played.turns != entry["plies"]:
        return f"{played.turns} turns of {entry['plies']}: {played.breach}"
    outcome, last = played.state.outcome(), played.states[-2].turn
    endings = {"unfinished": None, "self_elimination": (other(last),)}
    if (outcome and outcome.winners) != endings.get(entry["ending"], (last,)):
        return f"{entry['ending']} ended as {outcome}"
    if entry.get("final_position") and _named(played.state.position()) != _named(entry["final_position"]):
        return f"ended at {played.state.position()}"
    return None


def _named(position: str) -> list[str]:
    """The other engines drop the punctuation from names."""
    return sorted(re.sub(r"[^a-z0-9]", "", system) for system in position.lower().split("; "))


def successor_fault(entry: Entry) -> str | None:
    after = [cast(Homeworlds, turn.after) for turn in whole_turns(state_of(entry))]
    texts = sorted(canonical_text(state.systems) for state in after)
    wins = sum(state.outcome() is not None for state in after)
    if entry["rulebook_allows_more"]:
        right = len(texts) >= entry["successors"] and set(texts) >= set(entry.get("successor_list") or ())
    else:
        digest = hashlib.sha256("\n".join(texts).encode()).hexdigest()
        right = (digest, wins) == (entry["successors_sha256"], entry["winning_successors"])
    if not right or bool(wins) != (bool(entry["winning_successors"]) != entry["rulebook_changes_win"]):
        return f"{len(texts)} turns and {wins} wins, against {entry['successors']} and {entry['winning_successors']}"
    return None


def unfollowed(entry: Entry) -> tuple[int, int]:
    """How many turns of a game are not recovered from the table after them, grouped afresh, and of how many."""
    states, missed = cast(list[Homeworlds], replay(GAME, entry["text"]).states), 0
    for state, goal in pairwise(states):
        with suppress(IllegalAction):
            for action in state.interpret(state.layout(), state.gather(state.setup, goal.layout().tidy())):
                state = state.play(action)
        missed += occupied(state) != occupied(goal)
    return missed, len(states) - 1


def occupied(state: Homeworlds) -> str:
    return canonical_text(system for system in state.systems if any(system.fleets))


def verdict(state: Homeworlds, turn: Sequence[str]) -> str:
    """`wins`, `legal`, `suicide` or `refused`."""
    seat = state.turn
    try:
        for action in state.read_turn("; ".join(turn)):
            state = state.play(action)
    except IllegalAction:
        return "refused"
    return "suicide" if state.forfeits(seat) else "wins" if state.outcome() else "legal"


def _sweep(title: str, entries: Sequence[Entry], fault: Callable[[Entry], str | None]) -> int:
    began = time.process_time()
    faults = [f"  {entry['id']}: {found}" for entry in entries if (found := fault(entry))]
    print(f"{title}: {len(entries) - len(faults)} of {len(entries)} agree ({time.process_time() - began:.0f} CPU s)")
    print(*faults, sep="\n", end="\n" * bool(faults), flush=True)
    return len(faults)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth entry")
    parser.add_argument("--only", choices=("games", "positions", "edge-cases", "tables"))
    arguments = parser.parse_args()
    if arguments.only == "tables":
        missed, turns = map(sum, zip(*map(unfollowed, load("games")[:: arguments.every]), strict=True))
        print(f"tables: {turns - missed} of {turns} turns recovered")
        return 0
    sweeps = {"games": game_fault, "positions": successor_fault, "edge-cases": successor_fault}
    chosen = [name for name in sweeps if arguments.only in (None, name)]
    return int(sum(_sweep(name, load(name)[:: arguments.every], sweeps[name]) for name in chosen) > 0)


if __name__ == "__main__":
    raise SystemExit(main())
