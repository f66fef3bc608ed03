"""What a release stored opens, whole, in every later one. The folders here are never changed."""

import json
import shutil
from pathlib import Path

import pytest

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/answers.json"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def answers_of(release):
    return json.loads((release / "answers.json").read_text(encoding="utf-8"))


def as_far_as(known, found):
    """A later release may add keys. A score falls as its memory ages."""
    if isinstance(known, dict) and isinstance(found, dict):
        return {
            key: each if key == "score" else as_far_as(each, found.get(key)) for key, each in known.items()
        }
    if isinstance(known, list) and isinstance(found, list) and len(known) == len(found):
        return list(map(as_far_as, known, found, strict=False))
    return found


def test_there_is_a_release_to_check():
    assert RELEASES


@each_release
def test_its_store_opens_whole(release, memctl):
    shutil.copytree(release / "home", memctl.home)
    memctl = memctl.using(MEMCTL_STORE="local")
    for read, known in answers_of(release).items():
        assert as_far_as(known, memctl.json(*read.split())) == known, read
    assert memctl.recalled("what time is the standup?", "--mode", "vector")[0] == "Standup moved to 10:30"
    memctl.run("rollback", "known-good")
    memctl.run("fsck")


@each_release
def test_its_bundle_imports_whole(release, memctl):
    memctl.run("import", shutil.copytree(release / "bundle", memctl.cwd / "bundle"))
    known = answers_of(release)["diff v0 main"]
    found = memctl.json("diff", "v0", "main")
    for part in ("added", "edges", "pages"):
        assert known[part] and as_far_as(known[part], found[part]) == known[part]
