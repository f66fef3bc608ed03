"""Making git commits without touching the index, the working tree or any branch."""

import os
from collections.abc import Iterable, Mapping
from tempfile import TemporaryDirectory

from memctl.bundle.committed import Committed
from memctl.bundle.exporting import is_foreign
from memctl.bundle.folder import Folder
from memctl.bundle.git import Repository

Bundles = Mapping[str, Mapping[str, bytes]]
"""For each folder's prefix, its files by name."""


def tree_with(repository: Repository, start: str | None, bundles: Bundles) -> str:
    """The tree of `start`, with these bundles in place of its own."""
    entries = []
    for prefix, files in bundles.items():
        old = Committed(repository, start, prefix)
        for name, data in files.items():
            if old.read(name) != data:
                blob = repository.run("hash-object", "-w", "--stdin", stdin=data).text
                entries.append(f"100644 {blob}\t{prefix}{name}\0")
        entries += [f"0 {old.object_of(name)}\t{prefix}{name}\0" for name in own_files(old).keys() - files]
    with TemporaryDirectory() as scratch:
        index = {"GIT_INDEX_FILE": os.path.join(scratch, "index")}
        repository.run("read-tree", start or "--empty", env=index)
        repository.run("update-index", "-z", "--index-info", stdin=os.fsencode("".join(entries)), env=index)
        return repository.run("write-tree", env=index).text


def own_files(files: Committed | Folder) -> dict[str, bytes]:
    return {name: files.read(name) or b"" for name in files.names() if not is_foreign(files, name)}


def commit_tree(repository: Repository, tree: str, parents: Iterable[str], message: str) -> str:
    signed = ["-S"] if repository.value("config", "--type=bool", "commit.gpgsign") == "true" else []
    links = (word for parent in parents for word in ("-p", parent))
    return repository.run(
        "commit-tree", *signed, *links, tree, stdin=message.encode(), env=repository.identity
    ).text
