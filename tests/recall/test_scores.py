"""What a score means, and how it is explained."""

import pytest

from memctl.recall.calibration import DEFAULT_MODEL
from memctl.recall.lens import lens_file
from memctl.recall.scorer import SHIPPED
from tests.recall.conftest import FACTS

UNRELATED = [
    "ok, continue",
    "yes please",
    "How deep is the Baltic Sea?",
    "explain quicksort",
    "没问题，接着来",
]
RELATED = {
    "which nuts can't I eat?": "allergy",
    "can we deploy on Friday?": "freeze",
    "what editor do I use": "editor",
}


def scores(memctl, query, *flags):
    return {hit["text"]: hit["score"] for hit in memctl.json("recall", query, *flags)["hits"]}


@pytest.mark.parametrize("query", RELATED)
def test_one_threshold_serves_a_store_of_one_and_a_store_of_many(filled, memctl, query):
    fact = FACTS[RELATED[query]]
    memctl.remember(fact)
    for store in (memctl, filled):
        assert store.recalled(query, "--min-score", 0.5)[:1] == [fact]
        assert [each for each in UNRELATED if store.recalled(each, "--min-score", 0.5)] == []


@pytest.mark.parametrize("query", ["xqzzv blorft", "asdfghjkl"])
def test_nonsense_finds_nothing_unless_the_floor_is_lifted(filled, query):
    result = filled.run("recall", query)
    assert result.out == "" and "Nothing matched" in result.err
    assert len(filled.recalled(query, "--min-score", 0)) == 5


def test_k_and_the_floor_are_settings(memctl):
    memctl.load(FACTS.values())
    memctl.run("config", "set", "recall.k", 7)
    memctl.run("config", "set", "recall.min_score", 0)
    assert len(memctl.recalled("editor")) == 7


def test_asking_for_more_hits_changes_none_of_the_first(filled):
    few, many = (list(scores(filled, "who is on call?", "--min-score", 0, "-k", k).items()) for k in (3, 30))
    assert len(many) == 30 and many[:3] == few


def test_each_mode_uses_its_own_evidence(filled):
    query = "Which nut causes a rash?"
    assert FACTS["allergy"] not in filled.recalled(query, "--mode", "keyword")
    best = filled.json("recall", query, "--mode", "vector")["hits"][0]
    assert (best["text"], best["why"]) == (FACTS["allergy"], ["meaning"])


def test_explain_shares_out_the_score(filled):
    best = filled.json("recall", "OPS-77", "--explain")["hits"][0]
    assert "keywords" in best["why"] and best["explain"]["keywords"]["log_odds"] > 0
    assert sum(abs(each["share"]) for each in best["explain"].values()) == pytest.approx(1, abs=0.02)
    assert "%" in filled.run("recall", "OPS-77", "--explain").out
    assert "explain" not in filled.json("recall", "OPS-77")["hits"][0]


def test_a_fact_with_no_session_is_not_explained_by_its_neighbours(filled):
    for query in (*RELATED, "我喜欢用什么语言做数据分析"):
        best = filled.json("recall", query)["hits"][0]
        assert set(best["why"]) <= {"keywords", "meaning", "similar words"}


def test_an_outline_is_one_short_line_for_each_hit(memctl):
    memctl.remember("The deploy checklist:\n" + "tick the next box\n" * 50)
    [hit] = memctl.json("recall", "deploy checklist", "--outline")["hits"]
    assert set(hit) == {"id", "abstract", "score", "why"} and len(hit["abstract"]) <= 100
    assert len(memctl.run("recall", "deploy checklist", "--outline").out.splitlines()) == 1


@pytest.mark.parametrize("content", [None, "not json", "{}", '{"words": {"signals": {}}}'])
def test_unusable_weights_are_named(memctl, tmp_path, content):
    memctl.remember(FACTS["editor"])
    if content:
        (tmp_path / "mine.json").write_text(content)
    memctl.run("config", "set", "recall.weights", tmp_path / "mine.json")
    assert "mine.json" in memctl.fails(5, "recall", "editor")


def test_weights_work_without_a_lens_and_a_damaged_one_is_named(memctl, tmp_path):
    memctl.load(FACTS.values())
    mine = tmp_path / "mine.json"
    mine.write_bytes(SHIPPED.read_bytes())
    memctl.run("config", "set", "recall.weights", mine)
    assert memctl.recalled("what editor do I use")[0] == FACTS["editor"]
    lens_file(mine, DEFAULT_MODEL).write_text("no array")
    assert lens_file(mine, DEFAULT_MODEL).name in memctl.fails(5, "recall", "editor")


def test_a_view_larger_than_any_fitted_lowers_scores_and_keeps_their_order(filled, monkeypatch):
    before = scores(filled, "who is on call?", "--min-score", 0)
    monkeypatch.setattr("memctl.recall.judgement.LARGEST_FITTED", 1)
    after = scores(filled, "who is on call?", "--min-score", 0)
    assert list(after)[:2] == list(before)[:2] and sum(after.values()) < sum(before.values())
