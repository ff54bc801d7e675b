"""Phones as cameras, through a real server. `test_phone_on_a_stand.py` has the browser."""

import time
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from benchmarks.camera_phone import CameraPhone
from benchmarks.serving import Phone, noise_photo
from referee.cameras import aiming
from referee.cameras.paired_phones import MOST_PHONES
from referee.club.guests import Guest
from referee.recognition.recogniser import Recogniser
from referee.tracking.tracker import Tracker
from tests.web.mounted import Mounted
from vision.photos import load_photo, to_jpeg
from vision.reader import Reader
from web.server import Server

GREY = np.full((240, 320, 3), 120, np.uint8)


class Unplugged(Mounted):
    def read(self):
        raise OSError("No camera was found.")


@pytest.fixture
def pictures(photographs):
    return {name: load_photo(jpeg) for name, jpeg in photographs.items()}


def until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def watching(host):
    return {each["number"]: [match["id"] for match in each["matches"]] for each in host.ask("/table")["cameras"]}


def test_an_invitation_works_once_and_its_token_only_sends_pictures(server, host, guest):
    code = host.ask("/phone-cameras/invitations", {})["code"]
    assert watching(host) == {}
    token = Phone(server.port).ask("/camera-phone/pair", {"code": code})["token"]
    assert Phone(server.port).send("POST", "/camera-phone/pair", {"code": code}).status == 403
    assert host.send("GET", f"/phone-cameras/invitations/{code}").status == 404
    camera = Phone(server.port, token)
    assert {camera.send("GET", path).status for path in ("/table", "/camera/picture", "/phone-cameras")} == {401}

    def sent(phone):
        return phone.upload("/camera-phone/pictures", kind="preview", photo=to_jpeg(GREY)).status

    assert [sent(phone) for phone in (camera, guest, host)] == [200, 401, 401]
    again = camera.ask("/camera-phone/pair", {"code": host.ask("/phone-cameras/invitations", {})["code"]})
    assert (list(watching(host)), sent(camera)) == ([again["camera"]], 401)
    host.ask("/matches", {"game": "volcano"})
    assert host.send("DELETE", f"/phone-cameras/{again['camera']}").status == 204
    assert (sent(Phone(server.port, again["token"])), host.ask("/matches/1")["camera"]["watching"]) == (401, False)


def test_what_is_past_a_limit_is_refused_by_name(server, host):
    camera, *_ = [CameraPhone(host, server.port, GREY) for _ in range(MOST_PHONES)]
    code = host.ask("/phone-cameras/invitations", {})["code"]
    assert "At most 8 phones" in Phone(server.port).ask("/camera-phone/pair", {"code": code})["message"]
    for kind, jpeg, says in (
        ("preview", noise_photo(0), "1 megapixels"),
        ("preview", noise_photo(0, (900, 40)), "three times"),
        ("frame", b"junk", "not a JPEG"),
        ("frame", bytes(14_000_000), "12 MB"),
    ):
        assert says in camera.send(kind, jpeg).json["message"]


def test_a_game_gets_the_phones_before_a_missing_camera_and_keeps_both_through_a_restart_and_a_rematch(store):
    with Server(store, "127.0.0.1", 0, [Unplugged(None)]) as server:
        host = Phone(server.port, server.auth.host_code)
        until(lambda: server.cameras.feed(0).problem)
        CameraPhone(host, server.port, GREY)
        host.ask("/matches", {"game": "volcano"})
        for _ in range(2):
            CameraPhone(host, server.port, GREY)
        host.send("PUT", "/camera", {"match": 1, "camera": 101, "also": True})
        assert watching(host) == {100: [1], 101: [1], 102: [], 0: []}
        assert (
            "2 cameras at most"
            in host.send("PUT", "/camera", {"match": 1, "camera": 102, "also": True}).json["message"]
        )
    with Server(store, "127.0.0.1", 0) as server:
        host = Phone(server.port, server.auth.host_code)
        host.ask("/matches", {"game": "volcano"})
        assert watching(host) == {100: [1], 101: [1], 102: [2]}
        for number in (1, 2):
            host.ask(f"/matches/{number}/actions", {"revision": 0, "action": "1 resign"})
        for last in map(server.library.match, (2, 1)):
            server.cameras.offer_to(server.library.start(last.game.start()), Guest("host", True), after=last)
        assert watching(host) == {100: [4], 101: [4], 102: [3]}


@pytest.mark.slow
def test_two_tables_are_followed_at_once_and_a_second_view_comes_with_the_first(server, host, pictures, monkeypatch):
    seen, see = set(), Tracker.see

    def noted(tracker, table, mounted, photo, second):
        seen.add((tracker, second is not None))
        return see(tracker, table, mounted, photo, second)

    monkeypatch.setattr(Tracker, "see", noted)
    monkeypatch.setattr("referee.cameras.phone_camera.QUIET_S", 1)
    one, two = (server.library.match(host.ask("/matches", {"game": "martian-chess"})["id"]) for _ in range(2))
    first, second, alone = (CameraPhone(host, server.port, pictures["opening"], match) for match in (1, None, 2))
    host.send("PUT", "/camera", {"match": 1, "camera": second.camera, "also": True})
    with first, alone:
        with second:
            until(lambda: {(one.tracker, True), (two.tracker, False)} <= seen)
            alone.show(pictures["moved"])
            until(lambda: two.now.position.turn == 2)
            assert one.now.position.turn == 1
            first.show(pictures["moved"])
            second.show(pictures["moved"])
            until(lambda: one.now.position.turn == 2 and not one.now.call)
        assert (two.tracker, True) not in seen
        until(lambda: any("Phone 2: " in notice for notice in host.ask("/matches/1")["notices"]))
        until(lambda: not host.ask("/matches/1")["camera"]["problem"])
    until(lambda: "gone quiet" in host.ask("/matches/2")["camera"]["problem"])


@pytest.fixture
def two_views(server, host, pictures, monkeypatch):
    """A game of Martian Chess, and the two phones that watch it, which have yet to send."""
    monkeypatch.setattr("referee.cameras.loop._SECOND_VIEW_S", 0.5)
    match = server.library.match(host.ask("/matches", {"game": "martian-chess"})["id"])
    first, second = (CameraPhone(host, server.port, pictures["opening"], number) for number in (1, None))
    host.send("PUT", "/camera", {"match": 1, "camera": second.camera, "also": True})
    return match, first, second


@pytest.mark.slow
def test_the_last_picture_of_a_camera_that_has_just_gone_quiet_does_not_outweigh_a_move(server, two_views, pictures):
    match, first, second = two_views
    with first:
        with second:
            until(lambda: all(each.is_current and not each.news_at for each in server.cameras.watches(match).values()))
        first.show(pictures["moved"])
        until(lambda: match.now.position.turn == 2)


@pytest.mark.slow
def test_the_second_camera_leads_while_the_first_is_dark(host, two_views, pictures):
    match, first, second = two_views
    with first, second:
        until(lambda: match.now.watched)
        first.show(pictures["opening"] // 20)
        until(lambda: f"Phone 1: {aiming.DARK}" in host.ask("/matches/1")["notices"])
        second.show(pictures["moved"])
        until(lambda: match.now.position.turn == 2 and not match.now.call)


def test_a_phone_comes_before_a_webcam_and_one_that_replaces_it_hides_the_same_secrets(store):
    with Server(store, "127.0.0.1", 0, [Mounted(GREY)]) as server:
        host = Phone(server.port, server.auth.host_code)
        old = CameraPhone(host, server.port, GREY)
        host.ask("/matches", {"game": "zark-city"})
        assert watching(host) == {old.camera: [1], 0: []}
        host.send("DELETE", f"/phone-cameras/{old.camera}")
        new = CameraPhone(host, server.port, GREY)
        new.send("preview", to_jpeg(GREY))
        assert "has secrets" in host.ask(f"/camera/picture?camera={new.camera}")["message"]


def test_a_phone_that_has_no_game_yet_shows_nothing_while_one_with_secrets_is_watched(server, host):
    CameraPhone(host, server.port, GREY).send("preview", to_jpeg(GREY))
    host.ask("/matches", {"game": "zark-city"})
    spare = CameraPhone(host, server.port, GREY)
    spare.send("preview", to_jpeg(GREY))
    assert "has secrets" in host.ask(f"/camera/picture?camera={spare.camera}")["message"]


@pytest.mark.slow
def test_a_photo_is_read_only_if_it_shows_what_the_preview_did(server, host, pictures):
    def larger(picture):
        return cv2.resize(picture, (1280, 960), interpolation=cv2.INTER_CUBIC)

    with CameraPhone(host, server.port, opening := pictures["opening"]) as camera:
        until(lambda: camera.orders.get("pyramids"))
        for photo, sent, width in (
            (larger(opening[60:-60, 80:-80]), ["photo", "frame"], 960),
            (larger(opening), ["photo"], 1280),
            (larger(opening[::-1]), ["photo", "frame"], 1280),
        ):
            camera.show(opening, photo)
            camera.sent.clear()
            until(lambda: len(camera.sent) > 1)
            camera.sent.clear()
            assert host.ask("/camera/reading")["width"] == width
            assert [kind for kind in camera.sent if kind != "preview"] == sent


@pytest.mark.slow
def test_advice_on_a_view_that_is_cut_off_too_far_or_empty(pictures):
    opening, reader, aim = pictures["opening"], Reader(), aiming.Aim()
    far = cv2.copyMakeBorder(cv2.resize(opening, None, fx=0.4, fy=0.4), 200, 200, 200, 200, cv2.BORDER_REFLECT_101)
    far[:200], far[-200:], far[:, :200], far[:, -200:] = [np.median(opening, (0, 1))] * 4
    for picture, advice in (
        (opening, []),
        (opening[:480], [aiming.CUT_OFF]),
        (far, [aiming.TOO_FAR]),
        (GREY, [aiming.EMPTY]),
    ):
        aim.see_reading(reader.read(picture, prints=False))
        assert aim.advice() == advice


def test_pictures_are_read_in_the_order_that_they_came(store, monkeypatch):
    order, read = [], Reader.read

    def noted(reader, picture, **how):
        order.append(picture is GREY)
        if len(order) == 1:
            time.sleep(0.3)  # Until the other is waiting.
        return read(reader, picture, **how)

    monkeypatch.setattr(Reader, "read", noted)
    recogniser = Recogniser(store)
    with ThreadPoolExecutor(1) as busy_table:
        busy_table.submit(lambda: [recogniser.read(GREY.copy()) for _ in range(3)])
        until(lambda: order)
        recogniser.read(GREY)
    assert order == [False, True, False, False]
