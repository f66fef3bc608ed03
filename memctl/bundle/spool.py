"""Records set aside to be read again in order, in little memory and never as plain text on disk."""

import os
import pickle
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, BinaryIO, Self

from memctl.model import limits
from memctl.model.errors import StoreUnavailable

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

_HELD_BYTES = 2 * limits.MIB


class Spool[T]:
    """What outgrows memory goes to a nameless temporary file, under a key that is never stored."""

    def __init__(self) -> None:
        self._held: list[bytes] = []
        self._held_bytes = 0
        self._sizes: list[int] = []
        self.count = 0

    def add(self, record: T) -> None:
        self._held.append(pickle.dumps(record))
        self._held_bytes += len(self._held[-1])
        self.count += 1
        if self._held_bytes > _HELD_BYTES:
            sealed = self._cipher.encrypt(_nonce(len(self._sizes)), pickle.dumps(self._held), None)
            try:
                self._file.write(sealed)
                self._file.flush()
            except OSError as error:
                raise StoreUnavailable(
                    f"cannot write a temporary file: {error.strerror}", hint="Free some space, or set TMPDIR."
                ) from None
            self._sizes.append(len(sealed))
            self._held, self._held_bytes = [], 0

    def __iter__(self) -> Iterator[T]:
        if self._sizes:
            self._file.seek(0)
        for index, size in enumerate(self._sizes):
            # The cipher authenticates, so only what this object pickled is ever unpickled.
            batch = self._cipher.decrypt(_nonce(index), self._file.read(size), None)
            yield from map(pickle.loads, pickle.loads(batch))
        yield from map(pickle.loads, self._held)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if "_file" in vars(self):
            self._file.close()

    @cached_property
    def _file(self) -> BinaryIO:
        from tempfile import TemporaryFile

        return TemporaryFile()

    @cached_property
    def _cipher(self) -> AESGCM:
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        return AESGCM(os.urandom(32))


def _nonce(index: int) -> bytes:
    return index.to_bytes(12)
