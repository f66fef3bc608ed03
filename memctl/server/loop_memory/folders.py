"""Exports, imports and forks."""

import time
from datetime import UTC, datetime

import msgspec
from msgspec import Struct

from memctl.api.remote.client import Client
from memctl.model.bundles import Selection
from memctl.model.items import Importance
from memctl.model.versions import Write


class ExportedFolder(Struct, kw_only=True):
    out_dir: str
    memory_md_path: str
    pages: list[str]
    memories: int
    graph_relations: int
    version: str
    elapsed_ms: float


class ImportedFolder(Struct, kw_only=True):
    bundle_path: str
    memories_upserted: int
    pages_upserted: int
    relations_upserted: int
    version: str
    elapsed_ms: float


class Forked(Struct, kw_only=True):
    tag: str
    snapshotted: int
    version: str
    elapsed_ms: float


def milliseconds_since(start: float) -> float:
    return round((time.perf_counter() - start) * 1000, 1)


def export_folder(
    client: Client,
    out_dir: str,
    agent_id: str | None = None,
    user_id: str | None = None,
    min_importance: Importance = 0,
) -> ExportedFolder:
    """Write a bundle on the server. `out_dir` is a name such as `backup`, and cannot be a path."""
    start = time.perf_counter()
    selection = Selection(user=user_id or None, agent=agent_id or None, min_importance=min_importance)
    [version] = client.exchange.export(out_dir, selection=selection).versions
    held = msgspec.json.decode(client.exchange.download(at=version, selection=selection).content)
    return ExportedFolder(
        out_dir=out_dir,
        memory_md_path=f"{out_dir}/MEMORY.md",
        pages=[page["slug"] for page in held["pages"]],
        memories=len(held["memories"]),
        graph_relations=len(held["edges"]),
        version=version,
        elapsed_ms=milliseconds_since(start),
    )


def import_folder(client: Client, in_dir: str, dry_run: bool = False) -> ImportedFolder:
    """Import a bundle on the server, by the name that it was exported under."""
    start = time.perf_counter()
    result = client.exchange.load(in_dir, write=Write(dry_run=dry_run))
    return ImportedFolder(
        bundle_path=in_dir,
        memories_upserted=result.created + result.updated,
        pages_upserted=result.pages,
        relations_upserted=result.edges,
        version=result.version,
        elapsed_ms=milliseconds_since(start),
    )


def fork(client: Client, branch_tag: str | None = None) -> Forked:
    """Make a head that starts at the current one."""
    start = time.perf_counter()
    head = client.heads.fork(branch_tag or f"fork-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}")
    return Forked(
        tag=head.name, snapshotted=head.memories, version=head.version, elapsed_ms=milliseconds_since(start)
    )
