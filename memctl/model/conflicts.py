"""Settling the conflicts of a three-way merge, wholesale or one by one."""

from collections.abc import Collection, Sequence

from msgspec import Struct

from memctl.model.errors import Conflict, NotFound, WrongUsage
from memctl.model.items import Memory, Page
from memctl.model.merging import Clash, Side
from memctl.model.phrases import counted


class Settlement(Struct, frozen=True, kw_only=True):
    """Which side wins. Only the fields in conflict take that side; the others are merged as usual."""

    side: Side | None = None
    """For every conflict that `each` does not name."""
    each: dict[str, Side] = {}
    """By an id, a prefix of one, an `external_id` or a page's slug."""

    def winners(self, clashes: Sequence[Clash]) -> dict[str, Side]:
        """By id, for those that it settles."""
        wholesale = {clash.id: self.side for clash in clashes if self.side}
        named = ((_clash_named(clashes, given), side) for given, side in self.each.items())
        return wholesale | {clash.id: side for clash, side in named if clash}

    def refuse_unused(self, clashes: Sequence[Clash]) -> None:
        """Call it with the conflicts of all heads. A mistyped name must not leave its conflict to `side`."""
        for given in self.each:
            if _clash_named(clashes, given) is None:
                raise NotFound(
                    f"there is no conflict in {given!r}", hint="Run it without --resolve to list them."
                )


UNSETTLED = Settlement()


class Conflicts(Struct, frozen=True):
    version: str
    """Where the head still is."""
    conflicts: list[Clash]


class MergeConflict(Conflict):
    def __init__(self, version: str, clashes: list[Clash]) -> None:
        self.found = Conflicts(version, clashes)
        super().__init__(
            f"{counted(len(clashes), 'conflict')} in {version}; nothing was changed",
            hint="Settle all with --ours or --theirs, or each with --resolve ID=ours or --resolve ID=theirs.",
            details=self.found,
        )


def _clash_named(clashes: Sequence[Clash], given: str) -> Clash | None:
    found = [clash for clash in clashes if given in _names(clash)]
    found = found or [clash for clash in clashes if given and clash.id.startswith(given)]
    if (count := len({clash.id for clash in found})) > 1:
        raise WrongUsage(f"{given!r} could be any of {count} conflicts", hint="Give the whole id.")
    return next(iter(found), None)


def _names(clash: Clash) -> Collection[str | None]:
    sides = (clash.base, clash.ours, clash.theirs)
    return {
        clash.id,
        *(item.external_id for item in sides if isinstance(item, Memory)),
        *(item.slug for item in sides if isinstance(item, Page)),
    }
