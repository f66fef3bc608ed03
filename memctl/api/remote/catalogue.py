"""Which of the API's methods the client, HTTP and MCP may call, and for whom.

What is not listed cannot be called: whatever destroys, handles keys or tokens, or names a path.
"""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

from msgspec import Struct

from memctl import __version__
from memctl.api.remote.signature import Arguments, Signature
from memctl.api.status import Status
from memctl.api.store import Store
from memctl.model import limits
from memctl.model.caller import Caller
from memctl.model.errors import Forbidden
from memctl.model.tenant import EVERYONE

# A tenant may call these. `storage.tenancy` decides what they then see and change.
_TENANT_READS = """
    capabilities
    memories.list memories.show memories.named memories.parents memories.blame
    search.recall agents.context
    pages.list pages.show pages.log pages.named_in
    exchange.download
    browse.timeline browse.labels browse.search browse.story browse.changes browse.page
    history.log history.graph history.diff
    heads.list heads.tags
    graph.show graph.named_in graph.overview
    usage.of usage.stats
    sessions.list sessions.show sessions.window sessions.read sessions.search sessions.evidence
"""
_TENANT_WRITES = """
    memories.remember memories.remember_each memories.edit memories.retag memories.pin memories.unpin
    memories.forget memories.forget_where memories.copy memories.move
    history.rollback history.revert
    graph.edge graph.remove_edge
    usage.feedback
    sessions.append sessions.summarize
    pages.build pages.edit pages.delete
    imports.upload exchange.export exchange.load
"""
# These tell of the whole store or change it for everyone.
_OWNER_READS = """
    status
    mounts.status
    operations.log
    sleep.audit sleep.contradictions sleep.chain
    intake.plan intake.list intake.show intake.reviews intake.auto
    sleep.suggestions
    checkpoints.list
    config.list config.get config.choices
"""
_OWNER_WRITES = """
    heads.new heads.fork heads.rename heads.delete heads.tag heads.delete_tag
    history.revert_cascade
    merges.merge merges.cherry_pick
    mounts.mount mounts.unmount mounts.unmount_all mounts.reset mounts.switch
    operations.undo
    sleep.run sleep.settle sleep.revert
    intake.run intake.retry intake.abandon intake.accept intake.reject intake.auto_on intake.auto_off
    sleep.accept
    checkpoints.pin checkpoints.unpin checkpoints.drop checkpoints.rewind_memory
    graph.rebuild
    config.tune
"""


@dataclass(frozen=True)
class Operation:
    name: str
    """The way to its method from a `Store`."""
    writes: bool
    for_tenants: bool

    @cached_property
    def signature(self) -> Signature:
        method: Any = reduce(getattr, self.name.split("."), Store)
        return Signature(method, self.name, names={"Status": Status, "Capabilities": Capabilities})

    def refusal(self, caller: Caller) -> str | None:
        if caller.tenant != EVERYONE and not self.for_tenants:
            return "concerns the whole store, and this caller is confined to a part of it"
        return "writes, and this caller may only read" if self.writes and caller.read_only else None

    def run(self, store: Store, arguments: Arguments) -> Any:
        if refusal := self.refusal(store.caller):
            raise Forbidden(f"{self.name} {refusal}", hint="`capabilities` lists what it may call.")
        method: Any = reduce(getattr, self.name.split("."), store.as_caller(names_paths=False))
        return method(**arguments)


OPERATIONS = {
    name: Operation(name, writes, for_tenants)
    for names, writes, for_tenants in (
        (_TENANT_READS, False, True),
        (_TENANT_WRITES, True, True),
        (_OWNER_READS, False, False),
        (_OWNER_WRITES, True, False),
    )
    for name in names.split()
}


class Capabilities(Struct, frozen=True, kw_only=True):
    version: str
    user: str | None
    agent: str | None
    write: bool
    operations: list[str]
    limits: dict[str, int]
    """In bytes."""


def capabilities(caller: Caller) -> Capabilities:
    return Capabilities(
        version=__version__,
        user=caller.tenant.user,
        agent=caller.tenant.agent,
        write=not caller.read_only,
        operations=sorted(name for name, each in OPERATIONS.items() if not each.refusal(caller)),
        limits={"text": limits.TEXT_BYTES, "query": limits.QUERY_BYTES, "body": limits.BODY_BYTES},
    )
