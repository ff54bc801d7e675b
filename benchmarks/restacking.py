"""How well a restacked table of Ice Towers is told from a finished one: python -m benchmarks.restacking [GAMES]."""

import argparse
from collections import Counter
from collections.abc import Sequence
from random import Random

from referee.recognition.score_checks import looks_restacked
from referee.recognition.scorecards import Pieces, Scorecard, ScoredTower
from rules import registry
from rules.pieces import Piece, pips
from simulator.players import play_out

GAME = registry.find("ice-towers")


def finished(players: int, rng: Random) -> list[Pieces]:
    state = GAME.start(GAME.setup(players))
    for action in play_out(state, rng):
        state = state.play(action)
    return [stack.pieces for place in state.layout() for stack in place.stacks]


def restacked(towers: Sequence[Pieces]) -> list[Pieces]:
    """As the rulebook advises: each player's pieces in stacks of ten points, as far as they go."""
    stacks = []
    for owner in dict.fromkeys(tower[-1].colour for tower in towers):
        left = sorted((p for tower in towers if tower[-1].colour == owner for p in tower), key=lambda p: -p.size)
        while left:
            stack: list[Piece] = []
            # Nine points could be made up only by a Small.
            while fitting := [piece for piece in left if pips([*stack, piece]) <= 10]:
                short = [p for p in fitting if pips([*stack, p]) != 9 or any(q.size == 1 for q in left)]
                stack.append((short or fitting)[0])
                left.remove(stack[-1])
            stacks.append(tuple(stack))
    return stacks


def card_of(stacks: Sequence[Pieces]) -> Scorecard:
    """As if they had been read without fault."""
    towers = tuple(ScoredTower(index, pieces, pieces[-1].colour, pips(pieces)) for index, pieces in enumerate(stacks))
    scores = Counter({piece.colour.value: 0 for pieces in stacks for piece in pieces})
    for tower in towers:
        scores[tower.pieces[-1].colour.value] += tower.points
    winners = tuple(colour for colour, points in scores.items() if points == max(scores.values()))
    return Scorecard(
        game=GAME.id, size_px=(1, 1), outlines=(), remarks=(), views=(), towers=towers, scores=scores, winners=winners
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=int, nargs="?", default=100, help="for each number of players")
    games, rng = parser.parse_args().games, Random(0)
    for players in (2, 3, 4, 5):
        tables = [finished(players, rng) for _ in range(games)]
        caught = sum(looks_restacked(card_of(restacked(towers))) for towers in tables)
        wrong = sum(looks_restacked(card_of(towers)) for towers in tables)
        print(f"{players} players: {caught} of {games} restacked tables are caught, and {wrong} finished ones doubted")


if __name__ == "__main__":
    main()
