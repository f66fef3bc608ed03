"""Candidates that wait for a person: listing, accepting and rejecting them."""

from collections.abc import Sequence
from typing import cast

from msgspec.structs import replace

from memctl.history.draft import Draft
from memctl.history.selection import existing_head
from memctl.history.views import view_of
from memctl.history.write import OpenOperation
from memctl.intake.placing import Decision, Placer
from memctl.intake.reports import head_name
from memctl.model.errors import NotFound
from memctl.model.intakes import Review
from memctl.model.items import Memory
from memctl.model.turns import Session, citation
from memctl.model.versions import Write
from memctl.storage import heads, intakes, reviews, revisions, sessions, turns
from memctl.storage.reviews import Held
from memctl.storage.transaction import Transaction


def described(tx: Transaction, held: Held) -> Review:
    target = intakes.target(tx, held.target)
    live = view_of(tx, heads.get(tx, target.head or 0)).live
    old = revisions.memories(tx, revisions.of_item(tx, held.replaces or "") & live)
    return Review(
        id=held.n,
        intake=target.intake,
        head=head_name(tx, target),
        text=held.candidate.text,
        kind=held.candidate.kind,
        cites=[citation(held.session, number) for number in held.candidate.turns],
        reason=held.reason,
        replaces=next(iter(old.values()), None),
    )


def numbered(tx: Transaction, numbers: Sequence[int]) -> list[Held]:
    """In the order in which they were said."""
    waiting = {held.n: held for held in reviews.waiting(tx)}
    if missing := set(numbers) - waiting.keys():
        raise NotFound(f"no review {min(missing)} is waiting", hint="See them with `memctl intake review`.")
    return [held for n, held in waiting.items() if n in numbers]


def accept(opened: OpenOperation, accepted: list[Held], write: Write) -> None:
    """One version of each head that they are for."""
    tx, drafts = opened.tx, dict[int, Draft]()
    for held in accepted:
        target = intakes.target(tx, held.target)
        head = existing_head(tx, target.head or 0)
        if head is None:
            raise NotFound(f"the head {target.name} was deleted", hint="Undo that, or reject the review.")
        if head.n not in drafts:
            drafts[head.n] = opened.draft(head, write.expect)
        placer = Placer(drafts[head.n], cast("Session", sessions.get(tx, held.session)))
        memory = placer.as_memory(
            held.candidate, turns.numbered(tx, held.session, list(held.candidate.turns))
        )
        old = drafts[head.n].get(held.replaces or "")
        change = placer.put(Decision(memory, old if isinstance(old, Memory) else None))
        intakes.save_target(tx, replace(target, changes=[*target.changes, change]))
        reviews.settle(tx, held.n, ask_again=True)
    made = {n: draft.commit(write.message).version.n for n, draft in drafts.items()}
    for target in (intakes.target(tx, held.target) for held in accepted):
        intakes.save_target(tx, replace(target, version=made[target.head or 0]))
