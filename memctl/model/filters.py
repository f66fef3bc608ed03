"""Which memories a read or a bulk change is about."""

from msgspec import Struct

from memctl.model.items import Moment


class Filter(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Every condition that is given must hold. Kinds and tags match in any letter case.

    To recall, `session` is the point of view: it sees global memories and its own session-scoped
    ones. To everything else it picks the memories that belong to that session.
    """

    kind: str | None = None
    tags: tuple[str, ...] = ()
    user: str | None = None
    agent: str | None = None
    session: str | None = None
    external_id: str | None = None
    since: Moment | None = None
    until: Moment | None = None
    as_of: Moment | None = None
    """Answer from what was true at this time."""
    outdated: bool = False
    """Include superseded and expired memories."""

    def narrows(self) -> bool:
        labels = (self.kind, self.tags, self.user, self.agent, self.session, self.external_id)
        return any((*labels, self.since, self.until))


EVERYTHING = Filter()
