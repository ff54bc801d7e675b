"""Simulated games, set out by the players' own habits, rendered, and read by the real networks.

That is the slow part of measuring the tracker, so the readings are kept in `build/readings`. Delete the folder when the
networks, vision or the simulator change.
"""

import gzip
import itertools
import json
import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks import SHARED
from benchmarks.pace import yardstick_now
from rules import records
from rules.actions import Action
from rules.game import Game
from rules.layout import Matters, Site, facing
from rules.pieces import Colour, Piece
from rules.state import State
from rules.table import Table
from simulator.habits import UntidyArranger, litter
from simulator.players import play_out
from simulator.scenes import GameScene, act_out
from simulator.stage import Stage
from simulator.video import FPS, FRAMES_A_SCENE, film
from vision.mounted import MountedView
from vision.reader import Reader
from vision.reading import Reading
from vision.video_frames import VideoFrame

FOLDER = Path(__file__).parents[1] / "build/readings"
CAMERAS = ("mounted", "by hand", "mounted", "mounted", "filmed", "mounted", "by hand", "mounted", "mounted", "mounted")
_RECORDS = SHARED / "records/homeworlds-games.jsonl"
_FOULS = 0.1
_MISHAP_EVERY = 15
_LONGEST_WAIT_S = 8


class Picture(NamedTuple):
    table: Table
    """As it was read."""
    truth: Table | None = None
    """The true stacks, in the frame of that reading. A filmed picture has none."""
    seconds: float = 0.0
    """The CPU time that reading it took."""


@dataclass(frozen=True)
class PlayedGame:
    scenes: Sequence[GameScene]
    pictures: Sequence[Sequence[Picture]]
    """Of each scene. A film may give none, or several."""
    turns: int = 0
    camera: str = "mounted"
    bearing: float = 0.0
    yardstick: float = 1.0
    """Its CPU time, when the pictures were read."""


def played(game: Game, seed: int, most_turns: int | None) -> PlayedGame:
    return _kept(
        f"{game.id}-{seed}-{most_turns or 'whole'}", lambda: _read(set_out(game, seed, most_turns), game, seed)
    )


def from_a_stand(game: Game, seed: int, moved: float = 0.0) -> PlayedGame:
    """The same game under a mounted camera, that many degrees further round the table."""
    name = f"{game.id}-{seed}-stand-{moved:.0f}"
    return _kept(name, lambda: _read(replace(set_out(game, seed, None), camera="mounted"), game, seed, moved))


def _kept(name: str, read: Callable[[], PlayedGame]) -> PlayedGame:
    path = FOLDER / f"{name}.pickle.gz"
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(pickle.dumps(read())))
    found: PlayedGame = pickle.loads(gzip.decompress(path.read_bytes()))
    return found


def set_out(game: Game, seed: int, most_turns: int | None) -> PlayedGame:
    """With no pictures yet."""
    rng = Random(f"{game.id} {seed}")
    camera = CAMERAS[(seed + sum(game.id.encode())) % len(CAMERAS)]
    real = _real_game(game, seed)
    opening = _in_any_colours(game, seed, rng)
    actions, turns = first_turns(opening, real or play_out(opening, rng), most_turns)
    arranger = UntidyArranger(rng, opening.layout())
    scenes = act_out(opening, actions, rng, _FOULS, camera != "by hand" and rng.random() < 0.7, "seen", arranger)
    bearing = 0.0 if camera == "by hand" else rng.choice((rng.uniform(-25, 25), rng.uniform(-180, 180)))
    return PlayedGame(scenes, (), turns, camera, bearing)


def _in_any_colours(game: Game, seed: int, rng: Random) -> State:
    """Half the time, games of two or three colours are played in others, and Icewatch is told so where it asks."""
    opening = game.start(game.setup(), seed)
    layout = opening.layout()
    ours = sorted({piece.colour for piece in layout.pieces()})
    if len(ours) > 3 or rng.random() < 0.5 or not any(Matters.COLOUR in p.matters for p in layout if p.stacks):
        return opening
    cast = dict(
        zip(ours, rng.sample([colour for colour in Colour if colour is not Colour.CLEAR], len(ours)), strict=True)
    )
    if not opening.OWN_COLOURS:
        return game.start(game.setup(stand_ins={colour: [real] for colour, real in cast.items()}), seed)
    places = (
        place.holding(replace(s, pieces=tuple(Piece(cast[c], size) for c, size in s.pieces)) for s in place.stacks)
        for place in layout
    )
    return opening.rearranged(replace(layout, places=tuple(places)))


def _real_game(game: Game, seed: int) -> list[Action] | None:
    """For the game that the outside records are of, one that was played to its end from a standard set-up."""
    if not (_RECORDS.exists() and _RECORDS.name.startswith(game.id)):
        return None
    entries = map(json.loads, _RECORDS.read_text(encoding="utf-8").splitlines())
    finished = [entry for entry in entries if entry["ending"] == "elimination" and not entry["nonstandard_setup"]]
    return [action for turn in records.replay(game, finished[seed % len(finished)]["text"]).played for action in turn]


def first_turns(state: State, actions: list[Action], most: int | None) -> tuple[list[Action], int]:
    turns = 0
    for count, action in enumerate(actions):
        if turns == most:
            return actions[:count], turns
        before, state = state, state.play(action)
        turns += before.closes_turn(action, state)
    return actions, turns


def stage_seed(game_id: str, seed: int) -> int:
    return seed * 1000 + sum(game_id.encode())


def staged(played: PlayedGame, seed: int, moved: float = 0.0) -> tuple[Stage, list[Table]]:
    """The camera takes in the game, and as much of what lies at the edge as it happens to."""
    rng, tables = Random(seed), [scene.table for scene in played.scenes]
    stage = Stage.around(tables, rng.getrandbits(32), elevation=rng.uniform(48, 60), bearing=played.bearing + moved)
    edge = litter(tables, rng)
    return stage, [replace(t, stacks=t.stacks + edge.stacks, markings=edge.markings + t.markings) for t in tables]


@cache
def _reader() -> Reader:
    return Reader(threads=1)


def _read(played: PlayedGame, game: Game, seed: int, moved: float = 0.0) -> PlayedGame:
    stage, tables = staged(played, stage_seed(game.id, seed), moved)
    has_board = any(place.site is Site.FIXED for place in played.scenes[0].state.layout())
    read = partial(_reader().read, prints=game.reads_prints, lines=has_board)
    pictures = (
        _filmed(stage, tables, read, seed) if played.camera == "filmed" else _stills(played, stage, tables, read, seed)
    )
    return replace(played, pictures=list(pictures), yardstick=yardstick_now())


def _stills(
    played: PlayedGame, mounted: Stage, tables: Sequence[Table], read: partial[Reading], seed: int
) -> Iterator[list[Picture]]:
    """Now and then a mounted camera is bumped, or the light changes. A phone is with whoever has just moved."""
    stage, reading = mounted, None
    for number, (scene, table) in enumerate(zip(played.scenes, tables, strict=True)):
        if played.camera == "by hand":
            last = played.scenes[max(0, number - 1)]
            mover = last.state.turn if number and not scene.foul else scene.state.turn
            bearing = facing(mover or 1 + number % 2, scene.state.setup.players) - 90
            stage, reading = mounted.by_hand(scene.table, bearing, seed + number), None
        elif number % _MISHAP_EVERY == _MISHAP_EVERY - 1:
            stage = stage.relit(seed + number) if number // _MISHAP_EVERY % 2 else mounted.bumped(seed + number)
        picture, began = stage.photograph(table).picture, time.process_time()
        reading = read(picture, like=reading)
        seconds = time.process_time() - began
        spots = reading.camera.to_table(stage.viewpoint.to_pixels([(*stack.at, 0) for stack in table.stacks])).tolist()
        truth = Table(tuple(replace(stack, at=(x, y)) for stack, (x, y) in zip(table.stacks, spots, strict=True)))
        yield [Picture(reading.table, truth, seconds)]


def _filmed(stage: Stage, tables: Sequence[Table], read: partial[Reading], seed: int) -> Iterator[list[Picture]]:
    """While a hand is thought to hide something, the players take their time."""
    view, frames, numbers = MountedView(), film(stage, tables, Random(seed)), itertools.count()
    for _ in tables:
        pictures, scene = list[Picture](), list(itertools.islice(frames, FRAMES_A_SCENE))
        resting = itertools.cycle(scene[-4:])
        waiting = (
            next(resting)
            for _ in range(_LONGEST_WAIT_S * FPS)
            if view.unread or (pictures and pictures[-1].table.hidden)
        )
        for frame, number in zip(itertools.chain(scene, waiting), numbers, strict=False):
            if still := view.offer(VideoFrame(frame, number, number / FPS)):
                began = time.process_time()
                if reading := view.read(still, read):
                    pictures.append(Picture(reading.table, None, time.process_time() - began))
        yield pictures
