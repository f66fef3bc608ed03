"""The key that the store is encrypted with."""

import secrets
from pathlib import Path

from memctl.model.errors import StoreUnavailable
from memctl.places import Places
from memctl.storage.files import write_atomically

KEY_BYTES = 32


def read_key(places: Places, env: dict[str, str]) -> bytes:
    """The store's key. Every request calls this, so a caller that cannot get the key reads nothing."""
    hint = "Put the store's key back from your backup. The store was left untouched."
    try:
        key = bytes.fromhex(Path(places.key).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise StoreUnavailable(f"cannot read the key {places.key}: {error.strerror}", hint=hint) from None
    except ValueError:
        key = b""
    if len(key) != KEY_BYTES:
        raise StoreUnavailable(f"{places.key} does not hold a key", hint=hint)
    return key


def create_key(places: Places) -> None:
    """Make a key unless there is one. Only for a store that does not exist yet."""
    path = Path(places.key)
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(path, [f"{secrets.token_hex(KEY_BYTES)}\n".encode()], mode=0o600)
