import cv2
import numpy as np
import pytest

from vision.lines import find_lines

GREY = (150, 150, 150)


@pytest.mark.parametrize("ink", [(20, 20, 20), (230, 133, 30), (100, 160, 230), (200, 20, 20)])
def test_a_line_gives_its_two_edges_though_it_is_as_bright_as_its_ground(ink):
    picture = cv2.line(np.full((600, 800, 3), GREY, np.uint8), (100, 300), (700, 300), ink, 7)
    long = [ends for ends in find_lines(picture, ()) if np.ptp(ends[:, 0]) > 500]
    assert sorted(ends[:, 1].mean() for ends in long) == pytest.approx([296, 305], abs=1.5)


def test_a_blank_picture_has_none():
    assert not len(find_lines(np.full((600, 800, 3), GREY, np.uint8), ()))
