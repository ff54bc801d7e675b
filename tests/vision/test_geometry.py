import numpy as np
import pytest

from simulator.viewpoint import Viewpoint
from vision.crops import CROP_HEIGHT, CROP_WIDTH, Axis, cut, mapped
from vision.pinhole import PinholeCamera


@pytest.mark.parametrize("elevation", [30, 55, 90])
@pytest.mark.parametrize("barrel", [0, 0.25])
def test_the_fitted_kind_of_camera_agrees_with_the_simulator(elevation, barrel):
    camera = PinholeCamera((800, 600), 900, 500, (0, -np.radians(90 - elevation)), barrel)
    points = np.random.default_rng(0).uniform((-150, -150, 0), (150, 150, 60), (20, 3))
    pixels = Viewpoint((800, 600), 900, 500, elevation, barrel=barrel).to_pixels(points)
    assert camera.elevation == pytest.approx(elevation)
    assert camera.to_pixels(points) == pytest.approx(pixels)
    assert camera.to_table(pixels, points[:, 2]) == pytest.approx(points[:, :2])


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("width", [20, 200])
def test_a_crop_stands_a_stack_upright_and_maps_back(mirrored, width):
    tip = np.array([400.0, 300.0])
    axis = Axis(tip + np.array([-1.2, -0.5]) * width, tip, width)
    picture = np.zeros((600, 800, 3), np.uint8)
    half = width // 10
    picture[300 - half : 300 + half, 400 - half : 400 + half] = 255
    from_crop = axis.from_crop(mirrored)
    rows, columns = np.nonzero(cut(picture, from_crop)[..., 0] > 127)
    spot = np.array([columns.mean(), rows.mean()]) + 0.5
    assert spot[0] == pytest.approx(CROP_WIDTH / 2, abs=0.5)
    assert spot[1] < CROP_HEIGHT / 4
    assert mapped(from_crop, spot) == pytest.approx(tip, abs=width / 40)
