import io
import json
import re
from random import Random

import pytest
from PIL import Image

from referee.core.inputs import Instant
from rules import registry


def start(client, game="martian-chess", **more):
    answer = client.post("/api/matches", json={"game": game, **more})
    assert answer.status_code == 201, answer.json
    return f"/api/matches/{answer.json['id']}"


def upload(client, path, data, field="photo", **more):
    return client.post(path, data={field: (io.BytesIO(data), "../../upload"), **more})


@pytest.mark.slow
@pytest.mark.parametrize("game", registry.games())
def test_every_game_can_be_played_by_touch(join, game):
    phone, rng = join(), Random(1)
    assert phone.get(f"/api/games/{game}").json["how_to_play"]
    path = start(phone, game)
    for seat in phone.get(path).json["seats"]:
        phone.put(f"{path}/seats/{seat['number']}", json={})
    view = phone.get(path).json
    while not view["over"] and view["revision"] < 12:
        seat = next((seat["number"] for seat in view["seats"] if seat["to_act"]), 1)
        legal = phone.get(f"{path}/actions?seat={seat}").json
        routes = [(action["seat"], *map(tuple, action["steps"])) for action in legal["actions"]]
        assert len(set(routes)) == len(routes), "Two actions are reached by the same taps."
        what, body = (
            ("roll", {}) if legal["may_roll"] else ("actions", {"action": rng.choice(legal["actions"])["text"]})
        )
        answer = phone.post(f"{path}/{what}", json={"revision": legal["revision"], **body})
        assert answer.status_code == 200, answer.json
        view = answer.json


def test_a_move_is_two_taps_and_is_told_by_name(join):
    phone = join()
    path = start(phone, names=[r"<b>\1 Player 2", "North"])
    move = next(a for a in phone.get(f"{path}/actions").json["actions"] if a["places"] == ["c3", "d4"])
    view = phone.post(f"{path}/actions", json={"revision": 0, "action": move["text"]}).json
    assert view["recent"][-1]["text"].startswith(r"<b>\1 Player 2 moves")
    assert (view["status"], view["changed"]) == ("North to play", ["c3", "d4"])
    assert phone.post(f"{path}/actions", json={"revision": 0, "action": move["text"]}).status_code == 409


def test_another_phone_cannot_tell_what_was_chosen_in_secret(join, services):
    owner, rival, host = join(), join(), join(services.auth.host_code)

    def overheard(choice):
        path = start(owner, "pyramid-sham-bo")
        owner.put(f"{path}/seats/1", json={})
        rival.put(f"{path}/seats/2", json={})
        action = owner.get(f"{path}/actions").json["actions"][choice]["text"]
        assert registry.find("pyramid-sham-bo").start().parse_action(action).secret
        owner.post(f"{path}/actions", json={"revision": 0, "action": action})
        pages = ["", "?seat=1", "/actions", "/actions?seat=1", "/events", "/events/1", "/export", "/photo"]
        answers = [phone.get(path + page).text for phone in (rival, host) for page in pages]
        return [re.sub(r'"(id|tag|at)":[^,}]+', "", answer) for answer in answers]

    one, other = overheard(0), overheard(1)
    assert services.library.match(1).now.position != services.library.match(2).now.position
    assert one == other


def test_guesses_at_the_code_are_limited(app, services):
    guesser = app.test_client()
    codes = ["wrong"] * 5 + [services.auth.code]
    assert [guesser.post("/api/join", json={"code": code}).status_code for code in codes] == [403] * 5 + [429]
    elsewhere = {"REMOTE_ADDR": "192.0.2.7"}
    assert guesser.post("/api/join", json={"code": codes[-1].lower()}, environ_base=elsewhere).status_code == 200


def test_only_a_host_deletes(join, services):
    phone = join()
    path = start(phone)
    assert phone.delete(path).status_code == 403
    assert join(services.auth.host_code).delete(path).status_code == 204
    assert phone.get(path).status_code == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "192.168.1.20:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "icewatch.local", "Origin": "http://icewatch.local"}, 200),
        ({"Host": "rebound.example.com"}, 403),
        ({"Origin": "http://example.com"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_other_sites_are_turned_away(app, headers, status):
    with app.test_client().get("/", headers=headers) as answer:
        assert answer.status_code == status
        assert "default-src 'self'" in answer.headers["Content-Security-Policy"]


@pytest.mark.slow
def test_nonsense_gets_one_line_and_never_a_crash(app, join):
    phone, rng = join(), Random(1)
    start(phone)
    spec = phone.get("/api/openapi.json").json
    odd = [None, 0, 1, -1, 10**30, 1.5, True, "", "\ud800", "martian-chess", "1 move", [], [[]], [1], {}, {"a1": [{}]}]
    for path, methods in spec["paths"].items():
        for method, operation in methods.items():
            schema = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema")
            keys = list(spec["components"]["schemas"][schema["$ref"].split("/")[-1]]["properties"]) if schema else []
            for _ in range(2 + 8 * len(keys)):
                ids = ["1", "1", "1", "0", "9" * 30, "martian-chess"]
                filled = "/".join(rng.choice(ids) if part.startswith("{") else part for part in path.split("/"))
                good = {key: value for key, value in {"revision": 0, "game": "martian-chess"}.items() if key in keys}
                body = good | {key: rng.choice(odd) for key in keys if rng.random() < 0.4}
                answer = phone.open(filled, method=method, json=body if keys else rng.choice(odd))
                assert answer.status_code < 500, (method, filled, body)
                assert answer.status_code < 400 or "\n" not in answer.json["message"]


def test_a_bad_photo_is_refused_in_words(join):
    phone = join()
    assert "not a JPEG" in upload(phone, f"{start(phone)}/photo", b"junk").json["message"]


def test_a_stored_photo_loses_its_location_and_travels_with_the_game(join):
    phone, photo, exif = join(), io.BytesIO(), Image.Exif()
    exif.get_ifd(0x8825)[1] = "N"
    Image.new("RGB", (64, 48)).save(photo, "JPEG", exif=exif)
    assert Image.open(photo).getexif().get_ifd(0x8825)
    path = start(phone)
    paused = upload(phone, f"{path}/pause", photo.getvalue(), revision=0).json
    copy = upload(phone, "/api/imports", phone.get(f"{path}/export").data, "file").json
    for view in (paused, copy):
        stored = Image.open(io.BytesIO(phone.get(view["photo"]["url"]).data))
        assert (view["paused"], stored.size, dict(stored.getexif())) == (True, (64, 48), {})


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda file: file.update(version=4), "version 4"),
        (lambda file: file.update(format="other"), "not a game saved by Icewatch"),
        (lambda file: file.update(events=[]), "events"),
        (lambda file: file.update(names=["one"]), "2 players"),
        (lambda file: file["events"][0].update(undo_to=0), "event 0"),
        (lambda file: file["events"][0].pop("text"), "damaged at event 0. The entry for text is missing."),
        (lambda file: file["events"][0].update(replaces=-1), "The entry for replaces must be 0 or more."),
        (lambda file: file.update(names=["one", 2]), "damaged. The entry for names (item 2) must be text."),
        (lambda file: file["events"][0]["state"].update(game="chess"), "no game called"),
        (lambda file: file["events"][0]["state"]["state"].update(squares=[]), "field `squares`"),
        (lambda file: file["events"][0]["state"]["state"].update(squares="a1"), "field `squares`"),
        (
            lambda file: file["events"][0]["state"]["state"].update(turn=9),
            "event 0: state: Its position makes no sense",
        ),
        (lambda file: file["events"][0]["state"]["state"].update(turn=2), "do not fit its events"),
        (lambda file: file["state"].update(paused="yes"), "paused"),
        (lambda file: file["state"].update(clocks={"left": [60]}), "its clocks"),
        (lambda file: file["state"].update(call={"kind": "foul", "text": "No answers."}), "its call"),
        (lambda file: file["state"]["recent"].update(steps=[["1 move c3 c4", False, True, 1]]), "Pawn"),
    ],
)
def test_a_damaged_saved_game_is_refused_by_its_cause_and_leaves_nothing(join, damage, cause):
    phone = join()
    file = phone.get(f"{start(phone)}/export").json
    damage(file)
    assert cause in upload(phone, "/api/imports", json.dumps(file).encode(), "file").json["message"]
    assert len(phone.get("/api/matches").json["matches"]) == 1


def test_a_map_is_corrected_by_two_taps(join):
    phone = join()
    path = start(phone, "world-war-5")
    link = next(a for a in phone.get(f"{path}/actions?corrections=true").json["actions"] if " link " in a["text"])
    assert phone.post(f"{path}/actions", json={"revision": 0, "action": link["text"]}).status_code == 200
    offered = phone.get(f"{path}/actions?corrections=true").json["actions"]
    assert [a["text"] for a in offered if a["places"] == link["places"]] == [link["text"].replace("link", "unlink")]


def test_the_timer_ends_the_game(join, services, monkeypatch):
    phone = join()
    assert phone.post(f"{start(phone, 'ice-towers')}/timer", json={"revision": 0}).status_code == 400
    path = start(phone, "ice-towers", options={"minutes": 2})
    assert 119 < phone.post(f"{path}/timer", json={"revision": 0}).json["timer"]["seconds_left"] <= 120
    match = services.library.match(2)
    later = Instant(match.instant().steady + 120)
    monkeypatch.setattr(match, "instant", lambda: later)
    services.timekeeper.tick()
    assert "Time is up" in phone.get(path).json["notes"][0]


@pytest.mark.slow
def test_a_hint_is_logged_in_a_casual_game_and_refused_in_a_rated_one(join):
    phone = join()
    casual, rated = (start(phone, "hijinks", names=["South"], rated=each) for each in (False, True))
    for path in (casual, rated):
        phone.post(f"{path}/actions", json={"revision": 0, "action": "0 roll S"})
    hint, _ = (phone.get(f"{casual}/hint").json for _ in range(2))
    assert [event["text"] for event in phone.get(f"{casual}/events").json["events"][2:]] == ["South takes a hint."]
    move = {"revision": hint["revision"], "action": hint["actions"][0]}
    assert phone.post(f"{casual}/actions", json=move).status_code == 200
    assert [phone.get(f"{rated}/{what}").status_code for what in ("hint", "review")] == [403, 400]
    assert not phone.get(rated).json["has_hints"]


@pytest.mark.parametrize(
    ("clock", "cause"),
    [({"seconds": [60]}, "each of the 2 players"), ({"increment": 5}, "either"), ({"seconds": [0, 60]}, "seconds")],
)
def test_a_clock_that_makes_no_sense_is_refused_by_its_cause(join, clock, cause):
    assert cause in join().post("/api/matches", json={"game": "martian-chess", "clock": clock}).json["message"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"game": None}, "The entry for game is missing."),
        ({"clock": {"minutes": 5, "increment": 2500}}, "The entry for clock increment must be from 0 to 600."),
        ({"computers": [2, "two"]}, "The entry for computers (item 2) must be a whole number."),
        ({"strength": "fierce"}, "The entry for strength must be one of easy, medium, strong."),
        ({"names": ["a\nb"]}, "The entry for names (item 1) cannot be used. Write one line of"),
    ],
)
def test_a_request_of_the_wrong_shape_is_refused_in_plain_words(join, body, message):
    answer = join().post("/api/matches", json={"game": "volcano"} | body)
    assert answer.status_code == 400 and answer.json["message"].startswith(message)
