"""Treehouse for two. Its rules treat the sizes alike, and left like right, so one House stands for up to twelve."""

from functools import cache
from itertools import permutations

import numpy as np

from referee.hints.solved import SETTLED, Array, table
from rules.games.treehouse.lines import ACTIONS, ARRANGEMENTS, Line, Spot, mirrored, results

_NUMBER = {line: number for number, line in enumerate(ARRANGEMENTS)}


def chance(house: Line, own: Line, other: Line) -> float:
    _, standing_for, renamings = _likenesses()
    renamed = renamings[_NUMBER[house]]
    return float(table("treehouse")[standing_for[_NUMBER[house]], renamed[_NUMBER[own]], renamed[_NUMBER[other]]]) / 255


def solve() -> Array:
    houses, standing_for, renamings = _likenesses()
    count = len(ARRANGEMENTS)
    faces = [(face,) for face in ACTIONS] + [tuple(ACTIONS)]
    options = [[[_NUMBER[made] for made in results(line, *face)] for line in ARRANGEMENTS] for face in faces]
    chances = np.full((len(houses), count, count), 0.5, np.float32)

    def handed_over(house: int) -> Array:
        """By own line and the other's: the chance of the player who has just moved."""
        worth = 1 - chances[standing_for[house]][np.ix_(renamings[house], renamings[house])].T
        worth[:, house], worth[house] = 0, 1  # In that order, since a tie goes to the mover.
        return worth

    change = 1.0
    while change > SETTLED:
        change = 0.0
        for row, house in enumerate(houses):
            here, total, rolls = handed_over(house), np.zeros((count, count)), np.zeros((count, 1))
            for face, made in zip(faces, options, strict=True):
                through_house = np.max([handed_over(other) for other in made[house]], 0) if made[house] else None
                for own in range(count):
                    choices = [here[made[own]].max(0) if made[own] else here[own]]
                    if through_house is not None and (len(face) > 1 or not made[own]):
                        choices.append(through_house[own])
                    elif not made[own]:
                        continue  # It is rolled again.
                    total[own] += np.max(choices, 0)
                    rolls[own] += 1
            change, chances[row] = max(change, np.abs(total / rolls - chances[row]).max()), total / rolls
    return chances


@cache
def _likenesses() -> tuple[Array, Array, Array]:
    """The Houses that are worked out. Then for every House, which stands for it and what each line becomes."""
    ways = []
    for sizes in permutations("SML"):
        swap = str.maketrans("SML", "".join(sizes))
        lines = [tuple(Spot(spot.sizes.translate(swap), spot.way) for spot in line) for line in ARRANGEMENTS]
        ways += [[_NUMBER[line] for line in lines], [_NUMBER[mirrored(line)] for line in lines]]
    houses, standing_for = np.unique(np.min(ways, 0), return_inverse=True)
    return houses, standing_for, np.array(ways)[np.argmin(ways, 0)]
