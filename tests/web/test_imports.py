"""Many files at once, each kept once, and positions that cannot exist."""

import io
import json
import zipfile

import pytest

RECORD = b"Ann vs Bo\nc3-d4\nb6-a5\nBo resigns"


def send(phone, *files, **more):
    return phone.post("/api/imports", data={"file": [(io.BytesIO(data), name) for name, data in files], **more})


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def saved(phone, game):
    return phone.get(f"/api/matches/{phone.post('/api/matches', json={'game': game}).json['id']}/export").json


def test_each_of_many_files_has_its_own_fate(join):
    phone = join()
    file = json.dumps(saved(phone, "volcano")).encode()
    archive = zipped(
        {"10.txt": RECORD, "2.txt": b"c3-d4\nd4-c5", "a/3.json": file, "__MACOSX/._2.txt": b"\0", "a/": b""}
    )
    fates = send(phone, ("first.txt", RECORD), ("all.zip", archive), ("again.json", file)).json["files"]
    assert [(fate["name"], fate["match"], fate["new"]) for fate in fates] == [
        ("first.txt", 2, True),
        ("2.txt", None, False),
        ("10.txt", 2, False),
        ("a/3.json", 3, True),
        ("again.json", 3, False),
    ]
    assert "Turn 2" in fates[1]["message"]
    again = send(phone, ("first.txt", RECORD))
    assert (again.status_code, again.json["new"], again.json["id"], again.json["status"]) == (201, False, 2, "Ann wins")


def test_a_record_that_fits_several_games_is_told_its_game(join):
    assert "several games" in send(join(), ("a.txt", b"1 resign")).json["message"]
    assert send(join(), ("a.txt", b"1 resign"), game="pharaoh").json["game"]["id"] == "pharaoh"


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (lambda: zipped({"a.txt": RECORD})[:-30], "damaged"),
        (lambda: zipped({}), "no files"),
        (lambda: zipped({f"{n}.txt": b"" for n in range(5001)}), "at most 5,000"),
        (
            lambda: zipped({"a.txt": RECORD}).replace(len(RECORD).to_bytes(4, "little"), b"\0\0\0\x7f"),
            "limit of 200 MB",
        ),
        (lambda: zipped({"a.txt": RECORD}, zipfile.ZIP_BZIP2), "unusual compression"),
    ],
)
def test_a_bad_zip_file_is_refused_by_its_cause(join, store, archive, cause):
    assert cause in send(join(), ("a.zip", archive())).text
    assert store.newest() == 0


@pytest.mark.parametrize(
    ("game", "field", "fault"),
    [("looney-ludo", "tiles", "board"), ("looney-ludo", "standing", "pieces"), ("ice-towers", "towers", "pieces")],
)
def test_a_position_that_cannot_exist_is_refused_by_its_event_and_field(join, game, field, fault):
    file = saved(phone := join(), game)
    file["events"][0]["state"]["state"][field].pop()
    message = send(phone, ("a.json", json.dumps(file).encode())).json["message"]
    assert all(part in message for part in ("event 0", f"its {fault}", f"`{field}`")), message


def test_a_puzzle_that_is_set_with_part_of_the_pieces_comes_back(join):
    record = b"game: volcano\nposition: k1 k1 w1 w1 w1 / - - - - - / - - - - - / - - - - - / k1 - r1 - -; y2; -\na1-b1"
    send(phone := join(), ("a.txt", record))
    assert send(phone, ("a.json", phone.get("/api/matches/1/export").data)).status_code == 201
