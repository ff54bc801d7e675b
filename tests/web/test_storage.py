"""Nothing is deleted unasked, a full budget or disk is announced, and room can always be made."""

import io
import json
import shutil
import subprocess
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

from benchmarks.serving import noise_photo, served

resource = pytest.importorskip("resource")


def budget(folder, megabytes):
    (folder / "settings.toml").write_text(f"photo_budget_mb = {megabytes}")
    return {"data": folder / "data", "more": ["--settings", str(folder / "settings.toml")]}


def pause(phone, number, photo):
    """And go on. The answer is the pause's."""
    path = f"/matches/{number}"
    answer = phone.upload(f"{path}/pause", revision=phone.ask(path)["revision"], photo=photo)
    if answer.status == 200:
        phone.ask(f"{path}/resume", {"revision": answer.json["revision"]})
    return answer


def photos_of(phone, number):
    urls = [event["photo"] for event in phone.ask(f"/matches/{number}/events")["events"] if event["photo"]]
    return [phone.send("GET", url.removeprefix("/api")).data for url in urls]


def size_of(folder):
    return sum(path.stat().st_size for path in folder.iterdir())


@pytest.mark.slow
def test_100_mb_offered_to_a_budget_of_20(tmp_path, photographs):
    settings, accepted, notices, offered = budget(tmp_path, 20), [], [], 0
    with served(**settings) as server:
        phone = server.host()
        phone.ask("/matches", {"game": "martian-chess"})
        first = phone.ask("/matches/1/photo", photographs["opening"])
        accepted.append(phone.send("GET", first["recent"][-1]["photo"].removeprefix("/api")).data)
        while offered < 100e6:
            answer = pause(phone, 1, noise_photo(offered))
            if answer.status == 200:
                accepted.append(phone.send("GET", answer.json["photo"]["url"].removeprefix("/api")).data)
            else:
                assert (answer.status, "no room for this photo" in answer.json["message"]) == (413, True)
            notices += phone.ask("/matches/1")["notices"] or [""]
            offered += len(accepted[-1])
        assert [*dict.fromkeys(notice.split(" ")[0] for notice in notices)] == ["", "Room", "Photos"]

        view = phone.ask("/matches/1/photo", photographs["moved"])
        turn = view["recent"][-1]
        assert (turn["kind"], turn["photo"], turn["photo_not_kept"]) == ("turn", None, True)
        assert "no longer kept" in view["notices"][0] and phone.ask("/table")["notice"] == view["notices"][0]
    with served(**settings) as server:
        phone = server.host()
        assert photos_of(phone, 1) == accepted
        assert 18e6 < sum(map(len, accepted)) == phone.ask("/storage")["used_bytes"] <= 20e6

        phone.send("DELETE", "/matches/1/photos")
        assert size_of(settings["data"]) < 5e6
        view = phone.ask("/matches/1/photo", photographs["fouled"])
        assert (view["notices"], len(photos_of(phone, 1))) == ([], 1)


@pytest.mark.slow
def test_photos_are_freed_by_age_but_not_those_of_pauses_or_of_undated_games(host, photographs):
    for number, date in enumerate(["2026-01-05", "2026-03-01", ""], 1):
        host.ask("/matches", {"game": "martian-chess", "date": date})
        host.ask(f"/matches/{number}/photo", photographs["opening"])
        pause(host, number, noise_photo(0, (64, 48)))
    before = host.ask("/storage")
    assert host.send("DELETE", "/storage/photos?before=2026-03-01").status == 204
    assert [len(photos_of(host, number)) for number in (1, 2, 3)] == [1, 2, 2]
    assert before["used_bytes"] - host.ask("/storage")["used_bytes"] == before["games"][0]["turn_bytes"] > 0


@pytest.mark.slow
def test_a_corrected_photo_is_kept_once_and_none_is_dropped(host, store, photographs):
    for number in range(200):
        store.photos.add_labelled("example", {}, bytes([number]))
    card = host.ask("/scores", photographs["opening"])["id"]
    for stack in range(5):
        host.send("PUT", f"/scores/{card}/stacks/{stack}", {"pieces": [{"colour": "red", "size": "small"}]})
    assert host.ask("/own-set")["examples"] == 201
    with zipfile.ZipFile(io.BytesIO(host.send("GET", "/own-set/examples").data)) as archive:
        assert (len(archive.namelist()), archive.read("00202.json").count(b'"agreed": ["r1"]')) == (402, 5)
    host.send("DELETE", "/own-set/examples")
    assert (stored := host.ask("/storage"))["used_bytes"] == stored["scores"]["bytes"] > 0
    host.send("DELETE", f"/scores/{card}")
    assert (host.ask("/storage")["used_bytes"], host.ask("/library")["items"]) == (0, [])


@pytest.mark.slow
def test_a_deleted_game_waits_whole_in_the_bin_and_emptying_it_gives_the_room_back(host, tmp_path):
    host.ask("/matches", {"game": "martian-chess", "names": ["South", "North"], "clock": {"minutes": 5}})
    for seed in range(10):
        pause(host, 1, noise_photo(seed))
    host.ask("/matches", {"game": "volcano"})
    pause(host, 2, noise_photo(0))
    whole, other = host.send("GET", "/matches/1/export"), photos_of(host, 2)

    host.send("DELETE", "/matches/1")
    assert (host.send("GET", "/matches/1").status, host.ask("/players")) == (404, [])
    assert [(game["id"], game["photos"]) for game in host.ask("/storage")["bin"]] == [(1, 10)]
    host.send("POST", "/bin/1/restore")
    assert host.send("GET", "/matches/1/export") == whole

    host.send("DELETE", "/matches/1")
    before, binned = size_of(tmp_path), host.ask("/storage")["bin"][0]["bytes"]
    host.send("DELETE", "/bin")
    assert before - size_of(tmp_path) >= binned
    assert (host.send("POST", "/bin/1/restore").status, photos_of(host, 2)) == (404, other)


def on_a_small_disk(folder):
    under = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=60m tmpfs "$0" && exec "$@"', str(folder)]
    if not shutil.which("unshare") or subprocess.run([*under, "true"], check=False).returncode:
        pytest.skip("a small disk cannot be mounted here: that needs Linux, with user namespaces")
    return under


def fill(file):
    with file.open("ab", buffering=0) as filler, suppress(OSError):
        while True:
            filler.write(bytes(4096))


def until_refused(phone):
    """SQLite has a little room of its own."""
    return next(a for a in (phone.send("POST", "/matches", {"game": "volcano"}) for _ in range(999)) if a.status != 201)


def until(phone, number, done):
    view = phone.ask(f"/matches/{number}")
    for _ in range(10):
        if done(view):
            return view
        view = phone.ask(f"/matches/{number}?after={view['tag']}")
    raise AssertionError(view)


@pytest.mark.slow
def test_a_filling_disk_stops_the_photos_before_the_games(tmp_path):
    with served(tmp_path, under=on_a_small_disk(tmp_path)) as server:
        phone = server.host()
        phone.ask("/matches", {"game": "martian-chess"})
        refusal = next(a for a in (pause(phone, 1, noise_photo(seed)) for seed in range(70)) if a.status != 200)
        assert "the disk has" in refusal.json["message"]
        view = phone.ask(
            "/matches/1/actions", {"revision": phone.ask("/matches/1")["revision"], "action": "1 move c3 d4"}
        )
        assert "because the disk is full" in view["notices"][0]


@pytest.mark.slow
def test_a_long_log_is_measured_before_it_is_imported_and_shown_to_the_host(tmp_path):
    with served(tmp_path, under=on_a_small_disk(tmp_path)) as server:
        phone = server.host()
        phone.ask("/matches", {"game": "give-or-take"})
        file = phone.ask("/matches/1/export")
        file["events"] = [file["events"][0] | {"advice": ["a" * 5000] * 30}] * 200
        first, second = (phone.upload("/imports", file=json.dumps(file | {"date": day}).encode()) for day in "12")
        assert (first.status, second.status, "the disk has" in second.json["message"]) == (201, 413, True)
        assert [(game["id"], game["log_bytes"] // 10**6) for game in phone.ask("/storage")["games"]] == [(2, 30)]


@pytest.mark.slow
def test_on_a_full_disk_the_cause_is_named_and_the_host_can_make_room(tmp_path, photographs):
    with served(tmp_path, under=on_a_small_disk(tmp_path)) as server:
        phone = server.host()
        phone.ask("/matches", {"game": "martian-chess"})
        for seed in range(20):
            pause(phone, 1, noise_photo(seed))
        fill(filler := Path(f"/proc/{server.process.pid}/root{tmp_path}/filler"))
        refusal = until_refused(phone)
        assert (refusal.status, "The disk is full" in refusal.json["message"]) == (503, True)
        assert phone.ask("/matches/1")["notices"] == [refusal.json["message"]]

        large = phone.upload("/scores", photo=bytes(50_000_000))
        assert (large.status, "The disk is too full" in large.json["message"]) == (503, True)
        assert "scores" in phone.ask("/scores", photographs["opening"] + bytes(5_000_000))
        assert len(phone.ask("/matches/1/export")["photos"]) == 20

        newcomer = type(phone)(server.port).join(server.host_code)
        assert newcomer.send("POST", "/codes/table").status == 200
        for path in ("/matches/1", "/bin"):
            fill(filler)
            assert newcomer.send("DELETE", path).status == 204
        assert shutil.disk_usage(filler).free > 15e6
        assert phone.send("POST", "/matches", {"game": "volcano"}).status == 201


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="it sets another process's limits, which needs Linux")
def test_icewatch_says_why_it_has_not_moved_and_moves_once_it_can(tmp_path):
    with served(tmp_path) as server:
        phone, limit = server.host(), resource.getrlimit(resource.RLIMIT_FSIZE)
        phone.ask("/matches", {"game": "martian-chess", "computers": [2]})
        phone.ask("/matches/1/actions", {"revision": 0, "action": "1 move c3 d4"})
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, limit[1]))
        view = until(phone, 1, lambda view: view["notices"])
        assert view["notices"][0].startswith("Icewatch could not take its turn, and keeps trying. The disk is full")
        assert phone.upload("/scores", photo=bytes(50_000_000)).status == 503
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limit)
        assert until(phone, 1, lambda view: view["revision"] == 2)["notices"] == []
