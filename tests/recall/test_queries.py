"""Any text is a query, in any script."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.recall.conftest import FACTS


@pytest.mark.parametrize("mode", ["hybrid", "keyword"])
@pytest.mark.parametrize(
    ("query", "fact"),
    [
        ("blue-green", "colours"),
        ("OPS-77", "ticket"),
        ("ops-78", "other ticket"),
        ("note:", "note"),
        ("c++", "language"),
        ('"open the window', "quote"),
        ("NOT", "operator"),
        ("*", "star"),
        ("config/flags.yaml", "flags"),
        ("flags.yaml", "flags"),
        ("parse_invoice_lines", "snake"),
        ("invoice lines", "snake"),
        ("getUserPermissions", "camel"),
        ("user permissions", "camel"),
        ("cafe lodz", "accents"),
        ("部署api", "chinese"),
        ("不要部署", "chinese"),
        ("会議室", "japanese"),
        ("배포", "korean"),
        ("собаки", "russian"),
    ],
)
def test_a_token_is_found_whole_and_by_its_parts(filled, query, fact, mode):
    assert FACTS[fact] in filled.recalled(query, "--mode", mode, "-k", 5 if query == "NOT" else 1)


@pytest.mark.parametrize("query", ["部署", "api"])
def test_a_word_is_found_within_mixed_text(memctl, query):
    memctl.load([FACTS["chinese"], FACTS["analysis"], FACTS["allergy"]])
    assert memctl.recalled(query) == [FACTS["chinese"]]


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0")))
def test_any_text_is_a_query(filled, query):
    with filled.open() as store:
        scores = [hit.score for hit in store.search.recall(query, min_score=0)]
    assert scores == sorted(scores, reverse=True) and all(0 <= score <= 1 for score in scores)


@pytest.mark.parametrize("query", ["", "   ", "龘靐齉", "ฟฟฟฟ", "жираф", "🦩"])
def test_text_that_the_model_cannot_read_matches_no_other_such_text(filled, query):
    assert filled.recalled(query) == []


def test_a_chinese_question_finds_its_answer_with_the_default_model(filled, memctl):
    memctl.remember(FACTS["analysis"])
    for store in (memctl, filled):
        best = store.json("recall", "我喜欢用什么语言做数据分析")["hits"][0]
        assert best["text"] == FACTS["analysis"] and best["score"] > 0.85


def test_a_long_memory_is_found_by_what_it_says_last(memctl):
    long = "The committee went through the agenda item by item. " * 200 + "My cat is afraid of the vacuum."
    memctl.load([long, FACTS["allergy"], FACTS["editor"]])
    assert memctl.recalled("what scares my kitten?")[0] == long


def test_a_query_is_read_up_to_the_limit_and_refused_past_it(filled):
    padding = "Please read this carefully. " * 2300
    assert FACTS["ticket"] in filled.recalled(f"{padding} OPS-77", "--mode", "keyword", "-k", 1)
    assert "query" in filled.fails(5, "recall", "x" * (64 * 1024 + 1))


def test_a_batch_answers_each_line_as_a_single_recall_would(filled):
    queries = ["which nuts must I avoid?", "", "OPS-77"]
    lines = "\ufeff" + "\r\n".join(json.dumps({"query": each}) for each in queries)
    answers = map(json.loads, filled.run("recall", "--batch", "-", stdin=lines).out.splitlines())
    assert list(answers) == [filled.json("recall", each) for each in queries]


def test_a_bad_line_stops_a_batch_before_any_answer(filled):
    result = filled.attempt("recall", "--batch", "-", stdin='{"query": "a"}\n{"question": "b"}')
    assert (result.code, result.out) == (5, "") and "2" in result.err.splitlines()[0]


def test_without_a_model_recall_uses_keywords_and_says_so(offline, memctl):
    offline.load([FACTS["allergy"], FACTS["editor"]])
    result = offline.run("recall", "which editor?")
    assert FACTS["editor"] in result.out and "keywords alone" in result.err
    assert offline.attempt("recall", "editor", "--mode", "vector").code != 0
    assert memctl.recalled("which nuts make me ill?")[0] == FACTS["allergy"]
