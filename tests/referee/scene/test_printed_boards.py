import cmath
import itertools

import numpy as np
import pytest

from benchmarks.boards import Sample, clip_frame, opening, outside_render, simulated, spaces_of, verdict
from referee.scene.printed_boards import printed_boards
from referee.scene.transform import Transform, points
from rules.layout import Layout

SKEWED = Transform(np.array([[1.1, 0.12, 30], [0, 0.9, -20], [4e-4, 7e-4, 1]]))


def seen(edges: list[tuple[complex, complex]], view: Transform) -> list:
    return [tuple((view(z).real, view(z).imag) for z in edge) for edge in edges]


def ruled(files: int, ranks: int, pitch: float, wobble: float = 0.0) -> list[tuple[complex, complex]]:
    """The sides of the squares of a grid whose middle is the origin."""
    corners = np.add.outer(np.arange(files + 1) - files / 2, 1j * (np.arange(ranks + 1) - ranks / 2)) * pitch
    corners += np.random.default_rng(1).uniform(-wobble, wobble, (*corners.shape, 2)) @ (1, 1j)
    return [side for line in (*corners, *corners.T) for side in itertools.pairwise(line)]


def grain(count: int) -> list[tuple[complex, complex]]:
    rng = np.random.default_rng(2)
    starts = rng.uniform(-300, 300, (count, 2)) @ (1, 1j)
    return [(z, z + cmath.rect(rng.uniform(10, 60), rng.normal(0, 0.05))) for z in starts]


def spots(layout: Layout, view: Transform) -> dict[str, complex]:
    return {place.name: view(complex(*place.centre)) for place in spaces_of(layout)}


def judged(sample: Sample) -> str:
    assert sample.layout
    return verdict(printed_boards(sample.layout, sample.lines), sample.layout, sample.spots)


@pytest.mark.parametrize(
    ("game", "files", "ranks"),
    [("hijinks", 3, 3), ("twin-win", 3, 3), ("intersect", 4, 4), ("martian-chess", 4, 8), ("iceglotz", 8, 8)],
)
@pytest.mark.parametrize(("pitch", "turn"), [(25, 0), (45, 0.7), (70, 2)])
def test_a_wobbly_grid_is_found_at_any_size_and_bearing(game: str, files: int, ranks: int, pitch: int, turn: float):
    layout, view = opening(game), Transform.similar(cmath.rect(1, turn)).then(SKEWED)
    placings = printed_boards(layout, seen(ruled(files, ranks, pitch, wobble=pitch / 25), view))
    first, second = points(place.centre for place in spaces_of(layout)[:2])
    assert (
        verdict(placings, layout, spots(layout, Transform.similar(pitch / abs(second - first)).then(view))) == "first"
    )
    assert placings[0][0] == 0
    assert all(5 < cost <= 9 for cost, _ in placings[1:])


def test_a_frame_one_square_wide_and_the_grain_round_it_add_no_rank():
    layout = opening("pharaoh")
    wood = [line for line in grain(400) if all(max(abs(z.real), abs(z.imag)) > 112 for z in line)]
    placings = printed_boards(layout, seen([*ruled(5, 5, 32), *ruled(1, 1, 224), *wood], SKEWED))
    assert verdict(placings[:1], layout, spots(layout, SKEWED)) == "first"
    assert all(cost > 2 for cost, _ in placings[1:])


@pytest.mark.parametrize(("game", "count"), [("martian-chess", 10), ("pharaoh", 16), ("hijinks", 36)])
def test_every_part_of_a_chessboard_is_as_likely_as_another(game: str, count: int):
    costs = [cost for cost, _ in printed_boards(opening(game), seen(ruled(8, 8, 50), SKEWED))]
    assert costs.count(0) == count


def test_when_a_rank_is_out_of_sight_it_may_be_at_either_end():
    costs = [cost for cost, _ in printed_boards(opening("pharaoh"), seen(ruled(5, 4, 40), SKEWED))]
    assert sum(cost < 1 for cost in costs) == 2


@pytest.mark.parametrize("game", ["hijinks", "martian-chess", "petri-dish"])
def test_no_board_is_found_in_grain_or_writing(game: str):
    writing = [(complex(-45, y), complex(45, y)) for y in range(-54, 55, 9)]
    for edges in ([], [(0j, 0j)] * 3, grain(2), grain(600), [*writing, *ruled(1, 1, 130)]):
        assert printed_boards(opening(game), seen(edges, SKEWED)) == []


@pytest.mark.parametrize("game", ["homeworlds", "black-ice", "zark-city", "petal-battle"])
def test_a_grid_is_nothing_to_a_game_that_is_not_played_on_one(game: str):
    assert printed_boards(opening(game), seen(ruled(8, 8, 40), SKEWED)) == []


@pytest.mark.parametrize("game", ["petri-dish", "twin-win", "looney-ludo", "lunar-invaders"])
def test_another_board_is_found_by_its_outlines(game: str):
    layout, view = opening(game), Transform.similar(cmath.rect(1.2, 1)).then(SKEWED)
    outlines = (points(marking.outline) for marking in layout.tidy().markings)
    edges = sorted(
        (side for z in outlines for side in zip(z, np.roll(z, 1), strict=True)), key=lambda e: -abs(e[0] - e[1])
    )
    assert judged(Sample(seen(edges[:600], view), layout, spots(layout, view))) == "first"


@pytest.mark.slow
def test_one_moon_is_not_taken_for_the_other():
    assert judged(simulated("lunar-invaders", 102)) == "first"


@pytest.mark.slow
@pytest.mark.parametrize(("game", "pieces"), [("martian-chess", True), ("iceglotz", False), ("world-war-5", False)])
def test_a_board_is_found_in_a_picture(game: str, pieces: bool):
    assert judged(simulated(game, 1, pieces)) == "first"


@pytest.mark.slow
@pytest.mark.parametrize("series", ["iceglotz-a", "dice-pharaoh-a", "corner-martian-chess"])
def test_a_board_is_found_in_an_outside_render(shared, series: str):
    assert judged(outside_render(shared / "renders" / series / "00.jpg")) == "first"


@pytest.mark.slow
def test_a_real_chessboard_is_found_from_straight_above(shared):
    assert judged(clip_frame(shared / "clips/chess-game.avi", 130)) == "first"
