"""Committing a bundle's files and no others."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence

from memctl.bundle.briefs import type_of
from memctl.bundle.contents import bodies_in
from memctl.bundle.folder import Folder
from memctl.bundle.git import Repository
from memctl.bundle.layout import Files
from memctl.bundle.site import Site
from memctl.history.views import View
from memctl.model.caller import Caller
from memctl.model.errors import Conflict, GitFailed
from memctl.model.phrases import counted

VERSION_TRAILER = "Memctl-Version"
ID_TRAILER = "Memctl-Version-Id"


def refuse_if_busy(repository: Repository) -> None:
    if what := repository.under_way():
        raise Conflict(f"a git {what} is under way in {repository.root}", hint="Finish it or abort it first.")


def in_repository(caller: Caller, folder: Folder) -> Site:
    """Makes one in the folder if there is none around it."""
    repository = Repository.around(folder.path, caller)
    if repository is None:
        repository = Repository(folder.path, caller)
        repository.run("init", "--quiet")
    return Site(folder, repository)


def refuse_if_ignored(repository: Repository, paths: Iterable[str]) -> None:
    ignored = repository.attempt(
        "check-ignore",
        "-z",
        "--stdin",
        stdin=os.fsencode("".join(f"./{path}\0" for path in paths)),
        env={"GIT_LITERAL_PATHSPECS": "0"},
    )
    if ignored.code == 0:
        path = ignored.text.partition("\0")[0].removeprefix("./")
        raise Conflict(f"git ignores {path}", hint="Take it out of .gitignore, or export to another folder.")


def commit_paths(repository: Repository, paths: Sequence[str], message: str) -> str | None:
    """What else is staged stays staged. If a hook refuses the commit, the index is as it was."""
    tracked = set(repository.names("ls-files", "-z"))
    new = [path for path in paths if path not in tracked and (repository.root / path).exists()]
    if new:
        repository.run("add", "--intent-to-add", "--", *new)
    try:
        repository.run(
            "commit", "--quiet", "--only", f"--message={message}", "--", *paths, env=repository.identity
        )
    except GitFailed:
        if new:
            repository.run("rm", "--quiet", "--cached", "--force", "--", *new)
        raise
    return repository.commit_of()


def what_changed(states: Iterable[tuple[Files, Files]]) -> str:
    """Counts, and no text: a commit's message outlives the memories that it is about."""
    counts = Counter[tuple[str, str]]()
    for files in states:
        before, after = map(bodies_in, files)
        for key in before.keys() | after:
            if before.get(key) != after.get(key):
                verb = "changed" if key in before and key in after else "added" if key in after else "removed"
                counts[type_of(key), verb] += 1
    parts = [
        f"{counted(count, noun)} {verb}"
        for noun in ("memory", "edge", "page")
        for verb in ("added", "changed", "removed")
        if (count := counts[noun, verb])
    ]
    return ", ".join(parts)


def commit_message(subject: str, views: Iterable[View]) -> str:
    trailers = (
        f"{VERSION_TRAILER}: {view.label}\n{ID_TRAILER}: {view.version.hash.hex()}\n" for view in views
    )
    return f"{subject}\n\n{''.join(trailers)}"


def subject_for(changed: str) -> str:
    return f"Update memory: {changed}" if changed else "Update the memory bundle"
