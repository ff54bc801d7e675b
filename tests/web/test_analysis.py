"""What the analysis board is sent, and who may have it."""

import io
from itertools import islice
from random import Random

import pytest

from referee.matches.records import export_record
from referee.people import Seat
from rules import records, registry
from simulator.players import play_out
from web.match_answers import AnalysedPosition, Judgement, MoveListView

# Level on points, so whoever empties their zone wins. The first player could have, by a4-b5.
MISSED_WIN = (
    "game: martian-chess\nposition: ..../..../..../...1/1.../..../..../....\nNames: South, North\na4-b3\nd5-c4\n"
)


def begun(services, game, **terms):
    match = services.library.start(registry.find(game).start(), [Seat("South"), Seat("North")], **terms)
    return match, f"/api/matches/{match.id}"


def play(phone, path, *actions):
    for action in actions:
        answer = phone.post(f"{path}/actions", json={"revision": phone.get(path).json["revision"], "action": action})
        assert answer.status_code == 200, answer.json


def imported(phone, text):
    return f"/api/matches/{phone.post('/api/imports', data={'file': (io.BytesIO(text.encode()), 'a.txt')}).json['id']}"


@pytest.mark.slow
@pytest.mark.parametrize("game", registry.games().values(), ids=list(registry.games()))
def test_every_game_is_listed_as_its_record_is_and_can_be_played_on_from_any_turn(join, services, game):
    actions = list(islice(play_out(game.start(), Random(1)), 12))
    phone, record = join(), records.write_record(game, game.setup(), 0, actions)
    match = services.library.match(int((path := imported(phone, record)).split("/")[-1]))
    replay = records.replay(game, record)
    while not (state := match.now.position).outcome():
        phone.put(f"{path}/seats/{(seat := state.playing()[0])}", json={})
        play(phone, path, f"{seat} resign")

    listed = phone.get(f"{path}/analysis").json
    assert MoveListView().validate(listed) == {}
    whole = listed["turns"][1 : replay.turns + 1 - replay.mid_turn]
    assert [(turn["number"], turn["actions"]) for turn in whole] == [
        (number, list(map(str, turn))) for number, turn in enumerate(replay.played[: len(whole)], 1)
    ]
    line = ";".join(map(str, actions))
    varied = phone.get(f"{path}/analysis/0", query_string={"line": line}).json
    assert AnalysedPosition().validate(varied) == {}
    assert varied["variation"][: len(whole)] == whole
    assert varied["over"] or varied["legal"]["actions"] or varied["legal"]["may_roll"]
    new = phone.post(f"{path}/analysis/0/matches", json={"line": str(actions[0])}).json["match"]
    assert services.library.match(new).now.position.actors()


def test_the_numbers_are_the_records_after_steps_a_takeback_and_a_resignation(join, services):
    (match, path), host = begun(services, "homeworlds"), join(services.auth.host_code)
    for turn in ("homeworld b1 y2 g3", "homeworld b3 y2 g3", "build g1 Player1", "build g1 Player2", "pass"):
        assert host.post(f"{path}/turn", json={"revision": match.now.revision, "text": turn}).status_code == 200
    host.post(f"{path}/undo", json={"revision": match.now.revision})
    play(host, path, "1 sacrifice g1 Player1")
    assert [turn["finished"] for turn in host.get(f"{path}/analysis").json["turns"][-2:]] == [True, False]
    play(host, path, "1 build g1 Player1", "1 resign")
    turns = host.get(f"{path}/analysis").json["turns"][1:]
    replay = records.replay(match.game, export_record(match))
    assert [turn["number"] for turn in turns] == [1, 2, 3, 4, 5, 6]
    assert [turn["notation"] for turn in turns[:5]] == [
        before.write_turn(turn) for before, turn in zip(replay.states, replay.played[:5], strict=False)
    ]
    assert turns[4]["words"].startswith("South sacrifices") and turns[5]["words"] == "South resigns."


def test_a_correction_is_listed_with_no_number(join, services):
    (match, path), phone = begun(services, "martian-chess"), join()
    play(phone, path, "1 move c3 d4")
    phone.post(f"{path}/correction", json={"revision": match.now.revision, "turn": 1})
    play(phone, path, "1 move d4 c3")
    turns = phone.get(f"{path}/analysis").json["turns"]
    assert [(turn["number"], turn["notation"]) for turn in turns[1:]] == [(1, "c3-d4"), (None, ""), (2, "d4-c3")]
    assert phone.get(f"{path}/analysis/3?line=2 move b6 a5").json["variation"][0]["number"] == 3


def test_a_variation_leaves_the_match_alone_and_bad_ones_say_why(join, services):
    (match, path), phone = begun(services, "martian-chess"), join()
    before = match.now
    assert phone.get(f"{path}/analysis/0?line=1 move c3 d4").json["status"] == "North to play"
    assert "diagonally" in phone.get(f"{path}/analysis/0/objection?start=c3&end=c4").json["rule"]
    refused = {
        "0?line=1 move c3 c4": (422, "diagonally"),
        "0?line=dance": (400, "not an action"),
        "0?roll=true": (400, "nothing to roll"),
        "7": (404, "no position 7"),
        f"0?line={'1 move c3 d4;' * 301}": (413, "at most 300"),
    }
    for query, (status, words) in refused.items():
        answer = phone.get(f"{path}/analysis/{query}")
        assert answer.status_code == status and words in answer.json["message"]
    assert match.now is before

    _, path = begun(services, "pharaoh")
    assert phone.get(f"{path}/analysis/0?roll=true").json["variation"][0]["actions"][0].startswith("0 roll")


def test_a_live_game_is_analysed_only_by_those_who_may_have_hints(join, services):
    south, north, onlooker = join(), join(), join()

    def allowed(**terms):
        _, path = begun(services, "martian-chess", **terms)
        south.put(f"{path}/seats/1", json={})
        north.put(f"{path}/seats/2", json={})
        found = [phone.get(f"{path}/analysis/0").status_code == 200 for phone in (south, north, onlooker)]
        assert found == [phone.get(path).json["may_analyse"] for phone in (south, north, onlooker)]
        play(north, path, "2 resign")
        assert onlooker.get(f"{path}/analysis").status_code == 200
        return found

    assert allowed() == [True, True, True]
    assert allowed(hints=[1]) == [True, False, False]
    assert allowed(hints=[]) == allowed(rated=True) == [False, False, False]


def test_a_secret_is_shown_only_once_the_result_counts_and_is_chosen_again_to_play_on(join, services):
    (match, path), south, host = begun(services, "pyramid-sham-bo"), join(), join(services.auth.host_code)
    south.put(f"{path}/seats/1", json={})
    play(south, path, "1 throw rock")
    assert {phone.get(f"{path}/analysis").status_code for phone in (south, host)} == {403}
    play(south, path, "1 resign")
    assert "rock" in host.get(f"{path}/analysis").text
    new = host.post(f"{path}/analysis/0/matches", json={"line": "1 throw rock"}).json["match"]
    assert services.library.match(new).now.position.secret_holders() == set()
    host.post(f"{path}/undo", json={"revision": match.now.revision})
    assert host.get(f"{path}/analysis").status_code == 403


@pytest.mark.slow
def test_the_judgement_draws_the_better_move_and_in_a_live_game_is_logged_as_a_hint(join, services):
    phone = join()
    path = imported(phone, MISSED_WIN)
    found = phone.post(f"{path}/analysis/judgement").json
    assert Judgement().validate(found) == {}
    assert found["prospects"] == [[1, 0], [0, 1], [0, 1]]
    [point] = found["turning_points"]
    assert (point["at"], point["text"], point["better"]["notation"]) == (0, "South had a win and let it go.", "a4-b5")
    assert [[tap["place"] for tap in run] for run in point["taps"]] == [["a4", "b5"]]
    assert phone.get(f"{path}/review").json[0].startswith("Turn 1: South had a win")
    assert "is over in this position" in phone.post(f"{path}/analysis/2/matches", json={}).json["message"]

    _, path = begun(services, "martian-chess")
    play(phone, path, "1 move c3 d4")
    phone.post(f"{path}/analysis/judgement")
    assert phone.get(path).json["recent"][-1]["text"] == "South takes a hint."
