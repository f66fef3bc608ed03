"""The store's tags as git tags."""

import re
from collections.abc import Sequence

from pyroaring import BitMap

from memctl.access import Access
from memctl.bundle.committing import ID_TRAILER, commit_message
from memctl.bundle.exporting import Export, holdings
from memctl.bundle.git import Repository
from memctl.bundle.rendering import rendered
from memctl.bundle.trees import commit_tree, tree_with
from memctl.history.views import view_of
from memctl.model.versions import Tag
from memctl.storage import bundles, tags, versions
from memctl.storage.transaction import Transaction

_NOT_IN_A_REF = re.compile(r"[\s^:?*\[\\/%]|\A\.|\.(?=\.|lock\Z|\Z)")


def make_tags(access: Access, exports: Sequence[Export]) -> list[str]:
    """Call it once the exports are committed. A git tag that exists is never moved."""
    made, copied = [], dict[str, BitMap]()
    with access.reading() as tx:
        wanted = [
            (export, tag)
            for export in exports
            for tag in tags.existing(tx)
            if tag.head == export.view.head.n and tag.version <= export.view.version.n
        ]
        repository = wanted[0][0].site.repository if wanted else None
        if repository is None:
            return []
        taken = set(repository.run("for-each-ref", "--format=%(refname)", "refs/tags").text.split("\n"))
        for export, tag in wanted:
            name = _NOT_IN_A_REF.sub(lambda found: f"%{ord(found[0]):02X}", tag.name)
            if f"refs/tags/{name}" not in taken:
                commit = _commit_for(
                    tx, repository, export, tag, copied.setdefault(export.site.path, BitMap())
                )
                ran = repository.attempt("update-ref", f"refs/tags/{name}", commit, "")
                if ran.code:
                    access.notice(f"The tag {tag.name} is not in git: {ran.cause}")
                else:
                    made.append(name)
    if any(copied.values()) and not access.caller.read_only:
        with access.writing() as tx:
            for folder, numbers in copied.items():
                bundles.note_copies(tx, folder, numbers)
    return made


def _commit_for(tx: Transaction, repository: Repository, export: Export, tag: Tag, copied: BitMap) -> str:
    """A version that was never exported gets a commit that is on no branch; `copied` gets its revisions."""
    if tag.version == export.view.version.n:
        return repository.run("rev-parse", "HEAD").text
    view = view_of(tx, export.view.head, versions.get(tx, tag.version))
    trailer = f"--grep=^{ID_TRAILER}: {view.version.hash.hex()}$"
    if found := repository.value("rev-list", "-1", trailer, "HEAD", "--", export.site.prefix or "."):
        return found
    held, numbers = holdings(tx, view, export.selection)
    copied.update(numbers)
    files = rendered(held, export.selection, bundles.spellings(tx, numbers))
    tree = tree_with(repository, None, {export.site.prefix: files})
    return commit_tree(repository, tree, [], commit_message(f"Memory at the tag {tag.name}", [view]))
