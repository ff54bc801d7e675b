"""Single pictures from another renderer: as a first photo, a score, a resume, and the wrong game."""

import functools
import json

import pytest

from referee.positions.recognise import likeliest_setup
from referee.scoring import score
from referee.tracking import Kind, Tracker
from rules import registry
from vision.photos import load_photo
from vision.reader import Reader

pytestmark = pytest.mark.slow
HOMEWORLDS, TOWERS = registry.find("homeworlds"), registry.find("ice-towers")


@pytest.fixture(scope="module")
def read(shared):
    reader = Reader()
    return functools.cache(lambda name: reader.read(load_photo(shared / f"renders/{name}.jpg"), prints=False).table)


def truth(shared, name):
    return json.loads((shared / f"renders/{name}.json").read_text())


def systems(position):
    return sorted(system.split(" ", 1)[1] for system in position.split("; "))


@pytest.mark.parametrize("name", ["homeworlds-03", "homeworlds-05", "homeworlds-08"])
def test_a_game_is_filed_whole_and_resumes_from_the_same_photo(shared, read, name):
    filed = Tracker(HOMEWORLDS, HOMEWORLDS.setup())
    filed.see(read(name))
    assert systems(filed.state.position()) == systems(truth(shared, name)["position"])
    assert Tracker(HOMEWORLDS, HOMEWORLDS.setup(), filed.state).see(read(name)) == []


@pytest.mark.parametrize("other", ["empty-01", "towers-09"])
def test_a_photo_of_something_else_changes_nothing(read, other):
    tracker = Tracker(HOMEWORLDS, HOMEWORLDS.setup())
    tracker.see(read("homeworlds-01"))
    position = tracker.state
    assert [event.kind for event in tracker.see(read(other))] == [Kind.WAITING]
    assert [event.kind for event in tracker.see(read("homeworlds-01"))] == [Kind.CLEARED]
    assert tracker.state == position


def test_another_game_gets_no_score_and_the_reason(read):
    scoring = score(TOWERS, [read("homeworlds-01")])
    assert (scoring.scores, scoring.winners) == (None, ())
    assert scoring.doubts[0].text.startswith("This does not look like Ice Towers")


@pytest.mark.parametrize("name", ["towers-01", "spares-towers-a"])
def test_a_score_and_a_first_photo_agree_and_leave_out_spare_trees(shared, read, name):
    tracker = Tracker(TOWERS, likeliest_setup(TOWERS, read(name)))
    tracker.see(read(name))
    in_the_match = {tracker.state.name(seat).lower(): points for seat, points in tracker.state.scores().items()}
    assert in_the_match == score(TOWERS, [read(name)]).scores == truth(shared, name)["scores"]
    assert score(TOWERS, [read(name)] * 2).scores == in_the_match
