from pathlib import Path
from typing import Annotated

import typer

from icewatch.options import AsJson, GameId
from icewatch.output import emit, progress, say
from icewatch.positions import Players
from rules.errors import Refused

_ELEVATIONS = (55, 60)
"""In degrees: the steep end of the recommended mount, where pieces on a crowded board hide each other least."""
_STILLS = "[0-9][0-9][0-9][0-9].jpg"


def command(
    game_id: GameId,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")],
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same game and pictures.")] = 0,
    players: Players = None,
    fouls: Annotated[float, typer.Option(min=0, max=1, help="The chance of a foul, put right, before a turn.")] = 0,
    video: Annotated[bool, typer.Option(help="Write game.mp4, with hands and flicker, in place of stills.")] = False,
    as_json: AsJson = False,
) -> None:
    """Play a game and photograph it: a still for each change, the record, and what phones would have said."""
    from random import Random

    from hardware.recordings import write_video
    from referee.tracking import taps
    from rules import registry
    from rules.records import write_record
    from simulator.players import play_out
    from simulator.scenes import act_out
    from simulator.stage import Stage
    from simulator.video import FPS, FRAMES_A_SCENE, film
    from vision.photos import to_jpeg

    game = registry.find(game_id)
    setup, rng = game.setup(players), Random(seed)
    earlier = _earlier_stills(out)
    opening = game.start(setup, seed)
    actions = play_out(opening, rng)
    scenes = act_out(opening, actions, rng, fouls)
    for path in earlier:
        path.unlink()
    each = FRAMES_A_SCENE if video else 1
    told = {(number + 1) * each - 1: scene.taps for number, scene in enumerate(scenes)}
    taps.write_taps(out / taps.FILE_NAME, taps.Taps(setup, told))
    (out / "record.txt").write_text(write_record(game, setup, seed, actions), encoding="utf-8")
    stage = Stage.around((scene.table for scene in scenes), seed, elevation=rng.uniform(*_ELEVATIONS))
    if video:
        frames = film(stage, [scene.table for scene in scenes], rng)
        write_video(out / "game.mp4", progress(frames, "Filming", each * len(scenes)), FPS)
    for number, scene in () if video else progress(enumerate(scenes), "Rendering", len(scenes)):
        (out / f"{number:04}.jpg").write_bytes(to_jpeg(stage.photograph(scene.table).picture, quality=92))

    state = opening
    for action in actions:
        state = state.play(action)
    outcome = state.outcome()
    assert outcome
    if as_json:
        fouled = [{"frame": number, "rule": scene.foul} for number, scene in enumerate(scenes) if scene.foul]
        emit({"stills": len(scenes), "winners": outcome.winners, "position": state.position(), "fouls": fouled})
    else:
        say(f"Wrote {'game.mp4' if video else f'{len(scenes)} stills'} and record.txt to {out}. {outcome.why}")


def _earlier_stills(out: Path) -> set[Path]:
    from referee.tracking import taps
    from vision.photos import SUFFIXES

    out.mkdir(parents=True, exist_ok=True)
    # Stills left by an earlier simulation would be watched as part of this one. Anyone else's are not ours to remove.
    earlier = set(out.glob(_STILLS)) if (out / taps.FILE_NAME).exists() else set()
    theirs = {path for path in out.iterdir() if path.suffix.lower() in SUFFIXES} - earlier
    if theirs or ((out / "record.txt").exists() and not (out / taps.FILE_NAME).exists()):
        raise Refused(f"{out} already holds photos or a record. Choose an empty folder.")
    return earlier
