"""Memory tests against a bundle, which is loaded into a store that exists only in memory."""

from collections.abc import Sequence

from msgspec.structs import replace

from memctl.access import Access
from memctl.bundle.comparing import bundle_at
from memctl.bundle.contents import read_contents
from memctl.history.draft import Draft
from memctl.history.views import view_of
from memctl.model.memory_tests import MemoryTest, Report
from memctl.recall.memory_tests import run_on_draft
from memctl.storage import heads
from memctl.storage.sqlite_database import empty_store
from memctl.storage.transaction import Transaction


def run_on_bundle(access: Access, given: str, tests: Sequence[MemoryTest]) -> Report:
    contents, now = read_contents(bundle_at(access, given)), access.now()

    def start(tx: Transaction) -> None:
        heads.add_empty(tx, heads.FIRST_HEAD, now, access.caller.author, access.caller.via)

    with empty_store(start) as tx:
        draft = Draft(access, tx, view_of(tx, heads.oldest(tx)), "test", [])
        for key in contents.bodies:
            draft.put(contents.item(key, now))
        return replace(run_on_draft(draft, tests), versions=[given])
