"""What the camera read, exported by the host and replayed."""

import gzip

import pytest

from referee.matches.readings import replayed
from rules.errors import Refused
from tests.web.test_api import start, upload


@pytest.mark.slow
def test_the_readings_of_a_finished_match_replay_to_the_same_verdicts(join, services, photographs):
    host = join(services.auth.host_code)
    path = start(host)
    for name in ("opening", "moved", "fouled", "moved"):
        view = upload(host, f"{path}/photo", photographs[name]).json
    assert "once the game is over" in host.get(f"{path}/readings").json["message"]
    assert host.post(f"{path}/actions", json={"action": "2 resign", "revision": view["revision"]}).status_code == 200
    assert join().get(f"{path}/readings").status_code == 403
    report = host.get(f"{path}/readings").data
    replay = [(reading.said, tuple(event.text for event in events)) for reading, events in replayed(report)]
    assert all(then == now for then, now in replay)
    assert [len(then) for then, _ in replay] == [1] * 4 and "A Drone moves" in replay[2][0][0]


@pytest.mark.parametrize(
    "file", [b"text", gzip.compress(b'{"version": 1, "body": {}}', mtime=0), gzip.compress(b"{}", mtime=0)[:-9]]
)
def test_another_file_is_refused(file):
    with pytest.raises(Refused, match="not a report of readings"):
        list(replayed(file))
