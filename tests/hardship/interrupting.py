"""Sending a signal to a process in the middle of its write, and judging what it left.

A rehearsal notes each step of the write: a transaction begun or committed, a file opened, renamed or
removed, git started. A trial then sets a kernel timer at one of the steps, for some moment before the next,
so the signal also lands inside SQLite and however busy the machine is.
"""

import ctypes
import os
import re
import sys
import time
from contextlib import nullcontext
from itertools import count, pairwise

import apsw

from tests.bundle.people import files_in
from tests.hardship.forking import resident

RESIDENT = "resident process"
_WRITING_SQL = re.compile(r"BEGIN IMMEDIATE|VACUUM|pragma .*(rekey|wal_checkpoint)", re.IGNORECASE)
_FILE_EVENTS = ("os.rename", "os.remove", "os.rmdir", "os.chmod", "subprocess.Popen")
_CHANGE_NO_CONTENT = ("key rotate", "fsck --repair")
_LAST_STEP_SECONDS = 0.03


def _at_each_step(act):
    def watch(connection):
        def statement(cursor, sql, bindings):
            writing = connection.txn_state() == apsw.SQLITE_TXN_WRITE
            if _WRITING_SQL.match(sql) or (writing and sql == "COMMIT"):
                act()
            return True

        connection.exec_trace = statement

    def audit(event, details):
        opened = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR) and details[0] != os.devnull
        if event in _FILE_EVENTS or (opened and not isinstance(details[0], int)):
            act()

    apsw.connection_hooks.append(watch)
    sys.addaudithook(audit)


def _signal_in(seconds, number):
    libc, timer = ctypes.CDLL(None), ctypes.c_void_p()
    event = (ctypes.c_int * 16)(0, 0, number, 0)
    assert libc.timer_create(time.CLOCK_MONOTONIC, event, ctypes.byref(timer)) == 0
    when = (ctypes.c_long * 4)(0, 0, *divmod(int(seconds * 1e9) + 1, 10**9))
    assert libc.timer_settime(timer, 0, when, None) == 0


class Target:
    """One kind of write in a scene."""

    def __init__(self, scene, kind):
        self.scene, self.kind = scene, kind
        self.name = "remember" if kind == RESIDENT else kind
        scene.reset()
        self.before = self._state()
        reading, writing = os.pipe()
        result = self._run(lambda: os.write(writing, b"%f " % time.process_time()))[0]
        assert result.code == 0, result
        os.close(writing)
        with open(reading, "rb") as noted:
            times = list(map(float, noted.read().split()))
        self.gaps = [later - earlier for earlier, later in pairwise(times)] + [_LAST_STEP_SECONDS]
        self.after = self._state()
        assert (self.before == self.after) == (kind in _CHANGE_NO_CONTENT), "the write cannot be seen"

    def interrupt(self, chance, number):
        """Returns the result of the process that the signal was for, and whether the write is there."""
        step, steps = chance.randrange(len(self.gaps)), count()
        delay = chance.random() * self.gaps[step]
        self.scene.reset()
        result, struck = self._run(lambda: next(steps) == step and _signal_in(delay, number))
        assert "Traceback" not in result.err, result.err
        if self.kind == "purge" and "cut short" in self.scene.ann.attempt("fsck").out:
            # The memory is gone and the file is not yet rewritten. Asking again sees to that.
            assert self.scene.run("purge").code == 3
        checked = self.scene.ann.attempt("fsck")
        assert checked.code == 0, checked
        found = self._state()
        if result.code == 0 and self.kind != "hook":
            assert found == self.after, (result, found[0])
        elif self.kind in ("export", "sync"):
            # Files are replaced one by one, and the next run finishes the job.
            assert found[0] in (self.before[0], self.after[0]), found
            assert all(content in self._either(path) for path, content in found[1].items()), found
        else:
            assert found in (self.before, self.after), (found[0], sorted(found[1]))
        if found != self.after or self.kind in ("export", "sync", *_CHANGE_NO_CONTENT):
            again = self.scene.run(self.name)
            assert again.code == 0 and self._state() == self.after, (again, self._state())
        return struck, found == self.after

    def _run(self, act):
        def prepare():
            _at_each_step(act)

        relayed = self.kind == RESIDENT
        with resident(self.scene.ann, prepare) if relayed else nullcontext(self.scene.ann) as driver:
            result = self.scene.run(self.name, None if relayed else prepare, driver)
            served = relayed and driver.json("daemon", "status")["running"]
        assert result.code == 0 or not relayed, result
        return result, (not served if relayed else result.code != 0)

    def _either(self, path):
        return self.before[1].get(path), self.after[1].get(path)

    def _state(self):
        """The store, the files, and how many commits the shared repository has."""
        ann = self.scene.ann
        memory = self.scene.memory()
        files = {
            path: _without_what_varies(path, content)
            for path, content in files_in(ann.cwd).items()
            if not re.search(r"(^|/)\.[^/]*\.partial", path)
        }
        pushed = self.kind == "sync" and ann.git("-C", "../shared.git", "rev-list", "--count", "main")
        return (memory, ann.json("config", "get", "recall.k")), files, pushed


def _without_what_varies(path, content):
    if path.endswith(".snapshot"):
        return len(content) > 0
    return re.sub(rb"[0-9a-f]{12,}|\d{4}-\d\d-\d\dT[\d:.]+", b"", content)
