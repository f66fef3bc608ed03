import json

import pytest

from memctl.history.views import view_of
from memctl.model.items import Edge, Page
from memctl.storage import heads, revisions


def held(memctl, kind):
    with memctl.open() as store, store._access.reading() as tx:
        live = view_of(tx, heads.existing(tx)[0]).live
        return [item for _, item in revisions.stream(tx, live) if isinstance(item, kind)]


def edges(memctl):
    return {(edge.src, edge.kind, edge.dst) for edge in held(memctl, Edge)}


@pytest.fixture(params=["as written", "from Windows"])
def save(save, request):
    if request.param == "as written":
        return save
    return lambda name, text: save(name, "\ufeff" + text.replace("\n", "\r\n"))


def test_mem0(save, imported):
    item = {"id": "0c-1", "memory": "Likes tea", "hash": "ab", "metadata": {"topic": "food"}, "user_id": "u"}
    page = {"count": 1, "next": None, "results": [item | {"run_id": "r", "categories": ["drinks"]}]}
    memory = imported(save("all.json", json.dumps(page, indent=1)))["Likes tea"]
    assert [memory[name] for name in ("id", "user", "session", "turn")] == ["0c-1", "u", "r", None]
    assert (memory["tags"], memory["meta"]) == (["drinks"], {"hash": "ab", "topic": "food"})


def test_mem0_history_gives_what_is_left_at_its_end(save, imported):
    steps = [("a", "ADD", "Nine"), ("b", "ADD", "Tea"), ("a", "UPDATE", "Ten"), ("b", "DELETE", None)]
    events = [{"memory_id": key, "event": event, "new_memory": text} for key, event, text in steps]
    assert list(imported(save("history.json", json.dumps(events)))) == ["Ten"]


def test_json_array(memctl, save, imported):
    assert (
        imported(save("a.json", '["One",\n{"Content": "Two", "Importance": 7}]'))["Two"]["importance"] == 0.7
    )
    assert "b.json:3: " in memctl.fails(5, "import", save("b.json", '[\n"Three",\n{"kind": "x"}]'))
    assert "not valid JSON" in memctl.fails(5, "import", save("c.json", '[\n"Three",'))
    assert memctl.texts() == ["One", "Two"]


def test_mcp_memory_server(memctl, save, imported):
    lines = [
        {"type": "entity", "name": "Ada", "entityType": "person", "observations": ["Likes tea"]},
        {"type": "entity", "name": "Ada", "entityType": "person", "observations": ["Likes tea", "Rows"]},
        {"type": "relation", "from": "Ada", "to": "Acme", "relationType": "works_at"},
    ]
    assert set(imported(save("memory.json", "\n".join(map(json.dumps, lines))))) == {
        "Ada: Likes tea",
        "Ada: Rows",
    }
    assert edges(memctl) == {("Ada", "is_a", "person"), ("Ada", "works_at", "Acme")}


def test_mempalace(save, imported):
    save("palace/index.md", "# Palace\n\n- [team](team/)\n")
    table = "| Field | Value |\n|---|---|\n| Source | unknown |\n| Filed | 2026-05-04T10:00:00 |\n"
    save("palace/team/ops.md", f"# team / ops\n\n## drawer_1\n\n> Steps:\n> 1. tag\n\n{table}\n---\n")
    [(text, memory)] = imported("palace").items()
    assert (text, memory["tags"], memory["source"]) == ("Steps:\n1. tag", ["ops", "team"], None)
    assert (memory["external_id"], memory["created_at"]) == ("drawer_1", "2026-05-04T10:00:00Z")


def test_loop_memory(memctl, save, imported):
    save("b/meta.json", '{"bundle": "loop-memory-bundle", "schema_version": 1}')
    save("b/MEMORY.md", "# 长期记忆\n\n- repeated\n")
    line = {"id": "7c27", "text": "Postgres 16", "created_at": 1700000000.5, "agent_id": "bot", "tags": []}
    save("b/memories.jsonl", json.dumps(line | {"session_id": "s", "user_id": None}))
    relation = {
        "id": 1,
        "src": "App",
        "dst": "Postgres",
        "kind": "uses",
        "evidence_ids": ["7c27"],
        "weight": 1.5,
    }
    save("b/graph.json", json.dumps({"entities": [{"id": 1, "name": "App"}], "relations": [relation]}))
    save("b/pages/db.md", "---\nslug: db\ntitle: DB: notes\ntags:\n  - ops\n---\n# DB: notes\n\nBody\n")
    [memory] = imported("b").values()
    assert (memory["agent"], memory["created_at"]) == ("bot", "2023-11-14T22:13:20.500000Z")
    assert held(memctl, Edge) == [Edge(src="App", dst="Postgres", kind="uses", weight=1, evidence="7c27")]
    assert held(memctl, Page) == [Page(slug="db", title="DB: notes", text="Body", tags=("ops",))]


def test_basic_memory(memctl, save, imported):
    body = "## Observations\n- [habit] Rows daily #sport (mornings)\n- [ ] Call back\n- works_at [[Acme]]\n"
    memories = imported(save("Ada.md", f"---\ntitle: Ada\ntype: note\ntags: people, team\n---\n{body}"))
    assert set(memories) == {"Rows daily (mornings)", "[ ] Call back"}
    observed = memories["Rows daily (mornings)"]
    assert (observed["kind"], observed["tags"]) == ("habit", ["people", "sport", "team"])
    assert edges(memctl) == {("Ada", "works_at", "Acme")}


def test_okf(memctl, save, imported):
    save("k/index.md", "# Contents\n\n* [Orders](tables/orders.md) - a table\n")
    save("k/log.md", "## 2026-05-04\n* Created\n")
    keys = "type: Table\ntitle: Orders\nstatus: deprecated\nowner: No\ngenerated: {by: a, at: 2026-05-04}"
    save("k/tables/orders.md", f"---\n{keys}\n---\nSee [people](/people.md).\n")
    [memory] = imported("k").values()
    assert (memory["kind"], memory["tags"], memory["meta"]["owner"]) == ("Table", ["deprecated"], "No")
    assert edges(memctl) == {("tables/orders", "links_to", "people")}


def test_notes_give_a_memory_for_each_bullet_or_paragraph(save, imported):
    note = (
        "# CLAUDE.md\n\nUse uv\nfor everything.\n\n<!-- draft -->\n\n## Testing\n"
        "- Before a push:\n  - run ruff\n"
        "- Run it so\n  ```sh\n  # not a heading\n  ```\n\n## Ports\n| App | Port |\n|--|--|\n| web | 80 |\n"
    )
    assert {text: memory["tags"] for text, memory in imported(save("CLAUDE.md", note)).items()} == {
        "Use uv for everything.": [],
        "Before a push: run ruff": ["Testing"],
        "Run it so\n```sh\n# not a heading\n```": ["Testing"],
        "App: web; Port: 80": ["Ports"],
    }


def test_a_folder_is_all_or_nothing_and_follows_no_link(memctl, save, imported):
    save("notes/a.md", "- Kept\n")
    save("notes/.trash/b.md", "- Hidden\n")
    (memctl.cwd / "notes/link.md").symlink_to(memctl.cwd / save("outside.md", "- Outside\n"))
    save("notes/z.md", "- One\n<<<<<<< HEAD\n")
    assert "z.md:2: a git conflict marker" in memctl.fails(5, "import", "notes")
    assert memctl.texts() == []
    save("notes/z.md", "")
    assert list(imported("notes")) == ["Kept"]
