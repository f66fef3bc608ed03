"""Memories that say the same."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pyroaring import BitMap

from memctl.model.items import Memory
from memctl.sleep.dropping import evidence_among
from memctl.sleep.index import Index, owner
from memctl.sleep.night import Night
from memctl.sleep.wording.reading import Reading, read
from memctl.sleep.wording.sameness import similarity
from memctl.storage import revisions
from memctl.storage.decisions import Decision

_MOST_COMPARED = 20
_OF_ITS_DAY = re.compile(
    r"\b(?:today|tonight|yesterday|tomorrow|ago|(?:this|last|next) (?:morning|afternoon|evening|night|week"
    r"|weekend|month|quarter|year|sprint|\w+day)|heute|gestern|morgen|hoy|ayer|mañana|hier|demain|aujourd"
    r"|hoje|ontem|amanhã|oggi|ieri|domani|сегодня|вчера|завтра)\b"
    r"|[今昨明前后][天日晚早年]|[本这上下来先]个?(?:周|週|月|星期)|去年|刚才|오늘|어제|내일",
    re.IGNORECASE,
)


@dataclass
class _Member:
    revision: int
    memory: Memory
    reading: Reading
    protected: bool


def merges(night: Night, index: Index) -> Iterator[Decision]:
    among = night.current - night.leaving
    groups = list(index.alike(among))
    memories = revisions.memories(night.tx, BitMap(n for group in groups for n in group))
    evidence = evidence_among(night, {memory.id for memory in memories.values()}, night.leaving)
    disputed = _disputed(night, index, among, groups, memories)
    for group in groups:
        members = []
        for n in filter(memories.__contains__, group):
            night.clock.check()
            memory = memories[n]
            members.append(_Member(n, memory, read(memory.text), memory.pinned or memory.id in evidence))
        members.sort(key=_newest_first if disputed.intersection(group) else _fullest_first)
        for (_, kept), *repeats in _clusters(night, members):
            if repeats:
                least = min(alike for alike, _ in repeats)
                yield night.decision(
                    "merge",
                    [(each.revision, each.memory) for each in (kept, *(member for _, member in repeats))],
                    "the same words" if least == 1 else f"the same in other words, similarity {least:.2f}",
                )


def _fullest_first(member: _Member) -> tuple[object, ...]:
    memory, reading = member.memory, member.reading
    fullness = len(reading.extras), len(reading.tokens)
    return (
        not member.protected,
        *(-each for each in fullness),
        not memory.external_id,
        memory.created_at,
        memory.id,
    )


def _newest_first(member: _Member) -> tuple[object, ...]:
    return not member.protected, -member.memory.created_at.timestamp(), member.memory.id


def _disputed(
    night: Night, index: Index, among: BitMap, groups: Sequence[list[int]], memories: dict[int, Memory]
) -> set[int]:
    """After "at 9", "at 10" and "at 9" again, keeping the first would leave "at 10" as the newest word."""
    spans = {}
    for group in groups:
        times = [memories[n].created_at for n in group if n in memories]
        if times and min(times) < max(times):
            spans.update(dict.fromkeys(group, (group[0], min(times), max(times))))
    disputed = set()
    for near in index.near(among, BitMap(spans), 3 * night.settings.most_rivals):
        night.clock.check()
        for first, start, end in {spans[n] for n in near if n in spans}:
            others = [n for n in near if spans.get(n, (0,))[0] != first]
            if others and any(
                start <= m.created_at <= end for m in revisions.memories(night.tx, others).values()
            ):
                disputed.add(first)
    return disputed


def _clusters(night: Night, members: list[_Member]) -> list[list[tuple[float, _Member]]]:
    """Each repeat is compared with the memory that stays, never with another repeat."""
    clusters: list[list[tuple[float, _Member]]] = []
    by_setting: dict[object, list[list[tuple[float, _Member]]]] = {}
    for member in members:
        night.clock.check()
        comparable = by_setting.setdefault(_setting(member.memory), [])
        for cluster in () if member.protected else comparable[-_MOST_COMPARED:]:
            alike = similarity(cluster[0][1].reading, member.reading)
            ids = (each.memory.id for _, each in cluster)
            if alike >= night.settings.merge_similarity and not night.refusals.part(
                "merge", member.memory.id, ids
            ):
                cluster.append((alike, member))
                break
        else:
            clusters.append([(1, member)])
            comparable.append(clusters[-1])
    return clusters


def _setting(memory: Memory) -> object:
    """What repeats must share besides their wording. "The build broke today" is news again on another day."""
    dated = memory.kind.casefold() == "episodic" or _OF_ITS_DAY.search(memory.text)
    return owner(memory), memory.kind.casefold(), memory.parent, dated and memory.created_at.date()
