"""The part of a store that a token or a narrowed client is confined to."""

from msgspec import Struct
from msgspec.structs import replace

from memctl.model import limits
from memctl.model.credentials import refuse_credentials
from memctl.model.errors import BadInput, Forbidden


class Tenant(Struct, frozen=True, kw_only=True):
    """Each of these that is None is no limit."""

    user: str | None = None
    agent: str | None = None
    heads: tuple[int, ...] | None = None
    """The heads' `n`, so that a right follows a rename and does not pass to a new head of the same name."""

    @property
    def owner(self) -> dict[str, str]:
        """The fields that everything it sees and writes has."""
        named = {"user": self.user, "agent": self.agent}
        return {name: value for name, value in named.items() if value is not None}

    def narrowed(self, user: str | None, agent: str | None) -> Tenant:
        wanted = Tenant(user=user, agent=agent).owner
        for name, value in wanted.items():
            limits.check_text(value, f"the {name}", limits.LABEL_BYTES)
            # An unset variable must not turn into everyone's memories.
            if not value.strip():
                raise BadInput(f"the {name} is empty", hint=f"Name the {name}.")
        refuse_credentials(wanted)
        self.refuse_others(wanted)
        return replace(self, **wanted)

    def refuse_others(self, fields: dict[str, str | None] | dict[str, str]) -> None:
        for name, own in self.owner.items():
            if fields.get(name) not in (None, own):
                raise Forbidden(
                    f"this caller is confined to the {name} {own!r}", hint=f"Leave the {name} out."
                )


EVERYONE = Tenant()
