"""Tokens for the HTTP API."""

import builtins
import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec import Struct
from msgspec.structs import asdict

from memctl.api.group import Group
from memctl.history.names import usable_name
from memctl.history.selection import head_named
from memctl.model import limits
from memctl.model.caller import Caller
from memctl.model.errors import Conflict, Forbidden, NotFound, Unauthorized
from memctl.model.tenant import Tenant
from memctl.storage import heads as stored_heads
from memctl.storage import tokens
from memctl.storage.transaction import Transaction


class Token(Struct, frozen=True, kw_only=True):
    """A `user`, `agent` or `heads` of None is no limit."""

    name: str
    user: str | None
    agent: str | None
    heads: list[str] | None
    write: bool
    created_at: datetime
    expires_at: datetime | None


class NewToken(Token, frozen=True, kw_only=True):
    token: str
    """The secret. It cannot be shown again."""


class Tokens(Group):
    def create(
        self,
        name: str,
        *,
        user: str | None = None,
        agent: str | None = None,
        heads: Sequence[str] | None = None,
        write: bool = False,
        ttl: timedelta | None = None,
    ) -> NewToken:
        """Make a token that sees only what this user and agent own in these heads."""
        name, now = usable_name(name), self._access.now()
        with self._access.reading() as tx:
            bound = None if heads is None else tuple(head_named(tx, each).n for each in heads)
        token = tokens.StoredToken(
            name=name,
            tenant=Tenant(heads=bound).narrowed(user, agent),
            write=write,
            created_at=now,
            expires_at=None if ttl is None else now + ttl,
        )
        secret = f"mct_{secrets.token_hex(24)}"
        with self._access.writing(create=True) as tx:
            if name in tokens.existing(tx):
                raise Conflict(
                    f"there is already a token named {name!r}", hint="Revoke it, or choose another."
                )
            tokens.add(tx, token, secret)
            return NewToken(**asdict(_described(tx, token)), token=secret)

    def revoke(self, name: str) -> Token:
        """From the next request on it opens nothing."""
        limits.check_text(name, "the token's name", limits.LABEL_BYTES)
        with self._access.writing() as tx:
            token = tokens.existing(tx).get(name)
            if token is None:
                raise NotFound("there is no token of that name", hint="See them with `memctl token list`.")
            tokens.remove(tx, name)
            return _described(tx, token)

    def caller_with(self, secret: str) -> Caller:
        """Whoever holds this secret, confined as its token says."""
        access = self._access
        with access.reading() as tx:
            token = tokens.with_secret(tx, secret)
            if token is None or (token.expires_at and token.expires_at <= access.now()):
                raise Unauthorized(
                    "the token is unknown, revoked or expired", hint="Make one with `memctl token create`."
                )
            names = _head_names(tx, token.tenant)
        if names == []:
            raise Forbidden("the token's heads have been deleted", hint="Make a token for another head.")
        env = access.caller.env | ({} if token.write else {"MEMCTL_READ_ONLY": "1"})
        env |= {"MEMCTL_HEAD": names[0]} if names else {}
        return access.changed(env=env, author=f"token:{token.name}", tenant=token.tenant).caller

    def list(self) -> builtins.list[Token]:
        """Every token, by name, without its secret."""
        with self._access.reading() as tx:
            return [_described(tx, token) for token in tokens.existing(tx).values()]


def _head_names(tx: Transaction, tenant: Tenant) -> list[str] | None:
    if tenant.heads is None:
        return None
    return [name for n in tenant.heads if (name := stored_heads.name_of(tx, n))]


def _described(tx: Transaction, token: tokens.StoredToken) -> Token:
    fields = asdict(token)
    tenant = fields.pop("tenant")
    return Token(**fields, user=tenant.user, agent=tenant.agent, heads=_head_names(tx, tenant))
