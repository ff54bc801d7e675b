from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from icewatch.options import AsJson, GameId, Rotation
from icewatch.output import complain, emit, progress, say
from rules.errors import Refused

if TYPE_CHECKING:
    from hardware.camera import Camera
    from referee.tracking import Event
    from vision.video_frames import Still, VideoFrame

_MOST_NAMED = 5


def command(
    game_id: GameId,
    source: Annotated[Path, typer.Argument(metavar="SOURCE", help="A video, or a folder of stills in name order.")],
    players: Annotated[int | None, typer.Option(help="How many play. Without it, as many as the table shows.")] = None,
    taps_file: Annotated[
        Path | None, typer.Option("--taps", metavar="FILE", help="What phones said. By default, taps.json beside it.")
    ] = None,
    stills: Annotated[
        Path | None, typer.Option(metavar="DIR", file_okay=False, help="Save each picture that is read, as FRAME.jpg.")
    ] = None,
    rotate: Rotation = None,
    as_json: AsJson = False,
) -> None:
    """Referee a recorded game: say each turn, each foul and the result."""
    from hardware.recordings import Stills
    from hardware.sources import open_recording
    from referee.tracking import taps
    from referee.tracking.recording import NeverSettled, follow
    from rules import registry
    from vision.reader import Reader

    game = registry.find(game_id)
    taps_file = taps_file or next((source if source.is_dir() else source.parent).glob(taps.FILE_NAME), None)
    told = taps.read_taps(taps_file, game) if taps_file else None
    setup = None if players is None else game.setup(players)
    if told and setup and told.setup.players != players:
        raise Refused(f"{taps_file} is for {told.setup.players} players, not {players}.")
    unreadable: list[str] = []
    with open_recording(source) as camera:
        camera.rotation, save = rotate, _saver(stills) if stills else None
        if isinstance(camera, Stills):
            _name_others([file.name for file in camera.others if file.name not in (taps.FILE_NAME, "record.txt")])
        frames = _frames(camera, unreadable)
        try:
            for frame, event in follow(
                game, frames, Reader(), told.setup if told else setup, told.after if told else {}, save
            ):
                (_emit if as_json else _say)(frame, event)
        except NeverSettled:
            if not unreadable:
                advice = "Fix the camera to a stand, and keep hands away for a second after each turn."
                raise Refused(f"The table never settled in {source}, so nothing was read. {advice}") from None
    if unreadable:
        raise typer.Exit(2)


def _frames(camera: "Camera", unreadable: list[str]) -> Iterator["VideoFrame"]:
    """A damaged still is passed over like a missed turn."""
    import itertools

    from hardware.camera import CameraError

    for _ in progress(itertools.count(), "Watching", camera.length):
        try:
            frame = camera.next_frame()
        except CameraError as problem:
            complain(str(problem))
            unreadable.append(str(problem))
            continue
        if frame is None:
            return
        yield frame


def _name_others(names: list[str]) -> None:
    if names:
        more = f" and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
        complain(f"Passing over what is not a photo: {', '.join(names[:_MOST_NAMED])}{more}.")


def _saver(folder: Path) -> Callable[["Still", int], object]:
    from vision.annotate import as_read
    from vision.photos import to_jpeg

    if any(file.stem.isdecimal() for file in folder.glob("*.jpg")):
        raise Refused(f"{folder} already holds numbered pictures. Choose an empty folder for --stills.")
    folder.mkdir(parents=True, exist_ok=True)
    return lambda still, rotation: (folder / f"{still.frame.number}.jpg").write_bytes(
        to_jpeg(as_read(still.frame.picture, still.hidden, rotation), quality=95)
    )


def _emit(frame: int, event: "Event") -> None:
    """Scripts know five kinds of event. Whatever else needs a player's attention is a question."""
    if event.kind not in ("start", "turn", "foul", "question", "waiting", "set", "end") or event.routine:
        return
    state = None if event.undo_to is None else event.state  # Until the start, there is no position.
    emit(
        {
            "event": "question" if event.kind in ("waiting", "set") else event.kind,
            "frame": frame,
            "text": event.text,
            "position": state.position() if state else None,
            "to_move": (state.turn or None) if state and not state.outcome() else None,
            "actions": [str(action) for action in event.actions if not action.secret],
        }
        | {name: value for name in ("unchecked", "rule", "advice") if (value := getattr(event, name))}
        | ({"choices": [choice.text for choice in event.choices]} if event.choices else {})
        | ({"winners": end.winners} if event.kind == "end" and (end := event.state.outcome()) else {})
    )


def _say(frame: int, event: "Event") -> None:
    if event.kind == "step":
        return
    heading = {"foul": "FOUL. ", "question": "Unsure. "}.get(event.kind, "")
    say(f"{frame:>5}  {heading}{event.text}{' (Unchecked.)' * event.unchecked}")
    choices = [f"- {choice.text}" for choice in event.choices if event.kind == "question"]
    for line in (*event.advice, *choices):
        say(f"{'':7}{line}")
