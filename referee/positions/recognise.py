"""Which position a table shows: the opening if it can be, or else whatever is there."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from referee.positions.belonging import check_is_of, spares
from referee.positions.equipment import equipment_of
from referee.positions.likeliest import LikeliestTable
from referee.positions.placing import Hints, Placed, placings
from referee.positions.shuffles import in_areas, is_shuffled, on_spaces
from referee.positions.views import Spot
from referee.scene.evidence import Evidence
from referee.scene.fit import PLAIN, Fit, Pairing
from referee.scene.groups import is_tree
from referee.scene.redrawing import Redrawing
from referee.scene.scene import ASIDE
from referee.scene.view import View
from rules.appearance import IN_PLAY, look_alike
from rules.game import Game
from rules.layout import Layout, Place, Site, before_seat
from rules.options import Setup
from rules.pieces import Colour, Piece, Size
from rules.state import ImpossibleLayout, State
from rules.table import Stack, Table

NO_BOARD = "The board cannot be found. Show its lines to the camera, or mark it."
_NOT_SET_UP = "The table is not set up yet."

_MOST_COST = 7.0
_MOST_TRIED = 12
_OTHER_SEAT = 1.3
"""Somebody other than the one expected is to move."""
_MISREAD_SHARE = 1 / 6
_UNDER_WAY = 2.5


class NotReady(ImpossibleLayout):
    def __init__(self, text: str, advice: tuple[str, ...] = ()) -> None:
        super().__init__(text)
        self.advice = advice


class Recognised(NamedTuple):
    cost: float
    state: State
    fit: Fit
    opening: bool


def recognise(
    game: Game, setup: Setup, view: View, hints: Hints | None = None, being_set_up: bool = False
) -> list[Recognised]:
    """Likeliest first. Raises NotReady, or NotThatGame. A table is `being_set_up` if it has been seen unready."""
    hints, opening = hints or Hints(), game.start(setup)
    check_is_of(game, opening, view.table.stacks)
    opening = _in_the_players_colours(opening, view.table.stacks)
    shuffled = is_shuffled(game, setup)
    located = placings(opening, view, hints, by_contents=False) if shuffled else []
    placed = located or placings(opening, view, hints)
    shuffles = [_as_opening(*each) for each in on_spaces(opening, placed)] if shuffled else []
    as_drawn = shuffles or [_as_opening(opening, each) for each in placed]
    nearest = min(as_drawn, key=lambda each: each.cost)
    if view.table.stacks and _expected(nearest.fit) and not nearest.fit.evidence.found:
        found = []
    elif not shuffled:
        found = [each for each in as_drawn if each.cost < nearest.cost + _MOST_COST and _is_only_misread(nearest.fit)]
    else:
        found = [each for each in shuffles if _is_only_misread(each.fit)]
    # Where the game opens with everything in a bank, any table may be its opening.
    if not found or (not _expected(nearest.fit) and any(place.stays for place in opening.layout())):
        was_found = bool(found)
        found += [_as_opening(*each) for each in in_areas(opening, view, hints)] if shuffled else []
        try:
            found += _under_way(game, opening, view, hints, _UNDER_WAY + nearest.cost * was_found)
        except ImpossibleLayout as problem:
            plain = sum(each.cost > PLAIN and not _is_miscounted(nearest.fit, each) for each in nearest.fit.differences)
            # Some shuffle nearly fits a board that is put in the wrong place, so its contents cannot vouch for that.
            on_its_board = nearest.fit.evidence.found and (not shuffled or (located and shuffles))
            near = plain <= max(1, _expected(nearest.fit) / 3) and not _is_half_set_up(nearest.fit)
            if on_its_board and near and not found:
                found = as_drawn  # It can be nothing else.
            if not found:
                raise NotReady(str(problem), Redrawing(nearest.fit, nearest.state).advice()) from None
        else:
            if not (shuffled or was_found or _is_half_set_up(nearest.fit)):
                found += as_drawn  # However badly it fits, it may fit nearly as well as any other position.
    best = min(found, key=lambda each: each.cost)
    half = _is_half_set_up(nearest.fit) and not opening.OWN_COLOURS
    half = half or (being_set_up and _is_part_of(opening, best.state))
    if half and not best.opening:
        raise NotReady(_NOT_SET_UP, Redrawing(nearest.fit, nearest.state).advice())
    likely = (each for each in found if each.cost < best.cost + _MOST_COST)
    return sorted((other for each in likely for other in _any_seat_first(game, each)), key=lambda each: each.cost)


def likeliest_setup(game: Game, table: Table) -> Setup:
    """The number of players that a table shows, or else the fewest."""
    view = View(table)

    def cost(setup: Setup) -> float:
        try:
            best = recognise(game, setup, view)[0]
        except ImpossibleLayout:
            return math.inf
        left_out = sum(role.place == ASIDE for role in best.fit.scene.roles)
        return best.fit.cost + _MOST_COST * (not best.opening) + 1.5 * setup.players + left_out

    setups = [game.setup(players) for players in game.counts]
    return min(setups, key=cost) if len(setups) > 1 else setups[0]


def needs_checking(game: Game, setup: Setup, fit: Fit, opening: bool) -> bool:
    """Whether a start rests on a doubtful reading. The rules vouch only for an opening that is always the same."""
    if opening:
        return not _is_only_misread(fit) and is_shuffled(game, setup)
    covered = any(each.item and each.item.shown != each.item.stack.pieces for each in fit.pairings)
    drawn, seen = _sizes(game.start(setup).layout()), _sizes(fit.layout)
    opening_less_a_piece = seen < drawn and (drawn - seen).total() == 1
    return covered or opening_less_a_piece or fit.unexplained > PLAIN


def _as_opening(state: State, placed: Placed) -> Recognised:
    fit = Fit(placed.evidence, state.layout())
    return Recognised(placed.cost + fit.cost, state, fit, True)


def _expected(fit: Fit) -> int:
    return sum(pairing.item is not None for pairing in fit.pairings)


def _is_only_misread(fit: Fit) -> bool:
    """Whether the table is the layout, but for as many misreadings as one must expect."""
    plain = [difference for difference in fit.differences if difference.cost > PLAIN]
    missing = {each.item.shown for each in plain if each.item and each.layer is None}
    finds = (
        fit.evidence.view.finds[index] for each in plain if not each.item and (index := fit.find(each)) is not None
    )
    moved = any(each.misplaced for each in plain) or any(find.pieces in missing for find in finds)
    hidden = sum(each.layer is None and each.cost <= PLAIN for each in fit.pairings)
    return len(plain) + hidden <= _expected(fit) * _MISREAD_SHARE and not moved


def _is_miscounted(fit: Fit, difference: Pairing) -> bool:
    """Whether a piece was only read as several of itself. The rims inside a Nest can pass for layers."""
    item, index = difference.item, fit.find(difference)
    pieces = () if index is None or difference.misplaced else fit.evidence.view.finds[index].pieces
    return item is not None and set(pieces) == set(item.shown)


def _is_half_set_up(fit: Fit) -> bool:
    """Whether all that is in play is where the opening has it, and the rest has yet to come."""
    plain = [difference for difference in fit.differences if difference.cost > PLAIN]
    return bool(plain) and all(difference.layer is None for difference in plain)


def _is_part_of(opening: State, state: State) -> bool:
    """Whether each space and area holds only sizes that the opening has there, and some are lacking."""
    drawn = opening.layout()
    return _sizes(state.layout()) < _sizes(drawn) and all(p.site is not Site.LOOSE or p.stays for p in drawn)


def _sizes(layout: Layout) -> Counter[tuple[str, Size]]:
    return Counter((place.name, piece.size) for place in layout if place.site in IN_PLAY for piece in place.pieces)


def _any_seat_first(game: Game, found: Recognised) -> Iterator[Recognised]:
    """The first piece moved will show who it is, though the turn token lies before them."""
    state, evidence = found.state, found.fit.evidence
    expected = state.turn
    if state.turn and not found.opening and (token := evidence.view.table.token):
        spot = evidence.board.back(complex(*token))
        expected = min(state.playing(), key=lambda s: abs(spot - complex(*before_seat(s, state.setup.players, 300))))
    for seat in state.playing() if state.turn else [0]:
        other = state.but(turn=seat)
        if found.opening and seat != state.turn and state == game.start(state.setup):
            other = game.start(replace(state.setup, first=seat))
        yield found._replace(cost=found.cost + _OTHER_SEAT * (seat != expected), state=other)


def _in_the_players_colours(opening: State, stacks: Sequence[Stack]) -> State:
    if not opening.OWN_COLOURS:
        return opening
    layout, spare = opening.layout(), spares(opening, stacks)
    ours = {piece.colour for piece in layout.pieces()}
    counts = Counter(piece.colour for n, stack in enumerate(stacks) if n not in spare for piece in stack.pieces)
    theirs = {colour for colour, _ in counts.most_common(len(ours))}
    if len(theirs) < len(ours):
        return opening
    swaps: dict[Colour, Colour] = dict(zip(sorted(ours - theirs), sorted(theirs - ours), strict=True))

    def painted(stack: Stack) -> Stack:
        return replace(stack, pieces=tuple(Piece(swaps.get(colour, colour), size) for colour, size in stack.pieces))

    return opening.rearranged(replace(layout, places=tuple(p.holding(map(painted, p.stacks)) for p in layout)))


def _under_way(game: Game, opening: State, view: View, hints: Hints, handicap: float) -> list[Recognised]:
    """Raises ImpossibleLayout, with what is wrong with the likeliest way to read the table."""
    placed = sorted(placings(opening, view, hints, by_contents=False), key=lambda each: each.cost)[:_MOST_TRIED]
    stacks, spare = view.table.stacks, spares(opening, view.table.stacks)
    if not placed or len(stacks) == len(spare):
        raise ImpossibleLayout(NO_BOARD if stacks else _NOT_SET_UP)
    spots = [Spot({0: replace(stack, odds=stack.chances)}) for stack in stacks]
    equipment = equipment_of(opening)
    best = LikeliestTable(game, equipment, spots, dict.fromkeys(spare, ())).best
    read = {n: replace(stacks[n], pieces=pieces) for n, pieces in enumerate(best.stacks) if pieces}
    found, problems = [], []
    for cost, evidence in placed:
        try:
            state = opening.rearranged(_sorted(opening, evidence, read))
        except ImpossibleLayout as problem:
            problems.append(problem)
            continue
        if look_alike(state, opening) or (state.outcome() and not state.scores() and len(read) < 3):
            continue
        if not any(place.site is Site.FIXED for place in state.layout()):
            turn = evidence.board.turn
            evidence = min(placings(state, view, hints), key=lambda each: abs(each.evidence.board.turn - turn)).evidence
        found.append(Recognised(handicap + cost + (fit := Fit(evidence, state.layout())).cost, state, fit, False))
    if not found:
        raise problems[0] if problems else ImpossibleLayout(_NOT_SET_UP)
    return found


def _sorted(opening: State, evidence: Evidence, stacks: dict[int, Stack]) -> Layout:
    """Each stack on the space under it, in its group's area, or else aside with whoever is nearest."""
    layout, board = opening.layout(), evidence.board

    def laid(stack: Stack) -> Stack:
        at = board.back(complex(*stack.at))
        return replace(stack, at=(at.real, at.imag), heading=(stack.heading - board.turn) % 360)

    if gathered := opening.gather(opening.setup, Table(tuple(map(laid, stacks.values())))):
        return gathered
    aside = [place for place in layout if place.site is Site.ASIDE and place.name != "dice"]
    held: dict[str, list[Stack]] = {place.name: [] for place in layout}
    for index, stack in sorted(stacks.items(), key=lambda each: evidence.where.spots[each[0]].real):
        spot = evidence.where.spots[index]
        areas = (
            name for name, spots in evidence.before.spots.items() if name != ASIDE and np.isclose(spots, spot).any()
        )
        place = evidence.where.spaces[index] or next((layout[name] for name in areas), None)
        if not place and not is_tree(stack):
            place = min(aside, key=lambda each: abs(spot - _kept_at(each, opening.setup)), default=None)
        if place:
            held[place.name].append(
                replace(stack, at=(0.0, 0.0), heading=(laid(stack).heading - place.frame.turn) % 360)
            )
    return replace(layout, places=tuple(place.holding(held[place.name]) for place in layout))


def _kept_at(place: Place, setup: Setup) -> complex:
    return complex(*(before_seat(place.owner, setup.players, 200) if place.owner else place.centre))
