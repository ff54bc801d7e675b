import threading
from contextlib import closing

import numpy as np

from hardware.camera import Camera
from referee.cameras.watching import Cameras, Post
from referee.matches.library import Club
from referee.recognition.recogniser import Lookout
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


def test_no_bad_frame_stops_the_loop(tmp_path):
    with closing(Store(tmp_path)) as store:
        club, camera = Club(store), Troubled()
        camera.cameras = cameras = Cameras(club, Lookout(store), [camera])
        match = club.start(registry.find("martian-chess").start())
        cameras.watch(match, Post())
        cameras.run(0, camera.stop)
        before, unplugged, nonsense, recovered = camera.problems
        assert (before, unplugged, bool(nonsense), recovered) == ("", "Plug it in.", True, "")
        assert match.now.event.kind == "waiting"
        assert Cameras(club, Lookout(store), [camera]).post(match) == Post()


def test_a_store_that_cannot_be_read_does_not_stop_the_loop(tmp_path):
    with closing(Store(tmp_path)) as store:
        club, camera = Club(store), Troubled()
        Cameras(club, Lookout(store), [camera]).watch(club.start(registry.find("volcano").start()), Post())
        cameras = Cameras(Club(store), Lookout(store), [camera])
    threading.Timer(0.5, camera.stop.set).start()
    cameras.run(0, camera.stop)
    assert "cannot be used" in cameras.feed(0).problem
