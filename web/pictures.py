"""Stored photos made small or marked with a score, and QR codes."""

import io

import segno
from flask import Response
from PIL import Image, ImageDraw, ImageFont

from referee.recognition.scorecards import Scorecard

_THUMBNAIL_PX = 240
_SURE, _UNSURE, _INK = "white", "#ffbe00", "#141414"


def thumbnail(jpeg: bytes | None, drawing: str = "") -> Response:
    """Of the photo, or with none the drawing, which is SVG."""
    if not jpeg:
        return Response(
            drawing or '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 3"/>', mimetype="image/svg+xml"
        )
    with Image.open(io.BytesIO(jpeg)) as image:
        image.thumbnail((_THUMBNAIL_PX, _THUMBNAIL_PX))
        return Response(_encoded(image), mimetype="image/jpeg")


def qr_code(link: str) -> Response:
    segno.make_qr(link).save(drawing := io.BytesIO(), "svg", scale=8, light="#fff")
    return Response(drawing.getvalue(), mimetype="image/svg+xml")


def marked(jpeg: bytes, card: Scorecard) -> bytes:
    """Each tower outlined, with its colour and points, and the totals above."""
    with Image.open(io.BytesIO(jpeg)) as photo:
        image = photo.convert("RGB")
    pen, scale, size = ImageDraw.Draw(image), image.width / card.size_px[0], max(image.size) / 55
    doubted = {doubt.stack for doubt in card.doubts}

    def write(at: tuple[float, float], text: str, anchor: str, colour: str = _SURE) -> None:
        pen.text(at, text, colour, ImageFont.load_default(size), anchor, stroke_width=3, stroke_fill=_INK)

    for tower in (tower for tower in card.towers if tower.index < len(card.outlines)):
        outline = [(x * scale, y * scale) for x, y in card.outlines[tower.index]]
        colour = _UNSURE if tower.index in doubted else _SURE
        pen.line([*outline, outline[0]], _INK, 4)
        pen.line([*outline, outline[0]], colour, 2)
        if tower.owner:
            xs, ys = zip(*outline, strict=True)
            write(
                (sum(xs) / len(xs), min(max(ys), image.height - 1.4 * size)),
                f"{tower.owner} {tower.points}",
                "ma",
                colour,
            )
    write((size / 2, size / 2), ", ".join(f"{colour} {points}" for colour, points in card.points.items()), "la")
    return _encoded(image)


def _encoded(image: Image.Image) -> bytes:
    image.save(jpeg := io.BytesIO(), "JPEG", quality=85)
    return jpeg.getvalue()
