"""Whether two texts that are nearly the same may not both be true."""

import re
from collections import Counter

from memctl.sleep.wording.english_words import UNITS
from memctl.sleep.wording.orders import said
from memctl.sleep.wording.reading import NEGATIONS, Reading

_LONGEST_VALUE = 4
_NEGATION = NEGATIONS | {
    "nicht",
    "kein",
    "keine",
    "nie",
    "ne",
    "pas",
    "nunca",
    "não",
    "non",
    "не",
    "안",
    "无",
}
_MODALS = {"do", "从", "MUST", "CAN", "SHOULD", "anymore", "再", "always", "V_have", "V_有"}
_CHANGE = {
    "IS",
    "ED",
    "WE",
    "to",
    "V_move",
    "V_change",
    "V_switch",
    "V_改",
    "V_搬",
    "V_推迟",
    "V_use",
    "V_用",
}
_LIMITS = {"only", "most", "maximum", "只", "最多", "最"}
_QUALIFIERS = {"for", "in", "on", "with", "when", "if", "and", "在"}
_PREDICATE = re.compile("V_.*|IS|MUST|CAN|SHOULD|NOT|FORBID|在|by")
_ONE_HOLDER = {"V_own", "V_lead", "V_manage", "V_maintain", "ROLE", "V_负责", "V_维护", "on-call"}
_MANY_OBJECTS = _ONE_HOLDER - {"ROLE"} | {
    *(
        "V_like",
        "V_dislike",
        "V_know",
        "V_speak",
        "V_have",
        "V_play",
        "V_support",
        "V_visit",
        "V_buy",
        "V_go",
    ),
    *(
        "allergic",
        "V_喜欢",
        "V_讨厌",
        "V_有",
        "V_养",
        "V_过敏",
        "V_支持",
        "V_去",
        "V_购买",
        "V_擅长",
        "V_学习",
    ),
}
# Two people can each do these to the other. 过 marks any act as one occasion among others.
_MUTUAL = {
    "过",
    *(
        f"V_{verb}"
        for verb in [
            "review",
            "lend",
            "thank",
            "help",
            "call",
            "send",
            "give",
            "visit",
            "invite",
            "发送",
            "表扬",
        ]
    ),
}
_UNITS = {entry.split("/")[0] for entry in UNITS.split()} | {
    "分钟",
    "小时",
    "秒",
    "天",
    "周",
    "个月",
    "年",
    "万",
}
_PAIRS = """V_like/V_dislike V_enable/V_disable V_allow/V_forbid V_increase/V_decrease before/after on/off </>
V_start/V_end V_pass/V_fail V_accept/V_reject V_approve/V_reject V_open/V_close MUST/CAN
V_喜欢/V_讨厌 V_开启/V_关闭 V_增加/V_减少 V_开始/V_结束 with/without V_need/optional faster/slower
older/younger higher/lower public/private V_允许/FORBID 高/低 大/小 快/慢"""
_OPPOSITES = [set(pair.split("/")) for pair in _PAIRS.split()]


def opposition(first: Reading, second: Reading) -> str | None:
    """What they differ in, in words that quote neither. None if both can well be true."""
    one, other = said(first.terms), said(second.terms)
    ours, theirs = (
        [term for term in (Counter(a) - Counter(b)).elements() if term not in _CHANGE]
        for a, b in ((one, other), (other, one))
    )
    differing = {*ours, *theirs}
    if not differing:
        return "which is which" if _swapped(one, other) and _MUTUAL.isdisjoint(one) else None
    if differing <= _NEGATION | _MODALS and _NEGATION.isdisjoint(one) != _NEGATION.isdisjoint(other):
        return "a negation"
    if differing in _OPPOSITES or _negated_by_prefix(differing):
        return "a word and its opposite"
    if not ours or not theirs or max(len(ours), len(theirs)) > _LONGEST_VALUE or differing & _QUALIFIERS:
        return None
    if _differ_twice(one, other, differing):
        return None
    shared = [term for term in one if term not in differing]
    predicate = next((at for at, term in enumerate(one) if at and _PREDICATE.fullmatch(term)), 0)
    in_subject = one.index(ours[0]) < predicate
    if all(term.startswith("T_") for term in differing):
        recurs = not {"V_have", "V_有", "V_visit", "过"}.isdisjoint(shared)
        return None if recurs or (in_subject and any(map(_is_value, shared))) else "a date or time"
    if in_subject:
        # Two things can be alike, but a thing has one owner.
        is_holder = _ONE_HOLDER.intersection(shared) and not {"ROLE", "by", "ED"}.intersection(shared)
        return "a name" if is_holder or "IS THE" in " ".join(first.terms) else None
    if any(map(_is_value, ours)) and any(map(_is_value, theirs)):
        if not {"V_support", "V_支持", "V_兼容"}.isdisjoint(shared) and not _LIMITS.intersection(shared):
            return None
        values = zip(filter(_is_value, one), filter(_is_value, other), strict=False)
        return "a number or an identifier" if sum(a != b for a, b in values) <= len(ours) else None
    if (at := one.index(ours[0])) and one[at - 1].isdigit() and len(differing) == 2:
        return "a unit"
    many = _MANY_OBJECTS.intersection(shared) and not {"ROLE", "by", "最"}.intersection(shared)
    # With the same figure in both, the word that differs says which thing has it.
    if first.rewritten and not predicate:
        return None
    if many or len(shared) < 2 or any(map(_is_value, shared)) or any(t.startswith("V_") for t in differing):
        return None
    return "a name or a word"


def _negated_by_prefix(differing: set[str]) -> bool:
    return any(
        differing == {term, prefix + term} for term in differing for prefix in ("un", "in", "im", "dis")
    )


def _differ_twice(one: tuple[str, ...], other: tuple[str, ...], differing: set[str]) -> bool:
    """With another thing and another value, they are about different matters."""
    for terms in (one, other):
        places = [at for at, term in enumerate(terms) if term in differing and term not in _UNITS]
        kinds = {_is_value(terms[at]) for at in places if (terms[at] in one) != (terms[at] in other)}
        if len(kinds) > 1 or (places and places[-1] - places[0] >= len(places) + _LONGEST_VALUE - 2):
            return True
    return False


def _is_value(term: str) -> bool:
    return term.startswith("T_") or any(map(str.isdigit, term))


def _swapped(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Whether two stretches have changed places around something."""
    if len(one) != len(other) or one == other:
        return False
    differing = [at for at, (a, b) in enumerate(zip(one, other, strict=True)) if a != b]
    one, other = (each[differing[0] : differing[-1] + 1] for each in (one, other))
    sizes = range(1, min(len(one), 2 * _LONGEST_VALUE))
    return any(
        other == one[-b:] + one[a:-b] + one[:a]
        for a in sizes
        for b in sizes
        if a + b < len(one) + ("IS" in one)
    )
