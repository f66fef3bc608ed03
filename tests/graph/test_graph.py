import re

import pytest


@pytest.fixture
def team(offline):
    offline.load(
        [
            {"id": "owns", "text": "Alice owns the billing service", "created_at": "2024-01-01T00:00:00Z"},
            {"id": "fixed", "text": "Alice fixed PAY-1187", "created_at": "2024-01-02T00:00:00Z"},
            {"id": "runs", "text": "the billing service runs on Postgres", "user": "bob"},
            {"id": "ticket", "text": "PAY-1187 is about rounding"},
        ]
    )
    offline.run(
        "graph", "edge", "alice", "billing", "--kind", "owns", "--weight", "0.9", "--evidence", "owns"
    )
    return offline


def names(memctl, query, *flags):
    return [node["name"] for node in memctl.json("graph", "show", query, *flags)["entities"]]


def edges(memctl, query, *flags):
    return memctl.json("graph", "show", query, *flags)["edges"]


def test_the_tree_shows_one_hop_and_its_memories(team):
    assert team.run("graph", "show", "ALICE").out == (
        "Alice  name, 2 memories\n"
        "├── fixed  Alice fixed PAY-1187\n"
        "├── owns  Alice owns the billing service\n"
        "├── -[owns 0.9]-> billing\n"
        "│   ├── owns  Alice owns the billing service\n"
        "│   └── runs  the billing service runs on Postgres\n"
        "└── with PAY-1187 in 1 memory\n"
        "    └── ticket  PAY-1187 is about rounding\n"
    )


def test_a_query_is_a_name_a_sentence_or_a_part_of_a_name(team):
    assert names(team, "who fixed pay-1187?")[0] == names(team, "PAY-11")[0] == "PAY-1187"
    assert names(team, "%") == names(team, "nobody") == []


def test_an_edge_finds_names_that_spelling_does_not_mark(offline):
    said = offline.remember("张三负责支付服务")
    offline.run("graph", "edge", "张三", "支付服务", "--kind", "负责")
    found = offline.json("graph", "show", "张三做什么")
    assert [(node["name"], node["memories"]) for node in found["entities"]] == [
        ("张三", [said]),
        ("支付服务", [said]),
    ]


def test_edges_are_versioned_and_an_update_keeps_what_it_does_not_give(team):
    assert team.json("graph", "edge", "ALICE", "Billing", "--kind", "owns")["version"] == "main@v2"
    team.run("graph", "edge", "Alice", "billing", "--kind", "owns", "--weight", "0.2")
    assert [(edge["weight"], edge["evidence"]) for edge in edges(team, "billing")] == [(0.2, "owns")]
    team.run("graph", "edge", "Alice", "billing", "--kind", "owns", "--remove")
    assert edges(team, "Alice") == []
    assert edges(team, "Alice", "--at", "v2")[0]["weight"] == 0.9
    team.run("rollback")
    assert edges(team, "Alice")[0]["weight"] == 0.2


def test_filters_and_forgetting_hide_memories_and_the_edges_that_rest_on_them(team):
    assert names(team, "Alice", "--user", "bob") == names(team, "lic", "--user", "bob") == []
    team.run("forget", "owns")
    assert names(team, "Alice") == ["Alice", "PAY-1187"]


def test_a_session_s_own_memories_are_seen_only_from_it(team):
    team.remember("Alice met Mallory", "--session", "s1", "--scope", "session")
    assert "Mallory" not in names(team, "Alice")
    assert "Mallory" in names(team, "Alice", "--session", "s1")


def test_the_limit_says_what_it_left_out(offline):
    offline.load([f"Alice fixed PAY-{n}" for n in range(5)])
    found = offline.json("graph", "show", "Alice", "--limit", "2")
    assert (len(found["entities"]), found["left_out"], found["entities"][0]["mentions"]) == (3, 3, 5)


def test_text_stays_text_in_mermaid_and_in_the_tree(offline):
    nasty = 'x"]; click e0 "<b>`#1;\x1b[2J'
    offline.remember(f"Alice said {nasty}\n```\nend")
    offline.run("graph", "edge", "Alice", nasty, "--kind", "a|b")
    lines = offline.run("graph", "show", "Alice", "--format", "mermaid").out.splitlines()
    labels = [label for line in lines for label in line.split('"')[1::2]]
    assert all(line.count('"') in (0, 2) for line in lines) and len(labels) >= 4
    assert not re.search(r"[<>`|\[\];#]", re.sub(r"#\d+;", "", "".join(labels)))
    assert "\x1b" not in offline.run("graph", "show", "Alice").out


@pytest.mark.parametrize(
    ("code", "arguments"),
    [
        (5, ["a", " "]),
        (5, ["a", "A"]),
        (5, ["a", "b" * 201]),
        (5, ["a", "b", "--weight", "nan"]),
        (5, ["a", "b", "--weight", "1.5"]),
        (5, ["a", "DB_PASSWORD=plum-otter-91"]),
        (3, ["a", "b", "--evidence", "missing"]),
        (3, ["a", "b", "--remove"]),
        (4, ["a", "b", "--expect", "v1"]),
    ],
)
def test_a_bad_edge_is_refused_and_changes_nothing(team, code, arguments):
    team.fails(code, "graph", "edge", *arguments)
    assert team.json("status")["version"] == "main@v2"


def test_rebuild_mends_the_index_and_makes_no_version(team):
    before = team.json("graph", "show", "Alice")
    with team.open() as store, store._access.writing() as tx:
        tx.run("UPDATE facets SET value = 'alicia' WHERE name = 'entity' AND value = 'alice'")
    assert team.json("graph", "rebuild", "--dry-run")["added"] == 3
    assert team.json("graph", "rebuild")["removed"] == 3
    assert team.json("graph", "show", "Alice") == before
    assert team.json("status")["version"] == "main@v2"
