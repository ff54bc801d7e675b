from typing import TYPE_CHECKING, Annotated, Any

import typer

from icewatch.options import AsJson
from icewatch.output import complain, emit, progress, say
from icewatch.photo_files import Annotate, Annotations, Photos, listed

if TYPE_CHECKING:
    from vision.reading import Reading


def command(
    photos: Photos,
    game: Annotated[str | None, typer.Option(help="Let this game's pieces and rules settle doubts.")] = None,
    annotate: Annotate = None,
    as_json: AsJson = False,
) -> None:
    """Say which pyramids, cards and dice each photo shows."""
    from rules import registry
    from vision import annotate as drawing
    from vision.photos import PhotoError, load_photo
    from vision.reader import Reader

    rules = None if game is None else registry.find(game)
    annotations = annotate and Annotations(annotate, photos)
    reader, unreadable = Reader(), False
    for photo in progress(photos, "Reading"):
        try:
            picture = load_photo(photo)
        except PhotoError as error:
            complain(str(error))
            unreadable = True
            continue
        found: dict[str, Any] = {"game": None}
        if rules:
            from referee.scoring import known_stock, restated, score

            reading = reader.read(picture, known_stock(rules))
            scoring = score(rules, [reading.table])
            reading = restated(reading, scoring)
            position = scoring.state and scoring.state.position()
            found["game"] = {"id": rules.id, "position": position, "scores": scoring.scores}
        else:
            reading = reader.read(picture)
        if annotations:
            found["annotated"] = str(annotations.write(photo, drawing.annotate(picture, reading)))
        if as_json:
            emit({"photo": photo, **reading.as_json(), **found})
        else:
            _describe(photo, reading, found)
    if unreadable:
        raise typer.Exit(2)


def _describe(photo: str, reading: "Reading", found: dict[str, Any]) -> None:
    stacks = reading.table.stacks
    say(
        f"{photo}: {sum(len(stack.pieces) for stack in stacks)} pyramids"
        + ", each stack bottom first" * any(len(s.pieces) > 1 for s in stacks)
    )
    for stack in stacks:
        say(f"  {listed(stack.pieces)}{', lying flat' * stack.flat}")
    for line in (
        *(seen.label for seen in reading.prints),
        *_extras(found),
        *(f"Unsure: {doubt.text}" for doubt in reading.doubts),
    ):
        say(f"  {line}")


def _extras(found: dict[str, Any]) -> list[str]:
    game = found["game"] or {}
    scores = ", ".join(f"{name} {points}" for name, points in (game.get("scores") or {}).items())
    lines = {"Position": game.get("position"), "Scores": scores, "Marked copy": found.get("annotated")}
    return [f"{heading}: {text}" for heading, text in lines.items() if text]
