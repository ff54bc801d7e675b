"""The installer's steps and the hotspot's service, with shell functions in place of all that would change a machine."""

import subprocess
import sys
from pathlib import Path

import pytest

SETUP = Path(__file__).parents[2] / "hardware" / "setup"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="These scripts are for Linux.")

# The file `active` names the profile that has the radio. As in NetworkManager, nothing replaces it unasked.
STAND_INS = r"""
nmcli() {
  echo "nmcli $*" >>calls
  case "$*" in
    "connection show icewatch-hotspot") [[ -e profile ]] ;;
    "connection add "* | "connection modify "*) echo "$*" >>profile ;;
    *GENERAL.DEVICES*) [[ $(<active) != hotspot ]] || echo wlan0 ;;
    *"UUID,TYPE,AUTOCONNECT connection show") printf '%s\n' $PROFILES ;;
    *802-11-wireless.mode*" hotspot") echo ap ;;
    *802-11-wireless.mode*) echo infrastructure ;;
    *"connection up icewatch-hotspot") echo hotspot >active ;;
    *"connection up uuid "*) echo none >active; [[ ${!#} == "$IN_RANGE" ]] && echo "${!#}" >active ;;
    *) echo "Unknown: nmcli $*" >&2; return 2 ;;
  esac
}
iw() {
  case "$*" in
    "reg get") printf 'global\ncountry %s: DFS-UNSET\n\nphy#0\ncountry 99: DFS-UNSET\n' "$COUNTRY" ;;
    "dev wlan0 station dump") [[ " $PHONE_AT " != *" $minute "* ]] || echo "Station 02:00:00:00:00:01 (on wlan0)" ;;
  esac
}
systemctl() { echo "systemctl $*" >>calls; }
sleep() { ((++minute <= MINUTES)); }
"""
INSTALLER = f"""
source '{SETUP}/install.sh'
home=$PWD units=$PWD release=$PWD
for step in check install_packages install_release write_settings print_card install_service sync; do
  eval "$step() {{ echo $step >>calls; }}"
done
"""
PROFILES = "hotspot:802-11-wireless:yes wired:802-3-ethernet:yes cafe:802-11-wireless:no"
HOME = f"{PROFILES} club:802-11-wireless:yes home:802-11-wireless:yes"


@pytest.fixture
def pi(tmp_path):
    def run(script, **given):
        usual = {"PATH": "/usr/bin:/bin", "COUNTRY": "GB", "PROFILES": HOME, "IN_RANGE": "", "PHONE_AT": ""}
        command = ["bash", "-c", f"minute=0\n{STAND_INS}{script}"]
        return subprocess.run(command, cwd=tmp_path, env=usual | given, capture_output=True, text=True, timeout=20)

    (tmp_path / "calls").touch()
    return run


def test_with_no_wifi_country_the_hotspot_is_refused_before_icewatch_is_installed(pi, tmp_path):
    ran = pi(f"{INSTALLER}main --hotspot", COUNTRY="00")
    assert (ran.returncode, "do_wifi_country" in ran.stderr) == (2, True)
    assert "install_release" not in (tmp_path / "calls").read_text()
    assert pi(f"{INSTALLER}main", COUNTRY="00").returncode == 0
    assert [file.name for file in tmp_path.iterdir()] == ["calls"]


@pytest.mark.parametrize("upgrade", [False, True])
def test_a_new_or_old_hotspot_has_no_protected_management_frames_and_a_way_home(pi, tmp_path, upgrade):
    if upgrade:
        (tmp_path / "profile").touch()
    ran = pi(f"{INSTALLER}main {'' if upgrade else '--hotspot'}")
    assert (ran.returncode, ran.stderr) == (0, "")
    profile = (tmp_path / "profile").read_text()
    assert ("wifi-sec.pmf disable" in profile, "wifi-sec.psk" in profile) == (True, not upgrade)
    assert "enable icewatch-hotspot.service" in (tmp_path / "calls").read_text()
    assert "/opt/icewatch/leave-hotspot.sh" in (tmp_path / "icewatch-hotspot.service").read_text()
    assert (tmp_path / "leave-hotspot.sh").stat().st_mode & 0o777 == 0o755


def test_new_settings_take_the_name_that_is_free_and_old_ones_stay(pi, tmp_path):
    script = f"""
    source '{SETUP}/install.sh'
    release=none
    as_user() {{ case "$*" in *usual_file*) echo settings ;; *free_name*) echo "$FREE" ;; *) "$@" ;; esac; }}
    write_settings
    """
    assert [pi(script, FREE=name).returncode for name in ("icewatch-2", "icewatch-3")] == [0, 0]
    assert '\nname = "icewatch-2"\n' in (tmp_path / "settings").read_text()


@pytest.mark.parametrize(
    ("start", "given", "end", "tried"),
    [
        ("hotspot", {"IN_RANGE": "home"}, "home", ["club", "home"]),
        ("hotspot", {}, "hotspot", ["club", "home", "icewatch-hotspot"]),
        ("hotspot", {"IN_RANGE": "home", "PHONE_AT": "4"}, "hotspot", []),
        ("hotspot", {"PROFILES": PROFILES}, "hotspot", []),
        ("home", {"IN_RANGE": "club"}, "home", []),
    ],
    ids=["home is back", "away", "a phone was on it lately", "no home", "at home"],
)
def test_the_pi_leaves_an_idle_hotspot_for_a_network_that_it_knows(pi, tmp_path, start, given, end, tried):
    (tmp_path / "active").write_text(start)
    ran = pi(f"source '{SETUP}/leave-hotspot.sh'", MINUTES="8", **given)
    assert (ran.returncode, ran.stderr, (tmp_path / "active").read_text().strip()) == (0, "", end)
    calls = (tmp_path / "calls").read_text().splitlines()
    assert [call.split()[-1] for call in calls if "connection up" in call] == tried
