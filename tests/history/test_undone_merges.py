"""The dictionary model cannot tell the base of a merge once another was taken back. This much must hold."""

import os
import random

import pytest
from msgspec.structs import replace

HEADS = ("a", "b", "c")


@pytest.mark.parametrize("seed", range(int(os.environ.get("HISTORY_RUNS", 10))))
def test_whatever_merges_are_undone_a_head_keeps_and_passes_on_what_it_wrote(repo, seed):
    chance = random.Random(seed)
    written, merges = {name: set() for name in HEADS}, []
    with repo.open() as opened:
        store = opened.for_caller(replace(opened._access.caller, env=repo.env))
        for name in HEADS:
            store.heads.fork(name)
        for step in range(40):
            head, source = chance.sample(HEADS, 2)
            action = chance.choice(["write", "merge", "merge", "undo"])
            if action == "write":
                written[head].add(store.on_head(head).remember(f"fact {step}").id)
            elif action == "merge":
                [last] = store.operations.log(limit=1)
                store.on_head(head).merges.merge(source)
                merges += [each.id for each in store.operations.log(limit=1) if each.id != last.id]
                assert written[head] | written[source] <= {each.id for each in store.memories.list(at=head)}
            elif merges:
                store.operations.undo(merges.pop(chance.choice([-1, chance.randrange(len(merges))])))


@pytest.fixture
def first_of_two_reverted(repo, work):
    for text in ("First", "Second"):
        work.remember(text, "--external-id", text)
        repo.run("merge", "work")
    repo.run("revert", "v3")
    assert "First" not in repo.texts()


def test_the_first_of_two_merges_can_be_made_again_but_only_once(repo, work, first_of_two_reverted):
    repo.run("merge", "work")
    assert {"First", "Second"} <= set(repo.texts())
    repo.run("forget", "First")
    work.remember("Third")
    repo.run("merge", "work")
    work.run("merge", "main")
    assert "First" not in repo.texts() + work.texts()


def test_another_fork_does_not_bring_back_a_merge_that_was_reverted(repo, work):
    work.remember("Unwanted")
    repo.run("merge", "work")
    repo.run("fork", "later")
    repo.remember("Wanted", "--head", "later")
    repo.run("revert", "v3")
    repo.run("merge", "later")
    repo.run("merge", "main", "--head", "later")
    assert repo.texts() == repo.texts("--head", "later")
    assert "Wanted" in repo.texts() and "Unwanted" not in repo.texts()

    repo.run("merge", "work")
    assert "Unwanted" in repo.texts()


def test_a_merge_made_again_brings_what_its_head_had_from_a_third(repo, work):
    repo.run("fork", "third")
    repo.remember("From the third", "--head", "third")
    work.run("merge", "third")
    repo.remember("More from the third", "--head", "third")
    repo.run("merge", "work")
    repo.run("merge", "third")
    repo.run("revert", "v3")
    assert "From the third" not in repo.texts()
    repo.run("merge", "work")
    assert "From the third" in repo.texts()
