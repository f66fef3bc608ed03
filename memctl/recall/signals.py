"""What the scorer is told about each memory of a shortlist. Every signal is a pure function of arrays.

A signal's name is `group.detail`. The groups are what `why` and `--explain` speak of.
"""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from memctl.model.dates import Period
from memctl.model.traits import EAST_ASIAN, FIRST_PERSON, script_of
from memctl.recall.layout import Values
from memctl.recall.lens import Focused
from memctl.recall.packing import Vectors
from memctl.recall.query import Meaning, Query
from memctl.recall.similarity import Similarities

REACH = 4
"""How many turns on either side count as a turn's context."""
LARGEST_FITTED = 3000
"""About the most memories that a view had in fitting."""
Signals = dict[str, Values]
_FADING = (0.9 ** np.abs(np.arange(-REACH, REACH + 1)))[:, None].astype(np.float32)
_USUAL_LENGTH, _BARE_QUESTION_LENGTH = 110, 70
_ASKS_WHEN = re.compile(
    r"\b(?:when|how long|(?:what|which) (?:year|month|date|day|time))\b|什么时候|哪天|几点|いつ|언제",
    re.IGNORECASE,
)
_ASKS = re.compile(r"^\W*(?:wh(?:at|o|en|ere|ich|y)|how)\b|[?？]\s*$", re.IGNORECASE)
# These tell a prompt about the work at hand from a question that anyone could ask.
_HERE = re.compile(r"\b(?:this|these|our|us|here|today|tonight|tomorrow|next|last)\b", re.IGNORECASE)
_DEFINITE = re.compile(r"\bthe\b", re.IGNORECASE)
_GENERAL = re.compile(
    r"\b(?:explain|difference|compare|describe|define|mean|prove)\b|什么是|区别|解释|原理"
    r"|\b(?:what(?: is|'s| are)|how do(?:es)?|why (?:is|do(?:es)?)) (?!(?:i|we|my|our|the)\b)",
    re.IGNORECASE,
)


class Surroundings(NamedTuple):
    """Each has a row for each step from `-REACH` to `REACH`, and a column for each memory."""

    present: Values
    traits: Values
    listed: Values
    """Where that turn is in the shortlist, or -1."""

    @property
    def own(self) -> Values:
        return self.traits[REACH]  # type: ignore[no-any-return]

    @property
    def same_speaker(self) -> Values:
        speaker = self.traits["speaker"]
        return self.present & (speaker == speaker[REACH]) & (speaker != 0)  # type: ignore[no-any-return]

    @property
    def prompt(self) -> Values:
        """Marks the turn that each one replies to: the last that somebody else spoke."""
        others = (self.present & ~self.same_speaker)[:REACH]
        marks = np.zeros_like(self.present)
        marks[:REACH] = others & (np.cumsum(others[::-1], axis=0)[::-1] == 1)
        return marks

    @property
    def replies_to_bare_question(self) -> Values:
        """Such a reply may be one word, and means nothing without the question."""
        before = self.traits[REACH - 1]
        bare = (before["ends_in_question"] > 0) & (before["length"] < _BARE_QUESTION_LENGTH)
        return self.prompt[REACH - 1] & bare  # type: ignore[no-any-return]

    def around(self, values: Values) -> Values:
        """The values of the turns around each memory; 0 for one that is not in the shortlist."""
        return np.where(self.listed >= 0, values[..., self.listed], 0)


def keyword_signals(query: Query, held: Values, near: Surroundings) -> Signals:
    """`held` says for each term, step and memory whether that turn holds the term."""
    shares = query.keywords.shares
    coverage = shares @ held[:, REACH]
    # One Chinese character in common is often chance.
    single = np.array([len(term) == 1 for term in query.keywords.terms], bool)
    return {
        "keywords.coverage": coverage,
        "keywords.characters": (shares * single) @ held[:, REACH],
        "keywords.of_known": coverage / (shares.sum() + 1e-6),
        "keywords.all": coverage > 0.999,
        "keywords.rarity": np.log1p(coverage * sum(query.keywords.rarities.values())),
        "context.keywords_of_bare_question": shares @ held[:, REACH - 1] * near.replies_to_bare_question,
        **_context("context.keywords", held, shares, near),
    }


def meaning_signals(alike: Similarities, near: Surroundings) -> Signals:
    # Among its rivals a memory may stand out, or be one of many that say much the same.
    rivals = max(alike.rivals.shape[1], 30)
    whole, focus = near.around(alike.whole), near.around(alike.focus)
    return {
        "meaning.whole": alike.whole,
        "meaning.focus": alike.focus,
        "meaning.behind_best": alike.whole - alike.whole.max(),
        "meaning.above_runners_up": alike.whole - np.sort(alike.whole)[-10:-1].sum() / 9,
        "meaning.commonplace": alike.rivals.sum(axis=1) / rivals,
        "meaning.crowded": np.sqrt(np.square(np.square(alike.rivals)).sum(axis=1) / rivals),
        "context.meaning_asked": (focus * near.prompt * near.traits["has_question"]).sum(axis=0),
        "context.meaning_before": focus[REACH - 2 : REACH].max(axis=0),
        "context.meaning_after": focus[REACH + 1 : REACH + 3].max(axis=0),
        "context.meaning_around": (whole.sum(axis=0) - whole[REACH]) / (near.present.sum(axis=0) - 1).clip(1),
    }


def lens_signals(seen: Focused) -> Signals:
    return {
        **{f"meaning.lens_{name}": values for name, values in seen._asdict().items()},
        "meaning.lens_behind_best": seen.distinct - seen.distinct.max(),
    }


def word_signals(meaning: Meaning, alike: Similarities, leaders: Values, near: Surroundings) -> Signals:
    matches, shares = alike.words.clip(0), meaning.shares
    around = near.around(matches)
    rivals = matches[:, leaders]
    # A word that is rare in itself tells little if most rivals have one like it.
    telling = np.sqrt(shares) * np.log((rivals.shape[1] + 2) / (1 + 2 * (rivals**3).sum(axis=1))).clip(0.05)
    usual = rivals.sum(axis=1, keepdims=True) / max(rivals.shape[1], 30)
    return {
        "words.telling": telling @ matches / telling.sum(),
        "words.above_rivals": shares @ (matches - usual).clip(0),
        "words.of_best": shares @ (matches / (rivals.max(axis=1, keepdims=True, initial=0.3) + 0.05)) ** 2,
        "meaning.topics": shares @ alike.topics,
        "meaning.weakest_topic": alike.topics.min(axis=0),
        "words.weighted": shares @ matches,
        "words.breadth": shares @ np.sqrt(matches),
        "words.even": matches.mean(axis=0),
        "words.best": (matches * (shares / shares.max())[:, None]).max(axis=0),
        "words.whole_query": alike.telling_word,
        "words.weakest": matches.min(axis=0),
        "words.close": shares @ (matches - 0.55).clip(0),
        "words.loose": shares @ matches.clip(max=0.35),
        "words.even_loose": matches.clip(max=0.35).mean(axis=0),
        "meaning.best_topic": alike.topics.max(axis=0),
        "meaning.even_topics": alike.topics.mean(axis=0),
        "meaning.unmatched_topics": shares @ (alike.topics * (1 - matches).clip(0)),
        "words.back": alike.words_back,
        "words.kind_of_answer": alike.question_word,
        "context.words_of_prompt": shares @ (around * near.prompt).sum(axis=1),
        "context.words_of_bare_question": (shares @ around[:, REACH - 1]) ** 2
        * near.replies_to_bare_question,
        **_context("context.words", around, shares, near),
    }


def script_signals(query: Query, whole: Values, traits: Values) -> Signals:
    """A memory in another script than the query's can share no word with it, so its meaning counts more."""
    script = script_of(query.text)
    across = traits["script"] != script
    return {
        "form.other_script": across,
        "meaning.across_scripts": whole * across,
        "meaning.east_asian": whole * (script == EAST_ASIAN),
        "query.east_asian": np.full(len(whole), script == EAST_ASIAN),
    }


def _context(name: str, matches: Values, shares: Vectors, near: Surroundings) -> Signals:
    """How much more of the query is matched if the turns nearby are read with the memory."""
    own = matches[:, REACH]

    def gain(steps: Values) -> Values:
        return np.asarray(shares @ (np.maximum(steps.max(axis=1), own) - own))

    return {
        f"{name}_asked": gain(matches * (near.prompt & (near.traits["has_question"] > 0))),
        f"{name}_before": gain(matches[:, REACH - 2 : REACH]),
        f"{name}_after": gain(matches[:, REACH + 1 : REACH + 3]),
        f"{name}_around": gain(matches * _FADING),
        f"{name}_same_speaker": gain(matches * (near.same_speaker * _FADING)),
    }


def time_signals(query: Query, traits: Values) -> Signals:
    nearness = date_nearness(traits["day"], query.periods)
    return {
        "date.near": nearness,
        "date.within": nearness == 1,
        "date.spoken_of": date_spoken_of(traits, query.periods),
        "date.tells_when": traits["tells_time"] * bool(_ASKS_WHEN.search(query.text)),
    }


def date_nearness(days: Values, periods: Sequence[Period]) -> Vectors:
    """1 within a period. People tell of things afterwards, so it fades slower after than before."""
    gap = np.full(len(days), np.inf, np.float32)
    for period in _relevant(periods, days):
        np.minimum(gap, np.maximum(days - period.last, 3 * (period.first - days)).clip(0), out=gap)
    return np.exp(-gap / 7)


def date_spoken_of(traits: Values | Mapping[str, Values], periods: Sequence[Period]) -> Vectors:
    """Whether the days that a memory speaks of meet a period; less if they are much vaguer than it."""
    first, last = traits["first_day_spoken_of"], traits["last_day_spoken_of"]
    found = np.zeros(len(first), np.float32)
    for period in periods:
        meeting = np.flatnonzero((first <= period.last) & (last >= period.first))
        precision = (period.last - period.first + 7) / (last[meeting] - first[meeting] + 1)
        found[meeting] = np.maximum(found[meeting], precision.clip(max=1))
    return found


def _relevant(periods: Sequence[Period], days: Values) -> list[Period]:
    if not periods:
        return []
    earliest, latest = days.min() - 90, days.max() + 30
    return [period for period in periods if period.last > earliest and period.first < latest]


def occasion_signals(match: Values, leaders: Values, traits: Values) -> Signals:
    """Whether other good matches come from the same session or, for what is no turn, the same day."""
    occasion = np.where(traits["thread"] > 0, traits["thread"].astype(np.int64), -traits["day"])
    _, group = np.unique(occasion, return_inverse=True)
    strength = np.exp(3 * (match - match.max())) * leaders
    best = np.zeros(len(match))
    np.maximum.at(best, group, strength)
    relative = strength / max(strength.sum(), 1e-6) * leaders.sum()
    mass, count = np.bincount(group, relative)[group] - relative, np.bincount(group, leaders)[group] - leaders
    return {"occasion.best": best[group], "occasion.lift": np.log((mass + 2) / (count + 2))}


def speaker_signals(query: Query, speaks: Values, traits: Values) -> Signals:
    return {
        "speaker.named": speaks,
        "speaker.other": ~speaks & (traits["speaker"] > 0) & (len(query.keywords.spoken) > 0),
        "speaker.self": (traits["first_person"] > 0) & bool(FIRST_PERSON.search(query.text)),
    }


def form_signals(near: Surroundings) -> Signals:
    """What tells a turn that states something from small talk, whatever the query."""
    traits = near.own
    is_turn = traits["thread"] > 0
    return {
        "form.turn": is_turn,
        "form.length": np.log(traits["length"].clip(20, 600) / _USUAL_LENGTH),
        "form.opens_session": is_turn * (1 - near.present[:REACH].mean(axis=0)),
        "form.answers": (near.prompt * near.traits["has_question"]).sum(axis=0),
        **{
            f"form.{name}": traits[name] * is_turn
            for name in ("first_person", "names", "has_question", "ends_in_question", "tells_time")
        },
    }


def query_signals(query: Query, visible: int, match: Values, leaders: Values) -> Signals:
    """The same for every memory. They tell a good lot from a bad one."""
    best = match[leaders].max(initial=0)
    facts = {
        "query.visible": math.log(min(visible, LARGEST_FITTED)),
        "query.terms": math.log(min(len(query.keywords.rarities), 24) + 1),
        "query.known": float(query.keywords.shares.sum()),
        "query.asks": bool(_ASKS.search(query.text)),
        "query.personal": bool(FIRST_PERSON.search(query.text)),
        "query.here": bool(_HERE.search(query.text)),
        "query.definite": bool(_DEFINITE.search(query.text)),
        "query.general": bool(_GENERAL.search(query.text)),
        "query.dated": bool(query.periods),
        "query.names_speaker": len(query.keywords.spoken) > 0,
        "query.fragments": min(query.meaning.pieces_a_word, 4) if query.meaning else 1,
        "query.best": best,
    }
    return {name: np.full(len(match), value, np.float32) for name, value in facts.items()}
