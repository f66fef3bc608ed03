"""Sweeping the chunks that no checkpoint needs, and checkpoints' part in `purge`, `gc` and `fsck`."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache

import apsw
from msgspec.structs import replace

from memctl.model.checkpoints import ChunkDamaged, Record, Restorable
from memctl.model.turns import turns_cited
from memctl.model.workspace import Content, shown
from memctl.storage import checkpoints, chunks, trees, turns, versions
from memctl.storage.care import Care, Erasure
from memctl.storage.transaction import Transaction

SUMMARY_KEY = "rewind"
"""The key of a turn that sums up those that a rewind took out."""


def sweep(tx: Transaction) -> tuple[int, int]:
    """Returns how many chunks went, and their bytes. What only a damaged list names is lost already."""
    tops = {record.tree for record in checkpoints.everything(tx)}
    pages: set[bytes] = set()
    for top in tops:
        with suppress(ChunkDamaged):
            pages.update(trees.pages_of(tx, top))
    contents: dict[bytes, Content] = {}
    for page in pages:
        with suppress(ChunkDamaged):
            contents |= {each.index or each.hash: each for each in trees.read_page(tx, page).files.values()}
    marked = tops | pages | contents.keys()
    for content in contents.values():
        with suppress(ChunkDamaged):
            marked.update(chunks.hashes_in(tx, content))
    return chunks.keep_only(tx, marked)


def verdicts(tx: Transaction) -> list[Restorable]:
    """Reads every file of every checkpoint back, each distinct one once."""

    def unreadable(read: Callable[[], object]) -> str | None:
        try:
            read()
        except ChunkDamaged as error:
            return error.problem
        except apsw.CorruptError:
            tx.restart()
            return "it lies in a damaged part of the store"
        return None

    @cache
    def in_file(content: Content) -> str | None:
        return unreadable(lambda: sum(map(len, chunks.stream(tx, content))))

    @cache
    def in_page(page: bytes) -> str | None:
        if problem := unreadable(lambda: trees.read_page(tx, page)):
            return f"its list of files: {problem}"
        found = ((path, in_file(_plain(each))) for path, each in trees.read_page(tx, page).files.items())
        return next((f"{shown(path)}: {problem}" for path, problem in found if problem), None)

    def in_checkpoint(record: Record) -> str | None:
        if any(versions.get(tx, n).dropped for n in record.heads.values()):
            return "a version that it holds was dropped"
        if problem := unreadable(lambda: trees.pages_of(tx, record.tree)):
            return f"its list of files: {problem}"
        return next(filter(None, map(in_page, trees.pages_of(tx, record.tree))), None)

    problems = ((record, in_checkpoint(record)) for record in checkpoints.everything(tx))
    return [Restorable(id=each.id, name=each.name, restorable=not why, problem=why) for each, why in problems]


def _plain(content: Content) -> Content:
    """Equal for equal bytes."""
    return replace(content, mode=0, stamp=None)


def _erase(tx: Transaction, erasure: Erasure) -> None:
    """Files are named rather than changed: a checkpoint may hold the only copy of the rest of one."""
    if not erasure.memories:
        return
    for record in checkpoints.everything(tx):
        if record.name and erasure.quoted_in(record.name):
            checkpoints.update(tx, replace(record, name=None, pinned=True))
    for session, number in {cited for memory in erasure.memories for cited in turns_cited(memory)}:
        covering = "key = ? AND coalesce(parent, 0) < ? AND number > ?"
        if retellings := turns.select(tx, session, covering, SUMMARY_KEY, number, number):
            turns.erase(tx, session, [each.number for each in retellings])
    # An attempt that was cut short leaves chunks that no checkpoint could be named for.
    sweep(tx)


def _copies(tx: Transaction, erasure: Erasure) -> Iterator[str]:
    spellings = {each.encode() for memory in erasure.memories for each in _spellings(memory.text.strip())}
    overlap = max(map(len, spellings), default=0)

    def quotes(data: bytes) -> bool:
        return any(each in data for each in spellings)

    @cache
    def in_file(content: Content) -> bool:
        window = b""
        for data in chunks.stream(tx, content):
            window = window[-overlap:] + data
            if quotes(window):
                return True
        return False

    @cache
    def in_page(page_hash: bytes) -> list[bytes]:
        page = trees.read_page(tx, page_hash)
        named = [path for path in (*page.files, *page.folders, *page.left_out) if quotes(path)]
        return named or [path for path, content in page.files.items() if in_file(_plain(content))]

    for record in checkpoints.everything(tx) if spellings else ():
        try:
            path = next((path for page in trees.pages_of(tx, record.tree) for path in in_page(page)), None)
        except ChunkDamaged:
            yield f"checkpoint {record.id}, which is damaged and could not be searched"
            continue
        if path is not None:
            where = "a file's name" if quotes(path) else shown(path)
            cure = f"memctl checkpoint drop {record.id} --now"
            yield f"checkpoint {record.id}, in {where} (`{cure}` erases it)"


def _spellings(text: str) -> list[str]:
    """As plain files, files from Windows and JSON hold it."""
    escaped = [json.dumps(text, ensure_ascii=ascii_only)[1:-1] for ascii_only in (True, False)]
    return [text, text.replace("\n", "\r\n"), *escaped]


def _held(tx: Transaction) -> set[int]:
    return {n for record in checkpoints.everything(tx) for n in record.heads.values()}


CARE = Care(
    kept=("checkpoints", "chunks", "chunk_bodies"),
    bulky=("chunks", "chunk_bodies"),
    erase=_erase,
    copies=_copies,
    holds=_held,
)
