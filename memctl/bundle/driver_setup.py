"""Installing the merge driver, and the hook that brings a merge's summary files up to date."""

import shlex
import sys
from pathlib import Path, PurePosixPath

from memctl.access import Access
from memctl.bundle import layout
from memctl.bundle.checking import Inspection
from memctl.bundle.exporting import replace_files
from memctl.bundle.folder import Folder
from memctl.bundle.git import Repository
from memctl.bundle.site import Site
from memctl.bundle.trees import commit_tree, tree_with
from memctl.files import write_atomically
from memctl.model.caller import Caller
from memctl.model.errors import NotFound
from memctl.model.times import with_offset

_ATTRIBUTES = ".gitattributes"
_MERGED = (*layout.TOP_FILES, f"{layout.BY_TAG}/*.md")
_HOOK_START = "#!/bin/sh\n# Written by memctl.\n"


def install(access: Access, given: str | Path) -> list[str]:
    access.refuse_if_read_only()
    top = Site.at(access.caller, given)
    repository, folder = top.repository, top.folder
    single = layout.is_bundle(folder)
    if repository is None or not (single or layout.bundles_within(folder)):
        raise NotFound(
            f"{given} is not a bundle in a git repository", hint=f"Run `memctl export {given} --commit`."
        )
    present = folder.read(_ATTRIBUTES) or b""
    wanted = (f"{'' if single else '/*'}/{name} merge=memctl".encode() for name in _MERGED)
    missing = b"".join(line + b"\n" for line in wanted if line not in present.splitlines())
    separator = b"\n" if missing and present and not present.endswith(b"\n") else b""
    changed = list(map(folder.shown, folder.write({_ATTRIBUTES: present + separator + missing})))
    # By its whole path, and blind to modules in the repository, since git may run it with any PATH.
    memctl = shlex.join([Path(sys.executable).as_posix(), "-P", "-m", "memctl", "merge-driver"])
    driver = f"{memctl.replace('%', '%%')} run %O %A %B %P"
    if repository.value("config", "--local", "merge.memctl.driver") != driver:
        repository.run("config", "--local", "merge.memctl.driver", driver)
        changed.append(str(repository.root / repository.run("rev-parse", "--git-path", "config").text))
    hook = repository.root / repository.run("rev-parse", "--git-path", "hooks/post-merge").text
    script = f"{_HOOK_START}exec {memctl} finish\n".encode()
    existing = hook.read_bytes() if hook.is_file() else b""
    shared = repository.value("config", "core.hooksPath")
    if shared or (existing and not existing.startswith(_HOOK_START.encode())):
        if b"merge-driver finish" not in existing:
            access.notice(f"{hook} is yours, so it was left alone. Add to it: memctl merge-driver finish")
    elif existing != script:
        hook.parent.mkdir(exist_ok=True)
        write_atomically(hook, [script], mode=0o777)
        changed.append(str(hook))
    return changed


def finish_merge(caller: Caller) -> list[str]:
    """Only a commit that git has just made is amended: one that was fetched stays as it is."""
    repository = Repository.around(Path(caller.cwd).resolve(), caller)
    if repository is None or ": Merge made by" not in (
        repository.value("reflog", "-1", "--format=%gs") or ""
    ):
        return []
    merge, *parents = repository.run("rev-list", "-1", "--parents", "HEAD").text.split()
    fresh, paths = {}, []
    for folder in _merged_bundles(repository, parents[0], merge):
        prefix = repository.prefix(folder.path)
        if any(layout.in_layout(path[len(prefix) :]) for path in repository.uncommitted(prefix)):
            continue
        inspection = Inspection(folder, with_offset(caller.now(), None))
        if inspection.stale:
            fresh[prefix] = inspection.fresh
            paths += [prefix + name for name in replace_files(folder, inspection.fresh)]
    if paths:
        message = repository.run("log", "-1", "--no-show-signature", "--format=%B", "--encoding=UTF-8").text
        amended = commit_tree(repository, tree_with(repository, merge, fresh), parents, message)
        repository.run("update-ref", "-m", "memctl: summaries after the merge", "HEAD", amended, merge)
        repository.run("reset", "--quiet", amended, "--", *paths)
    return paths


def _merged_bundles(repository: Repository, before: str, merge: str) -> list[Folder]:
    changed = repository.names("diff-tree", "-r", "-z", "--name-only", before, merge)
    places = {str(parent) for path in changed for parent in list(PurePosixPath(path).parents)[:2]}
    folders = (Folder(repository.root / place, place) for place in sorted(places))
    return [folder for folder in folders if layout.is_bundle(folder)]
