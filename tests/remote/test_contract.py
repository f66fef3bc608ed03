"""Each test runs in process and over HTTP."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import pytest

from memctl import Filter, Memory, Write
from memctl.api.remote.catalogue import OPERATIONS
from memctl.model.errors import BadInput, Conflict, Forbidden, NotFound


def texts(client, **how):
    return sorted(memory.text for memory in client.memories.list(**how))


def test_a_memory_is_written_found_edited_and_rolled_back(client):
    when = datetime(2026, 5, 4, tzinfo=UTC)
    made = client.remember("Łódź 東京 deploys on Tuesdays", tags=["ops"], created_at=when, meta={"a": [1]})
    assert (made.status, made.version) == ("created", "main@v1")
    assert client.memories.show(made.id) == Memory(
        id=made.id, text="Łódź 東京 deploys on Tuesdays", tags=("ops",), created_at=when, meta={"a": [1]}
    )
    assert [hit.id for hit in client.recall("which day do we deploy?", where=Filter(tags=("ops",)))] == [
        made.id
    ]

    client.memories.edit(made.id, "Deploys moved to Mondays", write=Write(message="moved"))
    assert [entry.message for entry in client.history.log(limit=1)] == ["moved"]
    [change] = client.history.diff("v1").changed
    assert (change.after.text, change.after.tags) == ("Deploys moved to Mondays", ("ops",))
    assert client.history.rollback("v1").version == "main@v3"
    assert client.memories.forget([made.id]).removed == [change.before]


def test_errors_keep_their_class_and_hint(client):
    client.remember("One")
    with pytest.raises(NotFound, match="absent") as raised:
        client.memories.show("absent")
    assert raised.value.hint
    with pytest.raises(Conflict):
        client.remember("Two", write=Write(expect="v0"))
    for wrong in (
        lambda: client.remember("DB_PASSWORD=plum-otter-91"),
        lambda: client.remember("Two", importance=3),
        lambda: client.remember("Two", colour="red"),
        lambda: client.remember("Two", tags="ops"),
        lambda: client.remember("\ud800"),
        lambda: client.memories.list(limit=-1),
        lambda: client.memories.forget_where({"usr": "ada"}),
    ):
        with pytest.raises(BadInput):
            wrong()
    with pytest.raises(AttributeError):
        client.sessions.delete("s")
    assert texts(client) == ["One"]


def test_users_and_agents_see_only_their_own(client):
    ada, bob = client.for_user("Ada 李"), client.for_user("bob")
    ada.remember("Likes tea", external_id="drink")
    ada.for_agent("planner").remember("Plans on Mondays")
    bob.remember("Likes coffee", external_id="drink")
    assert texts(client) == ["Likes coffee", "Likes tea", "Plans on Mondays"]
    assert texts(ada) == ["Likes tea", "Plans on Mondays"]
    assert texts(client.for_agent("planner")) == ["Plans on Mondays"]
    assert [hit.text for hit in bob.recall("likes tea")] == ["Likes coffee"]
    assert bob.remember("Likes cocoa", external_id="drink").status == "updated"
    with pytest.raises(Forbidden):
        bob.for_user("Ada 李")
    with pytest.raises(Forbidden):
        bob.remember("Likes nothing", user="Ada 李")
    for unset in ("", None):
        with pytest.raises(BadInput):
            client.for_user(unset)


def test_heads_sessions_the_graph_and_uploads(client):
    client.remember("Billing uses Postgres")
    client.heads.fork("产品")
    fork = client.on_head("产品")
    assert fork.imports.upload(b"text\nBilling retries twice\n", "a.csv").created == 1
    fork.graph.edge("Billing", "Postgres", kind="uses")
    assert [edge.kind for edge in fork.graph.overview().edges] == ["uses"]
    assert client.status().memories == 1
    assert len(client.merges.merge("产品").added) == 1

    client.sessions.append("s", "user", "Hello")
    shown = client.sessions.show("s")
    assert (shown.session.turns, [turn.text for turn in shown.turns]) == (1, ["Hello"])


def test_many_memories_make_one_version_and_a_bad_one_is_named(client):
    attempts = client.memories.remember_each([{"text": "One"}, {"text": " "}, {"text": "Two", "kind": "k"}])
    assert [bool(each.error) for each in attempts] == [False, True, False]
    assert (texts(client), len(client.history.log())) == (["One", "Two"], 1)


def test_only_settings_that_name_nothing_can_be_changed(client):
    assert client.config.tune("recall.k", 7).value == 7
    with pytest.raises(Forbidden):
        client.config.tune("model.embedder", "/some/folder")


def test_sixteen_threads_share_a_client_and_lose_no_write(client):
    def work(n):
        own = client.for_user(f"user {n}")
        written = [own.remember(f"Parcel {n}-{step} is on shelf {step}").id for step in range(3)]
        assert {hit.id for hit in own.recall("parcel shelf")} == set(written)
        return written

    with ThreadPoolExecutor(16) as pool:
        acknowledged = {each for written in pool.map(work, range(16)) for each in written}
    assert len(acknowledged) == 48
    assert {memory.id for memory in client.memories.list()} == acknowledged


def test_every_operations_result_can_be_decoded():
    for operation in OPERATIONS.values():
        assert msgspec.json.Decoder(operation.signature.result).type is operation.signature.result


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    assert examples
    monkeypatch.setenv("MEMCTL_HOME", str(tmp_path))
    for example in examples:
        exec(example, {})
