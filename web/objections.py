"""Why a piece cannot go where a player tapped. The rules are asked as if the camera had seen it put there."""

from collections.abc import Iterable
from dataclasses import replace

from referee.errors import NotFound
from rules.actions import IllegalAction
from rules.errors import Refused
from rules.layout import Layout, Matters, Place, Site, lying, upright
from rules.state import State
from rules.table import Stack
from web.drawing import pieces_by_id


def objection(view: State, start: str, end: str, thing: str = "", onto: str = "") -> str:
    """Empty if the rules can make nothing of it. `thing` and `onto` are ids of pieces in those places."""
    before = view.lay_out()
    places = {place.name: place for place in before}
    if unknown := {start, end} - places.keys():
        raise NotFound(f"There is no place called {min(unknown)} on the table.")
    if start == end or not places[start].stacks:
        return ""
    source, moved = _lifted(places[start], thing)
    rest, other = _lifted(places[end], onto) if places[end].stacks else (places[end], None)
    guesses = [(source, _put(places[end], _posed(moved, source, places[end], view)))]
    if other:
        # The piece that comes back lies as the one that left did.
        swap = (_put(source, replace(moved, pieces=other.pieces)), _put(rest, replace(other, pieces=moved.pieces)))
        guesses.insert(0 if places[end].site is Site.ASIDE else 1, swap)
    return next(filter(None, (_refusal(view, before, guess) for guess in guesses)), "")


def _lifted(place: Place, thing: str) -> tuple[Place, Stack]:
    """The place without a piece, and that piece."""
    pieces = pieces_by_id(place)
    number, level = map(int, (thing if thing in pieces else list(pieces)[-1]).split("."))
    stacks = list(place.stacks)
    stack = stacks[number]
    stacks[number] = replace(stack, pieces=stack.pieces[:level] + stack.pieces[level + 1 :])
    return place.holding(each for each in stacks if each.pieces), replace(stack, pieces=(stack.pieces[level],))


def _posed(stack: Stack, source: Place, end: Place, view: State) -> Stack:
    """A piece from a bank joins a loose place where headings matter as the mover's own, pointing away from them."""
    if source.site is Site.ASIDE and end.site is Site.LOOSE and Matters.HEADING in end.matters and view.turn:
        sides = view.diagram().sides
        return lying(stack.pieces[0], (90 - sides[view.turn - 1]) % 360) if sides else stack
    return stack


def _put(place: Place, stack: Stack) -> Place:
    if Matters.ORDER in place.matters and len(place.stacks) == 1:
        return place.holding([upright(*place.pieces, *stack.pieces)])
    return place.holding([*place.stacks, stack])


def _refusal(view: State, before: Layout, changed: Iterable[Place]) -> str:
    by_name = {place.name: place for place in changed}
    after = replace(before, places=tuple(by_name.get(place.name, place) for place in before))
    try:
        actions = view.interpret(before, after)
    except Refused:
        return ""
    try:
        for action in actions:
            view = view.play(action)
    except IllegalAction as refusal:
        return str(refusal)
    return "That takes more than one step. Play them one at a time." if len(actions) > 1 else ""
