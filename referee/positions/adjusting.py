"""A reading, adjusted by what the game can have on its table: its colours, its sizes and its kinds of stack."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from referee.scene.groups import is_tree
from referee.scene.view import View, height
from rules.appearance import layout_of
from rules.layout import Layout, Matters, Place, Site
from rules.pieces import Colour, Piece, Size, showing
from rules.stand_ins import undressed
from rules.state import State
from rules.table import PieceOdds, Stack, Table

_MISSIZED = 3
"""More pieces than a turn changes."""
_NESTS = 6
_FOREIGN = 0.02
"""How much less likely than the others a colour is that the game lacks."""


def view_of(table: Table, position: State, started: bool) -> View:
    """A reading in the rules' colours, with what the camera must have run together taken apart.

    Until the game has `started`, the position is only its usual opening.
    """
    layout = layout_of(position)
    colours = colours_of(layout) if started or not position.OWN_COLOURS else set(Colour)
    table = undressed(table, position.setup)

    def recoloured(stack: Stack) -> Stack:
        if not stack.odds:
            stack = replace(stack, pieces=showing(stack.pieces))
        elif len(colours) < len(Colour):
            layers = tuple(_among(layer, colours) for layer in stack.odds.layers)
            pieces = tuple(each.likeliest for each in layers)
            stack = replace(stack, pieces=pieces, odds=replace(stack.odds, layers=layers))
        # A pale square passes for a white piece, and a shadow for a black one.
        ours = [level for level, piece in enumerate(stack.pieces) if piece.colour in colours or not piece.colour.opaque]
        return _with_levels(stack, ours) if 0 < len(ours) < len(stack.pieces) else stack

    def is_two(stack: Stack) -> bool:
        """Nothing is stacked in this game, so another piece shows from behind this one, or is a foul on top of it."""
        return len(stack.pieces) > 1 and not position.may_stand(stack.pieces[:1] * 2) and not is_tree(stack)

    stacks, faint = (tuple(map(recoloured, each)) for each in (table.stacks, table.faint))
    tops = tuple(top for stack in stacks if is_two(stack) and not stack.flat for top in _top_alone(stack, table.eye))
    stacks, faint = (tuple(_with_levels(s, [0]) if is_two(s) else s for s in each) for each in (stacks, faint + tops))
    if started and (step := _sizes_off(stacks, layout)):
        stacks, faint = (tuple(_resized(stack, step) for stack in each) for each in (stacks, faint))
    cards = table.cards if position.CARDS or any(place.cards for place in layout) else ()
    return View(replace(table, stacks=stacks, faint=faint, cards=cards), colours)


def _top_alone(stack: Stack, eye: tuple[float, float, float]) -> tuple[Stack, Stack]:
    """Its top piece as a find: where it would stand on the table with its tip in the same line of sight, and on it."""
    top, (x, y, up) = _with_levels(stack, [len(stack.pieces) - 1]), eye
    spot = complex(x, y) + (complex(*stack.at) - complex(x, y)) * (up - height(top)) / (up - height(stack))
    return replace(top, at=(spot.real, spot.imag), odds=replace(top.chances, real=0.5)), top


def _sizes_off(stacks: Sequence[Stack], layout: Layout) -> int:
    """The sizes have one shape, so with no Small or no Large in view, a photo may take each for another."""
    seen = [piece for stack in stacks if stack.odds for piece in stack.pieces]
    steps = [step for step in (0, -1, 1, -2, 2) if all(Size.SMALL <= piece.size + step <= Size.LARGE for piece in seen)]
    places = [place for place in layout if place.site is not Site.AWAY and place.stacks]
    if _are_nests(seen, places):
        return 1
    if len(steps) == 1 or not seen:
        return 0
    coloured = any(Matters.COLOUR in place.matters for place in places)
    shown = (piece for place in places for stack in place.stacks for piece in showing(stack.pieces))
    expected = Counter((coloured and colour, int(size)) for colour, size in shown)

    def strangers(step: int) -> int:
        return (Counter((coloured and colour, size + step) for colour, size in seen) - expected).total()

    best = min(steps, key=strangers)
    return best if strangers(0) >= 2 * strangers(best) + _MISSIZED else 0


def _are_nests(seen: Sequence[Piece], places: Sequence[Place]) -> bool:
    """Whether a bank that should have Larges seems to be of Mediums. Nothing can cover a Large, so they are those."""
    sizes = Counter((place.site is Site.ASIDE, piece.size) for place in places for piece in place.pieces)
    read = Counter(piece.size for piece in seen)
    spare, larges = read[Size.MEDIUM] - sizes[False, Size.MEDIUM], sizes[True, Size.LARGE]
    return larges >= _NESTS and spare >= max(_NESTS, larges / 2, 10 * read[Size.LARGE])


def _resized(stack: Stack, step: int) -> Stack:
    def resized(layer: PieceOdds) -> PieceOdds:
        sizes = dict.fromkeys(Size, 0.0)
        for size, chance in layer.sizes.items():
            sizes[Size(min(max(size + step, Size.SMALL), Size.LARGE))] += chance
        return replace(layer, sizes=sizes)

    odds = replace(stack.chances, layers=tuple(map(resized, stack.chances.layers)))
    return replace(stack, pieces=tuple(layer.likeliest for layer in odds.layers), odds=odds)


def _among(layer: PieceOdds, colours: set[Colour]) -> PieceOdds:
    chances = {colour: chance * (1 if colour in colours else _FOREIGN) for colour, chance in layer.colours.items()}
    total = sum(chances.values())
    return PieceOdds({colour: chance / total for colour, chance in chances.items()}, layer.sizes)


def _with_levels(stack: Stack, levels: Sequence[int]) -> Stack:
    odds, fewer = stack.chances, len(stack.pieces) - len(levels)
    heights = {count - fewer: chance for count, chance in odds.heights.items() if count > fewer}
    odds = replace(odds, heights=heights, layers=tuple(odds.layers[level] for level in levels))
    return replace(stack, pieces=tuple(stack.pieces[level] for level in levels), odds=odds)


def colours_of(layout: Layout) -> set[Colour]:
    coloured = any(Matters.COLOUR in place.matters for place in layout if place.stacks)
    return {piece.colour for piece in layout.pieces()} if coloured else set(Colour)
