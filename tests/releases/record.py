"""Writes a small store and a bundle with this release, for every later one to open.

python -m tests.releases.record
"""

import json
import shutil
import tempfile
from pathlib import Path

from memctl import __version__
from tests.driver import Memctl

READS = (
    "head list",
    "tag",
    "list --all",
    "list --all --at main@v2",
    "list --forgotten",
    "list --all --head 产品",
    "log",
    "op log",
    "blame standup",
    "diff v0 main",
    "page show handbook",
    "session show trip",
    "intake list",
    "audit",
    "stats standup",
    "checkpoint list --all",
    "token list",
)


def fill(memctl):
    (memctl.cwd / "notes.txt").write_text("A file for the checkpoint.\n", encoding="utf-8")
    for command in (
        ("remember", "Standup is at 09:00", "--external-id", "standup", "--tag", "team"),
        ("remember", "周五不要部署 api 服务", "--external-id", "freeze", "--pin"),
        ("edit", "standup", "Standup moved to 10:30"),
        ("remember", "Billing runs on MySQL", "--external-id", "old"),
        ("remember", "Billing runs on PostgreSQL", "--external-id", "new", "--supersedes", "old"),
        ("remember", "Line one\nline two: --- ✓", "--user", "ada", "--kind", "profile", "--ttl", "100y"),
        ("remember", "A passing remark", "--external-id", "forgotten"),
        ("forget", "forgotten"),
        ("remember", "The vault code is 4417", "--external-id", "purged"),
        ("purge", "purged", "--yes"),
        ("tag", "known-good"),
        ("fork", "产品"),
        ("remember", "Releases go out on Thursdays", "--head", "产品"),
        ("graph", "edge", "Billing", "PostgreSQL", "--kind", "uses", "--evidence", "new"),
        ("merge", "产品"),
        ("page", "edit", "handbook", "Ask Finance first."),
        ("session", "add", "trip", "Remember: we leave on the 9th."),
        ("intake", "trip", "--into", "main"),
        ("remember", "releases go out on Thursdays."),
        ("cognitive-sleep", "--apply"),
        ("feedback", "standup", "up"),
        ("checkpoint", "first"),
        ("token", "create", "reader"),
    ):
        memctl.run(*command)


def main():
    folder = Path(__file__).with_name(__version__)
    with tempfile.TemporaryDirectory() as scratch:
        memctl = Memctl(Path(scratch, "home"), Path(scratch, "work"), MEMCTL_AUTHOR="dev")
        fill(memctl)
        memctl.run("export", "bundle")
        answers = {read: memctl.json(*read.split()) for read in READS}
        for checkpoint in answers["checkpoint list --all"]["checkpoints"]:
            del checkpoint["workspace"]
        shutil.copytree(memctl.home, folder / "home", ignore=shutil.ignore_patterns("run", "*.lock"))
        shutil.copytree(memctl.cwd / "bundle", folder / "bundle")
    (folder / "answers.json").write_text(json.dumps(answers, indent=1, ensure_ascii=False), encoding="utf-8")


if __name__ == "__main__":
    main()
