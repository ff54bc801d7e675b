"""The demo: a simulated webcam beside a game of Homeworlds. The referee gets its pictures, and none of the script."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from hardware.camera import Camera
from referee.cameras.feeds import CameraArea
from referee.core.inputs import PositionSet
from referee.matches.match import Match
from referee.people import Person, Seat
from referee.storage.store import Store
from rules import registry
from rules.pieces import Piece
from rules.state import State
from rules.table import Point, Stack, Table
from simulator.stage import Stage
from simulator.webcam import Webcam
from vision.photos import Picture
from web.server import Server

_OPENING = (
    "home=1 stars=b3y1 p1=g3r1 p2=-; home=2 stars=g3b2 p1=- p2=y3r2g1;"
    " Vega home=- stars=g2 p1=y2 p2=-; Rigel home=- stars=y1 p1=r2 p2=-"
)
TURNS = (
    "build g1 Player1",
    "move y3 Player2 Rigel",
    "move r2 Rigel Vega",
    "build r1 Player2",
    "trade g1 b1 Player1",
    "trade r1 y1 Player2",
    "sacrifice y2 Vega; move r2 Vega Rigel; move r2 Rigel Player2",
    "attack r2 Player2",
)
_DEMO = Person("demo", "The demo", host=True)
_FOUL_AFTER = 2
_ATTACKED = Piece.parse("y3")
_STAGE, _SIZE, _AT_THE_SIDE = 3, (1600, 1200), 90
_FRAME_S = 0.1
_USUAL_PORT = 8000

# In frames, which come ten a second at most. A slow machine slows the players down with it.
_REACHING, _THINKING, _EMBARRASSED = 6, 36, 80


class DemoScene(NamedTuple):
    table: Table
    frames: int
    hands: tuple[Point, ...] = ()


def opening() -> State:
    game = registry.find("homeworlds")
    return game.state.from_position(game.setup(), _OPENING, 1)


def scenes() -> list[DemoScene]:
    state = opening()
    shown = [DemoScene(state.layout().tidy(), _THINKING)]

    def reach(table: Table, frames: int = _THINKING) -> None:
        moved = next(stack for stack in table.stacks if stack not in shown[-1].table.stacks)
        shown.extend([DemoScene(shown[-1].table, _REACHING, (moved.at,)), DemoScene(table, frames)])

    for number, turn in enumerate(TURNS, 1):
        for action in state.read_turn(turn):
            state = state.play(action)
        table = state.layout().tidy()
        reach(table)
        if number == _FOUL_AFTER:
            reach(replace(table, stacks=tuple(map(_wrongly_captured, table.stacks))), _EMBARRASSED)
            reach(table)
    return [*shown, DemoScene(shown[-1].table, _THINKING)]


def _wrongly_captured(stack: Stack) -> Stack:
    """A ship is captured by turning it round. Only a Medium is there to do it."""
    if stack.pieces != (_ATTACKED,) or not stack.flat:
        return stack
    x, y = stack.at
    return replace(stack, at=(x, y - _ATTACKED.size.height_mm / 2), heading=stack.heading - 180)


class DemoCamera(Camera):
    name = "a simulated camera"
    live = False
    """Like a video it keeps its own time, or on a slow machine a passing hand would seem to have come to rest."""

    def __init__(self, begin: Callable[[], object]) -> None:
        """It plays the game over and over, and calls `begin` before each time."""
        self._frames = self._film(begin)

    def read(self) -> Picture | None:
        return next(self._frames)

    def timing(self) -> tuple[float, float]:
        return self._count * _FRAME_S, _FRAME_S

    def _film(self, begin: Callable[[], object]) -> Iterator[Picture]:
        script = scenes()
        stage = Stage.around([scene.table for scene in script], _STAGE, _SIZE, elevation=60, bearing=_AT_THE_SIDE)
        webcam = Webcam(_SIZE, _STAGE)
        pictures: dict[DemoScene, Picture] = {}
        while True:
            begin()
            for scene in script:
                if scene not in pictures:
                    pictures[scene] = stage.photograph(scene.table, scene.hands).picture
                yield from map(webcam.frame, [pictures[scene]] * scene.frames)


@contextmanager
def demonstration(host: str, port: int | None) -> Iterator[tuple[Server, Match]]:
    """Nothing is kept afterwards. With no port named it takes the usual one, or else any."""
    with tempfile.TemporaryDirectory(prefix="icewatch-demo-") as folder, closing(Store(Path(folder))) as store:
        camera = DemoCamera(lambda: match.apply(PositionSet(_DEMO, opening())))
        try:
            server = Server(store, host, _USUAL_PORT if port is None else port, [camera])
        except OSError:
            if port is not None:
                raise
            server = Server(store, host, 0, [camera])
        match = server.library.start(opening(), [Seat("South"), Seat("North")])
        server.cameras.watch(match, CameraArea())
        server.cameras.fixed = True
        with server:
            yield server, match
