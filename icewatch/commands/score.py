import re
from typing import TYPE_CHECKING, Annotated

import typer

from icewatch.options import AsJson, GameId
from icewatch.output import emit, progress, say, show_table
from icewatch.photo_files import Annotate, Annotations, Photos, listed
from rules.errors import Refused

if TYPE_CHECKING:
    from referee.scoring import Scoring
    from rules.pieces import Piece

Corrections = Annotated[
    list[str] | None,
    typer.Option(metavar="N=PIECES", help="Say what stack N really holds, bottom first: 3=b3,r2,r1. Repeat for more."),
]


def command(
    game: GameId, photos: Photos, correct: Corrections = None, annotate: Annotate = None, as_json: AsJson = False
) -> None:
    """Score a table from one photo of it, or from several."""
    from referee.scoring import advice, known_stock, mark, score
    from rules import registry
    from vision.photos import load_photo
    from vision.reader import Reader

    rules = registry.find(game)
    corrections = dict(map(_correction, correct or ()))
    reader = Reader()
    readings = [reader.read(load_photo(photo), known_stock(rules)) for photo in progress(photos, "Reading")]
    scoring = score(rules, [reading.table for reading in readings], corrections)
    hints = (doubt for reading in readings for doubt in advice(reading, scoring))
    doubts = [doubt.text for doubt in (*scoring.doubts, *dict.fromkeys(hints))]
    marked = annotate and Annotations(annotate, photos).write(
        photos[0], mark(load_photo(photos[0]), readings[0], scoring)
    )
    position = scoring.state and scoring.state.position()
    if as_json:
        stacks = [
            {"stack": s.index, "pieces": [piece.code for piece in s.pieces], "owner": s.owner, "points": s.points}
            for s in scoring.stacks
        ]
        answer = {"scores": scoring.scores or {}, "winners": scoring.winners, "doubts": doubts}
        emit({**answer, "position": position, "stacks": stacks, "annotated": marked and str(marked)})
        return
    _show(scoring, rules.name)
    for line in (*(f"Unsure: {doubt}" for doubt in doubts), *([f"Marked copy: {marked}"] if marked else [])):
        say(line)


def _show(scoring: "Scoring", game: str) -> None:
    if any(stack.owner for stack in scoring.stacks):
        rows = ((stack.index, stack.owner, stack.points, listed(stack.pieces)) for stack in scoring.stacks)
        show_table(("Stack", "Owner", "Points", "Pieces, bottom first"), rows)
    elif scoring.stacks:
        show_table(("Stack", "Pieces, bottom first"), ((s.index, listed(s.pieces)) for s in scoring.stacks))
    if scoring.scores:
        say("\n" + ", ".join(f"{name.title()} {points}" for name, points in scoring.scores.items()))
    elif scoring.state:
        say(f"\n{game} has no points. The position is {scoring.state.position()}")
    if scoring.winners:
        verb = "wins" if len(scoring.winners) == 1 else "share the win"
        proviso = ", if this reading is right" if scoring.doubts else ""
        say(f"{' and '.join(name.title() for name in scoring.winners)} {verb}{proviso}.")


def _correction(text: str) -> tuple[int, list["Piece"]]:
    from rules.pieces import Piece

    number, equals, codes = text.partition("=")
    if not equals or not re.fullmatch(r"\d{1,9}", number.strip()):
        raise Refused(f"{text!r} is not a correction: write a stack's number and its pieces, such as 3=b3,r2,r1.")
    return int(number), [Piece.parse(code) for code in codes.replace(",", " ").split()]
