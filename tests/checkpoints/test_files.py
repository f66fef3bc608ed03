import os
import random
import shutil
import subprocess
from types import SimpleNamespace

import pytest

from memctl.checkpoints import scan
from tests.checkpoints.workspaces import git, held, listed, state, write
from tests.driver import COMMAND

START = [".gitignore", "app.py", "docs/guide.md"]


def test_files_come_back_with_modes_and_links_and_undo_restores_the_edits(either):
    root = either.cwd
    odd = os.fsdecode(b"caf\xe9 \n*.txt")
    write(root, {"run.sh": "#!/bin/sh\n", "empty": "", odd: "x", "private/产品.md": "y", "-n": "z"})
    (root / "run.sh").chmod(0o750)
    (root / "private").chmod(0o700)
    (root / "link").symlink_to("docs")
    (root / "dangling").symlink_to("/no/such/file")
    before = state(root)
    either.run("checkpoint", "start")
    (root / "run.sh").chmod(0o644)
    shutil.rmtree(root / "private")
    for name in ("link", "dangling", odd, "empty"):
        (root / name).unlink()
    write(root, {"app.py": "print(2)\n", "link/inner": "a folder now", "new/deep/file": "n"})
    after = state(root)
    either.run("rewind", "start", "--yes")
    assert state(root) == before
    either.run("undo")
    assert state(root) == after
    either.run("undo", either.json("op", "log")["operations"][0]["id"])
    assert state(root) == before


def test_git_is_left_alone(repo):
    write(repo.cwd, {"app.py": "stashed"})
    git(repo.cwd, "stash")
    write(repo.cwd, {"staged.py": "s"})
    git(repo.cwd, "add", "staged.py")
    os.utime(repo.cwd / "docs/guide.md", (1, 1))
    own = state(repo.cwd / ".git")
    repo.using(GIT_DIR="/no/such/folder", GIT_INDEX_FILE="other").run("checkpoint")
    write(repo.cwd, {"app.py": "edited"})
    repo.run("rewind", "latest", "--yes")
    assert state(repo.cwd / ".git") == own
    assert held(repo) == [*START, "staged.py"]


def test_a_tracked_file_counts_even_if_a_rule_would_ignore_it(repo):
    write(repo.cwd, {"build/kept": "k", "build/junk": "j"})
    git(repo.cwd, "add", "-f", "build/kept")
    assert repo.json("checkpoint")["left_out"] == [{"path": "build/junk", "reason": "ignored"}]
    assert "build/kept" in held(repo)


def test_what_was_left_out_is_named_and_never_deleted(either):
    either.run("config", "set", "checkpoints.largest_file_mib", "1")
    write(either.cwd, {"logs/a.log": "l", "build/out": "o", "huge": bytes(2**20 + 1)})
    assert "left out: huge (larger than 1 MiB)" in either.run("checkpoint").out
    left_out = either.json("checkpoint", "show", "latest")["left_out"]
    assert [each["path"] for each in left_out] == ["build", "huge", "logs/a.log"]
    write(either.cwd, {".gitignore": "", "huge": "small now", "logs/new.py": "n"})
    result = either.json("rewind", "latest", "--yes")
    assert [each["path"] for each in result["untouched"]] == ["build/out", "huge", "logs/a.log"]
    assert {"build/out", "huge", "logs/a.log"} <= state(either.cwd).keys()
    assert not (either.cwd / "logs/new.py").exists()


def test_a_file_that_is_ignored_by_now_is_saved_before_it_is_replaced(plain):
    plain.run("checkpoint")
    write(plain.cwd, {".gitignore": "docs/\n", "docs/guide.md": "by hand", "docs/new.md": "ignored"})
    after = state(plain.cwd)
    plain.run("rewind", "latest", "--yes")
    assert (plain.cwd / "docs/guide.md").read_text() == "# Guide\n"
    plain.run("undo")
    assert state(plain.cwd) == after


def test_a_file_that_cannot_be_saved_is_not_replaced(plain):
    plain.run("config", "set", "checkpoints.largest_file_mib", "1")
    plain.run("checkpoint")
    write(plain.cwd, {"app.py": bytes(2**20 + 1)})
    assert "stays: app.py (larger than 1 MiB)" in plain.run("rewind", "latest", "--yes").out
    assert (plain.cwd / "app.py").stat().st_size > 2**20


def test_an_ignored_file_in_the_way_stops_the_rewind(plain):
    plain.run("checkpoint")
    (plain.cwd / "app.py").unlink()
    write(plain.cwd, {"app.py/run.log": "precious", "other": "o"})
    before = state(plain.cwd)
    assert "app.py/run.log is in the way" in plain.fails(4, "rewind", "latest", "--yes")
    assert state(plain.cwd) == before


def test_a_pipe_in_place_of_a_tracked_file_is_left_out(repo):
    (repo.cwd / "app.py").unlink()
    os.mkfifo(repo.cwd / "app.py")
    assert repo.json("checkpoint")["left_out"] == [{"path": "app.py", "reason": "not a regular file"}]


def test_nothing_is_read_or_written_through_a_link(either, tmp_path):
    outside = tmp_path / "outside"
    write(outside, {"guide.md": "not yours", "app.py": "nor this"})
    before, untouched = state(either.cwd), state(outside)
    either.run("checkpoint", "start")
    shutil.rmtree(either.cwd / "docs")
    (either.cwd / "docs").symlink_to(outside)
    (either.cwd / "app.py").unlink()
    (either.cwd / "app.py").symlink_to(outside / "app.py")
    either.run("checkpoint")
    assert held(either) == [".gitignore", "app.py", "docs"]
    either.run("rewind", "start", "--yes")
    assert (state(either.cwd), state(outside)) == (before, untouched)


def test_a_workspace_replaced_by_a_link_is_refused_and_a_deleted_one_comes_back(plain, tmp_path):
    before, taken = state(plain.cwd), plain.json("checkpoint")["id"]
    elsewhere = plain.using(cwd=tmp_path / "elsewhere")
    shutil.rmtree(plain.cwd)
    plain.cwd.symlink_to(elsewhere.cwd)
    assert "no longer the folder" in elsewhere.fails(4, "rewind", taken, "--yes")
    assert state(elsewhere.cwd) == {}
    plain.cwd.unlink()
    elsewhere.run("rewind", taken, "--yes")
    assert state(plain.cwd) == before


@pytest.mark.sqlite_only
@pytest.mark.parametrize("home", [".memctl", "."])
def test_the_store_is_never_checkpointed(either, home):
    inside = type(either)(either.cwd / home, either.cwd, **{**either.env, "MEMCTL_HOME": home})
    inside.remember("Deploys freeze on Fridays")
    inside.run("config", "set", "checkpoints.keep_days", "9")
    inside.run("snapshot", "backup.snap")
    os.link(inside.home / "key", either.cwd / "key-link")
    taken = inside.json("checkpoint")
    assert held(inside) == START
    assert {each["reason"] for each in taken["left_out"]} == {"part of memctl's store"}
    write(either.cwd, {"app.py": "edited"})
    assert [each["path"] for each in inside.json("rewind", "latest", "--yes")["files"]] == ["app.py"]
    assert inside.json("fsck")["ok"]


def test_submodules_and_clones_are_covered_and_other_worktrees_are_not(repo, tmp_path):
    write(tmp_path / "library", {"lib.py": "l", ".gitignore": "*.o\n"})
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(tmp_path / "library", *command)
    git(repo.cwd, "submodule", "add", tmp_path / "library", "vendor")
    git(repo.cwd, "clone", tmp_path / "library", "clone")
    git(repo.cwd, "worktree", "add", "--detach", "tree")
    write(repo.cwd, {"vendor/lib.o": "o"})
    taken = repo.using(cwd=repo.cwd / "vendor").json("checkpoint")
    assert {each["path"]: each["reason"] for each in taken["left_out"]} == {
        "tree": "another worktree",
        "vendor/lib.o": "ignored",
    }
    write(repo.cwd, {"vendor/lib.py": "edited", "clone/lib.py": "edited", "tree/app.py": "another's"})
    changed = repo.json("rewind", "latest", "--yes")["files"]
    assert [each["path"] for each in changed] == ["clone/lib.py", "vendor/lib.py"]
    assert listed(repo.using(cwd=repo.cwd / "tree")) == []


def test_an_edit_of_the_same_size_in_the_same_clock_tick_is_caught(plain, monkeypatch):
    """As on a file system whose clock has not moved on since the file was written."""
    real, tick = os.lstat, (plain.cwd / "app.py").stat().st_ctime_ns

    def coarse(path, **options):
        found = real(path, **options)
        fields = {name: getattr(found, name) for name in dir(found) if name.startswith("st_")}
        return SimpleNamespace(**fields | {"st_mtime_ns": tick, "st_ctime_ns": tick})

    monkeypatch.setattr(os, "lstat", coarse)
    monkeypatch.setattr(scan, "time", SimpleNamespace(time_ns=lambda: tick + 10**9))
    plain.run("checkpoint", "one")
    write(plain.cwd, {"app.py": "print(2)\n"})
    plain.run("checkpoint", "two")
    assert [each["path"] for each in plain.json("checkpoint", "diff", "one", "two")["files"]] == ["app.py"]


def test_only_changed_files_are_read_even_if_the_edit_hides_its_time(plain, monkeypatch):
    monkeypatch.setattr(scan, "_COARSEST_TICK_NS", 0)
    plain.run("checkpoint")
    read, opened, was = [], scan.opened, (plain.cwd / "app.py").stat()
    monkeypatch.setattr(scan, "opened", lambda path, found: read.append(path) or opened(path, found))
    while (plain.cwd / "app.py").stat().st_ctime_ns == was.st_ctime_ns:
        write(plain.cwd, {"app.py": "print(2)\n"})
        os.utime(plain.cwd / "app.py", ns=(was.st_atime_ns, was.st_mtime_ns))
    plain.run("checkpoint")
    assert read == [os.fsencode(plain.cwd / "app.py")]


def test_chunks_are_shared_compressed_and_survive_an_insertion(plain):
    noise = random.Random(1).randbytes(10 << 20)
    write(plain.cwd, {"a.bin": noise, "copy.bin": noise, "text": "the same line\n" * 200_000})
    assert len(noise) < plain.json("checkpoint", "one")["stored"] < len(noise) * 1.02
    write(plain.cwd, {"a.bin": b"!" + noise})
    assert plain.json("checkpoint")["stored"] < 300_000
    plain.run("rewind", "one", "--yes")
    assert (plain.cwd / "a.bin").read_bytes() == noise
    assert not any(noise[5000:5032] in path.read_bytes() for path in plain.home.rglob("*") if path.is_file())


def test_one_edit_among_many_files_stores_little(plain, monkeypatch):
    monkeypatch.setattr(scan, "_COARSEST_TICK_NS", 0)
    write(plain.cwd, {f"flat/{n}.txt": str(n) for n in range(2000)})
    assert plain.json("checkpoint")["stored"] > 100_000
    write(plain.cwd, {"flat/7.txt": "edited", "flat/7a.txt": "new"})
    assert plain.json("checkpoint")["stored"] < 40_000


def test_diff_shows_patches(plain):
    plain.run("checkpoint")
    write(plain.cwd, {"app.py": "print(2)", "logo": b"\0\1"})
    (plain.cwd / "docs/guide.md").chmod(0o600)
    patches = {f["path"]: f["patch"] for f in plain.json("checkpoint", "diff", "latest", "--patch")["files"]}
    assert patches["app.py"].endswith("-print(1)\n+print(2)\n\\ No newline at end of file\n")
    assert patches["logo"] == "binary\n" and patches["docs/guide.md"].endswith("-> 100600\n")


@pytest.mark.sqlite_only
def test_bad_input_changes_nothing(plain, tmp_path):
    plain.fails(3, "rewind", "latest", "--yes")
    plain.fails(5, "checkpoint", "latest")
    plain.fails(5, "checkpoint", " ")
    plain.using(cwd="/").fails(2, "checkpoint")
    plain.using(MEMCTL_READ_ONLY="1").fails(6, "checkpoint")
    assert listed(plain) == [] and not plain.home.exists()
    plain.run("checkpoint", "Start")
    plain.fails(4, "checkpoint", "start")
    plain.using(cwd=tmp_path / "other").fails(3, "rewind", "start", "--yes")
    write(plain.cwd, {"app.py": "edited"})
    plain.using(MEMCTL_READ_ONLY="1").fails(6, "rewind", "start", "--yes")
    assert len(listed(plain)) == 1 and (plain.cwd / "app.py").read_text() == "edited"


def bound_by_permissions(memctl, *arguments):
    """Root is too, once it has given up the right to override them."""
    without = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    if without and (not shutil.which("setpriv") or subprocess.run([*without, "true"]).returncode):
        pytest.skip("root cannot give up its rights here")
    command = [*without, *COMMAND, *arguments]
    return subprocess.run(command, env=memctl.env, cwd=memctl.cwd, capture_output=True, text=True)


@pytest.mark.sqlite_only
def test_what_cannot_be_read_is_kept_and_a_folder_that_cannot_be_written_stops_it(plain):
    write(plain.cwd, {"locked/inner": "i", "secret": "s"})
    for name in ("locked", "secret"):
        (plain.cwd / name).chmod(0)
    taken = bound_by_permissions(plain, "checkpoint")
    assert "locked (permission denied)" in taken.stdout and "secret (permission denied)" in taken.stdout, (
        taken
    )
    for name in ("locked", "secret"):
        (plain.cwd / name).chmod(0o700)
    start = state(plain.cwd)
    write(plain.cwd, {"app.py": "edited", "docs/guide.md": "edited"})
    (plain.cwd / "docs").chmod(0o555)
    edited = state(plain.cwd)
    stopped = bound_by_permissions(plain, "rewind", "latest", "--yes")
    assert stopped.returncode == 6 and "docs/guide.md: Permission denied" in stopped.stderr
    assert state(plain.cwd) == edited
    (plain.cwd / "docs").chmod(int(start["docs"][0], 8) & 0o777)
    plain.run("rewind", "latest", "--yes")
    assert state(plain.cwd) == start
