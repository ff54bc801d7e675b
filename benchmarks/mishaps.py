"""Whether play is followed through what else happens at a table: `python -m benchmarks.mishaps [GAME...]`.

Nothing is rendered or misread. A mishap is seen alone or together with the next move, and what stands after that
move is judged. A false foul counts whenever it is called.
"""

import cmath
import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import Annotated

import typer

from benchmarks.following import Tally, follow
from benchmarks.untidy_games import first_turns
from rules import registry
from rules.actions import Action
from rules.game import Game
from rules.layout import Layout, Place, Site
from rules.table import Point, Stack, Table
from simulator.habits import UntidyArranger, litter
from simulator.misreading import NONE, misread, seen_from
from simulator.players import play_out
from simulator.scenes import act_out

_COLUMNS = ("turns", "asked", "false foul", "wrong", "tap refused")
_TURNS, _EVERY, _TIDYING = 12, 4, 0.3


class _Arranger(UntidyArranger):
    def __init__(self, rng: Random, opening: Layout, tidying: float) -> None:
        super().__init__(rng, opening)
        self.sites: dict[Stack, Site] = {}
        self._tidying = tidying

    def arrange(self, layout: Layout, actions: Iterable[Action] = ()) -> Table:
        table = super().arrange(layout, actions)
        self.sites |= {stack: place.site for place in layout for stack in self._held.get(place.name, ())}
        return table

    def _is_moved(self, place: Place) -> bool:
        return place.site is Site.ASIDE and self._rng.random() < self._tidying


Sites = dict[Stack, Site]
Change = Callable[[Table], Table]
"""How every table looks from now on."""


def _slid(_: Table, sites: Sites, rng: Random) -> Change:
    degrees, shift = rng.uniform(-5, 5), cmath.rect(rng.uniform(6, 20), rng.uniform(0, math.tau))

    def change(table: Table) -> Table:
        on_it = tuple(stack for stack in table.stacks if sites[stack] is Site.FIXED)
        board = seen_from(replace(table, stacks=on_it), degrees)
        stacks = (replace(stack, at=_plus(stack.at, shift)) for stack in board.stacks)
        return replace(
            table,
            stacks=(*stacks, *(stack for stack in table.stacks if stack not in on_it)),
            cards=tuple(replace(card, at=_plus(card.at, shift)) for card in board.cards),
            markings=tuple(replace(m, outline=tuple(_plus(at, shift) for at in m.outline)) for m in board.markings),
        )

    return change


def _turned(_: Table, _sites: Sites, rng: Random) -> Change:
    """With all that belongs to the game, as on a cloth. The spare pieces stay."""
    return partial(seen_from, bearing=rng.choice((90, 180, 270)))


def _straightened(last: Table, sites: Sites, rng: Random) -> Change:
    in_play = (stack for stack in last.stacks if sites[stack] is not Site.ASIDE)
    nudges = {stack.at: cmath.rect(rng.uniform(1, 4.5), rng.uniform(0, math.tau)) for stack in in_play}
    return lambda table: replace(
        table, stacks=tuple(replace(stack, at=_plus(stack.at, nudges.get(stack.at, 0))) for stack in table.stacks)
    )


def _plus(at: Point, shift: complex) -> Point:
    return at[0] + shift.real, at[1] + shift.imag


def _with_a_piece_lifted(last: Table, now: Table, rng: Random) -> Table:
    """One that is about to be played."""
    stays = {stack.at: stack for stack in now.stacks}
    went = [old for old in last.stacks if old.at not in stays or len(stays[old.at].pieces) < len(old.pieces)]
    lifted = rng.choice(went) if went else None
    left = (stays.get(old.at) if old is lifted else old for old in last.stacks)
    return replace(last, stacks=tuple(filter(None, left)))


_CHANGES = {"board slid": _slid, "board turned": _turned, "pieces straightened": _straightened}
_BANKS = ("bank tidied", "bank tidied, by hand", "bank out of view")
MISHAPS = ("none", *_CHANGES, "piece held", *_BANKS, "picture missed")


def main(
    games: Annotated[list[str] | None, typer.Argument()] = None,
    seed: Annotated[list[int] | None, typer.Option(help="Each is played with every mishap. Repeat it.")] = None,
    verbose: Annotated[bool, typer.Option(help="List each picture that was not followed.")] = False,
) -> None:
    print("| " + " | ".join(["mishap", *_COLUMNS]) + " |")
    for mishap in MISHAPS:
        counts = Counter[str]()
        for game in map(registry.find, games or registry.games()):
            for each in seed or [141, 142]:
                tally = followed(game, each, mishap)
                counts += tally.counts
                for trouble in tally.troubles if verbose else ():
                    print(f"  {game.id}, seed {each}, {trouble}")
        print("| " + " | ".join([mishap, *(str(counts[name]) for name in _COLUMNS)]) + " |", flush=True)


def followed(game: Game, seed: int, mishap: str, turns: int = _TURNS) -> Tally:
    rng, opening = Random(f"{game.id} {seed}"), game.start(game.setup(), seed)
    if mishap.startswith("board") and not any(place.site is Site.FIXED for place in opening.layout()):
        return Tally()
    actions, turns = first_turns(opening, play_out(opening, rng), turns)
    players = _Arranger(rng, opening.layout(), _TIDYING * ("tidied" in mishap))
    scenes = act_out(opening, actions, rng, 0, bool(seed % 2), "seen", players)
    # Straight after a tap, the table may be expected to change before anything else does.
    due = {n for n in range(_EVERY - 1, len(scenes) - 1, _EVERY) if not (scenes[n - 1].taps or scenes[n].taps)}
    if mishap == "picture missed":
        scenes = [scene for number, scene in enumerate(scenes) if number not in due]
    tables = [scene.table for scene in scenes]
    if mishap == "bank out of view":
        tables = [replace(t, stacks=tuple(s for s in t.stacks if players.sites[s] is not Site.ASIDE)) for t in tables]
    pictures = _pictures(tables, due, mishap, players.sites, rng)
    spares = litter([table for each in pictures for table in each], rng).stacks if tables[0].stacks else ()
    pictures = [[replace(table, stacks=table.stacks + spares) for table in each] for each in pictures]
    if by_hand := mishap.endswith("by hand"):  # From the seat of whoever has just moved.
        bearings = (rng.uniform(-15, 15) + 180 * (last.state.turn == 2) for last in (scenes[0], *scenes))
        pictures = [[seen_from(table, bearing)] for (table,), bearing in zip(pictures, bearings, strict=False)]
    tally = follow(game, scenes, [[misread(table, rng, NONE) for table in each] for each in pictures], not by_hand)
    tally.counts["turns"] = turns
    return tally


def _pictures(tables: Sequence[Table], due: set[int], mishap: str, sites: Sites, rng: Random) -> list[list[Table]]:
    pictures, change = [], None
    for number, table in enumerate(tables):
        shown = [table]
        if number in due and mishap == "piece held":
            shown.insert(0, _with_a_piece_lifted(tables[number - 1], table, rng))
        elif number in due and mishap in _CHANGES:
            change = _CHANGES[mishap](tables[number - 1], sites, rng)
            shown = [tables[number - 1], table][rng.randrange(2) :]
        pictures.append([change(each) if change else each for each in shown])
    return pictures


if __name__ == "__main__":
    typer.run(main)
