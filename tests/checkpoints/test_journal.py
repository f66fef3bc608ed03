import os
import shutil
import signal
import sys
from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.checkpoints.workspaces import git, listed, said, state, write
from tests.driver import eventually

STEPS = {"os.rename", "os.mkdir", "os.rmdir", "os.remove", "os.chmod", "os.symlink"}


def killed_at(step, memctl, *arguments, when=lambda event, details: event in STEPS):
    """Runs a command in a child that is killed just before its nth change to a file. False if it finished."""
    if (child := os.fork()) == 0:
        seen = count(1)

        def watch(event, details):
            if when(event, details) and next(seen) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            sys.addaudithook(watch)
            os._exit(memctl.attempt(*arguments).code)
        finally:
            os._exit(99)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL)
    return code != 0


def whole(memctl):
    texts = memctl.texts()
    return state(memctl.cwd), texts, said(memctl)


@pytest.fixture
def sides(repo):
    write(repo.cwd, {"thing": "a file"})
    (repo.cwd / "link").symlink_to("app.py")
    repo.run("session", "add", "s1", "First")
    repo.run("checkpoint", "start")
    before = whole(repo)
    shutil.rmtree(repo.cwd / "docs")
    (repo.cwd / "thing").unlink()
    (repo.cwd / "link").unlink()
    write(repo.cwd, {"app.py": "edited", "docs": "a file now", "thing/inner": "in a folder now"})
    repo.remember("Learned later")
    repo.run("session", "add", "s1", "Second")
    return before, whole(repo)


@pytest.mark.parametrize("command", ["rewind", "undo"])
def test_a_kill_at_any_step_leaves_one_state_or_the_other(repo, sides, command):
    rewind = ("rewind", "start", "--yes")
    start, end = sides if command == "undo" else sides[::-1]
    outcomes = []
    for step in count(1):
        if whole(repo) != start:
            repo.run(*(rewind if command == "undo" else ("undo",)))
        if not killed_at(step, repo, *(("undo",) if command == "undo" else rewind)):
            break
        outcomes.append(whole(repo))
        assert outcomes[-1] in sides, step
    assert whole(repo) == end and repo.json("fsck")["ok"]
    assert outcomes.count(start) > 10 and outcomes.count(end) > 3


def moves_in(name):
    return lambda event, details: event == "os.rename" and os.fsencode(details[1]).endswith(name)


def test_putting_back_can_be_killed_too(repo, sides):
    for step in count(1):
        assert killed_at(1, repo, "rewind", "start", "--yes", when=moves_in(b"/thing"))
        again = killed_at(step, repo, "list")
        assert whole(repo) == sides[1], step
        if not again:
            break
    assert step > 10


def test_a_file_that_matches_neither_state_is_kept(repo, sides):
    assert killed_at(1, repo, "rewind", "start", "--yes", when=moves_in(b"/thing"))
    write(repo.cwd, {"app.py": "typed after the crash"})
    told = repo.run("status").err
    assert "everything was put back" in told and "app.py.before-rewind" in told
    assert (repo.cwd / "app.py").read_text() == "typed after the crash"
    (repo.cwd / "app.py.before-rewind").replace(repo.cwd / "app.py")
    assert whole(repo) == sides[1]


def test_if_the_staging_folder_is_cleaned_away_it_says_so_and_the_saved_checkpoint_serves(repo, sides):
    assert killed_at(1, repo, "rewind", "start", "--yes", when=moves_in(b"/thing"))
    shutil.rmtree(next(repo.cwd.glob(".memctl-rewind-*")))
    assert "may be missing" in repo.run("status").err
    repo.run("rewind", listed(repo)[0]["id"], "--yes")
    assert whole(repo) == sides[1]


def test_read_only_mode_only_says_that_a_rewind_is_unfinished(repo, sides):
    assert killed_at(1, repo, "rewind", "start", "--yes", when=moves_in(b"/thing"))
    midway = state(repo.cwd)
    assert "cannot be settled yet" in repo.using(MEMCTL_READ_ONLY="1").run("list").err
    assert state(repo.cwd) == midway


def test_the_resident_process_settles_it_too(repo, sides):
    served = repo.using(MEMCTL_NO_DAEMON="0")
    try:
        served.process("recall", "anything")
        eventually(lambda: served.json("daemon", "status")["running"])
        assert killed_at(1, repo, "rewind", "start", "--yes", when=moves_in(b"/thing"))
        told = served.using(PYTHONPROFILEIMPORTTIME="1").process("recall", "anything").err
        assert "everything was put back" in told and "memctl.relay" in told and "memctl.cli" not in told
        assert state(repo.cwd) == sides[1][0]
    finally:
        served.run("daemon", "stop")


paths = st.lists(st.sampled_from("abc"), min_size=1, max_size=3).map("/".join)
edits = st.lists(
    st.tuples(st.sampled_from(["write", "write", "delete", "rename", "link", "chmod"]), paths, paths),
    max_size=7,
)


def make_room(root, path):
    """Whatever is in the way goes, so files become folders and folders files."""
    for each in [*reversed(path.relative_to(root).parents[:-1]), path]:
        if (root / each).is_symlink() or (root / each).is_file():
            (root / each).unlink()
    shutil.rmtree(path, ignore_errors=True)
    path.parent.mkdir(parents=True, exist_ok=True)


def apply(root, changes):
    for kind, name, other in changes:
        path = root / name
        present = name in state(root)
        if kind == "rename" and present:
            path.rename(root.parent / "moving")
            make_room(root, root / other)
            (root.parent / "moving").rename(root / other)
        elif kind == "chmod" and present and not path.is_symlink() and path.is_file():
            path.chmod(path.stat().st_mode ^ 0o111)
        else:
            make_room(root, path)
            if kind == "link":
                path.symlink_to(other)
            elif kind != "delete":
                path.write_text(other)
    for name in sorted(state(root), reverse=True):
        if not (root / name).is_symlink() and (root / name).is_dir() and not any((root / name).iterdir()):
            (root / name).rmdir()


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(edits, edits, st.booleans())
def test_any_edits_are_rewound_and_undone(offline, tmp_path_factory, first, second, tracked):
    memctl = offline.using(cwd=tmp_path_factory.mktemp("case") / "work")
    apply(memctl.cwd, first)
    if tracked:
        git(memctl.cwd, "init")
        git(memctl.cwd, "add", ".")
    before = state(memctl.cwd)
    memctl.run("checkpoint")
    apply(memctl.cwd, second)
    after = state(memctl.cwd)
    memctl.run("rewind", "latest", "--yes")
    assert state(memctl.cwd) == before
    if before != after:
        memctl.run("undo")
        assert state(memctl.cwd) == after
