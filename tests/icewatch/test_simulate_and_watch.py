"""Whole games through the real renderer and the real networks."""

import json
import shutil

import numpy as np
import pytest

from benchmarks.video import SERIES, is_met, score_by_photos, score_of, varied
from hardware.recordings import write_video
from icewatch.cli import main
from vision.photos import load_photo, turned

pytestmark = pytest.mark.slow


def turns_in(icewatch, game, folder):
    (replayed,) = icewatch("replay", game, folder / "record.txt", "--json").lines
    assert replayed["legal"] and replayed["over"]
    return replayed


@pytest.fixture(scope="module")
def towers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("towers")
    assert main(["simulate", "ice-towers", "--out", str(folder), "--seed", "4"]) == 0
    return folder


def check_followed(icewatch, game, folder):
    replayed = turns_in(icewatch, game, folder)
    ran = icewatch("watch", game, folder, "--json")
    events = [line["event"] for line in ran.lines]
    assert (ran.status, events[0], ran.lines[0]["frame"], events[-1]) == (0, "start", 0, "end")
    assert "foul" not in events
    assert events.count("turn") == replayed["turns"]
    assert ran.lines[-1]["winners"] == replayed["winners"]
    return ran.lines[-1]["position"], replayed["position"]


def test_ice_towers_is_followed_to_its_end(icewatch, towers):
    watched, played = check_followed(icewatch, "ice-towers", towers)
    assert watched == played


# These seeds give short games, which keeps the test quick.
@pytest.mark.parametrize(("game", "seed"), [("homeworlds", 4), ("martian-chess", 5)])
def test_a_game_of_turns_is_followed_to_its_end(icewatch, tmp_path, game, seed):
    assert icewatch("simulate", game, "--out", tmp_path / "game", "--seed", seed).status == 0
    watched, played = check_followed(icewatch, game, tmp_path / "game")
    assert watched == played


def test_stills_from_another_renderer_are_followed_and_the_last_is_a_foul(icewatch, shared):
    lines = icewatch("watch", "martian-chess", shared / "renders/series-martian-chess", "--json").lines
    assert [line["event"] for line in lines] == ["start", *["turn"] * 6, "foul"]
    assert [line["frame"] for line in lines] == list(range(8))
    assert lines[-1]["rule"].startswith("A Drone moves")
    assert lines[-1]["position"] == "332./.21./.1../...2/3..3/.11./.12./.233"


def test_a_video_is_read_only_when_the_table_has_settled_and_those_stills_can_be_kept(icewatch, towers, tmp_path):
    stills = [load_photo(towers / f"000{number}.jpg") for number in range(2)]
    write_video(tmp_path / "game.mp4", [turned(still, 180) for still in stills for _ in range(6)], 4)
    lines = icewatch("watch", "ice-towers", tmp_path / "game.mp4", "--json", "--stills", tmp_path / "seen").lines
    assert [(line["event"], line["frame"]) for line in lines] == [("start", 1), ("turn", 7)]
    assert sorted(file.name for file in (tmp_path / "seen").iterdir()) == ["1.jpg", "7.jpg"]
    assert np.abs(load_photo(tmp_path / "seen/7.jpg").astype(int) - stills[1]).mean() < 6


def test_stills_are_never_saved_over_numbered_photos(icewatch, towers):
    ran = icewatch("watch", "ice-towers", towers, "--stills", towers)
    assert (ran.status, ran.out) == (2, "") and "Choose an empty folder" in ran.complaints[-1]


def test_a_video_that_never_settles_says_so(icewatch, towers, tmp_path):
    still = load_photo(towers / "0000.jpg")
    write_video(tmp_path / "shaky.mp4", [np.roll(still, 25 * number, 1) for number in range(30)], 5)
    ran = icewatch("watch", "ice-towers", tmp_path / "shaky.mp4", "--json")
    assert (ran.status, ran.out, len(ran.complaints)) == (2, "", 1) and "never settled" in ran.complaints[0]


def test_a_simulated_film_with_hands_and_noise_is_followed_to_its_end(icewatch, tmp_path):
    assert icewatch("simulate", "ice-towers", "--out", tmp_path / "film", "--seed", 4, "--video").status == 0
    lines = icewatch("watch", "ice-towers", tmp_path / "film/game.mp4", "--json").lines
    assert {line["event"] for line in lines} == {"start", "turn", "end"}
    assert lines[-1]["position"] == turns_in(icewatch, "ice-towers", tmp_path / "film")["position"]


def test_what_else_a_folder_holds_is_named(icewatch, towers, tmp_path):
    shutil.copy(towers / "0000.jpg", tmp_path)
    ran = icewatch("watch", "ice-towers", tmp_path)
    assert (ran.status, ran.complaints) == (0, ["icewatch: Passing over what is not a photo: settings.toml."])


@pytest.mark.parametrize("series", SERIES)
def test_a_game_from_another_renderer_is_followed_from_any_side(shared, series):
    assert is_met(score_of(shared / "renders" / series, shared / "renders" / series))


@pytest.mark.parametrize(
    ("series", "seed"),
    [
        pytest.param("side-homeworlds-a", 1, id="a ship missed beside a bank that is counted well"),
        pytest.param("side-homeworlds-a", 3, id="a ship behind its star"),
        pytest.param("side-homeworlds-a", 5, id="a ship all but hidden"),
        pytest.param("live-towers-a", 2, id="a layer too many"),
        pytest.param("dice-pharaoh-a", 2, id="a white die lit from the side"),
    ],
)
def test_a_game_is_followed_as_another_camera_would_have_it(shared, series, seed, tmp_path):
    truth = shared / "renders" / series
    assert is_met(score_of(varied(truth, tmp_path / "stills", seed), truth))


@pytest.mark.parametrize("series", ["seats-martian-chess", "spares-homeworlds"])
def test_a_game_from_another_renderer_is_followed_by_the_photo_button(shared, series, tmp_path):
    assert is_met(score_by_photos(shared / "renders" / series, tmp_path))


@pytest.mark.parametrize("name", ["upside-down.mp4", "variable-rate.mp4"])
def test_an_awkward_video_is_followed(shared, name):
    assert is_met(score_of(shared / "awkward" / name, shared / "renders/series-martian-chess"))


@pytest.mark.parametrize("name", ["upside-down.jpg", "on-its-side.jpg", "from-a-gallery.avif", "no-end-marker.jpg"])
def test_an_awkward_photo_is_scored(icewatch, shared, name):
    (answer,) = icewatch("score", "ice-towers", shared / "awkward" / name, "--json").lines
    assert answer["scores"] == {"red": 21, "blue": 15}


def test_a_damaged_still_is_reported_and_caught_up_on(icewatch, towers, tmp_path):
    for name in ("0000.jpg", "0002.jpg"):
        shutil.copy(towers / name, tmp_path)
    (tmp_path / "0001.jpg").write_text("not a picture")
    ran = icewatch("watch", "ice-towers", tmp_path)
    assert ran.status == 2
    assert "0001.jpg" in ran.complaints[-1]
    assert ran.out.count(" caps ") == 2


TAPS = {"format": 1, "game": "ice-towers", "players": 3, "options": {}, "taps": []}


@pytest.mark.parametrize(
    ("taps", "complaint"),
    [
        ("[", "not a file of taps"),
        (json.dumps({"format": 2}), "format 2"),
        (json.dumps({"format": 1, "game": "pharaoh"}), "a game of pharaoh"),
        (json.dumps({**TAPS, "taps": [{"after": 0, "action": "1 fly"}]}), "not an action"),
        pytest.param("[" * 100_000, "not a file of taps", id="deep"),
        pytest.param("9" * 5000, "not a file of taps", id="digits"),
        pytest.param(json.dumps(TAPS).ljust(5_000_001), "limit is 5 MB", id="large"),
        pytest.param(json.dumps({**TAPS, "taps": [{"after": 0, "action": "1 done"}] * 25_001}), "25,000", id="many"),
    ],
)
def test_bad_taps_get_one_line(icewatch, towers, tmp_path, taps, complaint):
    (tmp_path / "taps.json").write_text(taps)
    ran = icewatch("watch", "ice-towers", towers, "--taps", tmp_path / "taps.json")
    assert (ran.status, ran.out, len(ran.complaints)) == (2, "", 1)
    assert complaint in ran.complaints[0]


def test_a_missing_source_gets_one_line(icewatch, tmp_path):
    ran = icewatch("watch", "ice-towers", tmp_path / "nothing")
    assert (ran.status, len(ran.complaints)) == (2, 1)


def test_simulate_leaves_other_peoples_photos_alone(icewatch, tmp_path):
    (tmp_path / "0000.jpg").write_text("mine")
    assert icewatch("simulate", "ice-towers", "--out", tmp_path).status == 2
    assert (tmp_path / "0000.jpg").read_text() == "mine"
