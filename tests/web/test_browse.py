"""The operations behind the page, without a browser."""

import json
import re
from pathlib import Path

import apsw
import msgspec
import pytest

import memctl as package
from memctl import Client, Filter
from memctl.api.remote.catalogue import OPERATIONS
from memctl.model.errors import Conflict, Forbidden, NotFound
from memctl.model.markdown_tree import markdown_tree
from tests.serving import store_of

SCRIPTS = Path(package.__file__).parent / "server" / "static" / "js"


@pytest.fixture
def client(offline):
    with Client.of(store_of(offline)) as client:
        yield client


@pytest.mark.parametrize("count", [30, 2100])
def test_the_timeline_is_newest_first_and_a_longer_one_starts_the_same(offline, client, count):
    offline.load([*(f"Note {n}" for n in range(count)), {"text": "Old", "created_at": "2020-01-01"}])
    short, whole = client.browse.timeline(limit=3), client.browse.timeline(limit=count + 9)
    assert (short.total, short.memories) == (count + 1, whole.memories[:3])
    assert (len(whole.memories), whole.memories[-1].text) == (count + 1, "Old")


@pytest.mark.sqlite_only
def test_opening_reads_no_more_of_a_larger_head(offline, monkeypatch):
    """Counted in SQLite's instructions, which do not depend on the machine's speed."""
    steps, taken = [], []

    def count(connection):
        connection.set_progress_handler(lambda: bool(steps.append(1)), 100)

    monkeypatch.setattr(apsw, "connection_hooks", [count])
    for notes in (range(2100), range(2100, 8400)):
        offline.load(f"Note {n}" for n in notes)
        with store_of(offline) as store:
            steps.clear()
            store.heads.list()
            store.browse.timeline()
            store.browse.labels()
            taken.append(len(steps))
    assert 0 < taken[1] <= 1.5 * taken[0]


def test_labels_are_those_of_the_head_and_of_the_caller(client):
    client.remember("One", tags=["Ops"], session="chat", user="ada")
    client.remember("Two", tags=["plans"], kind="profile", user="bob")
    client.memories.forget([client.remember("Three", tags=["gone"]).id])
    labels = client.browse.labels()
    assert (labels.kinds, labels.tags, labels.sessions) == (
        ["fact", "profile"],
        ["ops", "plans"],
        {"chat": None},
    )
    assert client.for_user("bob").browse.labels().tags == ["plans"]
    assert client.for_user("bob").browse.changes("main", "main@v0").total == 1
    assert client.browse.timeline(Filter(tags=("gone",)), forgotten=True).total == 1


def test_a_read_that_stops_early_does_not_hide_later_writes(offline, client):
    offline.load(["One", "Two"])
    client.browse.labels()
    offline.remember("Three")
    assert client.remember("Four").version == "main@v3"


def test_changes_stop_at_the_limit_and_count_the_rest(offline, client):
    client.graph.edge("Billing", "Postgres")
    offline.load([f"Note {n}" for n in range(9)])
    found = client.browse.changes("main", "main@v0", limit=4)
    assert (found.total, [each.type for each in found.items]) == (10, ["memory"] * 4)


def test_a_purged_memory_shows_in_no_story_or_change(offline, client):
    memory = client.remember("The zebra crossing").id
    client.memories.edit(memory, "The zebra crossing is closed")
    offline.run("purge", memory, "--yes")
    assert [client.browse.changes(f"main@v{n}").items for n in (1, 2)] == [[], []]
    with pytest.raises(NotFound):
        client.browse.story(memory)


def test_one_suggestion_is_accepted_without_the_others_and_only_while_it_holds(offline, client):
    offline.load(
        {"text": text, "importance": 0.05, "created_at": "2020-01-01"} for text in ("Rain", "Lunch", "Tea")
    )
    found = {each.texts[0]: each for each in client.sleep.run().findings}
    assert [each.action for each in client.sleep.accept([found["Rain"].n])] == ["applied"]
    client.memories.pin(found["Lunch"].ids)
    for text in ("Rain", "Lunch"):
        with pytest.raises(Conflict):
            client.sleep.accept([found[text].n])
    assert offline.texts() == ["Lunch", "Tea"]
    assert [each.texts for each in client.sleep.suggestions()] == [["Tea"]]
    client.sleep.revert(found["Rain"].n)
    assert offline.texts() == ["Lunch", "Rain", "Tea"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("recall.weights", "w.json"),
        ("model.folder", "m"),
        ("Intake.Distiller", "llm"),
        ("llm.ask_above_tokens", 999),
    ],
)
def test_no_remote_setting_reads_a_file_or_sends_turns_away(client, name, value):
    with pytest.raises(Forbidden):
        client.config.tune(name, value)


def test_markdown_keeps_html_as_text_and_links_only_to_the_web():
    text = "<b>x</b><br>![alt](a.png) [file](ftp://files.invalid) [web](https://docs.invalid)"
    [paragraph] = msgspec.to_builtins(markdown_tree(text))
    link = {"tag": "a", "children": ["web"], "href": "https://docs.invalid"}
    assert paragraph["children"] == ["<b>", "x", "</b>", {"tag": "br"}, "alt", " ", "file", " ", link]


def scripts():
    return "\n".join(
        each.read_text(encoding="utf-8") for each in SCRIPTS.rglob("*.js") if "zh" not in each.name
    )


def test_every_phrase_has_its_chinese_with_the_same_blanks():
    source = (SCRIPTS / "text" / "zh.js").read_text(encoding="utf-8")
    chinese = json.loads(source.partition("export default")[2].replace(",\n};", "}"))
    assert set(re.findall(r'\bt\(\s*"([^"]*)"', scripts())) == set(chinese)
    for phrase, translated in chinese.items():
        assert set(re.findall(r"{\w+}|`.*?`", phrase)) == set(re.findall(r"{\w+}|`.*?`", translated))


def test_every_operation_that_the_page_names_exists():
    groups = "|".join({name.partition(".")[0] for name in OPERATIONS})
    named = set(re.findall(rf'"((?:{groups})\.\w+)"', scripts()))
    assert len(named) > 30 and named <= set(OPERATIONS)
