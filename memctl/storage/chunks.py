"""Compressed pieces of files, each stored once under its SHA-256."""

import secrets
from collections.abc import Iterator, Set
from compression.zstd import ZstdError, compress, decompress
from hashlib import sha256

from memctl.model.checkpoints import ChunkDamaged
from memctl.model.encoding import digest
from memctl.model.workspace import Content
from memctl.storage.transaction import Transaction

_HASH_BYTES = 32
_STORED, _SWEPT = "chunk bytes", "chunks swept"


def has(tx: Transaction, chunk_hash: bytes) -> bool:
    return tx.row("SELECT 1 FROM chunks WHERE hash = ?", chunk_hash) is not None


def compressed(chunks: dict[bytes, bytes]) -> dict[bytes, bytes]:
    return {chunk_hash: compress(data) for chunk_hash, data in chunks.items()}


def add(tx: Transaction, bodies: dict[bytes, bytes]) -> int:
    """Takes what `compressed` gives, and returns how many bytes were new."""
    added = 0
    for chunk_hash, body in bodies.items():
        if not has(tx, chunk_hash):
            n = tx.insert("INSERT INTO chunks (hash, stored) VALUES (?, ?)", chunk_hash, len(body))
            tx.run("INSERT INTO chunk_bodies VALUES (?, ?)", n, body)
            added += len(body)
    tx.set_meta(_STORED, str(stored_bytes(tx) + added))
    return added


def stored_bytes(tx: Transaction) -> int:
    return int(tx.meta(_STORED) or 0)


def read(tx: Transaction, chunk_hash: bytes) -> bytes:
    body = tx.value("SELECT body FROM chunks JOIN chunk_bodies ON chunk = n WHERE hash = ?", chunk_hash)
    if body is None:
        raise ChunkDamaged(f"chunk {chunk_hash.hex()[:12]} is missing")
    try:
        data = decompress(body)
    except ZstdError:
        data = None
    if data is None or digest(data) != chunk_hash:
        raise ChunkDamaged(f"chunk {chunk_hash.hex()[:12]} does not match its hash")
    return data


def split_hashes(joined: bytes) -> list[bytes]:
    return [joined[start : start + _HASH_BYTES] for start in range(0, len(joined), _HASH_BYTES)]


def hashes_in(tx: Transaction, content: Content) -> list[bytes]:
    return split_hashes(read(tx, content.index)) if content.index else [content.hash]


def stream(tx: Transaction, content: Content) -> Iterator[bytes]:
    """A file's bytes. Each chunk is verified before it is given, and the whole after the last."""
    whole = sha256()
    for chunk_hash in hashes_in(tx, content):
        data = read(tx, chunk_hash)
        whole.update(data)
        yield data
    if whole.digest() != content.hash:
        raise ChunkDamaged(f"the chunks of file {content.hash.hex()[:12]} do not add up to it")


def keep_only(tx: Transaction, marked: Set[bytes]) -> tuple[int, int]:
    """Delete all others. Returns how many those were, and their bytes."""
    going = {
        n: size for n, each, size in tx.stream("SELECT n, hash, stored FROM chunks") if each not in marked
    }
    if going and tx.commits:
        tx.run("DELETE FROM chunk_bodies WHERE chunk IN (?*)", list(going))
        tx.run("DELETE FROM chunks WHERE n IN (?*)", list(going))
        tx.set_meta(_STORED, str(tx.value("SELECT coalesce(sum(stored), 0) FROM chunks")))
        tx.set_meta(_SWEPT, secrets.token_hex(8))
    return len(going), sum(going.values())


def era(tx: Transaction) -> tuple[str | None, ...]:
    """While it stays the same, every chunk that was seen is still there."""
    return tx.meta(_SWEPT), tx.meta("generation")
