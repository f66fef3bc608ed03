"""Runs questions through the real first pass, and keeps their signals for fitting."""

import random
import string
from collections import defaultdict
from copy import copy
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import NamedTuple

import numpy as np
from pyroaring import BitMap

from memctl.history.resolve import views_to_read
from memctl.model.hits import RecallOptions
from memctl.recall.indexing import ready_embedder
from memctl.recall.layout import layout_of
from memctl.recall.search import Searcher
from memctl.storage import revisions
from tests.bench.fitting_lens import lens_for
from tests.bench.fitting_others import others
from tests.bench.recall_sets import (
    CONVERSATION_CASES,
    DATA,
    Question,
    everyday_case,
    exchanges_case,
    facts_in,
    unrelated_prompts,
)

FOLDS = 5
CANDIDATES = 128
_FACTS = DATA / "fitting-facts.jsonl"
_EVERYDAY, _EXCHANGES = ("everyday", 0), ("exchanges", 0)
_SMALL_STORES = (1, 1, 2, 3, 5, 8, 15, 40, 150)


class Example(NamedTuple):
    kind: str
    fold: int
    names: list
    signals: np.ndarray
    """A row for each candidate."""
    covers: np.ndarray
    """Whether each candidate covers each piece of evidence. No columns if nothing answers."""


def cases_to_fit(conversations, kinds=CONVERSATION_CASES):
    cases = {
        (kind, fold): CONVERSATION_CASES[kind](conversation)
        for kind in kinds
        for fold, conversation in enumerate(conversations)
    }
    everyday = everyday_case(_FACTS, others())
    # Some were typed over a year, and some came in one import.
    chance, start = random.Random(1), datetime(2026, 1, 1, tzinfo=UTC)
    for memory in everyday.memories:
        memory["created_at"] = (start + timedelta(days=chance.choice([0, chance.randrange(365)]))).isoformat()
    return {**cases, _EVERYDAY: everyday, _EXCHANGES: exchanges_case(DATA / "fitting-exchanges.jsonl")}


def fill(memctl, cases):
    """One store holds every case, each under a user of its own. Filling it again changes nothing."""
    memctl.load(
        {**each, "user": f"{kind}-{n}"} for (kind, n), case in cases.items() for each in case.memories
    )


def examples(memctl, cases, scorers):
    """For each of the scorers named, its examples. Also a lens without each fold, and last one with all.

    Every question is seen through a lens that was fitted without it, as a user's is.
    """
    found = {name: [] for name in scorers}
    chance = random.Random(2)
    with memctl.open() as store:
        access = store._access
        embedder = copy(ready_embedder(access, "hybrid"))
        embedder.query = cache(embedder.query)
        pairs = list(_pairs(cases))
        lenses = [
            lens_for(embedder, [pair for fold, pair in pairs if fold != out]) for out in range(FOLDS + 1)
        ]
        with access.reading() as tx:
            views = views_to_read(access, tx, None)
            with_model = Searcher(access, tx, views, RecallOptions(), embedder)
            without = Searcher(access, tx, views, RecallOptions(), None)
            memories = revisions.memories(tx, with_model.visible)
            numbers = {key: {} for key in cases}
            for n, memory in memories.items():
                kind, _, index = memory.user.partition("-")
                numbers.get((kind, int(index)), {})[memory.external_id] = n
            for kind, fold, visible, covers, question in _trials(cases, numbers):
                with_model.layout = without.layout = layout_of(tx, visible)
                with_model.lens = lenses[fold]
                read = with_model.evidence(question.query)
                for name in scorers:
                    evidence = without.evidence(question.query) if name == "keywords" else read
                    if evidence and (name == "keywords" or evidence.query.readable == 1):
                        signals = getattr(evidence, f"by_{name}")()
                        signals |= evidence.through_lens() if name == "words" else {}
                        found[name] += _example(kind, fold, evidence, signals, covers, question, chance)
    return found, lenses


def _pairs(cases):
    """Each question with a text that answers it, and their fold."""
    for (kind, index), case in cases.items():
        if kind in ("turns", "facts", "everyday"):
            for question in case.questions:
                answers = (each for each in case.memories if case.recall(question, [each["external_id"]]))
                if answer := next(answers, None):
                    fold = _fold_of(question) if kind == "everyday" else index % FOLDS
                    yield fold, (question.query, answer["text"])


def _example(kind, fold, evidence, signals, covers, question, chance):
    numbers = evidence.layout.revisions[evidence.short.places].tolist()
    covered = np.array([[each in covers.get(n, ()) for each in question.evidence] for n in numbers], bool)
    # The leaders, the answers, and a sample of the rest.
    order = np.lexsort(([chance.random() for _ in numbers], ~(evidence.short.leaders | covered.any(axis=1))))
    table = np.array(list(signals.values()), np.float32).T
    return [Example(kind, fold, list(signals), table[order[:CANDIDATES]], covered[order[:CANDIDATES]])]


def _trials(cases, numbers):
    """Each is a kind, a fold, the visible revisions, what each covers, and a question."""
    chance = random.Random(3)
    covers = {numbers[key][name]: each for key, case in cases.items() for name, each in case.covers.items()}
    chats = {key: BitMap(found.values()) for key, found in numbers.items() if key[0] in CONVERSATION_CASES}
    strays = [*unrelated_prompts(), *(_gibberish(chance) for _ in range(70))]
    everyday = numbers[_EVERYDAY]
    notes = BitMap(n for name, n in everyday.items() if name.startswith("other-"))

    def unanswered(visible, count):
        for index in chance.sample(range(len(strays)), count):
            yield "unrelated", index % FOLDS, visible, covers, Question(strays[index], frozenset())

    def asked(kind, visible, questions):
        for question in questions:
            yield kind, _fold_of(question), visible, covers, question

    for (kind, fold), visible in chats.items():
        for question in cases[kind, fold].questions:
            yield kind, fold % FOLDS, visible, covers, question
        yield from unanswered(visible, 20)
    exchanges = BitMap(numbers[_EXCHANGES].values())
    for visible in (exchanges, exchanges | notes[:100], exchanges | notes):
        yield from asked("exchanges", visible, cases[_EXCHANGES].questions)
        yield from unanswered(visible, 20)
    for names in _facts_of_each_person():
        facts = [everyday[name] for name in names]
        questions = [each for each in cases[_EVERYDAY].questions if min(each.evidence) in names]
        yield from asked("everyday", notes | BitMap(facts), questions)
        yield from unanswered(notes | BitMap(facts), 80)
        yield from unanswered(BitMap(facts), 30)
        for size in (20, 200):
            yield from unanswered(notes[:size] | BitMap(facts[:size]), 25)
        # Typed facts among captured chat.
        for index, chat in enumerate(chats.values()):
            yield from asked("mixed", chat | BitMap(facts), questions[index :: len(chats)])
            yield from unanswered(chat | BitMap(facts), 5)
        for question in questions:
            answer = everyday[min(question.evidence)]
            rest = BitMap(chance.sample(facts, min(chance.choice(_SMALL_STORES), len(facts))))
            yield from asked("small", BitMap([answer]) | rest[1:], [question])
            if chance.random() < 0.5:
                yield from unanswered(rest, 1)
            elif answer not in rest and len(rest) < 20:
                yield "unanswered", _fold_of(question), rest, covers, Question(question.query, frozenset())


def _fold_of(question):
    """One person's facts are left out together, since a lens favours the answers that it was fitted to."""
    [name] = question.evidence
    kind, _, n = name.partition("-")
    return (_facts()[int(n)]["person"] if kind == "fact" else int(n)) % FOLDS


@cache
def _facts():
    return facts_in(_FACTS)


def _facts_of_each_person():
    """Two people's facts may contradict each other, so they are never in one view."""
    names = defaultdict(list)
    for n, fact in enumerate(_facts()):
        names[fact["person"]].append(f"fact-{n}")
    return names.values()


def _gibberish(chance):
    words = (
        chance.choices(string.ascii_lowercase, k=chance.randint(4, 9)) for _ in range(chance.randint(1, 4))
    )
    return " ".join(map("".join, words))
