"""Recall depends on what is visible, and on nothing else."""

import random

import pytest

from memctl.history.resolve import views_to_read
from memctl.model.hits import RecallOptions
from memctl.recall import search, shortlist
from memctl.recall.embedder import embedder_for
from tests.bench.notes import other_notes, questions_about

WHEN = "2026-03-01T00:00:00Z"


def ranked(memctl, query, *flags):
    hits = memctl.json("recall", query, "--min-score", 0, *flags)["hits"]
    return [(hit["text"], hit["score"]) for hit in hits]


@pytest.mark.parametrize("second_look", [False, True])
def test_the_order_of_writing_changes_no_answer(memctl, other, monkeypatch, second_look):
    if second_look:
        monkeypatch.setattr(shortlist, "_SECOND_LOOK_FROM", 0)
        monkeypatch.setattr(search, "SIZE", 30)
    notes = other_notes(shortlist.SIZE + 60, seed=2)
    records = [
        {"text": text, "created_at": WHEN, **({"session": f"s{n % 5}", "turn": n} if n % 2 else {})}
        for n, text in enumerate(notes)
    ]
    memctl.load(records)
    random.Random(1).shuffle(records)
    other.load(records[:100])
    other.load(records[100:])
    for query in questions_about(notes, 6):
        assert ranked(memctl, query, "-k", 10) == ranked(other, query, "-k", 10)


def test_better_matches_that_are_invisible_neither_crowd_out_nor_change_a_score(memctl):
    mine = "The spare keys are with the porter"
    memctl.remember(mine, "--user", "ann")
    alone = ranked(memctl, "where are the keys", "--user", "ann")
    memctl.load({"text": f"where are the keys {n}", "user": "bob"} for n in range(shortlist.SIZE + 20))
    assert ranked(memctl, "where are the keys", "--user", "ann") == alone and alone[0][0] == mine


def test_a_second_look_finds_what_lookalikes_kept_off_the_shortlist(memctl, monkeypatch):
    wanted = "We adopted a beagle"
    memctl.load([wanted, *(f"Dog tag order {n} has shipped" for n in range(40))])
    with memctl.open() as store, store._access.reading() as tx:
        access = store._access
        searcher = search.Searcher(
            access, tx, views_to_read(access, tx, None), RecallOptions(), embedder_for(access)
        )
        searcher.k, searcher.floor, searcher.shortlist_size = 41, 0, 3
        assert wanted not in [hit.text for hit in searcher.search("dog")]
        monkeypatch.setattr(shortlist, "_SECOND_LOOK_FROM", 0)
        assert wanted in [hit.text for hit in searcher.search("dog")]


def test_mounted_heads_are_ranked_in_one_list(memctl, other):
    held = {
        "main": ["The wiki is on Notion", "Lunch is at noon"],
        "work": ["The wiki password rules are strict"],
    }
    memctl.run("head", "new", "work")
    for head, texts in held.items():
        for store, flags in ((memctl, ("--head", head)), (other, ())):
            store.load(({"text": text, "created_at": WHEN} for text in texts), *flags)
    memctl.run("mount", "main", "work", "--scope", "user")
    assert ranked(memctl, "wiki") == ranked(other, "wiki")
    assert {hit["head"] for hit in memctl.json("recall", "wiki")["hits"]} == {"main", "work"}


def test_an_answer_is_found_by_the_question_before_it(memctl):
    said = ["What did you name the puppy?", "Waffles, after my favourite breakfast.", "See you soon then."]
    memctl.load(
        [
            *({"text": text, "session": "s", "speaker": "AB"[n % 2]} for n, text in enumerate(said)),
            *other_notes(30, seed=3),
        ]
    )
    hits = {hit["text"]: hit for hit in memctl.json("recall", "what is the puppy called?", "-k", 2)["hits"]}
    assert "nearby turns" in hits[said[1]]["why"]


def test_a_named_speaker_comes_first(memctl):
    memctl.load(
        {"text": "I bought a red kayak", "session": name, "speaker": name} for name in ("Ingrid", "Mateo")
    )
    for name in ("Ingrid", "Mateo"):
        assert memctl.json("recall", f"what did {name} buy?")["hits"][0]["speaker"] == name


def test_an_open_store_sees_what_was_written_since_its_last_recall(memctl):
    memctl.remember("Lunch is at noon")
    with memctl.open() as store:
        assert store.search.recall("kayak") == []
        kayak = memctl.remember("The canoe is in the garage")
        assert store.search.recall("where is the kayak?")[0].id == kayak
        memctl.run("forget", kayak)
        assert store.search.recall("where is the kayak?") == []
