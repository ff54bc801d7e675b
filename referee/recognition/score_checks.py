"""How far a scorecard can be trusted, in a game that is scored stack by stack in the players' own colours."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from referee.recognition.scorecards import Scorecard
from rules import registry
from rules.game import Game
from rules.options import BadSetup
from rules.pieces import Colour, Piece, Size, pips

_COUNTING_STACK = 10
"""The points in each of the stacks that players build to count their score."""


class PieceCount(NamedTuple):
    seen: Counter[Piece]
    expected: Counter[Piece]


def piece_count(card: Scorecard) -> PieceCount | None:
    game = registry.find(card.game)
    if not (game.state.OWN_COLOURS and any(tower.owner for tower in card.towers)):
        return None
    seen = Counter(piece for tower in card.towers for piece in tower.pieces)
    # A piece or two of a colour is a misreading or a spare, and no player's set.
    counts, least = Counter(piece.colour for piece in seen.elements()), min(map(Counter.total, _sets(game))) / 3
    colours = [colour for colour, count in counts.items() if count >= least] or list(counts)
    wholes = (Counter({Piece(c, size): n for c in colours for size, n in sizes.items()}) for sizes in _sets(game))
    return PieceCount(seen, min(wholes, key=lambda whole: ((whole - seen) + (seen - whole)).total()))


@cache
def _sets(game: Game) -> list[Counter[Size]]:
    """What one player may bring."""
    sets = []
    for options in [{}, *({option.id: value} for option in game.variants for value in option.alternatives)]:
        with suppress(BadSetup):
            stock = game.stock(game.setup(None, options))
            sets.append(Counter({piece.size: count for piece, count in stock.items()}))
    return sets


def doubt_could_change_winner(card: Scorecard) -> bool:
    """Whether the lead could be lost if every doubt, and every piece that is missing, went against the leader."""
    count, scores = piece_count(card), card.scores
    if card.by_hand or not (count and scores):
        return bool(card.doubts) and not card.by_hand
    for winner in card.winners:
        for rival in scores.keys() - {winner}:
            if (swing := _swing(card, count, winner, rival)) and swing >= scores[winner] - scores[rival]:
                return True
    return False


def _swing(card: Scorecard, count: PieceCount, winner: str, rival: str) -> int:
    def lead(pieces: Sequence[Piece]) -> int:
        owner, points = (pieces and registry.find(card.game).state.worth(pieces)) or (None, 0)
        return points * ((owner == winner) - (owner == rival))

    towers = {tower.index: tower.pieces for tower in card.towers}
    losses: dict[int, int] = {}
    for doubt in card.doubts:
        if doubt.stack is not None:
            now = towers.get(doubt.stack, ())
            worst = min(map(lead, doubt.alternatives)) if len(doubt.alternatives) > 1 else -pips(now)
            losses[doubt.stack] = max(losses.get(doubt.stack, 0), lead(now) - worst)
    missing, spare = count.expected - count.seen, count.seen - count.expected
    # One piece too many may be the top of a tower, read as the wrong colour.
    for top in spare if missing else ():
        for index in (index for index, pieces in towers.items() if pieces[-1] == top and index not in card.corrections):
            losses[index] = lead(towers[index]) + pips(towers[index])
    return sum(losses.values()) + pips(list((missing + spare).elements()))


def looks_restacked(card: Scorecard) -> bool:
    """Counted into stacks of ten points, or sorted back by colour. The top piece then no longer tells the owner."""
    if not (count := piece_count(card)):
        return False
    colours: set[Colour] = {piece.colour for piece in count.expected}
    points = [tower.points for tower in card.towers]
    tens = points.count(_COUNTING_STACK)
    # Each player has at most one smaller stack left over. With a large table, one more may be misread.
    others = len(points) - tens - (len(colours) > 2)
    counted = tens >= 2 and others <= len(colours) and 2 * tens * _COUNTING_STACK >= sum(points)
    stacks = [tower.pieces for tower in card.towers if len(tower.pieces) > 1]
    plain = sum(len({piece.colour for piece in pieces}) == 1 for pieces in stacks)
    return counted or (plain >= 2 and 4 * plain >= 3 * len(stacks))


def counts(card: Scorecard) -> bool:
    """A table that looks restacked waits for a player to say that it counts, or to give the points."""
    if not card.points or card.counted is not None:
        return bool(card.points and card.counted)
    return bool(card.by_hand) or not looks_restacked(card)
