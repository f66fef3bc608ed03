import pytest


def diverge(ann, ours, theirs):
    """Two branches of the bundle, each exported from a fork of one head."""
    ann.run("fork", "side")
    ann.git("switch", "-c", "side")
    theirs(ann.using(MEMCTL_HEAD="side"))
    ann.export("--commit", "--head", "side")
    ann.git("switch", "main")
    ours(ann)
    ann.export("--commit")


def start(ann, count, driver=True):
    ann.git("init")
    ann.load([{"id": f"m{n:03}", "text": f"Fact {n}", "tags": [f"t{n % 7}"]} for n in range(count)])
    ann.export("--commit")
    if driver:
        ann.run("merge-driver", "install", "memory")
        ann.git("add", "memory")
        ann.git("commit", "-m", "driver")


@pytest.mark.parametrize("count", [4, 260])
def test_git_merge_merges_by_id_and_regenerates_the_summaries(ann, count):
    def ours(store):
        store.run("edit", "m001", "Fact one, from Alice")
        store.load([{"id": "m001a", "text": "ours", "session": "a", "importance": 0.9}])
        store.run("graph", "edge", "a", "b")

    def theirs(store):
        store.run("edit", "m001", "--importance", "0.9")
        store.run("forget", "m002")
        store.load([{"id": "m001b", "text": "theirs, from Bob", "session": "b", "tags": ["new"]}])
        store.run("graph", "edge", "c", "d")

    start(ann, count)
    diverge(ann, ours, theirs)
    ann.git("merge", "side", "--no-edit")
    assert ann.git("status", "--porcelain") == "" and len(ann.git("log", "-1", "--format=%P").split()) == 2
    assert ann.json("check", "memory")["ok"]
    assert ann.take() == (1, 1, 1)
    merged = ann.json("show", "m001")
    assert (merged["text"], merged["importance"]) == ("Fact one, from Alice", 0.9)
    assert not ann.export()["changed"]


def test_a_real_conflict_is_marked_around_that_memory_alone(ann):
    start(ann, 4)
    diverge(
        ann,
        lambda store: store.run("edit", "m001", "ours"),
        lambda store: store.run("edit", "m001", "theirs"),
    )
    ann.git("merge", "side", code=1)
    assert ann.git("diff", "--name-only", "--diff-filter=U") == "memory/memories.jsonl"
    assert "memories.jsonl:2: a git conflict marker" in ann.fails(5, "import", "memory")


def test_without_the_driver_unrelated_edits_merge_and_import(ann):
    def changes(name, edited, forgotten):
        def change(store):
            store.run("edit", edited, f"edited by {name}")
            store.run("forget", forgotten)
            store.load([{"id": f"{edited}-new", "text": f"added by {name}", "tags": ["t0"]}])

        return change

    start(ann, 60, driver=False)
    diverge(ann, changes("us", "m010", "m020"), changes("them", "m040", "m050"))
    ann.git("merge", "side", "--no-edit")
    assert ann.take() == (1, 1, 1)


def test_installing_twice_changes_nothing_and_keeps_what_is_there(ann):
    start(ann, 1, driver=False)
    ann.write(".gitattributes", "*.png binary")
    hook = ann.cwd / ".git/hooks/post-merge"
    hook.write_text("mine")
    assert "merge-driver finish" in ann.run("merge-driver", "install", "memory").err
    assert ann.json("merge-driver", "install", "memory") == {"changed": []}
    assert hook.read_text() == "mine" and ann.read(".gitattributes").startswith("*.png binary\n/")


@pytest.mark.parametrize(("theirs", "code"), [("Fact 2", 0), ("Fact 1", 1)])
def test_bullets_edited_by_hand_on_two_branches_are_merged_or_marked(ann, theirs, code):
    start(ann, 4)
    ann.git("branch", "side")
    for branch, old in (("side", theirs), ("main", "Fact 1")):
        ann.git("switch", branch)
        ann.change("MEMORY.md", old, f"Edited on {branch}")
        ann.git("commit", "-am", branch)
    ann.git("merge", "side", "--no-edit", code=code)
    assert "Edited on side" in ann.read("MEMORY.md") and "Edited on main" in ann.read("MEMORY.md")
    assert ("<<<<<<<" in ann.read("MEMORY.md")) == bool(code)
    assert ("Edited on side" in ann.read("memories.jsonl")) == (not code)
