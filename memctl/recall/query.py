"""A query, read against one view: its terms and how rare they are there, its dates, and its vectors."""

import math
from dataclasses import dataclass, replace
from datetime import date

import numpy as np
from pyroaring import BitMap

from memctl.model.dates import Period, asked_about
from memctl.model.terms import query_terms
from memctl.model.traits import OTHER_SCRIPTS, WIDE
from memctl.recall.embedder import Embedder
from memctl.recall.layout import Layout, Values
from memctl.recall.lens import Lens
from memctl.recall.packing import Part, Vectors, content_words, spelled_words, unit
from memctl.storage import keywords
from memctl.storage.transaction import Transaction

MOST_TERMS = 32
_TERMS_LOOKED_UP = 512
_MOST_WORDS = 16
# Rarity is judged as if the view held this many more memories, or in a small one every match would be common.
_UNSEEN_MEMORIES = 50
# Who spoke is a signal of its own, and their name says little of which turn is meant.
_SPEAKER_NAME_WEIGHT = 0.05
_QUESTION_WORDS = frozenset(("what", "when", "where", "who", "which", "how", "why"))


@dataclass(frozen=True)
class Keywords:
    terms: list[str]
    """The rarest of those that some visible memory holds."""
    holders: list[Values]
    shares: Vectors
    """Each term's share of the rarity of all the query's terms, known or not."""
    rarities: dict[str, float]
    spoken: Values
    """The places of the turns whose speaker the query names."""


@dataclass(frozen=True)
class Meaning:
    vector: Vectors
    focus: Vectors
    """The rare words' vectors, pooled."""
    words: Vectors
    shares: Vectors
    question_word: Vectors
    """What "where" or "when" adds to the query; zeros if there is no such word."""
    pieces_a_word: float
    lens: Lens | None = None

    @property
    def sought(self) -> Vectors:
        """What the first pass looks for."""
        return unit((self.lens.sought(self.vector) if self.lens else self.vector) + self.focus)


@dataclass(frozen=True)
class Query:
    text: str
    keywords: Keywords
    periods: list[Period]
    meaning: Meaning | None
    readable: float
    """From 0 to 1, how far the model's reading of the query can be trusted."""


def read_query(tx: Transaction, layout: Layout, text: str, today: date, embedder: Embedder | None) -> Query:
    found, periods = _keywords(tx, layout, text), asked_about(text, today)
    legible, readable = text, float(any(map(str.isalnum, text)))
    if embedder and embedder.latin_only and not text.isascii():
        # To such a model all text in other scripts looks much the same.
        legible = OTHER_SCRIPTS.sub(" ", text)
        latin = sum(map(str.isalnum, legible))
        others = len(OTHER_SCRIPTS.findall(text)) + len(WIDE.findall(text))
        readable = float(np.interp(latin / max(latin + others, 1), (0.4, 0.9), (0, 1)))
    if not embedder or not readable:
        return Query(text, found, periods, None, 0.0)
    return Query(text, found, periods, _meaning(embedder.query(legible), found), readable)


def with_lens(query: Query, lens: Lens | None) -> Query:
    if not (lens and query.meaning and lens.table.shape[-1] == len(query.meaning.vector)):
        return query
    return replace(query, meaning=replace(query.meaning, lens=lens))


def by_meaning_alone(query: Query) -> Query:
    no_keywords = Keywords([], [], np.empty(0, np.float32), {}, np.empty(0, np.intp))
    meaning = query.meaning and replace(query.meaning, focus=query.meaning.vector)
    return replace(query, keywords=no_keywords, periods=[], meaning=meaning)


def _keywords(tx: Transaction, layout: Layout, text: str) -> Keywords:
    terms = query_terms(text)
    if len(terms) > _TERMS_LOOKED_UP:
        terms = terms[: _TERMS_LOOKED_UP // 2] + terms[-_TERMS_LOOKED_UP // 2 :]
    holders = {term: layout.visible & keywords.postings(tx, term) for term in terms}
    rarities, spoken = {}, BitMap()
    for term, holding in holders.items():
        rarities[term] = math.log((layout.size + _UNSEEN_MEMORIES) / (len(holding) + 1))
        if holding and (said := holding & keywords.spoken_by(tx, term)):
            spoken |= said
            rarities[term] *= _SPEAKER_NAME_WEIGHT
    known = sorted((term for term in terms if holders[term]), key=lambda term: -rarities[term])[:MOST_TERMS]
    return Keywords(
        known,
        [layout.places_of(holders[term]) for term in known],
        np.array([rarities[term] for term in known], np.float32) / np.float32(sum(rarities.values())),
        rarities,
        layout.places_of(spoken),
    )


def _meaning(part: Part, found: Keywords) -> Meaning:
    terms, sums = content_words(part)
    if not terms:
        terms, sums = [""], part.vector[None]
    typical = float(np.mean(list(found.rarities.values()) or [1.0]))
    rarities = np.array([found.rarities.get(term, typical) for term in terms], np.float32)
    kept = np.argsort(-rarities, kind="stable")[:_MOST_WORDS]
    words, shares = unit(sums[kept]), rarities[kept] / rarities[kept].sum()
    spelled = [(word, places) for word, places in spelled_words(part.pieces) if word.isalnum()]
    asking = [places[0] for word, places in spelled if word.lower() in _QUESTION_WORDS]
    question_word = np.zeros_like(part.vector)
    if asking and part.piece_vectors is not None:
        own = part.piece_vectors[asking[0]]
        question_word = unit(own - (own @ part.vector) * part.vector)
    pieces_a_word = sum(len(places) for _, places in spelled) / len(spelled) if spelled else 1.0
    return Meaning(part.vector, unit(shares @ words), words, shares, question_word, pieces_a_word)
