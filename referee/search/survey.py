"""Making sense of a table with nothing to remember it by: at the start, on resuming, or after a big bump."""

import math
from collections import Counter
from collections.abc import Collection, Hashable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from referee.search import weights as w
from referee.search.alignment import Transform, distances, lattice_fits, points, register
from referee.search.dealing import board_by_cards
from referee.search.fit import Fit, Pairing
from referee.search.lines import Line
from referee.search.look import Look, layer_surprise
from referee.search.memory import Memory, Recall, Sighting
from referee.search.redrawing import Redrawing, groups
from referee.search.search import Search
from referee.search.whereabouts import IN_LINE_MM
from rules.appearance import IN_PLAY, look_alike, signature, span
from rules.game import Game
from rules.layout import Layout, Matters, Place, Site, before_seat
from rules.options import Setup
from rules.pieces import RISE_MM, Colour, Piece, showing
from rules.state import ImpossibleLayout, State
from rules.table import Stack, Table

BOARD_SCALES = (0.7, 1.9)
"""How much smaller or larger than our drawing a real board may be."""
_CLOSE_MM = 33.0
"""Only on a board as tight as Volcano's does a tip reach the foot of the stack behind."""


class NotReady(ImpossibleLayout):
    def __init__(self, text: str, advice: tuple[str, ...] = ()) -> None:
        super().__init__(text)
        self.advice = advice


class Recognition(NamedTuple):
    states: list[State]
    """They differ in whose turn it is, likeliest first."""
    memory: Memory
    misfit: float
    opening: bool
    rivals: list[State]
    """What else it could be, since the board itself is not seen."""
    guessed: bool = False
    """Whether part of it was worked out from the pieces left over."""


def recognise(game: Game, setup: Setup, table: Table, board: Transform | None = None) -> Recognition:
    """Which position a table shows: the opening if it can be, or else whatever is there. Raises NotReady."""
    table = unstacked(table, game.state)
    opening = _in_the_players_colours(game.start(setup), table)
    board = board or board_by_cards(opening.layout(), table)
    look = survey(opening, table, board)
    fit = look.fit(opening.layout())
    if only_misread(fit):
        best = Search(look, [Line(opening)]).stories[0] if fit.differences else None
        if not best or not best.line.fresh or best.cost > fit.cost - w.MARGIN:
            if opening.OWN_COLOURS:
                opening = opening.rearranged(Redrawing(look, fit, opening).believing(()))
            return _recognition(_any_seat_first(game, opening), look, opening=True)
    table = _within(opening.layout().pieces(), opening.layout(), table)
    boards = [board] if board else _boards(opening.layout(), table) or [look.memory.board]
    found, problems = [], []
    for candidate in boards:
        try:
            seen = opening.gather(setup, table) or _sorted(opening.layout(), candidate, table)
            found.append((list(game.from_layout(seen, setup).states.values()), candidate))
        except ImpossibleLayout as problem:
            problems.append(str(problem))
    playable = [(states, candidate) for states, candidate in found if not states[0].outcome() or len(table.stacks) > 2]
    if not playable and not look_alike(opening, game.start(setup, 1)) and (dealt := _dealt(opening, table, boards[0])):
        return _recognition(_any_seat_first(game, dealt[0], dealt=True), dealt[1], opening=True)._replace(guessed=True)
    if not playable or _half_set_up(fit):
        text = problems[0] if problems and not _half_set_up(fit) else "The table is not set up yet."
        raise NotReady(text, Redrawing(look, fit, opening).advice())
    (states, board), *others = playable
    rivals = [other[0] for other, _ in others if signature(other[0].layout()) != signature(states[0].layout())]
    states = _token_holder_first(states, table, board)
    return _recognition(states, survey(states[0], table, board), opening=False)._replace(rivals=rivals)


def unstacked(table: Table, rules: type[State], stock: Counter[Piece] | None = None) -> Table:
    """Takes apart what the camera may have run together, because one stack stood behind another."""

    def parted(stack: Stack) -> Stack:
        if len(stack.pieces) == 1 or not stack.odds:
            return stack
        if rules.may_stand(stack.pieces[:1] * 2):
            # A pale square passes for a white piece, but not in a game that has none.
            foreign = stock and all(piece.colour != stack.pieces[0].colour for piece in stock)
            pale = foreign and stack.pieces[0].colour in (Colour.WHITE, Colour.CLEAR)
            return _without_base(stack, table.away) if pale or _borrows_its_base(stack, table) else stack
        # Nothing is ever stacked in this game, so it is a piece with another showing from behind it.
        odds = replace(stack.odds, real=0.7 * stack.odds.real, heights={1: 1.0}, layers=stack.odds.layers[:1])
        return replace(stack, pieces=stack.pieces[:1], odds=odds)

    return replace(table, stacks=tuple(map(parted, table.stacks)))


def _borrows_its_base(stack: Stack, table: Table) -> bool:
    """A tip that covers the foot of the stack behind it passes for one more layer of the same size."""
    beyond = ((complex(*stack.at) - complex(*other.at)) / table.away for other in table.stacks if not other.flat)
    in_line = any(abs(gap.imag) < IN_LINE_MM and 12 < gap.real < _CLOSE_MM for gap in beyond)
    return stack.pieces[0].size == stack.pieces[1].size and in_line


def _without_base(stack: Stack, away: complex) -> Stack:
    """With the lowest layer as likely to be there as not."""
    odds, count, at = stack.chances, len(stack.pieces), complex(*stack.at) + away * RISE_MM / 2
    heights = {**odds.heights, count: odds.heights[count] / 2}
    heights[count - 1] = odds.heights.get(count - 1, 0.0) + heights[count]
    odds = replace(odds, heights=heights, layers=odds.layers[1:])
    return replace(stack, pieces=stack.pieces[1:], at=(at.real, at.imag), odds=odds)


def likeliest_setup(game: Game, table: Table) -> Setup:
    """The number of players that a table shows, or else the fewest."""

    def misfit(setup: Setup) -> float:
        try:
            found = recognise(game, setup, table)
        except NotReady:
            return math.inf
        return found.misfit + w.FOUL * (not found.opening) + w.MARGIN * setup.players

    setups = [game.setup(players) for players in game.counts]
    return min(setups, key=misfit) if len(setups) > 1 else setups[0]


def survey(state: State, table: Table, board: Transform | None = None) -> Look:
    """A look at a table that is expected to be about as `state` has it."""
    layout = state.layout()
    board = board or _board_by_its_pieces(layout, table)
    gathered = state.gather(state.setup, table)
    places = groups(gathered or _sorted(layout, board, table, keep_spots=True), table)
    names = {index: place.name if place.stays else f"?{place.name}" for index, place in places.items()}
    sightings = tuple(
        Sighting(stack, names[index], places[index].site) if index in places else Sighting(stack, "?", None)
        for index, stack in enumerate(table.stacks)
    )
    # With no loose places remembered, each is free to be found wherever its pieces are.
    anywhere = replace(
        layout,
        places=tuple(replace(p, name=f"?{p.name}") if p.site is Site.LOOSE and not p.stays else p for p in layout),
    )
    memory = Memory(anywhere, board, sightings, points(stack.at for stack in table.stacks))
    return Look(table, Recall(memory, dict(enumerate(sightings))))


def _dealt(opening: State, table: Table, board: Transform) -> tuple[State, Look] | None:
    """Where the opening is laid out at random: its stacks in the order that fits the table, if few are misread."""
    layout, seen = opening.layout(), _sorted(opening.layout(), board, table)
    spaces = [place for place in layout if place.site is Site.FIXED and len(place.stacks) == 1]
    costs = [
        [
            min([2 * w.MISREAD, *(stack.surprise(showing(place.stacks[0].pieces)) for stack in seen[to.name].stacks)])
            for place in spaces
        ]
        for to in spaces
    ]
    if not spaces:
        return None
    order = linear_sum_assignment(costs)[1]
    moved = {to.name: to.holding(spaces[index].stacks) for to, index in zip(spaces, order, strict=True)}
    try:
        state = opening.rearranged(replace(layout, places=tuple(moved.get(place.name, place) for place in layout)))
    except ImpossibleLayout:
        return None
    look = survey(state, table, board)
    fit = look.fit(state.layout())
    return (state, look) if only_misread(fit) and not _half_set_up(fit) else None


def _recognition(states: list[State], look: Look, opening: bool) -> Recognition:
    fit = look.fit(states[0].layout())
    return Recognition(states, look.remember(fit), fit.cost, opening, [])


def _token_holder_first(states: list[State], table: Table, board: Transform) -> list[State]:
    """The turn token lies before the player whose turn it is."""
    if not table.token:
        return states
    token = board.back(complex(*table.token))
    return sorted(states, key=lambda state: abs(token - complex(*before_seat(state.turn, state.setup.players, 300))))


def _any_seat_first(game: Game, opening: State, dealt: bool = False) -> list[State]:
    """The first piece moved will show who starts."""
    if not opening.turn:
        return [opening]
    if dealt or opening.OWN_COLOURS:
        return [opening, *(opening.but(turn=seat) for seat in opening.setup.seats if seat != opening.turn)]
    others = (seat for seat in opening.setup.seats if seat != opening.setup.first)
    return [opening, *(game.start(replace(opening.setup, first=seat)) for seat in others)]


def only_misread(fit: Fit, differences: Collection[Pairing] | None = None) -> bool:
    """Whether the table is the layout, but for as many misreadings as one must expect."""
    differences = fit.differences if differences is None else differences
    expected = sum(1 for pairing in fit.pairings if pairing.item and pairing.item.place.site in IN_PLAY)
    sure = [difference for difference in differences if difference.cost > w.MISCOUNTED]
    return 0.6 * len(differences) + 0.4 * len(sure) <= expected / 6 and not any(each.misplaced for each in sure)


def distinct_differences(look: Look, fit: Fit) -> Collection[Pairing]:
    """One colour taken for another counts once, however often, as it is when a lamp or a set is odd."""

    def kind(difference: Pairing) -> Hashable:
        item, layer, _, misplaced = difference
        if item is None or layer is None or misplaced:
            return id(difference)
        index, level = look.layers[layer]
        true, read = item.shown[-1], look.stacks[index].pieces[level]
        return (true.colour, read.colour) if true.size is read.size else id(difference)

    return {kind(difference): difference for difference in fit.differences}.values()


def _half_set_up(fit: Fit) -> bool:
    """Whether all that is in play is where the opening has it, and the rest has yet to come."""
    return bool(fit.differences) and all(difference.layer is None for difference in fit.differences)


def _in_the_players_colours(opening: State, table: Table) -> State:
    if not opening.OWN_COLOURS:
        return opening
    layout = opening.layout()
    ours = list(dict.fromkeys(piece.colour for piece in layout.pieces()))
    counts = Counter(piece.colour for stack in table.stacks for piece in stack.pieces)
    theirs = [colour for colour, _ in counts.most_common(len(ours))]
    if len(theirs) < len(ours):
        return opening
    swaps: dict[Colour, Colour] = dict(zip(sorted({*ours} - {*theirs}), sorted({*theirs} - {*ours}), strict=True))

    def painted(stack: Stack) -> Stack:
        return replace(stack, pieces=tuple(Piece(swaps.get(colour, colour), size) for colour, size in stack.pieces))

    return opening.rearranged(replace(layout, places=tuple(p.holding(map(painted, p.stacks)) for p in layout)))


def _within(stock: Counter[Piece], layout: Layout, table: Table) -> Table:
    """The likeliest reading that needs no piece that the game lacks, if a small change gives one."""
    if not any(Matters.COLOUR in place.matters for place in layout):
        return table
    layers = [(index, level) for index, stack in enumerate(table.stacks) for level in range(len(stack.pieces))]
    supply = list(stock.elements())
    by_piece = {p: [layer_surprise(table.stacks[i], level, p, False) for i, level in layers] for p in stock}
    costs = np.array([by_piece[piece] for piece in supply]).reshape(len(supply), len(layers)).clip(max=w.MISPLACED)
    pieces = [list(stack.pieces) for stack in table.stacks]
    for row, column in zip(*linear_sum_assignment(costs), strict=True):
        if costs[row, column] < w.FOUL:
            pieces[layers[column][0]][layers[column][1]] = supply[row]
    return replace(table, stacks=tuple(replace(s, pieces=tuple(p)) for s, p in zip(table.stacks, pieces, strict=True)))


def _board_by_its_pieces(layout: Layout, table: Table) -> Transform:
    """Printed boards are not seen, so find the pieces that should be on one. Failing those, the ones beside it."""
    drawn = [(place, stack) for place in layout if place.site is not Site.AWAY for stack in place.tidy().stacks]
    fixed = [(place, stack) for place, stack in drawn if place.site is Site.FIXED]
    anchors = fixed if len(fixed) >= 4 else drawn
    surprises = [
        [
            seen.surprise(stack.pieces[-1:] if len(seen.pieces) == 1 else stack.pieces, None, blind)
            for seen in table.stacks
        ]
        for stack, blind in ((stack, Matters.COLOUR not in place.matters) for place, stack in anchors)
    ]
    board, pairs = register(
        points(stack.at for _, stack in anchors),
        points(stack.at for stack in table.stacks),
        np.exp(-np.array(surprises) / 3),
        reach=14,
        scales=BOARD_SCALES,
        turns=180 if anchors is fixed else 20,
        inertia=0.3,
    )
    if anchors is fixed and len(pairs) < 0.6 * len(anchors):
        return next(iter(_boards(layout, table)), board)
    return board if len(pairs) >= 0.6 * len(anchors) else Transform()


def _boards(layout: Layout, table: Table) -> list[Transform]:
    """Where a board could lie under pieces in any position."""
    spaces = [place for place in layout if place.site is Site.FIXED]
    if len(spaces) < 4 or len(table.stacks) < 4:
        return []
    fits = lattice_fits(points(p.centre for p in spaces), min(map(span, spaces)), points(s.at for s in table.stacks))
    likely = [board for score, board in fits[:3] if score > fits[0][0] - 0.6 and score > 2]
    # A round board looks the same when it is turned, and nobody could say which way they had it.
    centres, kept = points(place.centre for place in spaces), list[Transform]()
    for board in likely:
        twins = [b for b in kept if distances(b(centres), board(centres)).min(1).max() < min(map(span, spaces)) / 3]
        if not twins:
            kept.append(board)
        elif abs(board.turn) < abs(twins[0].turn):
            kept[kept.index(twins[0])] = board
    return kept


def _sorted(layout: Layout, board: Transform, table: Table, keep_spots: bool = False) -> Layout:
    """Each stack on the space under it, or else in the nearest place that is drawn off the board."""
    spaces = [place for place in layout if place.site is Site.FIXED]
    beside = [place for place in layout if place.site in (Site.LOOSE, Site.ASIDE)]
    held: dict[str, list[tuple[float, Stack]]] = {place.name: [] for place in layout}
    for stack in table.stacks:
        spot = board.back(complex(*stack.at))
        place = _nearest(spaces, spot)
        if not place or abs(spot - complex(*place.centre)) >= 0.75 * span(place):
            place = _nearest(beside, spot)
        if place:
            at = (stack.at[0] - place.centre[0], stack.at[1] - place.centre[1]) if keep_spots else (0.0, 0.0)
            heading = (stack.heading - board.turn - place.frame.turn) % 360
            along = place.frame.from_table((spot.real, spot.imag))[0]
            held[place.name].append((along, replace(stack, at=at, heading=heading)))
    places = (place.holding(stack for _, stack in sorted(held[place.name], key=lambda e: e[0])) for place in layout)
    return replace(layout, places=tuple(places))


def _nearest(places: list[Place], spot: complex) -> Place | None:
    return min(places, key=lambda place: abs(spot - complex(*place.centre)), default=None)
