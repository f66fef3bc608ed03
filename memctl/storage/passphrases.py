"""Wrapping a secret under a passphrase or a key, and keeping a passphrase in the system's keyring."""

import hmac
import secrets
import unicodedata
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from types import ModuleType

from memctl.model.errors import Locked, StoreUnavailable, install_extra

_SALT_BYTES = 16
_SERVICE = "memctl"
_PROCESS_SECRET = secrets.token_bytes(32)
_derived: dict[bytes, tuple[bytes, bytes]] = {}
"""By salt: a keyed hash of the passphrase that opened something, and the wrapping key that it gave.

From then on this process tells that passphrase from any other without deriving a key.
"""


def wrap(secret: bytes, opener: str | bytes) -> str:
    """`opener` is a passphrase or a key."""
    from cryptography.hazmat.primitives.keywrap import aes_key_wrap

    salt = secrets.token_bytes(_SALT_BYTES)
    return b64encode(salt + aes_key_wrap(_wrapping_key(opener, salt), secret)).decode()


def unwrap(wrapped: str, opener: str | bytes) -> bytes | None:
    """None if `opener` is not what it was wrapped under, or the text is damaged."""
    from cryptography.hazmat.primitives.keywrap import InvalidUnwrap, aes_key_unwrap

    try:
        packed = b64decode(wrapped)
        salt = packed[:_SALT_BYTES]
        proof = hmac.digest(_PROCESS_SECRET, _as_bytes(opener), "sha256")
        expected, key = _derived.get(salt) or (proof, _wrapping_key(opener, salt))
        if not hmac.compare_digest(proof, expected):
            return None
        secret = aes_key_unwrap(key, packed[_SALT_BYTES:])
    except InvalidUnwrap, ValueError:
        return None
    _derived[salt] = proof, key
    return secret


def _wrapping_key(opener: str | bytes, salt: bytes) -> bytes:
    from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

    if isinstance(opener, bytes):
        return hmac.digest(opener, salt, "sha256")
    return Scrypt(salt, length=32, n=2**17, r=8, p=1).derive(_as_bytes(opener))


def _as_bytes(opener: str | bytes) -> bytes:
    if isinstance(opener, bytes):
        return opener
    # Keyboards and systems differ in how they compose an accented letter, and a stray space is unseen.
    return unicodedata.normalize("NFKC", opener).strip().encode(errors="surrogateescape")


def to_keyring(passphrase: str) -> str:
    """Returns the new entry's name. A name is never used twice, so what it holds can be cached."""
    name = secrets.token_hex(8)
    with _keyring() as keyring:
        keyring.set_password(_SERVICE, name, passphrase)
    return name


@lru_cache(maxsize=4)
def from_keyring(name: str) -> str:
    with _keyring() as keyring:
        passphrase: str | None = keyring.get_password(_SERVICE, name)
    if passphrase is None:
        raise Locked("the keyring does not hold the passphrase", hint="Run `memctl key unlock`.")
    return passphrase


def drop_from_keyring(name: str) -> None:
    with _keyring() as keyring, suppress(keyring.errors.PasswordDeleteError):
        keyring.delete_password(_SERVICE, name)


@contextmanager
def _keyring() -> Iterator[ModuleType]:
    otherwise = "or set MEMCTL_PASSPHRASE instead."
    try:
        import keyring.errors
    except ImportError:
        raise StoreUnavailable(
            "the keyring extra is not installed",
            hint=f"{install_extra('keyring').removesuffix('.')}, {otherwise}",
        ) from None
    try:
        yield keyring
    except keyring.errors.KeyringError as error:
        raise StoreUnavailable(
            f"cannot use the system's keyring ({type(error).__name__})",
            hint=f"Start or unlock it, {otherwise}",
        ) from None
