"""Any colour may stand in for another. Games know only their own colours; these translate at the edge."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from rules.layout import Layout
from rules.options import Setup
from rules.pieces import Colour, Piece
from rules.table import PieceOdds, Stack, Table

_ARTICLE = re.compile(rf"\b([Aa])n?(?= ({'|'.join(Colour)})\b)")


def dressed(layout: Layout, setup: Setup) -> Layout:
    """A layout in the colours that are really on the table. Two colours that play one side take turns."""
    if not setup.stand_ins:
        return layout
    cast, dealt = dict(setup.stand_ins), Counter[Piece]()

    def real(piece: Piece) -> Piece:
        colours = cast.get(piece.colour, (piece.colour,))
        dealt[piece] += 1
        return Piece(colours[(dealt[piece] - 1) % len(colours)], piece.size)

    return replace(layout, places=tuple(p.holding(_painted(stack, real) for stack in p.stacks) for p in layout))


def undressed(table: Table, setup: Setup) -> Table:
    """What a camera saw, in the rules' colours."""
    if not setup.stand_ins:
        return table
    role = {real: colour for colour, reals in setup.stand_ins for real in reals}

    def recast(layer: PieceOdds) -> PieceOdds:
        chances = dict.fromkeys(Colour, 0.0)
        for colour, chance in layer.colours.items():
            chances[role.get(colour, colour)] += chance
        return PieceOdds(chances, layer.sizes)

    def in_role(stack: Stack) -> Stack:
        odds = stack.odds and replace(stack.odds, layers=tuple(map(recast, stack.odds.layers)))
        return replace(_painted(stack, lambda p: Piece(role.get(p.colour, p.colour), p.size)), odds=odds)

    return replace(table, stacks=tuple(map(in_role, table.stacks)), faint=tuple(map(in_role, table.faint)))


def reworded(text: str, setup: Setup) -> str:
    """A sentence from the rules, naming the colours that are really on the table."""
    names = {str(colour): "/".join(reals) for colour, reals in setup.stand_ins}
    if names:
        names |= {word.title(): real.title() for word, real in names.items()}
        text = re.sub(rf"\b({'|'.join(names)})\b", lambda found: names[found[0]], text)
    return _ARTICLE.sub(lambda found: found[1] + "n" * (found[2][0] in "aeiou"), text)


def _painted(stack: Stack, paint: Callable[[Piece], Piece]) -> Stack:
    return replace(stack, pieces=tuple(map(paint, stack.pieces)))
