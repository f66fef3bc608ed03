import pytest


@pytest.fixture
def api(served):
    token = served.token()

    def api(route, status=200, **arguments):
        method, path = route.split()
        reply = served.request(token, method, path, **{"json" if method == "POST" else "params": arguments})
        assert reply.status_code == status, reply.text
        return reply.json()

    return api


def test_the_same_three_names_are_the_same_memory(api):
    names = {"external_id": "drink", "user_id": "ada", "agent_id": None}
    first = api("POST /memories", text="Likes tea", importance=7, ttl=60, subject_key="unused", **names)
    assert (first["importance"], first["user_id"]) == (1, "ada")
    assert first["expires_at"] == pytest.approx(first["created_at"] + 60, abs=30)
    assert api("POST /memories", text="Likes coffee", **names)["id"] == first["id"]
    assert api("POST /memories/feedback", value="down", reason="stale", **names)["deleted"] == 0
    assert api("POST /usage.of", memory_id=first["id"])["feedback"][0]["reason"] == "stale"
    api("DELETE /memories", 404, external_id="drink")
    assert api("DELETE /memories", external_id="drink", user_id="ada")["memory_id"] == first["id"]
    api("POST /memories", 400, kind="fact")


def test_a_batch_reports_bad_items_and_its_memories_come_in_pages(api):
    items = [{"text": f"Fact {n}", "created_at": 1_700_000_000 + n // 2} for n in range(5)]
    batch = api("POST /memories:batch", items=[*items, {"text": ""}, 7])
    assert ["error" in each for each in batch["items"]] == [False] * 5 + [True] * 2
    api("POST /memories:batch", 400, items=[{"text": "x"}] * 501)
    seen, offset = [], 0
    while offset is not None:
        page = api("GET /memories", limit=2, offset=offset)
        seen, offset = seen + [each["text"] for each in page["memories"]], page["next_offset"]
    assert sorted(seen) == [each["text"] for each in items]
    assert api(f"POST /memories/{batch['items'][0]['id']}/feedback", value="ignore")["deleted"] == 1


def test_recall_with_pages_entities_outline_and_as_of(api):
    old = api(
        "POST /memories", text="Billing Service uses MySQL\nsince long", tags=["billing"], created_at=1.6e9
    )
    api(
        "POST /memories.remember",
        text="Billing Service uses Postgres",
        tags=["billing"],
        supersedes=[old["id"]],
    )
    api("POST /pages.build")
    found = api("GET /recall", q="what does the billing service use?", adaptive=1, level=1)
    assert [(hit["kind"], hit["text"]) for hit in found["memories"]] == [
        ("memory", "Billing Service uses Postgres")
    ]
    assert [page["slug"] for page in found["wiki"]] == ["billing"]
    assert [entity["name"] for entity in found["entities"]] == ["Billing Service"]
    then = api("GET /recall", q="billing", as_of="2022-01-01", outline="true", include="memories")
    assert ([hit["text"] for hit in then["memories"]], then["wiki"]) == (["Billing Service uses MySQL"], [])
    assert [row["version"] for row in api("GET /wiki/versions")["rows"]] == ["main@v3"]


def test_the_graph_and_forks(api):
    memory = api("POST /memories", text="Billing uses Postgres")
    api("POST /graph/edges", src="Billing", dst="Postgres", kind="uses", weight=1.5, evidence_id=memory["id"])
    found = api("GET /graph/subgraph", q="Billing")
    assert ([edge["kind"] for edge in found["edges"]], found["memory_ids"]) == (["uses"], [memory["id"]])
    assert api("POST /graph/rebuild")["entity_mentions"] > 0
    assert api("POST /fork", branch_tag="trial")["snapshotted"] == 1


def test_a_folder_is_a_name_and_never_a_path(api, memctl, tmp_path):
    api("POST /memories", text="Billing uses Postgres")
    for path in (str(tmp_path / "out"), "../out", "a/b", "..", ""):
        api("POST /export", 400, out_dir=path)
        api("POST /import", 400, in_dir=path)
    assert api("POST /export", out_dir="backup")["memories"] == 1
    assert [path.is_relative_to(memctl.home) for path in tmp_path.rglob("MEMORY.md")] == [True]
    api("POST /heads.new", name="empty")
    api("POST /mounts.switch", name="empty")
    assert api("POST /import", in_dir="backup")["memories_upserted"] == 1


def test_sleep_and_a_revert_that_restores(api):
    api("POST /memories:batch", items=[{"text": "Billing uses Postgres"}, {"text": "billing uses postgres."}])
    assert not api("POST /cognitive/sleep", stale_days=30, min_score=0.1, merge_threshold=0.9)["applied"]
    assert api("POST /cognitive/sleep", apply=True)["counts"] == {"merge": 1}
    assert api("GET /memories")["count"] == 1
    [row] = api("GET /cognitive/audit", action="applied")["rows"]
    assert api("POST /cognitive/audit/revert", id=row["id"])["ok"]
    assert api("GET /memories")["count"] == 2
    api("POST /sleep.run", 400, apply=True, export="elsewhere")
