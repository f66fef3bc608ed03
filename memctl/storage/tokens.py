"""Tokens for the HTTP API. Only a hash of each secret is kept."""

from datetime import datetime

import msgspec

from memctl.model.encoding import digest
from memctl.model.tenant import Tenant
from memctl.storage.care import Care
from memctl.storage.transaction import Transaction


class StoredToken(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    tenant: Tenant
    write: bool
    created_at: datetime
    expires_at: datetime | None


_DECODER = msgspec.json.Decoder(StoredToken)


def add(tx: Transaction, token: StoredToken, secret: str) -> None:
    tx.run("INSERT INTO tokens VALUES (?, ?, ?)", token.name, _hash(secret), msgspec.json.encode(token))


def with_secret(tx: Transaction, secret: str) -> StoredToken | None:
    body = tx.value("SELECT body FROM tokens WHERE hash = ?", _hash(secret))
    return _DECODER.decode(body) if body else None


def existing(tx: Transaction) -> dict[str, StoredToken]:
    rows = tx.stream("SELECT name, body FROM tokens ORDER BY name")
    return {name: _DECODER.decode(body) for name, body in rows}


def remove(tx: Transaction, name: str) -> None:
    tx.run("DELETE FROM tokens WHERE name = ?", name)


def keep_only_those_of(current: Transaction, tx: Transaction) -> list[str]:
    """Returns the names of the others."""
    valid = {each for (each,) in current.stream("SELECT hash FROM tokens")}
    others = [
        name for name, each in tx.rows("SELECT name, hash FROM tokens ORDER BY name") if each not in valid
    ]
    for name in others:
        remove(tx, name)
    return others


def _hash(secret: str) -> str:
    # A secret is 192 random bits, so a quick hash is as safe as a slow one.
    return digest(secret.encode()).hex()


CARE = Care(kept=("tokens",))
