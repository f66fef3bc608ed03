"""Ada's things all hold the word "zebra". Nobody else may read that word, or change what she has."""

import base64
import json

import msgspec
import pytest

from memctl import Client, Filter, Write
from memctl.model.errors import Conflict, Forbidden, NotFound, WrongUsage
from memctl.server.routes import endpoints
from tests.serving import store_of

HERS = "ada-memory"


def lines(*records):
    return "\n".join(map(json.dumps, records)).encode()


def fill(ada):
    page = {"slug": "okapi", "title": "Okapi zebra", "text": "zebra", "derived_from": [HERS]}
    memory = {
        "id": HERS,
        "external_id": "named",
        "text": "Okapi Falls has a Zebra Crossing",
        "tags": ["zebra"],
    }
    ada.imports.upload(lines(memory, page), write=Write(message="zebra"))
    ada.memories.forget([ada.remember("Okapi Falls lost a zebra", kind="zebra").id])
    ada.graph.edge("Okapi Falls", "Zebra Crossing")
    ada.usage.feedback(HERS, "up", reason="zebra")
    ada.sessions.append("chat", "user", "Remember: Okapi Falls has a zebra")
    ada.pages.build()
    ada.exchange.export("backup")


def state(ada):
    return ada.history.diff("v0"), ada.sessions.show("chat"), ada.usage.of(HERS).feedback


AIMED = {
    **dict.fromkeys(("id", "memory_id"), HERS),
    **dict.fromkeys(("q", "query", "src", "text"), "Okapi Falls"),
    **dict.fromkeys(("ref", "at", "after"), "main@v2"),
    **dict.fromkeys(("name", "new_name", "to"), "main"),
    **dict.fromkeys(("refs", "names"), ("main",)),
    **dict.fromkeys(("value", "verdict"), "down"),
    **dict.fromkeys(("items", "each"), ({"text": "Mine", "external_id": "named", "supersedes": [HERS]},)),
    "before": "main@v0",
    "memory_ids": [HERS],
    "external_id": "named",
    "where": {},
    "dst": "Elsewhere",
    "session": "chat",
    "citation": "chat#1",
    "role": "user",
    **dict.fromkeys(("slug", "page_id"), "okapi"),
    **dict.fromkeys(("folder", "out_dir", "in_dir"), "backup"),
    "memory": {"id": "a", "text": "x", "created_at": "2027-01-01T00:00:00Z", "cites": ["chat#1"]},
    **dict.fromkeys(("intake", "n"), 1),
    "numbers": [1],
    "checkpoint": "latest",
    "given": ["latest"],
    "keep": HERS,
    "review_ids": [1],
    "targets": ["main"],
    "content": base64.b64encode(lines({"id": HERS, "text": "Mine"})).decode(),
}
ALSO = [{}, {"user_id": "ada", "user": "ada", "where": {"user": "ada"}, "forgotten": True}]


def try_every_route(served, token):
    """Each route's replies, with the arguments that it needs and with all that point at Ada."""
    for endpoint in endpoints():
        fields = msgspec.structs.fields(endpoint.signature.arguments)
        needed = {field.name: AIMED[field.name] for field in fields if field.required}
        aimed = (
            {f.name: known[f.name] for f in fields if f.name in known} for known in (AIMED | a for a in ALSO)
        )
        for arguments in (needed, *aimed):
            path = served.url + endpoint.path.format(**AIMED)
            if endpoint.method == "POST":
                how = {"json": arguments}
            else:
                how = {"params": {name: each for name, each in arguments.items() if name != "where"}}
            reply = served.request(token, endpoint.method, path, **how)
            assert reply.status_code < 500, (path, reply.text)
            file = reply.json().get("content", "") if endpoint.path.endswith("download") else ""
            yield endpoint, f"{reply.headers} {reply.text} {base64.b64decode(file)}".lower()


@pytest.mark.parametrize("rights", [{"user": "bob"}, {"agent": "bot"}, {"heads": ["other"]}], ids=str)
def test_no_route_shows_or_changes_another_tenants_things(served, rights):
    ada = served.client(user="ada")
    fill(ada)
    served.store.heads.new("other")
    before, token = state(ada), served.token(**rights)
    Client.connect(served.url, token).remember("Okapi Falls is wet")
    assert [each.path for each, reply in try_every_route(served, token) if "zebra" in reply] == []
    assert state(ada) == before


def test_the_same_requests_do_show_ada_her_things_and_a_read_token_changes_nothing(served):
    ada = served.client(user="ada")
    fill(ada)
    before = state(ada)
    replies = list(try_every_route(served, served.token(user="ada", write=False)))
    showing = {each.path.removeprefix("/api/v1/") for each, reply in replies if "zebra" in reply}
    assert showing >= {"recall", "memories", "history", "diff", "usage.of", "graph.show", "sessions.read"}
    assert showing >= {"pages.list", "exchange.download", "sessions.evidence", "context"}
    assert state(ada) == before


def test_a_ref_is_never_taken_for_a_folder(served):
    served.store.remember("zebra")
    served.store.bundles.export("bundle", commit=True)
    assert served.store.history.diff("v0", "./bundle").added
    client = served.client()
    for folder in ("bundle", str(served.memctl.cwd / "bundle"), "HEAD:bundle"):
        with pytest.raises((NotFound, WrongUsage)):
            client.history.diff("v0", folder)


def test_a_tenants_turns_are_not_distilled_into_a_head_that_it_may_not_write(served):
    served.store.heads.new("work")
    served.store.intake.auto_on(["main"])
    served.client(user="bob", heads=["work"]).sessions.append("chat", "user", "Remember: we ship on Fridays.")
    assert served.store.intake.auto().jobs == []


@pytest.fixture
def owner(offline):
    with Client.of(store_of(offline)) as client:
        yield client


def test_a_rollback_returns_only_the_callers_part_and_the_store_stays_sound(owner, offline):
    ada, bob = owner.for_user("ada"), owner.for_user("bob")
    # Past the version at which the head's whole listing is stored.
    for n in range(17):
        ada.remember(f"Ada {n}")
        bob.remember(f"Bob {n}")
    assert len(bob.history.rollback("v2").removed) == 16
    with pytest.raises(Forbidden):
        bob.history.rollback()
    assert len(offline.texts()) == 18
    offline.run("fsck")


def test_history_shows_only_the_callers_share_of_a_version(owner):
    owner.imports.upload(lines(*({"text": "x", "user": u} for u in "abc")), write=Write(message="zebra"))
    owner.for_user("b").remember("y")
    [entry] = owner.for_user("a").history.log()
    assert (entry.version, entry.message, entry.author, entry.added) == ("main@v1", "import", "", 1)
    assert owner.for_user("a").usage.stats().store is None


def test_a_tenant_cannot_give_away_take_over_or_retire(owner):
    ada, bob = owner.for_user("ada"), owner.for_user("bob")
    fill(ada)
    own = bob.remember("Mine").id
    for user in ("ada", None):
        with pytest.raises(Forbidden):
            bob.memories.edit(own, user=user)
    for record in ({"id": HERS, "text": "x"}, {"text": "x", "supersedes": [HERS]}):
        with pytest.raises(Conflict):
            bob.imports.upload(lines(record))
    owner.memories.edit(own, user="ada")
    with pytest.raises(Conflict):
        bob.history.rollback(only=[own])
    assert bob.memories.list(Filter(outdated=True)) == []


def test_two_tenants_may_state_the_same_edge(owner):
    for user, weight in (("ada", 0.1), ("bob", 0.9)):
        owner.for_user(user).graph.edge("Billing", "Postgres", weight=weight)
    owner.for_user("bob").graph.remove_edge("Billing", "Postgres")
    assert [edge.weight for edge in owner.for_user("ada").graph.show("Billing").edges] == [0.1]


def test_a_right_to_a_head_follows_its_rename_and_ends_with_it(served):
    served.store.remember("zebra")
    served.store.heads.tag("release")
    served.store.heads.new("work")
    client = served.client(heads=["work"])
    for ref in ("main", "release", served.store.history.log()[0].id):
        with pytest.raises(NotFound):
            client.memories.list(at=ref)
    served.store.heads.rename("work", "play")
    assert client.remember("One").version == "play@v1"
    assert [head.name for head in client.heads.list()] == ["play"]
    served.store.heads.delete("play")
    served.store.heads.new("play")
    with pytest.raises(Forbidden):
        client.memories.list()


def test_a_user_has_pages_and_summaries_of_its_own(owner):
    for user in ("ada", "bob"):
        own = owner.for_user(user)
        own.pages.edit("Notes", f"Written by {user}")
        own.sessions.append(user, "user", "We agreed to move the release to Thursday.")
        assert own.memories.show(own.sessions.summarize().id).user == user
    assert owner.for_user("ada").pages.show("notes").text == "Written by ada"
