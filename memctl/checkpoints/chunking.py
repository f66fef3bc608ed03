"""Cutting files into chunks, and storing the new ones a few megabytes at a time."""

from hashlib import sha256
from typing import BinaryIO

from memctl.access import Access
from memctl.model.checkpoints import OverBudget
from memctl.model.encoding import digest
from memctl.storage import chunks

SMALLEST, USUAL, LARGEST = 16 << 10, 64 << 10, 256 << 10
_BATCH_BYTES = 8 << 20


class Hasher:
    """Works out what would be stored, and stores nothing."""

    def put(self, data: bytes) -> bytes:
        return digest(data)

    def cut(self, file: BinaryIO) -> tuple[int, bytes, bytes | None]:
        """The file's size, hash and index."""
        start = file.read(SMALLEST + 1)
        if len(start) <= SMALLEST:
            return len(start), self.put(start), None
        from pyfastcdc import FastCDC

        file.seek(0)
        whole, size, hashes = sha256(), 0, []
        for chunk in FastCDC(USUAL, min_size=SMALLEST, max_size=LARGEST).cut_stream(file):
            whole.update(chunk.data)
            size += chunk.length
            hashes.append(self.put(bytes(chunk.data)))
        return size, whole.digest(), None if len(hashes) == 1 else self.put(b"".join(hashes))


class Storer(Hasher):
    """Each batch is a short transaction of its own, so a large file holds up no other writer."""

    def __init__(self, access: Access, budget_mib: int | None) -> None:
        self.stored = 0
        self._access, self._budget_mib = access, budget_mib
        self._waiting: dict[bytes, bytes] = {}
        self._waiting_bytes = 0

    def put(self, data: bytes) -> bytes:
        chunk_hash = digest(data)
        self._waiting[chunk_hash] = data
        self._waiting_bytes += len(data)
        if self._waiting_bytes > _BATCH_BYTES:
            self.flush()
        return chunk_hash

    def flush(self) -> None:
        with self._access.reading() as tx:
            new = {key: data for key, data in self._waiting.items() if not chunks.has(tx, key)}
        self._waiting, self._waiting_bytes = {}, 0
        if not new:
            return
        bodies = chunks.compressed(new)
        # The commit of the checkpoint itself makes these durable.
        with self._access.writing(durable=False) as tx:
            self.stored += chunks.add(tx, bodies)
            if self._budget_mib is not None and chunks.stored_bytes(tx) > self._budget_mib << 20:
                raise OverBudget(self._budget_mib)
