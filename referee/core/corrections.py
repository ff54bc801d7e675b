"""A person says how things really stand."""

from dataclasses import replace
from itertools import count

from referee.core import takebacks
from referee.core.calls import Ruling
from referee.core.change import Change
from referee.core.events import Kind
from referee.core.inputs import ColoursDoubted, Corrected, Decision, PositionSet, RollCorrected
from referee.core.rulings import rule
from referee.core.state import MatchState
from referee.core.steps import Continuation, Fork, Step
from referee.errors import Forbidden, NotFound
from rules.actions import IllegalAction
from rules.errors import Refused
from rules.layout import Layout, Place, Site
from rules.stand_ins import undressed
from rules.state import State
from rules.table import Table


def corrected(change: Change, given: Corrected) -> None:
    who, position = _corrector(change, given), change.match.position
    if given.places or given.cards or given.added:
        position = position.with_corrected_layout(_edited(position, given))
    if given.turn is not None and given.turn != position.turn:
        position = _with_turn(position, given.turn)
        if change.match.undo_to is not None and not change.match.watched:
            _check_nobody_to_ask(change, given, "No camera has misread whose turn it is.")
    if position == change.match.position:
        raise Refused("That is how the table already stands.")
    rule(change, given.by, Ruling.MISREAD)
    what = "the table" if given.turn is None else "whose turn it is"
    change.set_out(position, Kind.CORRECTION, f"{who} corrects {what}.", seats=tuple(change.match.played_by(given.by)))


def _with_turn(position: State, seat: int) -> State:
    if position.turn and seat in position.playing():
        after = position.next_turn().but(turn=seat)
        if after.outcome() or any(map(after.allows, after.actions())):
            return after
    raise Refused("It cannot be that seat's turn.")


def _edited(position: State, given: Corrected) -> Layout:
    layout, setup = position.layout(), position.setup
    names = {place.name for place in layout}
    if unknown := {*given.places, *given.cards} - names:
        raise NotFound(f"There is no place called {min(unknown)} on the table.")
    if given.added and position.gather(setup, Table()) is None:
        raise Refused("In this game every piece has a place already. Tap that place to correct it.")
    spare = (name for number in count(1) if (name := f"new-{number}") not in names)
    added = dict(zip(spare, given.added, strict=False))
    held = {name: undressed(Table(tuple(stacks)), setup).stacks for name, stacks in {**given.places, **added}.items()}
    places = (
        replace(place, stacks=held.get(place.name, place.stacks), cards=tuple(given.cards.get(place.name, place.cards)))
        for place in (*layout, *(Place(name, (0.0, 0.0), site=Site.LOOSE) for name in added))
    )
    return replace(layout, places=tuple(places))


def last_roll(match: MatchState) -> int | None:
    """Its place among the steps that are not final."""
    rolls = [number for number, step in enumerate(match.recent.steps) if step.before.dice_of(step.action)]
    return max(rolls, default=None)


def roll_corrected(change: Change, given: RollCorrected) -> None:
    """The turn goes on from the true roll, with as much of what followed as that allows."""
    who, recent, number = _corrector(change, given), change.match.recent, last_roll(change.match)
    if number is None:
        raise Refused("There is no roll that can still be corrected. Undo back to it.")
    old, *later = recent.steps[number:]
    if not (roll := old.before.roll_shown(given.dice)):
        raise Refused("Those are not the dice that were rolled.")
    if roll == old.action:
        raise Refused("That is how the dice already stand.")
    if old.told:
        _check_nobody_to_ask(change, given, "That roll was not read by the camera.")
    steps = [Step.of(old.before, roll, told=True)]
    for step in later:
        try:
            steps.append(Step.of(steps[-1].after, step.action, step.assumed, step.told))
        except IllegalAction:
            break
    rule(change, given.by, Ruling.MISREAD)
    lost = " What that roll does not allow is taken back." * (len(steps) <= len(later))
    fork = Fork(Continuation(recent.start, recent.steps[:number]), (old, *later), tuple(steps))
    change.go_back(fork, Kind.CORRECTION, f"{who} corrects the roll.{lost}")
    change.play(steps)


def colours_doubted(change: Change, given: ColoursDoubted) -> None:
    _corrector(change, given)
    change.set(uncoloured=tuple(change.match.position.setup.seats))
    if not change.match.colour_question:
        raise Refused("In this game each seat has its colour.")


def position_set(change: Change, given: PositionSet) -> None:
    if not given.by.host:
        raise Forbidden("Only the host can set up another position.")
    rule(change, given.by, Ruling.MISREAD if given.on_the_table else Ruling.PUT_BACK)
    change.set_out(given.position, Kind.SET, f"{change.match.name_of(given.by)} sets the position.")


def _check_nobody_to_ask(change: Change, given: Decision, why: str) -> None:
    """To correct what players tapped in themselves is to take it back."""
    if takebacks.rivals(change.match, given.by) and not given.by.host:
        raise Forbidden(f"{why} Tap Undo to ask for a takeback.")


def _corrector(change: Change, given: Decision) -> str:
    who = change.decider(given)
    if change.match.result:
        raise Refused("The game is over. Undo its end first.")
    return who
