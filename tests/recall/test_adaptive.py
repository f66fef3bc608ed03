"""Importance, recency, use and the graph settle near-ties, and no more."""

import json

import pytest

QUERY = "where are the backups kept?"
CLEAR, WEAK = "Backups are kept in the Oslo bucket", "The bucket of paint is kept in the shed"


def twins(memctl, **fields):
    """Two memories that only the given fields of the second tell apart."""
    both = {"text": CLEAR, "created_at": "2026-01-01T00:00:00Z"}
    memctl.load([{**both, "external_id": "plain"}, {**both, "external_id": "second", **fields}])


def order(memctl, query=QUERY):
    return [hit.get("external_id") for hit in memctl.json("recall", query)["hits"]]


@pytest.mark.parametrize(
    ("fields", "first"),
    [
        ({"importance": 0.9}, "second"),
        ({"importance": 0.1}, "plain"),
        ({"pinned": True}, "second"),
        ({"created_at": "2026-12-01T00:00:00Z"}, "second"),
    ],
)
def test_standing_settles_a_tie(memctl, fields, first):
    twins(memctl, **fields)
    assert order(memctl)[0] == first


def test_feedback_settles_a_tie_either_way(memctl):
    twins(memctl)
    first, second = order(memctl)
    memctl.run("feedback", first, "down")
    assert order(memctl) == [second, first]
    for _ in range(3):
        memctl.run("feedback", first, "up")
    assert order(memctl) == [first, second]


def test_nothing_buries_a_clearly_better_match(memctl):
    clear = memctl.remember(CLEAR, "--importance", 0, "--created-at", "2019-01-01")
    weak = memctl.remember(WEAK, "--importance", 1, "--pin")
    for _ in range(8):
        memctl.run("feedback", weak, "up")
        memctl.run("feedback", clear, "down")
        memctl.run("recall", "paint")
    assert memctl.recalled(QUERY)[0] == CLEAR


def test_being_recalled_does_not_feed_on_itself(memctl):
    twins(memctl)
    before = memctl.json("recall", QUERY, "--explain")
    for _ in range(10):
        memctl.run("recall", QUERY, "-k", 1)
    assert memctl.json("recall", QUERY, "--explain") == before


def test_a_batch_counts_no_use(memctl):
    memory = memctl.remember(CLEAR)
    before = memctl.json("stats", memory)
    memctl.run("recall", "--batch", "-", stdin=json.dumps({"query": QUERY}))
    assert memctl.json("stats", memory) == before
    memctl.run("recall", QUERY)
    assert memctl.json("stats", memory) != before


def test_an_edge_brings_in_a_memory_that_shares_no_word(memctl):
    far = "Zephyr is rebooted at dawn"
    memctl.load(["Atlas handles invoices", far])
    assert far not in memctl.recalled("tell me about Atlas")
    memctl.run("graph", "edge", "Atlas", "Zephyr", "--kind", "runs_on")
    [_, hit] = memctl.json("recall", "tell me about Atlas")["hits"]
    assert hit["text"] == far and "linked" in hit["why"]
