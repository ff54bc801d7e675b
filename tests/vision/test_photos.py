import io
import random
import struct
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms

from vision import photos
from vision.photos import PhotoError, load_photo, to_jpeg

HEIC = Path(__file__).parent / "photos" / "turned.heic"
COLOURS = np.uint8([[(200, 30, 30), (30, 160, 60)], [(30, 60, 200), (230, 210, 40)]])
PICTURE = COLOURS.repeat(96, axis=0).repeat(128, axis=1)
IMAGE = Image.fromarray(PICTURE)


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def exif(**tags):
    block = Image.Exif()
    block.update({ExifTags.Base[name]: value for name, value in tags.items()})
    return block


def assert_shows(picture, expected=PICTURE):
    assert (picture.shape, picture.dtype) == (expected.shape, np.uint8)
    assert np.abs(picture.astype(int) - expected)[48::96, 64::128].max() <= 5


FORMS = {
    **{kind: saved(IMAGE, kind) for kind in ("JPEG", "PNG", "WEBP", "TIFF", "BMP")},
    "AVIF": saved(IMAGE, "AVIF", quality=95),
    "no end marker": saved(IMAGE, "JPEG")[:-2],
    "half an end marker": saved(IMAGE, "JPEG")[:-1],
    "progressive, with no end marker": saved(IMAGE, "JPEG", progressive=True)[:-2],
    "progressive": saved(IMAGE, "JPEG", progressive=True),
    "with a depth map": saved(IMAGE, "MPO", save_all=True, append_images=[IMAGE.rotate(180)]),
    "CMYK": saved(IMAGE.convert("CMYK"), "JPEG"),
    "alpha": saved(IMAGE.convert("RGBA"), "PNG"),
    "palette": saved(IMAGE.quantize(4), "PNG"),
    "16-bit": cv2.imencode(".png", PICTURE[..., ::-1].astype(np.uint16) * 257)[1].tobytes(),
    "HEIC, turned both in its container and in EXIF": HEIC.read_bytes(),
    "sRGB profile": saved(IMAGE, "PNG", icc_profile=ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()),
    "broken profile": saved(IMAGE, "JPEG", icc_profile=b"nonsense"),
    "broken EXIF": saved(IMAGE, "JPEG", exif=b"Exif\0\0nonsense"),
    "broken EXIF in a PNG": saved(IMAGE, "PNG", exif=b"Exif\0\0nonsense"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_picture_whatever_its_extension(form, tmp_path):
    path = tmp_path / "tåble.jpg"
    path.write_bytes(FORMS[form])
    assert_shows(load_photo(path))
    assert_shows(load_photo(FORMS[form]))


UNDOING = {2: "FLIP_LEFT_RIGHT", 3: "ROTATE_180", 4: "FLIP_TOP_BOTTOM", 5: "TRANSPOSE", 6: "ROTATE_90", 8: "ROTATE_270"}


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", UNDOING)
def test_exif_rotation_is_applied_once(kind, orientation):
    stored = IMAGE.transpose(Image.Transpose[UNDOING[orientation]])
    assert_shows(load_photo(saved(stored, kind, exif=exif(Orientation=orientation))))


def test_sixteen_bit_grey_is_scaled_not_clipped():
    grey = PICTURE[..., 0]
    assert_shows(load_photo(saved(Image.fromarray(grey.astype(np.uint16) * 257), "PNG")), np.dstack([grey] * 3))


def test_transparency_lies_on_white():
    assert (load_photo(saved(Image.new("RGBA", (300, 300), (0, 0, 0, 0)), "PNG")) == 255).all()


def test_a_colour_profile_is_honoured():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    swapped = swapped.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))
    assert_shows(load_photo(saved(Image.fromarray(PICTURE[..., ::-1]), "PNG", icc_profile=swapped)))


def png_claiming(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return FORMS["PNG"][:12] + header + struct.pack(">I", zlib.crc32(header)) + FORMS["PNG"][33:]


REFUSED = {
    "is an empty file": b"",
    "is not a JPEG": b"<html>Not found</html>",
    "damaged or cut short": FORMS["JPEG"][:-300],
    "too small": saved(Image.new("RGB", (1, 1)), "PNG"),
    "110 megapixels": png_claiming(12_000, 10_000),
    "limit of 110": png_claiming(60_000, 60_000),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_the_file_and_the_cause(cause, tmp_path):
    (tmp_path / "table.jpg").write_bytes(REFUSED[cause])
    with pytest.raises(PhotoError, match=f"table.jpg .*{cause}"):
        load_photo(tmp_path / "table.jpg")


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize("lost", [8, 40, 4000])
def test_a_jpeg_that_has_lost_any_of_its_picture_is_refused(lost, progressive):
    grainy = Image.fromarray(np.random.default_rng(1).integers(0, 255, PICTURE.shape, np.uint8))
    with pytest.raises(PhotoError, match="cut short"):
        load_photo(saved(grainy, "JPEG", progressive=progressive)[:-lost])


def test_missing_files_folders_and_huge_files_are_refused(tmp_path):
    with (tmp_path / "huge.jpg").open("wb") as file:
        file.truncate(photos.MAX_BYTES + 1)
    for name, cause in {"gone.jpg": "no such file", ".": "directory", "huge.jpg": "100 MB"}.items():
        with pytest.raises(PhotoError, match=cause):
            load_photo(tmp_path / name)


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "HEIC, turned both in its container and in EXIF"])
def test_damage_anywhere_gives_a_picture_or_one_line(form):
    rng = random.Random(1)
    for _ in range(25):
        damaged = bytearray(FORMS[form])
        damaged[rng.randrange(len(damaged))] ^= 1 << rng.randrange(8)
        try:
            assert load_photo(bytes(damaged)).shape[2] == 3
        except PhotoError as error:
            assert "\n" not in str(error)


def test_a_stored_photo_keeps_its_colours_and_loses_its_location():
    located = saved(IMAGE, "JPEG", exif=exif(GPSInfo={ExifTags.GPS.GPSLatitude: (52.0, 24.0, 0.0)}))
    assert Image.open(io.BytesIO(located)).getexif()
    stored = to_jpeg(load_photo(located))
    assert not Image.open(io.BytesIO(stored)).getexif()
    assert_shows(load_photo(stored))
    assert load_photo(to_jpeg(PICTURE, longest=128)).shape == (96, 128, 3)
