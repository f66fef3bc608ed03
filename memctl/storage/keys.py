"""The key file: the key that the store is encrypted with, then the keys that it had before.

Each line is a key in hexadecimal. Under a passphrase there is instead a line `wrapped TEXT`, and a line
`keyring NAME` while the system's keyring holds the passphrase.
"""

import secrets
from pathlib import Path

from msgspec import Struct

from memctl.files import unused_name, write_atomically
from memctl.model.errors import Locked, StoreUnavailable
from memctl.places import Places
from memctl.storage import passphrases

KEY_BYTES = 32
PASSPHRASE_VARIABLE = "MEMCTL_PASSPHRASE"
_HINT = "Put the store's key back with `memctl key restore FILE`. The store was left untouched."
_LONGEST_FILE = 2**20

Keys = tuple[bytes, ...]
"""Newest first. Older ones open older snapshots, and a store whose rotation was cut short."""


class NoKey(StoreUnavailable):
    """The key file is missing, or holds something else."""


class KeyFile(Struct, frozen=True):
    plain: Keys = ()
    wrapped: str | None = None
    keyring: str | None = None

    def passphrase(self, env: dict[str, str]) -> str | None:
        return env.get(PASSPHRASE_VARIABLE) or (self.keyring and passphrases.from_keyring(self.keyring))

    def keys(self, passphrase: str | None) -> Keys:
        if self.wrapped is None:
            return self.plain
        joined = passphrases.unwrap(self.wrapped, passphrase) if passphrase else None
        if joined is None:
            raise Locked(
                "the passphrase does not open the key" if passphrase else "the key is under a passphrase",
                hint=f"Set {PASSPHRASE_VARIABLE} to it, or run `memctl key unlock`.",
            )
        return tuple(joined[start : start + KEY_BYTES] for start in range(0, len(joined), KEY_BYTES))

    def encoded(self) -> bytes:
        named = [f"{name} {value}" for name in ("wrapped", "keyring") if (value := getattr(self, name))]
        return "".join(f"{line}\n" for line in (*(key.hex() for key in self.plain), *named)).encode()


def holding(keys: Keys, passphrase: str | None) -> KeyFile:
    return KeyFile(wrapped=passphrases.wrap(b"".join(keys), passphrase)) if passphrase else KeyFile(keys)


def new_key() -> bytes:
    return secrets.token_bytes(KEY_BYTES)


def read_keys(places: Places, env: dict[str, str]) -> Keys:
    """Every request calls this, so a caller that cannot get the key reads nothing."""
    file = read_file(places.key)
    return file.keys(file.passphrase(env))


def read_file(path: str) -> KeyFile:
    try:
        with open(path, encoding="utf-8-sig") as opened:
            lines = [line.split() for line in opened.read(_LONGEST_FILE).splitlines() if line.strip()]
        named = dict(words for words in lines if len(words) > 1)
        plain = tuple(bytes.fromhex(words[0]) for words in lines if len(words) == 1)
        if "wrapped" in named or (plain and all(len(key) == KEY_BYTES for key in plain)):
            return KeyFile(plain, named.get("wrapped"), named.get("keyring"))
    except OSError as error:
        named_error = NoKey if isinstance(error, FileNotFoundError) else StoreUnavailable
        raise named_error(f"cannot read the key {path}: {error.strerror}", hint=_HINT) from None
    except ValueError:
        pass
    raise NoKey(f"{path} does not hold a key", hint=_HINT)


def write_file(places: Places, file: KeyFile) -> None:
    # A key that is a link to another drive stays on that drive.
    path = Path(places.key).resolve()
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_atomically(path, [file.encoded()], mode=0o600)


def create_key(places: Places) -> None:
    """Make a key unless there is one. Only for a store that does not exist yet."""
    path = Path(places.key)
    if not (path.exists() or path.is_symlink()):
        write_file(places, KeyFile((new_key(),)))


def set_aside(places: Places, ending: str) -> None:
    """A key file is never overwritten by another key's: it may be all that opens some snapshot."""
    path = Path(places.key)
    if path.exists():
        write_atomically(unused_name(path.with_name(f"key.{ending}")), [path.read_bytes()], mode=0o600)
