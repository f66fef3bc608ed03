import json
import time
from datetime import UTC, datetime
from difflib import ndiff

import pytest
from hypothesis import given, strategies

from memctl.model.entities import entities_in
from memctl.model.graph_file import graph_json
from memctl.model.items import Edge, Memory


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Alice owns config/flags.yaml; see PAY-1187.", ["Alice", "config/flags.yaml", "PAY-1187"]),
        ("Call parse_invoice_lines, not getUserPermissions", ["parse_invoice_lines", "getUserPermissions"]),
        ("We run Redis on AWS, e.g. in eu-west-1, from c++", ["Redis", "AWS", "eu-west-1", "c++"]),
        ("José García moved to São Paulo at 10:30 on the 3rd", ["José García", "São Paulo"]),
        ("Run `make test` with .env in ~/src/app", ["make test", ".env", "~/src/app"]),
        ("Visiting Paris with O'Brien's team", ["Paris", "O'Brien"]),
        ("我喜欢用Python，最近在读《三体》", ["Python", "三体"]),
        ("Redis is fast, and REDIS is small", ["Redis"]),
        ("Deploys freeze on Fridays. Prefers tabs. The well-known fix is NOT ready, and/or 2.5GB", []),
    ],
)
def test_names_identifiers_and_paths_are_found(text, names):
    assert [entity.name for entity in entities_in(text).values()] == names


@pytest.mark.parametrize("unit", ["a", "A ", "1-", "`", "Ab. ", "a/", "《", " "])
def test_repetitive_text_of_the_greatest_length_is_quick(unit):
    started = time.process_time()
    entities_in(unit * (65_536 // len(unit)))
    assert time.process_time() - started < 1


def memory(number, text):
    return Memory(id=f"m{number:03}", text=text, created_at=datetime(2024, 1, 1, tzinfo=UTC))


@given(strategies.lists(strategies.text()), strategies.randoms())
def test_graph_json_does_not_depend_on_order(texts, random):
    memories = [memory(*each) for each in enumerate([*texts, "We use Redis", "We use REDIS"])]
    edges = [Edge(src="a", dst="b"), Edge(src="A", dst="b", kind="owns"), Edge(src="redis", dst="B")]
    first = graph_json(memories, edges)
    assert first == graph_json(random.sample(memories, len(memories)), random.sample(edges, len(edges)))
    assert len(json.loads(first)["edges"]) == 3


def test_a_new_memory_adds_its_own_lines_to_graph_json_and_changes_no_other():
    memories = [memory(2 * n, f"Alice owns PAY-{n}") for n in range(50)]
    before = graph_json(memories, []).decode().splitlines()
    after = graph_json([*memories, memory(7, "Alice met Bob")], []).decode().splitlines()
    assert [line for line in ndiff(before, after) if line[0] in "+-"] == [
        '+   {"name":"Bob","kind":"name"},',
        '+   {"memory":"m007","entities":["Alice","Bob"]},',
    ]
