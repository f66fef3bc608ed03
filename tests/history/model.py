"""History as whole dictionaries, with no bitmaps or SQL, for the store to be compared with.

A state maps a memory's id to its fields. Every version keeps a full copy.
"""

from dataclasses import dataclass, field


@dataclass(eq=False)
class Version:
    state: dict
    parent: Version | None = None
    merged: Version | None = None
    takes_back: bool = False
    """It may have cancelled a merge."""
    made_good_by: Version | None = None
    """The merge that repeated the one it cancelled."""
    steps_to: Version | None = None
    id: str | None = None
    dropped: bool = False

    def past(self):
        """Oldest first, so that a version's number is its place."""
        return [*(self.parent.past() if self.parent else ()), self]

    @property
    def number(self):
        return len(self.past()) - 1

    def ancestors(self):
        found, waiting = set(), [self]
        while waiting:
            if (version := waiting.pop()) and version not in found:
                found.add(version)
                waiting += [version.parent, version.merged]
        return found


@dataclass(eq=False)
class Operation:
    head: str | None
    """None for one that cannot be undone."""
    version: Version | None = None
    """The one it made, if any."""
    exists: bool | None = None
    """Whether the head exists afterwards, if it made or deleted one."""
    undoes: Operation | None = None
    undos: list = field(default_factory=list)

    @property
    def undone(self):
        return bool(self.undos) and not self.undos[-1].undone

    @property
    def steps_back(self):
        return self.undoes is not None and not self.undoes.steps_back


def three_way(base, ours, theirs, side):
    """The merged state, and the ids in conflict, which `side` wins."""
    state, conflicts = {}, set()

    def pick(key, old, mine, other):
        if other in (old, mine):
            return mine
        if mine == old:
            return other
        if all(isinstance(each, tuple) for each in (old, mine, other)):
            return tuple(pick(key, *values) for values in zip(old, mine, other, strict=True))
        conflicts.add(key)
        return other if side == "theirs" else mine

    for key in ours.keys() | theirs:
        if merged := pick(key, base.get(key), ours.get(key), theirs.get(key)):
            state[key] = merged
    return state, conflicts


def merge_base(ours, theirs):
    """The base's state, and the ids for which the model cannot tell it.

    Those are the ids on which criss-cross bases disagree, and all ids once a merge may have been cancelled.
    """
    for past in (ours.ancestors(), theirs.ancestors()):
        if any(version.takes_back and version.made_good_by not in past for version in past):
            return {}, ours.state.keys() | theirs.state
    common = ours.ancestors() & theirs.ancestors()
    older = {each for version in common for each in version.ancestors() - {version}}
    first, *others = [version.state for version in common - older] or [{}]
    return first, {
        key for other in others for key in first.keys() | other if first.get(key) != other.get(key)
    }


def added_on_both_sides(base, ours, theirs):
    """These have no base to merge their fields against."""
    return {key for key in (ours.keys() & theirs) - base.keys() if ours[key] != theirs[key]}
