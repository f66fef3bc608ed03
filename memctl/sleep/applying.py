"""Turning decisions into a version. Other writers went on while they were made, so each is checked again."""

from collections.abc import Sequence

from msgspec.structs import replace
from pyroaring import BitMap

from memctl.history.draft import Draft
from memctl.history.repeats import merged
from memctl.model.sleep import DROPS
from memctl.sleep.dropping import drops, evidence_among
from memctl.sleep.night import Night
from memctl.sleep.score import scored
from memctl.storage import decisions, revisions, vector_model, wordings
from memctl.storage.decisions import Decision
from memctl.storage.transaction import Transaction


def carry_out(draft: Draft, night: Night, found: Sequence[Decision], examined: BitMap) -> list[Decision]:
    """`night` looks at the head as it is now. Returns what was done.

    A merged memory keeps its text, so its new revision joins the `examined`, and the next night skips it.
    """
    tx = draft.tx
    going = BitMap(each.revisions[0] for each in found if each.kind in DROPS) & night.held
    done = drops(night, scored(tx, going, night.settings, night.now))
    dropped = BitMap(each.revisions[0] for each in done)
    draft.live -= dropped
    merges = [each for each in found if each.kind == "merge"]
    evidence = evidence_among(night, {repeat for each in merges for repeat in each.ids[1:]}, dropped)
    memories = revisions.memories(tx, BitMap(n for each in merges for n in each.revisions))
    for merge in merges:
        untouched = all(n in night.current for n in merge.revisions) and evidence.isdisjoint(merge.ids[1:])
        if untouched and not night.refusals.part("merge", merge.ids[0], merge.ids[1:]):
            kept, *repeats = (memories[n] for n in merge.revisions)
            new = revisions.put(tx, kept := merged(kept, repeats))
            draft.live.remove(merge.revisions[0])
            draft.live.add(new)
            vector_model.share(tx, merge.revisions[0], new)
            wordings.share(tx, merge.revisions[0], new, kept.importance)
            examined.add(new)
            done.append(merge)
    return done


def summary(done: Sequence[Decision]) -> str:
    counts = {kind: sum(each.kind == kind for each in done) for kind in (*DROPS, "merge")}
    said = ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
    return f"cognitive-sleep: {said or 'pages refreshed'}"


def record(tx: Transaction, head: int, found: Sequence[Decision]) -> list[Decision]:
    """Give each a number. What was suggested before keeps the one that it has."""
    new = (each.ids for each in found if each.n is None)
    earlier = {(each.kind, each.ids): each.n for each in decisions.suggested_about(tx, head, new)}

    def saved(decision: Decision) -> Decision:
        numbered = replace(decision, n=earlier.get((decision.kind, decision.ids)))
        return replace(numbered, n=decisions.save(tx, numbered))

    return [each if each.n else saved(each) for each in found]
