"""Searching the library, its notes and pages, playing again, and the roster."""

import io
import re

import pytest

from benchmarks.serving import noise_photo
from referee.core.events import Kind
from rules import registry


def start(phone, names, game="martian-chess", resigns=None, **more):
    view = phone.post("/api/matches", json={"game": game, "names": names, **more}).json
    if resigns:
        phone.post(f"/api/matches/{view['id']}/actions", json={"revision": 0, "action": f"{resigns} resign"})
    return f"/api/matches/{view['id']}"


def found(phone, **query):
    return [item["path"] for item in phone.get("/api/library", query_string=query).json["items"]]


def ids(phone):
    return {member["name"]: member["id"] for member in phone.get("/api/members").json}


def pause(phone, path, revision=0):
    photo = io.BytesIO(noise_photo(0, (640, 480)))
    assert phone.post(f"{path}/pause", data={"revision": revision, "photo": (photo, "a.jpg")}).status_code == 200


@pytest.fixture
def boss(join, services):
    return join(services.auth.host_code)


def test_it_is_searched_by_player_game_date_and_note(join, boss):
    phone = join()
    start(phone, ["Zoë", "100%_"], date="2026-01-05", resigns=2)
    start(phone, ["Al", "李小龙"], "volcano", date="2026-03-01")
    pause(phone, start(phone, ["zoË", "Al"]))
    assert (
        phone.put("/api/library/1/note", json={"note": " A\u202e Comeback\r\nlate "}).json["note"] == "A Comeback\nlate"
    )
    searches = [
        ({"words": "ZOE"}, [3, 1]),
        ({"words": "zoe martian chess comeb"}, [1]),
        ({"words": "%"}, [1]),
        ({"words": "小龙 2026-03"}, [2]),
        ({"words": "' OR 1 --"}, []),
        ({"player": ids(phone)["Al"]}, [3, 2]),
        ({"game": "volcano"}, [2]),
        ({"since": "2026-01-06"}, [2]),
        ({"until": "2026-01-05"}, [1]),
        ({"kind": "score"}, []),
    ]
    for query, numbers in searches:
        assert found(phone, **query) == [f"/matches/{number}" for number in numbers], query
    assert [item["status"] for item in phone.get("/api/library").json["items"]] == [
        "Paused: zoË to play",
        "Al to play",
        "Zoë wins",
    ]
    boss.delete("/api/matches/1")
    assert (found(phone, words="comeback"), phone.get("/api/library/1/thumbnail").status_code) == ([], 404)
    boss.post("/api/bin/1/restore")
    assert found(phone, words="comeback") == ["/matches/1"]


def test_a_note_that_another_phone_has_changed_is_not_lost(join):
    start(join(), [])
    join().put("/api/library/1/note", json={"note": "first", "replaces": ""})
    late = join().put("/api/library/1/note", json={"note": "second", "replaces": ""})
    assert (late.status_code, "first" in late.json["message"]) == (409, True)


def test_a_thumbnail_is_the_photo_unless_the_game_has_secrets(join):
    for game in ("martian-chess", "zark-city"):
        path = start(phone := join(), [], game)
        phone.put(f"{path}/seats/1", json={})
        pause(phone, path)
    assert [phone.get(f"/api/library/{n}/thumbnail").mimetype for n in (1, 2)] == ["image/jpeg", "image/svg+xml"]
    assert phone.get(f"{path}/page").status_code == 403


@pytest.mark.slow
def test_every_game_has_a_thumbnail_and_a_page(join):
    phone = join()
    for number, game in enumerate(registry.games(), 1):
        path = start(phone, [], game)
        for seat in phone.get(path).json["seats"]:
            phone.put(f"{path}/seats/{seat['number']}", json={})
        assert phone.get(f"/api/library/{number}/thumbnail").text.startswith("<svg"), game
        assert "</html>" in phone.get(f"{path}/page").text, game


def test_an_exported_page_needs_no_other_file_and_keeps_text_as_text(join):
    record = "players: <script>, Bo\nhw b1 y2 g3 A\nhw b3 r1 g3 B\nb g1 A\nb g1 B\nd g1 A g3 <Vega&\n"
    (phone := join()).post("/api/imports", data={"file": (io.BytesIO(record.encode()), "a.txt")})
    phone.post("/api/matches/1/undo", json={"revision": 5})
    phone.post("/api/matches/1/actions", json={"revision": 6, "action": "1 pass"})
    pause(phone, "/api/matches/1", 7)
    phone.put("/api/library/1/note", json={"note": "<img src=x>"})
    page = phone.get("/api/matches/1/page").text
    assert re.findall(r"<b>(\d)\.</b>", page) == [*"123455"]
    assert "discover g1 A g3 &lt;Vega&amp;" in page and "&lt;img src=x&gt;" in page
    assert not re.search(r"<script|<Vega|<link", page)
    assert re.findall(r'(?:src|href)="([^,"]*)', page) == ["data:image/jpeg;base64"]


def test_playing_again_keeps_the_opponents_the_options_and_the_clock(join, services):
    phone, terms = join(), {"clock": {"seconds": [60, 90], "increment": 3}, "rated": True, "takebacks": False}
    path = start(phone, ["Al", "Bo"], options={"deadlock": 7}, **terms)
    phone.put(f"{path}/seats/1", json={})
    phone.post(f"{path}/actions", json={"revision": 0, "action": "1 resign"})
    assert [each.post(f"{path}/again", json={}).json["match"] for each in (phone, join())] == [2, 2]
    old, new = map(services.library.match, (1, 2))
    assert (new.now.position.setup, new.now.seats) == (old.now.position.setup, old.now.seats)
    assert (new.now.clocks.left, new.now.clocks.increment, new.now.rated, new.now.takebacks) == (
        (60, 90),
        3,
        True,
        False,
    )
    assert [event.kind for event in services.library.store.events(2)] == [Kind.START]


def test_a_typo_is_merged_and_a_member_renamed_everywhere(join, boss):
    phone = join()
    start(phone, ["Ann", "Bo"], resigns=2, date="2026-01-05", rated=True)
    start(phone, ["Bo", "Anm"], resigns=2, date="2025-06-01")
    live = start(phone, ["anm", "Player 2"])
    phone.put("/api/players", json={"name": "Anm", "games": ["volcano"]})
    phone.post("/api/throwdown", json={"names": ["Anm", "Cy"]})
    ann, anm, bo = map(ids(phone).get, ("Ann", "Anm", "Bo"))
    assert "merge" in boss.patch(f"/api/members/{anm}", json={"name": "ANN"}).json["message"]
    assert "so they are two" in boss.post(f"/api/members/{bo}/merge", json={"into": ann}).json["message"]
    assert boss.post(f"/api/members/{anm}/merge", json={"into": ann}).json["name"] == "Ann"
    boss.patch(f"/api/members/{ann}", json={"name": " Anne "})

    phone.post(f"{live}/actions", json={"revision": 0, "action": "1 move c3 d4"})
    assert ids(phone).keys() == {"Anne", "Bo"}
    assert [phone.get(live).json["seats"][0]["name"], phone.get("/api/throwdown").json["players"][0]["name"]] == [
        "Anne"
    ] * 2
    assert (len(found(phone, words="anne")), found(phone, words="anm"), len(found(phone, player=anm))) == (3, [], 3)
    anne = phone.get(f"/api/members/{anm}").json
    assert [(game["id"], game["ranked"]) for game in anne["games"]] == [("volcano", True), ("martian-chess", False)]
    assert [(each["name"], each["won"], each["lost"]) for each in anne["opponents"]] == [("Bo", 1, 1)]
    assert [(each["games"], each["rating"] > 1500) for each in anne["ratings"]] == [(1, True)]
    season = phone.get("/api/season?since=2026-01-01&until=2026-12-31").json
    assert [(line["name"], line["points"]) for line in season["lines"]] == [("Anne", 1), ("Bo", 0)]
    assert season["years"] == ["2026", "2025"]
