from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from icewatch.options import AsJson, GameId
from icewatch.output import complain, emit, progress, say

if TYPE_CHECKING:
    from hardware.camera import Camera
    from referee.tracking import Event
    from vision.photos import Picture

_USUAL_FPS = 30


def command(
    game_id: GameId,
    source: Annotated[Path, typer.Argument(metavar="SOURCE", help="A video, or a folder of stills in name order.")],
    players: Annotated[int | None, typer.Option(help="How many play. Without it, as many as the table shows.")] = None,
    taps_file: Annotated[
        Path | None, typer.Option("--taps", metavar="FILE", help="What phones said. By default, taps.json beside it.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Referee a recorded game: say each turn, each foul and the result."""
    from hardware.sources import open_recording
    from referee.tracking import taps
    from referee.tracking.recording import follow
    from rules import registry
    from vision.reader import Reader

    game = registry.find(game_id)
    taps_file = taps_file or next((source if source.is_dir() else source.parent).glob(taps.FILE_NAME), None)
    told = taps.read_taps(taps_file, game) if taps_file else None
    setup = None if players is None else game.setup(players)
    if told and setup and told.setup.players != players:
        raise ValueError(f"{taps_file} is for {told.setup.players} players, not {players}.")
    unreadable: list[int] = []
    with open_recording(source) as camera:
        frames = _settled(camera, unreadable)
        for frame, event in follow(game, frames, Reader(), told.setup if told else setup, told.after if told else {}):
            (_emit if as_json else _say)(frame, event)
    if unreadable:
        raise typer.Exit(2)


def _settled(camera: "Camera", unreadable: list[int]) -> Iterator[tuple[int, "Picture"]]:
    """The frames that are worth reading, with their numbers. A damaged still is passed over like a missed turn."""
    import itertools

    from hardware.camera import CameraError
    from vision.settle import Settler

    settler = Settler()
    for frame in progress(itertools.count(), "Watching", camera.length):
        try:
            picture = camera.read()
        except CameraError as problem:
            complain(str(problem))
            unreadable.append(frame)
            continue
        if picture is None:
            return
        if camera.stills or settler.offer(picture, frame / (camera.fps or _USUAL_FPS)):
            yield frame, picture


def _emit(frame: int, event: "Event") -> None:
    """Scripts know five kinds of event. Whatever else needs a player's attention is a question."""
    if event.kind in ("step", "cleared") or event.routine:
        return
    emit(
        {
            "event": "question" if event.kind in ("waiting", "set") else event.kind,
            "frame": frame,
            "text": event.text,
            "position": event.state.position() if event.state else None,
            "to_move": (event.state.turn or None) if event.state and not event.state.outcome() else None,
            "actions": [str(action) for action in event.actions if not action.secret],
        }
        | {name: value for name in ("unchecked", "rule", "advice") if (value := getattr(event, name))}
        | ({"choices": [choice.text for choice in event.choices]} if event.choices else {})
        | ({"winners": end.winners} if event.kind == "end" and event.state and (end := event.state.outcome()) else {})
    )


def _say(frame: int, event: "Event") -> None:
    if event.kind == "step":
        return
    heading = {"foul": "FOUL. ", "question": "Unsure. "}.get(event.kind, "")
    say(f"{frame:>5}  {heading}{event.text}{' (Unchecked.)' * event.unchecked}")
    choices = [f"- {choice.text}" for choice in event.choices if event.kind == "question"]
    for line in (*event.advice, *choices):
        say(f"{'':7}{line}")
