"""A whole game as a run of settled tables, with what the players told their phones in between."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Literal

from rules.actions import CHANCE, Action, Source
from rules.appearance import look_alike
from rules.stand_ins import dressed
from rules.state import State
from rules.table import Die, Point, Table
from simulator.arranging import Arranger
from simulator.fouls import commit_foul

Rolls = Literal["told", "seen", "unseen"]


@dataclass
class GameScene:
    table: Table
    state: State
    """The true state. During a foul, the one to go back to."""
    foul: str = ""
    """The rule that the table breaks, if it does. The next scene puts it right."""
    taps: list[Action] = field(default_factory=list)
    """What phones report after this scene and before the next."""
    later: list[State] = field(default_factory=list)
    """The true states that follow before the next scene, by rolls, passes and taps."""


def act_out(
    opening: State,
    actions: Sequence[Action],
    rng: Random,
    fouls: float = 0.0,
    pauses: bool = True,
    rolls: Rolls = "told",
    arranger: Arranger | None = None,
) -> list[GameScene]:
    """`fouls` is the chance of one before each turn, once play is under way.

    Without `pauses` the table settles only after a whole turn or before a tap.
    Dice are `told` to a phone, or only `seen` where they fall, or rolled where nobody sees or reports them.
    """
    players = arranger or Arranger(rng)
    scenes: list[GameScene] = []
    unshown: list[Action] = []
    dice: tuple[Die, ...] = ()

    def arranged(table: Table) -> Table:
        return replace(table, dice=dice)

    def settle(state: State) -> None:
        if not scenes or not look_alike(state, scenes[-1].state):
            scenes.append(GameScene(arranged(players.arrange(dressed(state.layout(), state.setup), unshown)), state))
        else:  # Whatever was done left no trace, so somebody has to say.
            scenes[-1].taps += [action for action in unshown if action.source is Source.CAMERA]
        unshown.clear()

    state, turn_shows, may_foul = opening, False, False
    settle(state)
    for action in actions:
        if may_foul and action.source is Source.CAMERA:
            may_foul = False
            if rng.random() < fouls and (foul := commit_foul(state, rng)):
                table = arranged(players.aside(dressed(foul.layout, state.setup), [foul.action]))
                scenes += [GameScene(table, state, foul.rule), GameScene(arranged(scenes[-1].table), state)]
        after = state.play(action)
        closes = state.closes_turn(action, after)
        if (thrown := state.dice_of(action)) and rolls != "unseen":
            settle(state)
            dice = _thrown(thrown, replace(scenes[-1].table, dice=dice), players.dice_spot(after.layout()), rng)
            # A roll that leaves no choice, as a bust does, is acted on before the table settles.
            if rolls == "seen" and not all(a.implied and not look_alike(after, after.play(a)) for a in after.actions()):
                shown, later = (after, []) if look_alike(state, after) else (state, [after])
                scenes.append(GameScene(arranged(scenes[-1].table), shown, later=later))
        unspoken = action.implied and (rolls != "told" if action.seat == CHANCE else turn_shows or not closes)
        if action.source is not Source.CAMERA and not unspoken:
            settle(state)
            scenes[-1].taps.append(action)
        unshown.append(action)
        turn_shows = not closes and (turn_shows or action.source is Source.CAMERA)
        if pauses or closes or (action.source is not Source.CAMERA and not unspoken):
            settle(after)
        if look_alike(after, scenes[-1].state):
            scenes[-1].later.append(after)
        state, may_foul = after, may_foul or closes
    settle(state)
    return scenes


def _thrown(dice: Sequence[Die], table: Table, near: Point, rng: Random) -> tuple[Die, ...]:
    """They fall clear of the pieces and of where they last lay."""
    x, y = near
    taken = [(stack.at, 45) for stack in table.stacks] + [(die.at, 24) for die in table.dice]
    fallen = []
    for die in dice:
        spots = ((rng.gauss(x, reach), rng.gauss(y, reach)) for reach in itertools.count(12, 0.5))
        at = next(spot for spot in spots if all(math.dist(spot, other) > room for other, room in taken))
        taken.append((at, 26))
        fallen.append(replace(die, at=at))
    return tuple(fallen)
