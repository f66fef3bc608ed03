"""A snapshot's file: a database under a key of its own, followed by a label that holds that key, wrapped."""

import glob
import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path

import apsw
import msgspec
from msgspec import Struct

from memctl.files import partial_beside, partials_of
from memctl.model.errors import BadInput, StoreUnavailable
from memctl.storage import passphrases, sqlite, sqlite_files
from memctl.storage.keys import Keys, new_key

_ENDING = b"\nmemctl snapshot 1\n"
_LONGEST_LABEL = 4096
_ABANDONED_SECONDS = 6 * 3600


class Label(Struct, frozen=True):
    time: datetime
    under_key: str | None
    under_passphrase: str | None


@contextmanager
def written_beside(
    path: Path, fill: Callable[[apsw.Connection], None], time: datetime, keys: Keys, passphrase: str | None
) -> Iterator[Path]:
    """A finished snapshot under a temporary name, for the block to move into place."""
    _sweep(path, time)
    partial, own_key = partial_beside(path), new_key()
    with sqlite.named_errors(str(path)), sqlite_files.staged(partial, own_key) as connection:
        fill(connection)
        # Closing would not say if the disk were too full for the journal's pages.
        connection.pragma("journal_mode", "delete")
        connection.close()
        label = Label(
            time,
            passphrases.wrap(own_key, keys[0]) if keys else None,
            passphrases.wrap(own_key, passphrase) if passphrase else None,
        )
        with partial.open("ab") as file:
            file.write(b"\n" + msgspec.json.encode(label) + _ENDING)
            file.flush()
            os.fsync(file.fileno())
        yield partial


def _sweep(path: Path, now: datetime) -> None:
    """What a killed run left is as large as the store. A fresh file may be another run's."""
    for left in path.parent.glob(f"{partials_of(glob.escape(path.name))}*"):
        with suppress(FileNotFoundError):
            if now.timestamp() - left.stat().st_mtime > _ABANDONED_SECONDS:
                left.unlink()


def label_of(path: Path) -> Label | None:
    """None if it is not a whole snapshot."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - _LONGEST_LABEL, 0))
        end = file.read()
    try:
        return msgspec.json.decode(end.removesuffix(_ENDING).rpartition(b"\n")[2], type=Label)
    except msgspec.DecodeError, UnicodeDecodeError:
        return None


def key_in(label: Label, keys: Keys, passphrase: str | None) -> bytes | None:
    attempts = [(label.under_key, key) for key in keys]
    for wrapped, opener in (*attempts, (label.under_passphrase, passphrase)):
        if wrapped and opener and (key := passphrases.unwrap(wrapped, opener)):
            return key
    return None


def read_into(path: Path, key: bytes, target: apsw.Connection) -> None:
    """Every page is authenticated on the way."""
    try:
        with closing(sqlite.connect(str(path), key, frozen=True)) as source:
            sqlite_files.copy(source, target)
    except apsw.CorruptError, apsw.NotADBError:
        raise damaged(path) from None
    except apsw.CantOpenError:
        raise StoreUnavailable(f"cannot open {path}", hint="Check its permissions.") from None


def damaged(path: Path, cause: str = "a page does not decrypt") -> BadInput:
    return BadInput(
        f"the snapshot {path} is damaged: {cause}", hint="The store was left untouched. Try another snapshot."
    )
