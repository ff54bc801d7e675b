"""Photos as people bring them, turned into pictures: H x W x 3, uint8, RGB, the right way up."""

import contextlib
import io
import math
import warnings
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
import pi_heif
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageCms, ImageOps, UnidentifiedImageError

from rules.errors import Refused

Picture = NDArray[np.uint8]

MAX_BYTES = 100_000_000
MAX_PIXELS = 110_000_000
"""Room for the 108 megapixels of some phones."""
MIN_SIDE = 32
PHOTO_SIDE = 1280
"""Photos are kept at this size: enough for a phone's screen, at about 150 KB."""
SUFFIXES = frozenset({".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".avif", ".tif", ".tiff", ".bmp"})

_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP")
_BAND_ROWS = 256
_ROTATIONS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}
_JPEG_END = b"\xff\xd9"
_MOST_PIXELS_A_BYTE = 400
"""So that a small file of many photos is quick to decode. A blank picture, as we store it, has 64."""
_JFIF_HEADER = ("APP0", 14)

pi_heif.register_heif_opener()


class PhotoError(Refused):
    """The file is not a photo that we can read. The message names it and says why."""


def load_photo(source: str | Path | bytes, most_pixels: int = MAX_PIXELS) -> Picture:
    """Decode a file or its bytes, going by the contents and never the extension."""
    if isinstance(source, bytes):
        return _decode(io.BytesIO(source), "The photo", most_pixels)
    try:
        with Path(source).open("rb") as file:
            seekable = file if file.seekable() else io.BytesIO(file.read(MAX_BYTES + 1))
            return _decode(seekable, str(source), most_pixels)
    except OSError as error:
        raise PhotoError(f"{source} cannot be opened: {(error.strerror or str(error)).lower()}.") from None


def is_photo(path: Path) -> bool:
    """Whether a file begins as a photo does, whatever it is called."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS):
            return True
    except Exception as error:  # Each decoder has errors of its own.
        return not isinstance(error, OSError)


def turned(picture: Picture, degrees: int) -> Picture:
    """Clockwise, by quarter turns."""
    return cv2.rotate(picture, _ROTATIONS[degrees]) if degrees else picture


def to_jpeg(picture: Picture, longest: int | None = None, quality: int = 88) -> bytes:
    """Encode a picture, shrunk to `longest` pixels a side if it is larger. It carries no metadata, so no location."""
    image = Image.fromarray(picture)
    if longest:
        image.thumbnail((longest, longest))
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=quality)
    return encoded.getvalue()


def as_stored(data: bytes, name: str) -> bytes:
    """Only pixels are ever stored. A JPEG that holds nothing else stays as it is, since encoding loses detail."""
    picture = _decode(io.BytesIO(data), name, MAX_PIXELS, _MOST_PIXELS_A_BYTE)
    with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=_FORMATS) as image:
        bare = [(marker, len(body)) for marker, body in getattr(image, "applist", ())] == [_JFIF_HEADER]
    if bare and max(picture.shape) <= PHOTO_SIDE and data.find(_JPEG_END) == len(data) - len(_JPEG_END):
        return data
    return to_jpeg(picture, PHOTO_SIDE)


def _decode(file: BinaryIO, name: str, most_pixels: int, pixels_a_byte: float = math.inf) -> Picture:
    size = file.seek(0, io.SEEK_END)
    if size == 0:
        raise PhotoError(f"{name} is an empty file.")
    if size > MAX_BYTES:
        raise PhotoError(f"{name} is larger than the limit of {MAX_BYTES // 10**6} MB.")
    file.seek(0)
    too_large = f"{name} is larger than the limit of {most_pixels // 10**6} megapixels."
    try:
        # Pillow warns of sizes that we check ourselves, and of odd metadata that does the picture no harm.
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_FORMATS) as image:
            if image.width * image.height > most_pixels:
                raise PhotoError(too_large)
            if image.width * image.height > size * pixels_a_byte:
                raise PhotoError(f"{name} is all but blank: it has over {pixels_a_byte} pixels for each byte.")
            if min(image.size) < MIN_SIDE:
                raise PhotoError(f"{name} is only {image.width} by {image.height} pixels: too small to show a table.")
            whole = _loaded(image, file)
            with contextlib.suppress(SyntaxError):  # Unreadable EXIF is no reason to refuse a good picture.
                ImageOps.exif_transpose(whole, in_place=True)
            return _pixels(whole)
    except PhotoError:
        raise
    except Image.DecompressionBombError:
        raise PhotoError(too_large) from None
    except UnidentifiedImageError:
        raise PhotoError(f"{name} is not a JPEG, PNG, WebP, HEIC, AVIF, TIFF or BMP picture.") from None
    except Exception as error:  # Each decoder has errors of its own.
        raise PhotoError(f"{name} is damaged or cut short ({' '.join(str(error).split()).rstrip('.')}).") from error


def _loaded(image: Image.Image, file: BinaryIO) -> Image.Image:
    try:
        image.load()
        return image
    except OSError:
        if image.format != "JPEG":
            raise
        # Some cameras leave out the end marker. If nothing else is missing, what is put before it makes no difference.
        file.seek(0)
        data = file.read().removesuffix(_JPEG_END[:1])
        one, other = (Image.open(io.BytesIO(data + filler * 64 + _JPEG_END)) for filler in (b"\x00", b"\xaa"))
        if ImageChops.difference(one, other).getbbox():
            raise
        return one


def _pixels(image: Image.Image) -> Picture:
    """Convert in bands, so that a huge photo is in memory twice and not four times."""
    to_srgb = _colour_transform(image)
    picture = np.empty((image.height, image.width, 3), np.uint8)
    for top in range(0, image.height, _BAND_ROWS):
        band = image.crop((0, top, image.width, min(top + _BAND_ROWS, image.height)))
        if band.mode.startswith("I"):
            # Pillow clips 16-bit grey instead of scaling it.
            band = Image.fromarray((np.asarray(band).clip(0, 65535) >> 8).astype(np.uint8))
        elif band.has_transparency_data:
            band = Image.alpha_composite(Image.new("RGBA", band.size, "white"), band.convert("RGBA"))
        if to_srgb:
            band = to_srgb.apply(band.convert(to_srgb.input_mode))
        picture[top : top + band.height] = np.asarray(band if band.mode == "RGB" else band.convert("RGB"))
    return picture


def _colour_transform(image: Image.Image) -> ImageCms.ImageCmsTransform | None:
    """Phones save in Display P3 and print shops in CMYK, and colours are what we read."""
    if not (embedded := image.info.get("icc_profile")):
        return None
    try:
        profile = ImageCms.ImageCmsProfile(io.BytesIO(embedded))
        if "srgb" in ImageCms.getProfileDescription(profile).lower():
            return None
        mode = "CMYK" if image.mode == "CMYK" else "RGB"
        return ImageCms.buildTransform(profile, ImageCms.createProfile("sRGB"), mode, "RGB")
    except (OSError, ImageCms.PyCMSError):
        return None
