"""Random runs of the Python API, checked step by step against the dictionary model.

It knows nothing of the storage engine: `check_against_model` takes any way to open an empty store.
"""

from contextlib import suppress
from datetime import timedelta
from itertools import count, permutations

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from memctl.model.conflicts import UNSETTLED, MergeConflict, Settlement
from memctl.model.errors import Conflict, NotFound
from memctl.model.versions import Write
from memctl.storage import operations
from tests.history.model import Operation, Version, added_on_both_sides, merge_base, three_way

MOST_HEADS = 4
picks = st.integers(0, 59)
changes = st.sampled_from(["text", "kind", "forget"])
sides = st.sampled_from([None, "ours", "theirs"])


def check_against_model(open_empty_store, *, runs, steps):
    chosen = settings(max_examples=runs, stateful_step_count=steps, suppress_health_check=list(HealthCheck))
    run_state_machine_as_test(lambda: Machine(open_empty_store()), settings=chosen)


def one_of(choices, pick):
    """The smaller the pick, the newer the choice."""
    choices = list(choices)
    return choices[-1 - pick % len(choices)]


def without(state, keys):
    return {key: value for key, value in state.items() if key not in keys}


class Machine(RuleBasedStateMachine):
    def __init__(self, store):
        super().__init__()
        self.store = store
        self.tips = {"main": Version({})}
        self.versions = []
        self.forked_at = {}
        self.deleted = set()
        self.operations = []
        self.serial = count()

    def teardown(self):
        try:
            for version in self.versions:
                assert version.dropped or self.stored(version.id) == version.state
            self.fsck_is_clean()
        finally:
            self.store.close()

    @property
    def heads(self):
        return [name for name in self.tips if name not in self.deleted]

    def stored(self, ref):
        return {each.id: (each.text, each.kind) for each in self.store.memories.list(at=ref)}

    def pick_version(self, head, pick, *, with_changes=False):
        """Its REF, and the model's version. None where the head has no such version."""
        past = [each for each in self.tips[head].past() if not each.dropped]
        if with_changes:
            past = [each for each in past if each.parent and not each.parent.dropped]
        version = one_of(past, pick) if past else None
        return version and f"{head}@v{version.number}", version

    def record(self, head, label, state, undoes=None, **links):
        """A change makes exactly one version. One that changes no memory may make none."""
        tip = self.tips[head]
        made = label != f"{head}@v{tip.number}"
        if made:
            assert label == f"{head}@v{tip.number + 1}"
            self.tips[head] = Version(state, tip, id=self.store.history.log(head, limit=1)[0].id, **links)
            self.versions.append(self.tips[head])
        else:
            assert state == tip.state
        if made or undoes:
            self.log(Operation(head, self.tips[head] if made else None, undoes=undoes))

    def log(self, operation):
        self.operations.append(operation)
        if operation.undoes:
            operation.undoes.undos.append(operation)

    def combine(self, head, call, base, theirs, side, unsure=frozenset(), **links):
        """`call(settlement)` must do what a three-way merge of whole states does."""
        ours = self.tips[head].state
        unsure = unsure | added_on_both_sides(base, ours, theirs)
        state, conflicts = three_way(base, ours, theirs, side)
        try:
            outcome = call(Settlement(side=side))
        except MergeConflict as error:
            assert side is None
            assert {clash.id for clash in error.found.conflicts} - unsure == conflicts - unsure
            return
        except NotFound:
            # After gc, a merge with an older version may have lost its base.
            assert "merged" in links and any(each.dropped for each in links["merged"].ancestors())
            return
        assert side or not conflicts - unsure
        stored = self.stored(head)
        assert without(stored, unsure) == without(state, unsure)
        for key in unsure:
            either = [each.get(key, (None, None)) for each in (ours, theirs)]
            for n, value in enumerate(stored.get(key, (None, None))):
                assert value in (either[0][n], either[1][n])
        self.record(head, outcome.version, stored, **links)

    @initialize()
    def start_with_a_fork(self):
        for _ in range(3):
            self.remember(0)
        self.fork(0, 0)

    @rule(head=picks)
    def remember(self, head):
        self.write(one_of(self.heads, head))

    def write(self, head):
        text = f"fact {next(self.serial)}"
        result = self.store.on_head(head).remember(text)
        self.record(head, result.version, {**self.tips[head].state, result.id: (text, "fact")})
        return result.id

    @rule(head=picks, memory=picks, what=changes)
    def change(self, head, memory, what):
        head = one_of(self.heads, head)
        if state := self.tips[head].state:
            self.change_memory(head, one_of(sorted(state, key=state.get), memory), what)

    def change_memory(self, head, key, what):
        state, memories = self.tips[head].state, self.store.on_head(head).memories
        if what == "forget":
            self.record(head, memories.forget([key]).version, without(state, [key]))
            return
        fresh = f"{what} {next(self.serial)}"
        fields = (fresh, state[key][1]) if what == "text" else (state[key][0], fresh)
        self.record(head, memories.edit(key, **{what: fresh}).version, {**state, key: fields})

    @rule(head=picks, version=picks)
    def write_against_an_older_version(self, head, version):
        head = one_of(self.heads, head)
        ref, version = self.pick_version(head, version)
        if version is not self.tips[head]:
            with pytest.raises(Conflict):
                self.store.on_head(head).remember("too late", write=Write(expect=ref))

    @rule(head=picks, version=picks)
    def fork(self, head, version):
        if len(self.heads) < MOST_HEADS:
            ref, version = self.pick_version(one_of(self.heads, head), version)
            name = f"fork-{next(self.serial)}"
            self.store.heads.fork(name, ref)
            self.tips[name] = self.forked_at[name] = version
            self.log(Operation(name, exists=True))

    @rule(head=picks)
    def delete(self, head):
        if len(self.heads) == MOST_HEADS:
            name = one_of(self.heads[1:], head)
            self.store.heads.delete(name)
            self.deleted.add(name)
            self.log(Operation(name, exists=False))

    @rule(head=picks, version=picks)
    def rollback(self, head, version):
        head = one_of(self.heads, head)
        ref, version = self.pick_version(head, version)
        outcome = self.store.on_head(head).history.rollback(ref)
        passed_over = self.tips[head].past()[version.number + 1 :]
        takes_back = any(each.merged or each.takes_back for each in passed_over)
        self.record(head, outcome.version, dict(version.state), takes_back=takes_back)

    @rule(head=picks)
    def step_back(self, head):
        head = one_of(self.heads, head)
        last, history = self.tips[head], self.store.on_head(head).history
        while last.steps_to:
            last = last.steps_to
        if last.parent is None or last.parent.dropped:
            with pytest.raises(NotFound):
                history.rollback()
            return
        links = {"steps_to": last.parent, "takes_back": bool(last.merged or last.takes_back)}
        self.record(head, history.rollback().version, dict(last.parent.state), **links)

    @rule(head=picks, version=picks, side=sides)
    def revert(self, head, version, side):
        head = one_of(self.heads, head)
        ref, version = self.pick_version(head, version, with_changes=True)
        if version:
            history = self.store.on_head(head).history
            self.take_out(head, version, side, lambda settle: history.revert(ref, settle=settle))

    def take_out(self, head, version, side, call, undoes=None):
        takes_back = bool(version.merged or version.takes_back)
        self.combine(
            head, call, version.state, version.parent.state, side, undoes=undoes, takes_back=takes_back
        )

    @rule(head=picks, source=picks, version=picks, side=sides)
    def cherry_pick(self, head, source, version, side):
        head = one_of(self.heads, head)
        ref, version = self.pick_version(one_of(self.heads, source), version, with_changes=True)
        if version:
            merges = self.store.on_head(head).merges
            states = (version.parent.state, version.state)
            self.combine(head, lambda settle: merges.cherry_pick(ref, settle=settle), *states, side)

    @rule(
        head=picks, source=picks, side=sides, then=st.sampled_from([None, None, "undo", "rollback", "revert"])
    )
    def merge(self, head, source, side, then):
        """A merge that is repeated does nothing. One that is taken back first does the same again."""
        if len(self.heads) < 2:
            return
        head = one_of(self.heads, head)
        source = one_of([each for each in self.heads if each != head], source)
        before = self.tips[head]
        self.merge_once(head, source, side)
        merged = self.tips[head]
        if merged is before:
            return
        if then:
            place = self.heads[::-1].index(head)
            {
                "undo": lambda: self.undo(None, None),
                "rollback": lambda: self.step_back(place),
                "revert": lambda: self.revert(place, 0, None),
            }[then]()
            assert self.tips[head].state == before.state
        self.merge_once(head, source, side)
        assert self.tips[head].state == merged.state
        if then:
            self.tips[head].parent.made_good_by = self.tips[head]
        else:
            assert self.tips[head] is merged

    @rule(source=picks, side=sides, what=changes)
    def change_what_was_merged(self, source, side, what):
        if len(self.heads) > 1:
            source = one_of(self.heads[1:], source)
            key = self.write(source)
            self.merge_once("main", source, side)
            if key in self.tips["main"].state:
                self.change_memory("main", key, what)
                self.merge_once("main", source, side)

    @rule(side=st.sampled_from(["ours", "theirs"]))
    def criss_cross(self, side):
        if len(self.heads) > 1:
            one, other = self.heads[-2:]
            earlier = self.tips[one]
            self.merge_once(one, other, side)
            self.merge_once(other, one, side, earlier)

    def merge_once(self, head, source, side, version=None):
        theirs, merges = version or self.tips[source], self.store.on_head(head).merges
        base, unsure = merge_base(self.tips[head], theirs)
        ref = f"{source}@v{theirs.number}"
        self.combine(
            head,
            lambda settle: merges.merge(ref, settle=settle),
            base,
            theirs.state,
            side,
            unsure,
            merged=theirs,
        )

    @rule(operation=st.none() | picks, side=sides)
    def undo(self, operation, side):
        if operation is None:
            standing = [each for each in self.operations if not (each.undone or each.steps_back)]
            number, target = None, standing[-1] if standing else None
        else:
            target = one_of(self.operations, operation)
            number = self.numbers()[self.operations.index(target)]

        def call(settle=UNSETTLED):
            result = self.store.on_head("main").operations.undo(number, settle=settle)
            assert result.undone.id == self.numbers()[self.operations.index(target)]
            return result

        if error := self.refusal(target):
            with pytest.raises(error):
                call()
        elif target.version:
            self.take_out(target.head, target.version, side, call, undoes=target)
        else:
            call()
            moves = target.exists == (target.head not in self.deleted)
            if moves:
                self.deleted ^= {target.head}
            self.log(Operation(target.head, exists=not target.exists if moves else None, undoes=target))

    def refusal(self, target):
        """The error that undoing it must raise, if any."""
        if target is None:
            return NotFound
        if target.undone or target.head is None or (target.version and target.head in self.deleted):
            return Conflict
        made_head = target.exists and not target.undoes
        needed = [target.version, target.version.parent] if target.version else []
        if made_head:
            needed += [self.tips[target.head], self.forked_at[target.head]]
        if target.exists is False and target.head in self.deleted:
            needed += [self.tips[target.head]]
        if any(version.dropped for version in needed):
            return NotFound
        if made_head and self.tips[target.head].state != self.forked_at[target.head].state:
            return Conflict
        return None

    @rule(head=picks, memory=picks)
    def purge(self, head, memory):
        if state := self.tips[one_of(self.heads, head)].state:
            key = one_of(sorted(state, key=state.get), memory)
            assert self.store.upkeep.purge([key]).purged == [key]
            for version in self.versions:
                version.state = without(version.state, [key])
            self.log(Operation(None))
            self.fsck_is_clean()

    @precondition(lambda self: sum(not each.dropped for each in self.versions) > 10)
    @rule()
    def gc(self):
        """It drops what it says, and no head or merge between heads is any different for it."""
        merges = self.possible_merges()
        collected = self.store.upkeep.gc(timedelta(0), timedelta(0))
        dropped = [each for each in self.versions if not (each.dropped or self.can_be_read(each))]
        assert len(dropped) == collected.versions
        for version in dropped:
            version.dropped = True
        if dropped or collected.revisions:
            self.log(Operation(None))
        assert self.possible_merges() == merges
        self.fsck_is_clean()

    def can_be_read(self, version):
        try:
            assert self.stored(version.id) == version.state
        except NotFound:
            return False
        return True

    def possible_merges(self):
        found = {}
        for head, source in permutations(self.heads, 2):
            with suppress(NotFound):
                merges = self.store.on_head(head).merges
                found[head, source] = merges.merge(
                    source, settle=Settlement(side="theirs"), write=Write(dry_run=True)
                )
        return found

    @rule()
    def fsck_is_clean(self):
        assert self.store.upkeep.fsck().findings == []

    @invariant()
    def heads_match(self):
        labels = {each.name: each.version for each in self.store.heads.list()}
        assert labels == {name: f"{name}@v{self.tips[name].number}" for name in self.heads}
        for name in self.heads:
            assert self.stored(name) == self.tips[name].state
        assert len(self.numbers()) == len(self.operations)

    def numbers(self):
        """The operations' numbers, oldest first. On PostgreSQL a dry run leaves a gap in them."""
        with self.store._access.reading() as tx:
            return [each.n for each in operations.newest_first(tx)][::-1]
