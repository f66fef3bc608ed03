"""Gathering the signals for a shortlist."""

import numpy as np

from memctl.recall import signals
from memctl.recall.layout import Layout, Values
from memctl.recall.lens import focused
from memctl.recall.query import Query
from memctl.recall.shortlist import Shortlist
from memctl.recall.signals import REACH, Signals, Surroundings
from memctl.recall.similarity import Similarities


class Evidence:
    def __init__(self, layout: Layout, query: Query, short: Shortlist, alike: Similarities | None) -> None:
        self.layout, self.query, self.short, self.alike = layout, query, short, alike
        around = layout.neighbours(short.places, REACH)
        around[REACH] = short.places
        present = around >= 0
        order = np.argsort(short.places)
        index = order.take(np.searchsorted(short.places[order], around), mode="clip")
        self.near = Surroundings(
            present, layout.traits_at(around), np.where(short.places[index] == around, index, -1)
        )
        bits = np.arange(len(query.keywords.terms), dtype=np.uint32)[:, None, None]
        held = ((short.held_terms[around] * present) >> bits & 1).astype(np.float32)
        self.plain: Signals = {
            **signals.keyword_signals(query, held, self.near),
            **signals.time_signals(query, self.near.own),
            **signals.speaker_signals(query, short.speaks, self.near.own),
            **signals.form_signals(self.near),
        }
        self.coverage = self.plain["keywords.coverage"]

    def between(self, one: int, another: int) -> float:
        """How alike two memories of the shortlist are; 0 if the model cannot say."""
        leaders = self.short.leaders
        if self.alike is None or self.query.readable < 1 or not leaders[another]:
            return 0.0
        return float(self.alike.rivals[one, np.count_nonzero(leaders[:another])])

    def by_keywords(self) -> Signals:
        return self._completed({}, 1.5 * self.coverage + self.plain["context.keywords_around"])

    def by_vectors(self) -> Signals:
        assert self.alike
        return {"meaning.whole": self.alike.whole}

    def by_texts(self) -> Signals:
        """For a model that gives one vector for a text, and none for its words."""
        assert self.alike
        whole = self.alike._replace(focus=self.alike.whole)
        found = signals.meaning_signals(whole, self.near)
        return self._completed(found, 2 * whole.whole + self.coverage + self.plain["context.keywords_around"])

    def by_words(self) -> Signals:
        assert self.alike and self.query.meaning
        found = {
            **signals.meaning_signals(self.alike, self.near),
            **signals.script_signals(self.query, self.alike.whole, self.near.own),
            **signals.word_signals(self.query.meaning, self.alike, self.short.leaders, self.near),
        }
        words = 3 * found["words.weighted"] + 2 * found["context.words_around"]
        return self._completed(found, words + self.alike.whole + 0.5 * self.coverage)

    def through_lens(self) -> Signals:
        """What the scorer of notes is told besides."""
        meaning = self.query.meaning
        assert self.alike and meaning and meaning.lens
        wanted = np.stack((meaning.vector, meaning.focus))
        return signals.lens_signals(focused(meaning.lens, wanted, self.alike.parts, self.short.leaders))

    def _completed(self, found: Signals, match: Values) -> Signals:
        """`match` is a rough score, by which memories are compared with the best of their lot."""
        match = match + 0.4 * self.plain["date.near"]
        leaders = self.short.leaders
        return {
            **self.plain,
            **found,
            **signals.occasion_signals(match + 0.2 * self.short.speaks, leaders, self.near.own),
            **signals.query_signals(self.query, self.layout.size, match, leaders),
        }
