"""`read`, `score` and `doctor`, on a simulated photo and through the real models."""

import math
import socket

import cv2
import numpy as np
import pytest

from icewatch import diagnostics
from icewatch.diagnostics import Health
from icewatch.settings import Settings
from rules import registry
from simulator.stage import Stage
from vision.photos import load_photo, to_jpeg
from vision.reader import Reader

POSITION = "b1 b2r2b1 b3r2b2 b3r3r1 r1 r2b1 r3b2r1 r3b3"
SCORES = {"blue": 22, "red": 14}


@pytest.fixture(scope="module")
def shot():
    game = registry.find("ice-towers")
    table = game.state.from_position(game.setup(), POSITION, 1).layout().tidy()
    return Stage.around([table], seed=1, elevation=55).photograph(table)


@pytest.fixture
def photo(shot, tmp_path):
    (tmp_path / "table.jpg").write_bytes(to_jpeg(shot.picture))
    return tmp_path / "table.jpg"


@pytest.mark.slow
def test_score_gives_each_colours_points_and_marks_the_photo(icewatch, photo, tmp_path):
    status, _, complaints = ran = icewatch("score", "ice-towers", photo, photo, "--json", "--annotate", tmp_path)
    [answer] = ran.lines
    assert (status, complaints) == (0, [])
    assert (answer["scores"], answer["winners"], answer["position"]) == (SCORES, ["blue"], POSITION)
    assert np.abs(load_photo(answer["annotated"]).astype(int) - load_photo(photo)).max() > 100


@pytest.mark.slow
def test_a_correction_changes_the_score_and_is_checked_against_the_set(icewatch, photo):
    out = icewatch("score", "ice-towers", photo, "--correct", "0=g3,g3").out
    assert "Green 6" in out
    assert "Unsure: The pieces do not add up" in out
    assert "2 green Larges are more than the game has." in out


def test_read_with_a_game_lists_every_piece_where_it_is(icewatch, photo, shot):
    [line] = icewatch("read", photo, "--game", "ice-towers", "--json").lines
    assert (line["photo"], line["game"]) == (str(photo), {"id": "ice-towers", "position": POSITION, "scores": SCORES})
    for label in shot.pieces:
        alike = [p for p in line["pieces"] if (p["colour"], p["size"]) == (label.piece.colour, label.piece.size.word)]
        assert min(math.dist(piece["px"], label.px) for piece in alike) < 0.6 * label.base_px


def test_read_goes_on_past_a_bad_photo_and_no_marked_copy_replaces_a_photo(icewatch, photo, tmp_path):
    (twin := tmp_path / "table.marked.jpg").write_bytes(blank := to_jpeg(np.full((200, 300, 3), 128, np.uint8)))
    (tmp_path / "bad.jpg").write_text("not a photo")
    status, out, [complaint] = icewatch("read", tmp_path / "bad.jpg", photo, twin, "--annotate", tmp_path)
    assert (status, "bad.jpg is not a JPEG" in complaint, twin.read_bytes()) == (2, True, blank)
    assert "table.marked-2.jpg" in out
    assert f"{twin}: 0 pyramids" in out


def verdicts(ran):
    return {check["check"]: check["verdict"] for check in ran.lines[0]["checks"]}


def test_doctor_passes_a_good_picture_and_changes_nothing(icewatch, photo, tmp_path):
    (tmp_path / "settings.toml").write_text('data = "data"\nhost = "127.0.0.1"\nport = 0\n')
    ran = icewatch("doctor", "--camera", photo, "--json")
    assert (ran.status, (tmp_path / "data").exists()) == (0, False)
    assert {verdicts(ran)[check] for check in ("camera", "light", "focus", "models", "games", "saved games")} == {
        "good"
    }


def test_doctor_names_each_fault_and_says_what_to_do(icewatch, tmp_path, monkeypatch):
    (tmp_path / "settings.toml").write_text('data = "."\nhost = "127.0.0.1"\nport = 0\n')
    (tmp_path / "icewatch.sqlite").write_bytes(b"scrambled" * 999)
    (tmp_path / "finder.onnx").write_text("scrambled")
    (tmp_path / "heat").write_text("84200\n")
    monkeypatch.setattr(diagnostics, "Reader", lambda: Reader(tmp_path))
    monkeypatch.setattr(diagnostics, "THERMOMETER", tmp_path / "heat")
    ran = icewatch("doctor", "--camera", tmp_path / "gone.mp4", "--json")
    bad = {
        check["check"]: check["advice"] for check in ran.lines[0]["checks"] if check["verdict"] in ("fault", "warning")
    }
    assert (ran.status, set(bad) - {"disk"}) == (1, {"camera", "models", "saved games", "temperature", "network"})
    assert all(bad.values())


def test_doctor_tells_dark_glaring_and_blurred_pictures(shot):
    glaring = cv2.circle(shot.picture.copy(), (600, 400), 300, (255, 255, 255), -1)
    assert "dark" in diagnostics.light(shot.picture // 6).found
    assert [diagnostics.light(picture).verdict for picture in (shot.picture // 6, glaring)] == [Health.WARNING] * 2
    assert diagnostics.focus(cv2.GaussianBlur(shot.picture, (0, 0), 4)).verdict is Health.WARNING
    assert diagnostics.focus(np.zeros_like(shot.picture)).verdict is Health.SKIPPED


def test_doctor_notices_a_port_in_use_and_a_folder_that_is_a_file(photo):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in diagnostics.network(Settings(host="127.0.0.1", port=taken.getsockname()[1])).found
    assert diagnostics.disk(photo / "data").verdict is Health.FAULT


def test_doctor_finds_what_would_keep_https_from_starting(tmp_path):
    def found(**given):
        return diagnostics.https(Settings(**{"host": "127.0.0.1", "port": 0, "https_port": port} | given))

    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert found()[1:3] == (Health.FAULT, f"Port {port} is in use.")
        assert found(port=port).verdict is found(https_port=None).verdict is Health.SKIPPED
    assert (found().verdict, found(port=port).verdict) == (Health.GOOD, Health.FAULT)
    assert "none.pem" in found(certificate=tmp_path / "none.pem").found
