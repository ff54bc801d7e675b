import queue

import pytest

from icewatch import diagnostics, mdns
from icewatch.mdns import announced
from icewatch.settings import Settings
from web.lan import lan_addresses

CLUB = ("club.local.", 8000, ["192.168.1.7"])


def test_the_name_follows_the_machine_from_no_network_to_one_and_then_another(lan):
    addresses = []
    with announced("club", 8000, lambda: addresses):
        addresses = ["127.0.0.2"]
        assert lan.said.get(timeout=5) == ("club.local.", 8000, ["127.0.0.2"])
        addresses = ["127.0.0.3"]
        assert [lan.said.get(timeout=5) for _ in range(2)] == ["goodbye", ("club.local.", 8000, ["127.0.0.3"])]
    assert lan.said.get(timeout=5) == "goodbye"


@pytest.mark.parametrize(
    "rival", [{"hosts": {"club.local.": ["192.168.1.9"]}}, {"services": {"club._http._tcp.local."}}]
)
def test_a_name_that_is_taken_is_reported_once_and_announced_when_it_is_free(lan, caplog, rival):
    def addresses():
        looks.append(lan.said.empty())
        if len(looks) == 5:
            vars(lan).update(hosts={}, services=set())
        return lan_addresses()

    looks = []
    vars(lan).update(rival)
    with announced("club", 8000, addresses):
        assert lan.said.get(timeout=5) == CLUB
    assert looks[:5] == [True] * 5
    assert caplog.text.count("already called club.local") == 1


def test_the_name_is_given_up_to_a_host_that_turns_up_with_it(lan):
    with announced("club", 8000, lan_addresses):
        assert lan.said.get(timeout=5) == CLUB
        lan.hosts["club.local."] = ["192.168.1.7", "192.168.1.9"]
        assert lan.said.get(timeout=5) == "goodbye"


def test_this_machines_own_host_name_is_no_rival(lan):
    lan.hosts["club.local."] = ["192.168.1.7", "127.0.0.1"]
    with announced("club", 8000, lan_addresses):
        assert lan.said.get(timeout=5) == CLUB


def test_a_failed_announcement_is_tried_again(lan, caplog):
    lan.failures += [OSError("No such device")] * 3
    with announced("club", 8000, lan_addresses):
        assert lan.said.get(timeout=5) == CLUB
    assert caplog.text.count("could not be announced") == 1


def test_no_name_no_announcement(lan):
    with announced("", 8000, lan_addresses), pytest.raises(queue.Empty):
        lan.said.get(timeout=0.1)


def test_a_second_pi_is_given_a_name_of_its_own(lan):
    assert mdns.free_name("icewatch") == "icewatch"
    lan.hosts |= {"icewatch.local.": ["192.168.1.9"], "icewatch-2.local.": ["192.168.1.10"]}
    assert mdns.free_name("icewatch") == "icewatch-3"


def test_doctor_names_the_machine_that_has_our_name(lan):
    settings = Settings(host="127.0.0.1", port=0, name="club")
    assert "club.local" not in diagnostics.network(settings).found
    lan.hosts["club.local."] = ["192.168.1.9"]
    assert "192.168.1.9 is already called club.local" in diagnostics.network(settings).found


def test_the_card_does_not_send_its_codes_to_another_machine_of_our_name(lan, icewatch, tmp_path):
    (tmp_path / "settings.toml").write_text('data = "data"\nname = "club"\n')
    lan.hosts["club.local."] = ["192.168.1.9"]
    ran = icewatch("card", "--json")
    links = [ran.lines[0][link].partition("/?code=")[0] for link in ("join", "host")]
    assert links == ["http://192.168.1.7:8000", "https://192.168.1.7:8443"]
    assert "already called club.local" in ran.complaints[0]
