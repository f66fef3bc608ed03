import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memctl.sleep.wording.opposition import opposition
from memctl.sleep.wording.reading import read
from memctl.sleep.wording.sameness import similarity

DATA = Path(__file__).parents[1] / "bench" / "data"
PAIRS = [
    json.loads(line)
    for name in ("development", "repeat", "reworded")
    for line in (DATA / f"{name}-pairs.jsonl").read_text(encoding="utf-8").splitlines()
]


def same(first, second):
    one, other = read(first), read(second)
    meet = sorted(one.key_terms()) == sorted(other.key_terms())
    return meet and max(similarity(one, other), similarity(other, one)) >= 0.92


def test_no_different_pair_is_the_same():
    assert [each for each in PAIRS if each["label"] != "repeat" and same(each["a"], each["b"])] == []


def test_nearly_all_repeats_are():
    repeats = [same(each["a"], each["b"]) for each in PAIRS if each["label"] == "repeat"]
    assert sum(repeats) >= 0.85 * len(repeats)


@pytest.mark.parametrize(
    ("first", "second", "differing"),
    [
        ("The plugin is compatible", "The plugin is incompatible", "a word and its opposite"),
        ("Bo is older than Al", "Bo is younger than Al", "which is which"),
        ("Hugo lent Isla a book", "Isla lent Hugo a book", None),
        ("The library supports Node 20", "The library supports Node 22", None),
        (
            "The library only supports Node 20",
            "The library only supports Node 22",
            "a number or an identifier",
        ),
        ("我周一有瑜伽课", "我周三有瑜伽课", None),
    ],
)
def test_only_what_cannot_both_be_true_is_opposed(first, second, differing):
    assert opposition(read(first), read(second)) == differing


@given(
    st.sampled_from([each["a"] for each in PAIRS if "ß" not in each["a"] and "MB" not in each["a"]]),
    st.sampled_from(["", ".", "！", "?"]),
)
def test_case_spacing_and_end_punctuation_are_no_difference(text, ending):
    for respelled in (text.upper(), text.lower(), text.title(), f"  {text.replace(' ', '   ')}"):
        assert same(text, respelled + ending)


@given(
    *[st.lists(st.sampled_from(sorted({w for e in PAIRS for w in e["a"].split()})), max_size=9)] * 2,
    st.text(),
)
def test_any_text_can_be_compared(first, second, noise):
    for one, other in ((" ".join(first), " ".join(second)), (noise, f"{noise} is the 1")):
        assert 0 <= similarity(read(one), read(other)) <= 1
        opposition(read(one), read(other))


@pytest.mark.parametrize("unit", ["a-", "1,", "the x of ", "在一", "'", "/", " "])
def test_repetitive_text_of_the_greatest_length_is_read(unit):
    text = unit * (60_000 // len(unit.encode()))
    assert not same(f"is {text} x", f"is {text} y")
