"""A phone as the camera, in Chromium, at an address that is not loopback: browsers trust loopback, which hides much."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from benchmarks.browser import HOW_TO_GET_ONE, find_chromium
from tests.web.phone_on_a_stand import ADDRESS

OWN_NETWORK = ["unshare", "--map-root-user", "--net", "sh", "-c"]
SET_UP = f"PATH=$PATH:/usr/sbin:/sbin; ip link set lo up && ip address add {ADDRESS}/32 dev lo"


@pytest.mark.slow
def test_a_phone_is_paired_and_aimed_and_follows_a_whole_game_through_a_reload_and_a_restart(tmp_path):
    if not find_chromium():
        pytest.skip(HOW_TO_GET_ONE)
    if not shutil.which("unshare"):
        pytest.skip("a network namespace is made with `unshare`, which only Linux has")
    if (tried := subprocess.run([*OWN_NETWORK, SET_UP], capture_output=True, text=True)).returncode:
        pytest.skip(f"no network namespace can be made here: {tried.stderr.strip()}")
    evening = [*OWN_NETWORK, f'{SET_UP} && exec "$@"', "sh", sys.executable, "-m", "tests.web.phone_on_a_stand"]
    with subprocess.Popen([*evening, tmp_path], start_new_session=True) as process:
        try:
            assert process.wait(timeout=600) == 0
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
