"""What goes wrong on a machine. Each is a context that gives what a new process must do to feel it."""

import ctypes
import os
import resource
import shutil
import subprocess
from contextlib import contextmanager
from datetime import timedelta

import pytest

from memctl.model.caller import Caller

_DROP_BOUND, _DAC_OVERRIDE, _CAPABILITIES_V3 = 24, 1, 0x20080522


@contextmanager
def full_disk(scene, free):
    """A real one where this user may mount, and otherwise a limit on the size of files."""
    if subprocess.run(["sh", "-c", 'mount -t tmpfs scene "$0"', scene.root], capture_output=True).returncode:
        yield lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (free, free))
        return
    try:
        scene.reset()
        size = shutil.disk_usage(scene.root).used + free
        subprocess.run(["mount", "-o", f"remount,size={size}", scene.root], check=True)
        yield None
        shutil.copytree(
            scene.root, left := scene.root.with_name("left"), ignore=shutil.ignore_patterns("socket")
        )
    finally:
        subprocess.run(["umount", "--lazy", scene.root], check=True)
    shutil.rmtree(scene.root)
    left.rename(scene.root)


@contextmanager
def read_only(folder):
    modes = {path: path.stat().st_mode for path in (folder, *folder.rglob("*"))}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        yield _obey_permissions
    finally:
        for path, mode in modes.items():
            if path.exists():
                path.chmod(mode)


def _obey_permissions():
    """Root gives up its rights, for git too. Another user could not read a Python under root's home."""
    if os.geteuid() == 0:
        libc = ctypes.CDLL(None)
        libc.prctl(_DROP_BOUND, _DAC_OVERRIDE, 0, 0, 0)
        assert libc.capset((ctypes.c_uint32 * 2)(_CAPABILITIES_V3, 0), (ctypes.c_uint32 * 6)()) == 0


@contextmanager
def replaced(path, content):
    """With None the file is gone."""
    kept = path.read_bytes()
    path.unlink() if content is None else path.write_bytes(content)
    yield None
    assert (path.read_bytes() if path.exists() else None) == content, "the file was written to"
    path.write_bytes(kept)


def set_clock_back(days=400):
    now = Caller.now
    pytest.MonkeyPatch().setattr(Caller, "now", lambda caller: now(caller) - timedelta(days=days))


def close_pipe(number=1):
    reading, writing = os.pipe()
    os.close(reading)
    os.dup2(writing, number)


def fill_output():
    os.dup2(os.open("/dev/full", os.O_WRONLY), 1)
