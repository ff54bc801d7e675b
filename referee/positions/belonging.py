"""Which of the stacks in a picture belong to a game, and whether it is a picture of that game at all."""

from collections import Counter
from collections.abc import Sequence

from referee.positions.adjusting import colours_of
from referee.scene.view import is_foreign
from rules.game import Game
from rules.layout import Matters, Site
from rules.pieces import Colour, Piece, Size
from rules.state import ImpossibleLayout, State
from rules.table import Stack

_NEARLY = 7.0
"""The surprise within which a stack is taken for a Tree, or for one in the game's colours."""
_MANY = 5


class NotThatGame(ImpossibleLayout):
    """Whatever the table shows, it is not this game. Nothing should change because of it."""


def spares(opening: State, stacks: Sequence[Stack]) -> set[int]:
    """The indexes of the stacks that are only the rest of the box."""
    trees = {index: colour for index, stack in enumerate(stacks) if (colour := _tree_of(stack))}
    if opening.OWN_COLOURS:
        # Anybody's colour is either set out singly, or mixed with others.
        in_play = Counter(piece.colour for n, stack in enumerate(stacks) if n not in trees for piece in stack.pieces)
        return {index for index, colour in trees.items() if in_play[colour] < 3 and in_play}
    ours = colours_of(opening.layout())
    foreign = ([is_foreign(layer, ours) for layer in stack.chances.layers] for stack in stacks)
    trees_of_others = {index for index, colour in trees.items() if colour not in ours}
    return trees_of_others | {index for index, layers in enumerate(foreign) if sum(layers) > len(layers) / 2}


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
