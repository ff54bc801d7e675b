"""A whole game as a run of settled tables, with what the players told their phones in between."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from rules.actions import CHANCE, Action, Source
from rules.appearance import look_alike
from rules.stand_ins import dressed
from rules.state import State
from rules.table import Table
from simulator.arranging import Arranger
from simulator.fouls import commit_foul


@dataclass
class Scene:
    table: Table
    state: State
    """The true state. During a foul, the one to go back to."""
    foul: str = ""
    """The rule that the table breaks, if it does. The next scene puts it right."""
    taps: list[Action] = field(default_factory=list)
    """What phones report after this scene and before the next."""


def act_out(
    opening: State,
    actions: Sequence[Action],
    rng: Random,
    fouls: float = 0.0,
    pauses: bool = True,
    rolls: bool = True,
) -> list[Scene]:
    """`fouls` is the chance of one before each turn, once play is under way.

    Without `pauses` the table settles only after a whole turn or before a tap. Without `rolls` nobody reports dice.
    """
    arranger = Arranger(rng)
    scenes: list[Scene] = []
    unshown: list[Action] = []

    def settle(state: State) -> None:
        if not scenes or not look_alike(state, scenes[-1].state):
            scenes.append(Scene(arranger.arrange(dressed(state.layout(), state.setup), unshown), state))
        else:  # Whatever was done left no trace, so somebody has to say.
            scenes[-1].taps += [action for action in unshown if action.source is Source.CAMERA]
        unshown.clear()

    state, turn_shows, may_foul = opening, False, False
    settle(state)
    for action in actions:
        if may_foul and action.source is Source.CAMERA:
            may_foul = False
            if rng.random() < fouls and (foul := commit_foul(state, rng)):
                table = arranger.aside(dressed(foul.layout, state.setup), [foul.action])
                scenes += [Scene(table, state, foul.rule), Scene(scenes[-1].table, state)]
        after = state.play(action)
        closes = state.closes_turn(action, after)
        unspoken = action.implied and (not rolls if action.seat == CHANCE else turn_shows or not closes)
        if action.source is not Source.CAMERA and not unspoken:
            settle(state)
            scenes[-1].taps.append(action)
        unshown.append(action)
        turn_shows = not closes and (turn_shows or action.source is Source.CAMERA)
        if pauses or closes or (action.source is not Source.CAMERA and not unspoken):
            settle(after)
        state, may_foul = after, may_foul or closes
    settle(state)
    return scenes
