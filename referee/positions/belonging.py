"""Which of the stacks in a picture belong to a game, and whether it is a picture of that game at all."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from referee.scene.groups import is_tree
from referee.scene.view import View, is_foreign
from rules.game import Game
from rules.layout import Matters, Site
from rules.pieces import Colour, Piece, Size, showing
from rules.stand_ins import undressed
from rules.state import ImpossibleLayout, State
from rules.table import PieceOdds, Stack, Table

_NEARLY = 7.0
"""The surprise within which a stack is taken for a Tree, or for one in the game's colours."""
_MANY = 5
_MISSIZED = 3
"""More pieces than a turn changes."""
_FOREIGN = 0.02
"""How much less likely than the others a colour is that the game lacks."""


class NotThatGame(ImpossibleLayout):
    """Whatever the table shows, it is not this game. Nothing should change because of it."""


def view_of(table: Table, position: State, colours_known: bool = True) -> View:
    """A reading in the rules' colours, with what the camera must have run together taken apart."""
    colours = _colours(position) if colours_known else set(Colour)
    table = undressed(table, position.setup)

    def parted(stack: Stack) -> Stack:
        if not stack.odds:
            stack = replace(stack, pieces=showing(stack.pieces))
        elif len(colours) < len(Colour):
            layers = tuple(_among(layer, colours) for layer in stack.odds.layers)
            stack = replace(
                stack, pieces=tuple(each.likeliest for each in layers), odds=replace(stack.odds, layers=layers)
            )
        if len(stack.pieces) > 1 and not position.may_stand(stack.pieces[:1] * 2) and not is_tree(stack):
            return _with_levels(stack, [0])  # Nothing is stacked in this game, so another shows from behind it.
        # A pale square passes for a white piece, and a shadow for a black one.
        ours = [level for level, piece in enumerate(stack.pieces) if piece.colour in colours or not piece.colour.opaque]
        return _with_levels(stack, ours) if 0 < len(ours) < len(stack.pieces) else stack

    stacks, faint = (tuple(map(parted, each)) for each in (table.stacks, table.faint))
    if step := _sizes_off(stacks, position):
        stacks, faint = (tuple(_resized(stack, step) for stack in each) for each in (stacks, faint))
    cards = table.cards if position.CARDS or any(place.cards for place in position.layout()) else ()
    return View(replace(table, stacks=stacks, faint=faint, cards=cards), colours)


def _sizes_off(stacks: Sequence[Stack], position: State) -> int:
    """The sizes have one shape, so with no Small or no Large in view, a photo may take each for another."""
    seen = [piece for stack in stacks if stack.odds for piece in stack.pieces]
    steps = [step for step in (0, -1, 1, -2, 2) if all(Size.SMALL <= piece.size + step <= Size.LARGE for piece in seen)]
    if len(steps) == 1 or not seen:
        return 0
    places = [place for place in position.layout() if place.site is not Site.AWAY and place.stacks]
    coloured = any(Matters.COLOUR in place.matters for place in places)
    shown = (piece for place in places for stack in place.stacks for piece in showing(stack.pieces))
    expected = Counter((coloured and colour, size) for colour, size in shown)

    def strangers(step: int) -> int:
        return (Counter((coloured and colour, size + step) for colour, size in seen) - expected).total()

    best = min(steps, key=strangers)
    return best if strangers(0) >= 2 * strangers(best) + _MISSIZED else 0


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


def _colours(position: State) -> set[Colour]:
    layout = position.layout()
    coloured = any(Matters.COLOUR in place.matters for place in layout if place.stacks)
    return {piece.colour for piece in layout.pieces()} if coloured else set(Colour)


def spares(opening: State, stacks: Sequence[Stack]) -> set[int]:
    """The indexes of the stacks that are only the rest of the box."""
    if opening.OWN_COLOURS:
        # Anybody's colour is either set out singly, or mixed with others.
        trees = {index: colour for index, stack in enumerate(stacks) if (colour := _tree_of(stack))}
        in_play = Counter(piece.colour for n, stack in enumerate(stacks) if n not in trees for piece in stack.pieces)
        return {index for index, colour in trees.items() if in_play[colour] < 3 and in_play}
    ours = _colours(opening)
    foreign = ([is_foreign(layer, ours) for layer in stack.chances.layers] for stack in stacks)
    return {index for index, layers in enumerate(foreign) if sum(layers) > len(layers) / 2}


def check_is_of(game: Game, opening: State, stacks: Sequence[Stack]) -> None:
    """Raise NotThatGame if these stacks, which include any spares, are plainly those of another."""
    spare = spares(opening, stacks)
    mixed = [n for n in spare if len({piece.colour for piece in stacks[n].pieces}) > 1 or len(stacks[n].pieces) == 1]
    if len(mixed) >= max(_MANY, len(stacks) / 2):
        raise NotThatGame(f"This does not look like {game.name}: many of the pieces are of colours that it lacks.")
    layout = opening.layout()
    all_upright = not any(Matters.POSE in place.matters or place.site is Site.ASIDE for place in layout if place.stacks)
    flat = sum(stack.flat for stack in stacks)
    if all_upright and flat >= max(3, len(stacks) / _MANY):
        raise NotThatGame(f"This does not look like {game.name}: {flat} pieces are lying on their sides.")


def _tree_of(stack: Stack) -> Colour | None:
    colour = Counter(piece.colour for piece in stack.pieces).most_common(1)[0][0]
    tree = [Piece(colour, size) for size in reversed(Size)]
    return colour if len(stack.pieces) > 1 and stack.surprise(tree) - stack.surprise(stack.pieces) < _NEARLY else None
