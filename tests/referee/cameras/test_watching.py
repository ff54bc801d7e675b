import threading
from contextlib import closing

import numpy as np
import pytest

from hardware.camera import Camera
from referee.cameras.feeds import CameraArea
from referee.cameras.loop import CameraLoop
from referee.cameras.watching import Cameras
from referee.matches.library import Library
from referee.recognition.recogniser import Recogniser
from referee.storage.store import Store
from rules import registry


class Troubled(Camera):
    """Unplugged, then sending nonsense, then a bare table."""

    name, stills = "troubled", True

    def __init__(self):
        self.frames = [OSError("Plug it in."), np.zeros((0, 0), np.uint8), np.full((240, 320, 3), 120, np.uint8)]
        self.problems = []
        self.stop = threading.Event()

    def read(self):
        self.problems.append(self.cameras.feed(0).problem)
        if not self.frames:
            return self.stop.set()
        if isinstance(frame := self.frames.pop(0), Exception):
            raise frame
        return frame


@pytest.mark.slow
def test_no_bad_frame_stops_the_loop(tmp_path):
    with closing(Store(tmp_path)) as store:
        library, camera = Library(store), Troubled()
        camera.cameras = cameras = Cameras(library, [camera])
        match = library.start(registry.find("martian-chess").start())
        cameras.watch(match, CameraArea())
        CameraLoop(cameras, 0, Recogniser(store)).run(camera.stop)
        before, unplugged, nonsense, recovered = camera.problems
        assert (before, unplugged, bool(nonsense), recovered) == ("", "Plug it in.", True, "")
        assert match.now.call.kind == "waiting"
        assert Cameras(library, [camera]).area(match) == CameraArea()


def test_a_store_that_cannot_be_read_does_not_stop_the_loop(tmp_path):
    with closing(Store(tmp_path)) as store:
        library, camera = Library(store), Troubled()
        Cameras(library, [camera]).watch(library.start(registry.find("volcano").start()), CameraArea())
        cameras = Cameras(Library(store), [camera])
        loop = CameraLoop(cameras, 0, Recogniser(store))
    threading.Timer(0.5, camera.stop.set).start()
    loop.run(camera.stop)
    assert "cannot be used" in cameras.feed(0).problem
