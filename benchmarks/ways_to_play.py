"""Whether legal play is followed however a game is played: `python -m benchmarks.ways_to_play [GAME...]`.

`benchmarks.tracking` always has the fewest players, the usual options and dice in view. Here those vary. Nothing is
rendered or misread, so every trouble is the tracker's own, or is something that no picture could show.
"""

from collections import Counter
from random import Random
from typing import Annotated, get_args

import typer

from benchmarks.following import Tally, follow
from benchmarks.untidy_games import first_turns
from rules import registry
from rules.game import Game
from rules.options import BadSetup, Setup
from simulator.habits import UntidyArranger
from simulator.misreading import NONE, misread
from simulator.players import play_out
from simulator.scenes import Rolls, act_out

_COLUMNS = ("turns", "late", "asked", "false foul", "wrong", "tap refused")
_MOST_PLAYERS = 4
_TURNS = 20


def main(
    games: Annotated[list[str] | None, typer.Argument()] = None,
    seed: Annotated[list[int] | None, typer.Option(help="Each is played in every way. Repeat it.")] = None,
    verbose: Annotated[bool, typer.Option(help="List each picture that was not followed.")] = False,
) -> None:
    print("| " + " | ".join(["dice", "pictures", *_COLUMNS]) + " |")
    chosen = [registry.find(game) for game in games or registry.games()]
    for rolls in (None, *get_args(Rolls)):
        for pauses in (True, False):
            counts = Counter[str]()
            for game in (game for game in chosen if game.state.has_dice() == bool(rolls)):
                for each in seed or [121, 122]:
                    rng = Random(f"{game.id} {each}")
                    tally = followed(game, _any_setup(game, rng), rng, rolls or "told", pauses)
                    counts += tally.counts
                    for trouble in tally.troubles if verbose else ():
                        print(f"  {game.id}, seed {each}, {trouble}")
            cells = (rolls or "none", "each step" if pauses else "each turn", *(counts[name] for name in _COLUMNS))
            print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def followed(game: Game, setup: Setup, rng: Random, rolls: Rolls, pauses: bool, turns: int = _TURNS) -> Tally:
    opening = game.start(setup, rng.getrandbits(32))
    actions, turns = first_turns(opening, play_out(opening, rng), turns)
    scenes = act_out(opening, actions, rng, 0, pauses, rolls, UntidyArranger(rng, opening.layout()))
    tally = follow(game, scenes, [[misread(scene.table, rng, NONE)] for scene in scenes])
    tally.counts["turns"] = turns
    return tally


def _any_setup(game: Game, rng: Random) -> Setup:
    while True:
        changed = (option for option in game.options if option.alternatives and rng.random() < 0.5)
        options = {option.id: rng.choice(option.alternatives) for option in changed}
        try:
            return game.setup(rng.choice([count for count in game.counts if count <= _MOST_PLAYERS]), options)
        except BadSetup:
            continue  # Some options need another number of players.


if __name__ == "__main__":
    typer.run(main)
