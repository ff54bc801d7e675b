import csv
import io

import pytest

PLAN = {"system": "round-robin", "game": "martian-chess", "names": ["Al", "Bo", "=1+1", "@Di"], "date": "2026-12-30"}
T = "/api/tournaments/1"


def points(phone):
    return {line["name"]: line["points"] for line in phone.get(T).json["standings"]}


def result(phone, at, table, given):
    return phone.put(f"{T}/rounds/{at}/tables/{table}/result", json={"result": given})


def act(phone, what, **body):
    return phone.post(f"/api/matches/1/{what}", json=body | {"revision": phone.get("/api/matches/1").json["revision"]})


def test_its_matches_have_its_rules_and_a_corrected_result_flows_through(join, services):
    director, player, host = join(), join(), join(services.auth.host_code)
    rules = {"clock": {"minutes": 5}, "takebacks": False, "rated": True, "options": {"deadlock": 7}}
    table = director.post("/api/tournaments", json=PLAN | rules).json["rounds"][0]["tables"][0]
    first, second = table["first"], table["second"]
    assert [player.post(f"{T}/rounds/1/tables/1/match", json={}).json["match"] for _ in range(2)] == [1, 1]
    match = act(player, "actions", action="1 move c3 d4").json
    assert ([seat["name"] for seat in match["seats"]], match["rated"], bool(match["clocks"])) == (
        [first, second],
        True,
        True,
    )
    assert "no takebacks" in act(player, "undo").json["message"]

    def told():
        ratings = {line["name"]: line["rating"] for line in player.get(T).json["standings"]}
        season = {line["name"]: line["points"] for line in player.get("/api/season").json["lines"]}
        return points(player)[first], season.get(first), ratings[first] and ratings[first] > ratings[second]

    act(player, "actions", action="2 resign")
    assert told() == (1, 1, True)
    assert result(player, 1, 1, "second").status_code == 403
    result(director, 1, 1, "second")
    assert told() == (0, 0, False)
    result(director, 1, 1, "first-by-forfeit")
    assert told() == (1, None, None)
    result(director, 1, 1, None)
    act(host, "undo")
    assert told() == (0, None, None)
    assert "Table 1 of round 1" in director.post(f"{T}/rounds", json={}).json["message"]


def test_a_result_that_the_camera_saw_counts_once_it_is_confirmed(join, services):
    (phone := join()).post("/api/tournaments", json=PLAN)
    phone.post(f"{T}/rounds/1/tables/1/match", json={})
    empty = {place["name"]: [] for place in phone.get("/api/matches/1").json["table"]["places"][:16] if place["stacks"]}
    host = join(services.auth.host_code)
    assert act(host, "correction", places=empty).json["provisional"]
    assert (phone.get(T).json["rounds"][0]["tables"][0]["provisional"], sum(points(phone).values())) == (True, 0)
    act(host, "confirm")
    assert sum(points(phone).values()) == 1


def test_a_round_is_paired_once_and_only_by_its_director(join):
    director, player = join(), join()
    director.post("/api/tournaments", json=PLAN)
    assert [result(player, 1, table, "draw").status_code for table in (1, 2)] == [200, 200]
    assert director.delete(f"{T}/rounds/1").status_code == 400
    asked = [phone.post(f"{T}/rounds", json={"round": 2}).status_code for phone in (player, director, director)]
    assert asked == [403, 200, 409]
    assert "already" in director.post(f"{T}/players", json={"name": "al "}).json["message"]
    director.post(f"{T}/players", json={"name": "Ed"})
    director.delete(f"{T}/rounds/2")
    tables = director.post(f"{T}/rounds", json={"round": 2}).json["rounds"][1]["tables"]
    assert "Ed" in [table[side] for table in tables for side in ("first", "second")]


def test_in_the_csv_a_name_stays_text(join):
    names = ["=1+1", '+Zoë, "Z"', "-x", "@a", " =b"]
    (phone := join()).post("/api/tournaments", json=PLAN | {"system": "swiss", "names": names})
    head, *rows = csv.reader(io.StringIO(phone.get(f"{T}/standings.csv").data.decode("utf-8-sig")))
    assert head[:4] == ["Place", "Name", "Points", "Buchholz"]
    assert sorted(row[1] for row in rows) == sorted(f"'{name.strip()}" for name in names)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"names": ["Al", "Bo"]}, "3 to 32"),
        ({"names": list(map(str, range(33)))}, "3 to 32"),
        ({"names": ["Al", "al ", "Bo"]}, "name of their own"),
        ({"system": "swiss", "rounds": 4}, "at most 3 rounds"),
        ({"game": "ice-towers", "clock": {"minutes": 5}}, "no turns"),
        ({"options": {"nonsense": 1}}, "no option"),
    ],
)
def test_a_bad_plan_is_refused_by_its_cause_and_leaves_nothing(join, change, cause):
    assert cause in (phone := join()).post("/api/tournaments", json=PLAN | change).json["message"]
    assert phone.get("/api/tournaments").json == phone.get("/api/members").json == []
