"""The first pass: a rough score for every visible memory, from keyword postings, sign bits and traits."""

from typing import NamedTuple

import numpy as np

from memctl.recall.layout import Layout, Places, Signs, Values, in_64_bits
from memctl.recall.packing import Vectors, sign_bits
from memctl.recall.query import Query
from memctl.recall.second_look import second_look
from memctl.recall.signals import date_nearness, date_spoken_of

SIZE = 300
LEADERS = 100
_KEYWORDS, _SPEAKER, _DATE = 0.35, 0.12, 0.25
# A turn is drawn in by a match this many steps from it, less this much.
_FROM_NEIGHBOUR = {-1: 0.04, 1: 0.07, -2: 0.07, 2: 0.1}
_NOTHING = -1.0
_SECOND_LOOK_FROM, _POOL = 10_000, 20_000
# By the size of the view, how many times as many the second look adds to the shortlist.
_TIMES_AS_MANY = (10_000, 100_000), (3, 8)


class Shortlist(NamedTuple):
    places: Places
    """In an order that depends on the memories' texts alone."""
    leaders: Values
    """Marks the best few. Signals that compare a memory with its rivals look at these."""
    held_terms: Values
    """For every visible memory, a bit for each of the query's terms that it holds."""
    speaks: Values
    linked: Values


def shortlist(layout: Layout, query: Query, signs: Signs | None, size: int, linked: Values) -> Shortlist:
    """`linked` are places to bring along, as far as there is room, however they score."""
    held = np.zeros(layout.size, np.uint32)
    scores = _closeness(layout, query, signs)
    found = query.keywords
    for bit, (places, share) in enumerate(zip(found.holders, found.shares, strict=True)):
        held[places] |= np.uint32(1 << bit)
        scores[places] = np.maximum(scores[places], 0) + _KEYWORDS * share
    speaks = np.zeros(layout.size, bool)
    speaks[found.spoken] = True
    if query.periods:
        timely = np.maximum(
            date_nearness(layout.days["day"], query.periods), date_spoken_of(layout.days, query.periods)
        )
        scores = np.where(timely > 0.1, np.maximum(scores, 0) + _DATE * timely, scores)
    scores = _widened(layout, scores)
    scores[found.spoken] += _SPEAKER
    found_at_all = np.flatnonzero(scores > _NOTHING / 2)
    best = _best(layout, scores, found_at_all, size)
    leaders = _best(layout, scores, best, LEADERS)
    places = np.union1d(best, _best(layout, scores, linked, size // 4))
    if query.meaning and signs and layout.size > _SECOND_LOOK_FROM:
        pool = np.setdiff1d(_best(layout, scores, found_at_all, _POOL), places, assume_unique=True)
        closer = second_look(layout, query, signs, scores, pool, leaders)
        more = int(size * np.interp(layout.size, *_TIMES_AS_MANY))
        places = np.union1d(places, _best(layout, closer, pool, more))
    traits = layout.traits_at(places)
    places = places[np.lexsort((traits["day"], traits["turn"], traits["thread"], traits["text_key"]))]
    return Shortlist(places, np.isin(places, leaders), held, speaks[places], np.isin(places, linked))


def _closeness(layout: Layout, query: Query, signs: Signs | None) -> Vectors:
    """About the cosine of each memory's best part, from how many sign bits differ."""
    # The spare last entry takes the parts that are not visible.
    scores = np.full(layout.size + 1, _NOTHING, np.float32)
    if query.meaning and signs:
        wanted = query.meaning.sought
        # Where the query's value is large its sign says more, so those bits count again.
        strong = np.abs(wanted) > np.median(np.abs(wanted))
        bits, mask = in_64_bits(np.stack((sign_bits(wanted), np.packbits(strong))))
        differing = np.zeros(len(signs.revisions), np.uint16)
        for column, own, counted in zip(signs.bits, bits, mask, strict=True):
            different = column ^ own
            differing += np.bitwise_count(different) + 2 * np.bitwise_count(
                np.bitwise_and(different, counted, different)
            )
        np.maximum.at(scores, layout.sign_places(signs), 1.2 - differing * np.float32(1.2 / len(wanted)))
    return scores[:-1]


def _widened(layout: Layout, scores: Vectors) -> Vectors:
    widened = scores.copy()
    for step, loss in _FROM_NEIGHBOUR.items():
        if (count := layout.turns - abs(step)) > 0:
            here, there = (
                slice(max(-step, 0), max(-step, 0) + count),
                slice(max(step, 0), max(step, 0) + count),
            )
            drawn = np.where(layout.thread[here] == layout.thread[there], scores[there] - loss, _NOTHING)
            np.maximum(widened[here], drawn, out=widened[here])
    return widened


def _best(layout: Layout, scores: Vectors, among: Values, count: int) -> Places:
    if len(among) <= count:
        return among
    values = scores[among]
    cut = np.partition(values, -count)[-count]
    above, tied = among[values > cut], among[values == cut]
    by_text = np.argsort(layout.traits_at(tied)["text_key"], kind="stable")
    return np.concatenate((above, tied[by_text[: count - len(above)]]))
