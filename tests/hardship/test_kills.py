"""The short form of tests/bench/kills.py."""

import os
import signal
import sys

import pytest

from tests.bench.kills import tally
from tests.hardship.interrupting import RESIDENT, Target
from tests.hardship.scene import WRITES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it aims with Linux's timers")


@pytest.mark.parametrize("kind", [*WRITES, RESIDENT])
def test_a_killed_write_is_whole_or_absent(scene, kind):
    counted = tally(Target(scene, kind), 1, kind, signal.SIGKILL)
    assert (counted["killed before it finished"], counted["faults"]) == (1, 0)


@pytest.mark.parametrize("kind", ["import", "rewind"])
def test_so_is_one_that_ctrl_c_stops(scene, kind):
    counted = tally(Target(scene, kind), 2, kind, signal.SIGINT)
    assert (counted["killed before it finished"], counted["faults"]) == (2, 0)


def test_the_next_snapshot_removes_what_a_killed_one_left(scene):
    old, fresh = (scene.ann.cwd / f".new.snapshot.{digit * 8}.partial" for digit in "01")
    old.touch()
    fresh.touch()
    os.utime(old, (0, 0))
    assert scene.run("snapshot").code == 0
    assert (old.exists(), fresh.exists()) == (False, True)
