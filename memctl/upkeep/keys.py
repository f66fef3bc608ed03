"""The store's key: its passphrase, its backup and its rotation."""

import hmac
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from memctl.access import Access
from memctl.files import write_atomically
from memctl.model.errors import BadInput, Conflict, Locked, NotFound, StoreUnavailable, WrongUsage, unwritable
from memctl.model.notes import Note
from memctl.storage import keys, passphrases, sqlite_files
from memctl.storage.keys import KeyFile
from memctl.storage.sqlite import WrongKey
from memctl.storage.sqlite_database import files_locked, open_store
from memctl.storage.transaction import Transaction

BACKED_UP = "key_backed_up"
"""In `meta`: the fingerprint of the key that was last backed up."""


class KeyStatus(Struct, frozen=True, kw_only=True):
    file: str
    passphrase: bool
    keyring: bool
    backed_up: bool | None
    """None while the key is locked."""


def status(access: Access, passphrase: str | None = None) -> KeyStatus:
    _refuse_on_a_server(access)
    if not Path(access.places.key).exists():
        _refuse_if_no_store(access)
    file, done = keys.read_file(access.places.key), None
    access = with_passphrase(access, passphrase)
    with suppress(Locked), access.reading() as tx:
        done = backed_up(access, tx)
    return KeyStatus(
        file=access.places.key, passphrase=bool(file.wrapped), keyring=bool(file.keyring), backed_up=done
    )


def status_notes(access: Access, tx: Transaction) -> Iterator[Note]:
    if access.database.is_local and access.database.exists() and not backed_up(access, tx):
        yield Note("key", "The key has no backup. Run `memctl key backup FILE`.", attention=True)


def backed_up(access: Access, tx: Transaction) -> bool:
    return tx.meta(BACKED_UP) == _fingerprint(access.keys())


def with_passphrase(access: Access, passphrase: str | None) -> Access:
    return (
        access.changed(env={**access.caller.env, keys.PASSPHRASE_VARIABLE: passphrase})
        if passphrase
        else access
    )


def known_passphrase(access: Access) -> str | None:
    """From the caller's environment, or the keyring."""
    try:
        file = keys.read_file(access.places.key)
    except keys.NoKey:
        file = KeyFile()
    return file.passphrase(access.caller.env)


def own_keys(access: Access) -> keys.Keys:
    """Those on this machine, if any. A store on a server does without them when they are locked."""
    try:
        return access.keys()
    except keys.NoKey:
        return ()
    except Locked:
        if access.database.is_local:
            raise
        return ()


def set_passphrase(access: Access, new: str | None) -> None:
    """None removes it. No memory is encrypted again: the passphrase only wraps the key."""
    if new is not None and not new.strip():
        raise BadInput(
            "the new passphrase is empty", hint="To have none, run `memctl key passphrase remove`."
        )
    access.refuse_if_read_only()
    _refuse_on_a_server(access)
    if new:
        access.create()
    with _changing(access) as (file, known):
        entry = passphrases.to_keyring(new) if new and file.keyring else None
        _write(access, file, replace(keys.holding(known, new), keyring=entry))


def unlock(access: Access) -> None:
    with _changing(access) as (file, _):
        passphrase = file.passphrase(access.caller.env)
        if not (file.wrapped and passphrase):
            raise Conflict("the key has no passphrase", hint="Set one with `memctl key passphrase set`.")
        _write(access, file, replace(file, keyring=passphrases.to_keyring(passphrase)))


def lock(access: Access) -> None:
    _refuse_if_no_store(access)
    with files_locked(access.places):
        file = keys.read_file(access.places.key)
        _write(access, file, replace(file, keyring=None))


def rotate(access: Access) -> None:
    """The key file gets the new key before the store does, and keeps the old: a crash finds one that fits."""
    with _changing(access) as (file, known):
        known = (keys.new_key(), *known)
        passphrase = file.passphrase(access.caller.env) if file.wrapped else None
        _write(access, file, replace(keys.holding(known, passphrase), keyring=file.keyring))
        access.database.close()
        sqlite_files.rekey(access.places.store, known)


def back_up(access: Access, path: Path) -> None:
    """The copy is under the passphrase if the key is."""
    with _changing(access) as (file, known):
        if path.exists():
            raise Conflict(f"{path} exists", hint="Choose another name: it may be the backup of another key.")
        try:
            write_atomically(path, [replace(file, keyring=None).encoded()], mode=0o600)
        except OSError as error:
            raise unwritable(path, error) from None
        _note_backup(access, known)


def put_back(access: Access, path: Path) -> None:
    access.refuse_if_read_only()
    _refuse_on_a_server(access)
    if not path.exists():
        raise NotFound(f"there is no file {path}", hint="Check the path.")
    try:
        file = replace(keys.read_file(str(path)), keyring=None)
    except keys.NoKey as error:
        raise BadInput(error.message, hint="Name a file from `memctl key backup`.") from None
    known = file.keys(file.passphrase(access.caller.env))
    try:
        with files_locked(access.places):
            if access.database.exists():
                open_store(access.places.store, known)[0].close()
            keys.set_aside(access.places, f"replaced-{access.now():%Y%m%d-%H%M%S}")
            keys.write_file(access.places, file)
    except WrongKey:
        raise StoreUnavailable(
            f"the key in {path} does not open {access.places.store}",
            hint="It may be another store's, or from before a rotation. Nothing was changed.",
        ) from None
    _note_backup(access, known)


@contextmanager
def _changing(access: Access) -> Iterator[tuple[KeyFile, keys.Keys]]:
    """Only a key that opens the store is changed or copied."""
    access.refuse_if_read_only()
    _refuse_if_no_store(access)
    with files_locked(access.places):
        known = access.keys()
        open_store(access.places.store, known)[0].close()
        yield keys.read_file(access.places.key), known


def _write(access: Access, old: KeyFile, new: KeyFile) -> None:
    keys.write_file(access.places, new)
    if old.keyring and old.keyring != new.keyring:
        try:
            passphrases.drop_from_keyring(old.keyring)
        except StoreUnavailable as error:
            access.notice(f"The keyring keeps its entry {old.keyring}: {error.message}.")


def _note_backup(access: Access, known: keys.Keys) -> None:
    with access.writing() as tx:
        tx.set_meta(BACKED_UP, _fingerprint(known))


def _fingerprint(known: keys.Keys) -> str:
    return hmac.digest(known[0], b"backed up", "sha256").hex()[:16]


def _refuse_on_a_server(access: Access) -> None:
    if not access.database.is_local:
        raise WrongUsage(
            f"{access.database.label} has no key: encryption at rest is the database's job",
            hint="For the key of the local file, set MEMCTL_STORE=local.",
        )


def _refuse_if_no_store(access: Access) -> None:
    _refuse_on_a_server(access)
    if not access.database.exists():
        raise NotFound("there is no store yet, and so no key", hint="The first write creates both.")
