import json
import os
import shlex
import shutil
import signal

import pytest
import yaml
from hypothesis import given, settings, strategies

from tests.bundle.people import Person, files_in
from tests.driver import COMMAND

AWKWARD = (
    strategies.lists(
        strategies.sampled_from(
            [
                *(
                    "\n",
                    "\r\n",
                    "\r",
                    "---",
                    "\n---\n",
                    "yes",
                    "null: ~",
                    "<b>",
                    "<!--",
                    "-->",
                    "\u2028",
                    "\x85",
                    "🎉",
                ),
                *(
                    "# ",
                    "- ",
                    "1. ",
                    "\\",
                    "&#10;",
                    "<br>",
                    " ",
                    "\t",
                    "\x00",
                    "东京",
                    "a",
                    "[x](y)",
                    "`",
                    '"',
                    "../",
                ),
                "\n<<<<<<< ours\n",
            ]
        ),
        min_size=1,
        max_size=6,
    )
    .map("".join)
    .filter(str.strip)
)


@settings(max_examples=20)
@given(strategies.lists(strategies.tuples(AWKWARD, AWKWARD), min_size=1, max_size=8), AWKWARD)
def test_a_round_trip_through_an_empty_store_gives_the_same_bytes(tmp_path_factory, pairs, title):
    root = tmp_path_factory.mktemp("trip")
    ann, bob = Person(root, "ann"), Person(root, "bob")
    with ann.open() as store:
        for n, (text, tag) in enumerate(pairs):
            # What expires is not in MEMORY.md, so the files by tag are covered too.
            ann.run("remember", f"--tag={tag}", *["--ttl=30d"] * (n % 2), "--", text)
        store.graph.edge("Alice", "billing", kind="owns")
    page = {"slug": "notes", "title": title, "text": pairs[0][0]}
    ann.run("import", "-", stdin=json.dumps({"memories": [], "edges": [], "pages": [page]}))
    ann.export()
    assert "pages/notes.md" in files_in(ann.bundle)
    bob.run("import", ann.bundle)
    bob.export()
    assert files_in(bob.bundle) == files_in(ann.bundle)
    assert bob.json("list") == ann.json("list")
    assert ann.take() == (0, 0, 0)


def test_a_round_trip_keeps_the_recall_results(memctl, other):
    memctl.load(
        [
            {"text": f"Service {name} runs on {host}", "tags": [host]}
            for name in "ABCDEF"
            for host in ("Fly", "AWS")
        ]
    )
    memctl.run("export", "memory")
    other.run("import", memctl.cwd / "memory")
    for query in ("where is service C hosted?", "runs on AWS"):
        hits = [
            [(hit["id"], round(hit["score"], 3)) for hit in each.json("recall", query)["hits"]]
            for each in (memctl, other)
        ]
        assert hits[0] == hits[1] != []


def test_export_write_rollback_export_gives_the_first_bytes(ann):
    ann.load(["Alice owns billing", "Deploys freeze on Fridays"])
    ann.export("--commit")
    first = files_in(ann.bundle)
    ann.remember("Bob owns search", "--tag", "team", "--ttl", "30d")
    assert ann.export()["changed"] and files_in(ann.bundle) != first
    ann.run("rollback")
    assert ann.export("--commit")["commit"] is None
    assert files_in(ann.bundle) == first
    assert not ann.export("--commit")["changed"]


def test_changing_one_memory_changes_one_line(ann):
    ann.load([{"text": f"Fact {n}", "external_id": f"f{n}"} for n in range(300)])
    ann.export()
    before = ann.read("memories.jsonl").split("\n")
    ann.run("edit", "f150", "Corrected")
    ann.export()
    assert (
        sum(old != new for old, new in zip(before, ann.read("memories.jsonl").split("\n"), strict=True)) == 1
    )


@pytest.mark.parametrize("text", ["short", "很长的句子" * 100])
def test_memory_md_fits_what_claude_code_loads_and_the_rest_is_beside_it(ann, text):
    ann.load([{"text": f"{text} {n};", "tags": [f"tag{n % 9}"], "importance": n / 300} for n in range(300)])
    ann.export()
    summary = ann.read("MEMORY.md")
    assert summary.count("\n") <= 200 and len(summary.encode()) <= 25_000
    assert yaml.safe_load(summary.split("---")[1]) == {"format": "memctl-bundle"}
    assert " 299;" in summary and "by-tag/" in summary
    markdown = "".join(data.decode() for name, data in files_in(ann.bundle).items() if name.endswith(".md"))
    assert all(markdown.count(f"{text} {n};") == 1 for n in range(300))


def test_graph_json_has_the_entities_and_the_edges(ann):
    ann.load(["Alice owns PAY-1187", "We use Redis", "We like REDIS"])
    ann.run("forget", ann.remember("Mallory left in May"))
    ann.run("graph", "edge", "Alice", "billing", "--kind", "owns")
    ann.export()
    graph = json.loads(ann.read("graph.json"))
    assert [each["name"] for each in graph["entities"]] == ["Alice", "billing", "PAY-1187", "REDIS"]
    assert graph["edges"] == [{"src": "Alice", "dst": "billing", "kind": "owns"}]
    assert ann.json("check", "memory")["ok"]


def test_a_commit_takes_only_the_bundle_and_names_the_version(ann):
    ann.git("init")
    (ann.cwd / "staged.py").write_text("x = 1")
    ann.git("add", "staged.py")
    ann.load(["one", "two"])
    ann.write("notes.txt", "mine")
    commit = ann.export("--commit")["commit"]
    assert commit == ann.git("rev-parse", "HEAD")
    assert ann.git("status", "--porcelain").split("\n") == ["A  staged.py", "?? memory/notes.txt"]
    assert ann.git("log", "--format=%s") == "Update memory: 2 memories added"
    assert ann.git("log", "--format=%(trailers:key=Memctl-Version,valueonly)") == "main@v1"


def test_a_refused_commit_leaves_the_index_alone_and_is_made_next_time(ann):
    ann.git("init")
    hook = ann.cwd / ".git/hooks/pre-commit"
    hook.write_text("#!/bin/sh\necho not today >&2; exit 1")
    hook.chmod(0o755)
    ann.remember("one")
    assert "not today" in ann.fails(6, "export", "memory", "--commit")
    assert ann.git("ls-files") == ""
    hook.unlink()
    assert ann.export("--commit")["commit"]


def test_a_folder_that_git_ignores_is_named(ann):
    ann.git("init")
    (ann.cwd / ".gitignore").write_text("*.jsonl")
    assert "memory/memories.jsonl" in ann.fails(4, "export", "memory", "--commit")


@pytest.mark.parametrize("name", ["MEMORY.md", "meta.json", "pages/mine.md"])
def test_a_file_that_memctl_did_not_write_is_never_overwritten(ann, name):
    ann.remember("one")
    ann.write(name, "mine")
    assert name in ann.fails(4, "export", "memory", "--force")
    assert files_in(ann.bundle) == {name: b"mine"}


def test_a_teammates_memory_is_not_overwritten(ann, bob):
    bob.remember("Bob's own")
    bob.run("export", ann.bundle)
    ann.remember("Ann's own")
    assert "memories.jsonl:1" in ann.fails(4, "export", "memory")
    ann.take()
    ann.export()
    assert ann.exported() == ["Ann's own", "Bob's own"]


def test_missing_files_are_written_again(ann):
    ann.remember("one")
    ann.export()
    first = files_in(ann.bundle)
    (ann.bundle / "memories.jsonl").unlink()
    assert "missing" in ann.fails(5, "import", "memory")
    ann.export()
    assert files_in(ann.bundle) == first


def test_chat_and_session_memories_are_left_out_unless_asked_for(ann, bob):
    ann.load(
        [
            "shared",
            {"text": "chat", "captured": True},
            {"text": "private", "scope": "session", "session": "s"},
        ]
    )
    ann.export()
    assert b"chat" not in b"".join(files_in(ann.bundle).values()) and ann.exported() == ["shared"]
    ann.export("--captured", "--session-scoped")
    assert ann.exported() == ["chat", "private", "shared"]
    bob.load([{"text": "Bob's chat", "captured": True}])
    bob.run("import", ann.bundle)
    assert "--captured" in bob.fails(4, "export", ann.bundle)


@pytest.mark.parametrize(
    "flags", [("--user", "ann"), ("--agent", "ci"), ("--tag", "OPS"), ("--min-importance", "0.8")]
)
def test_a_filtered_bundle_keeps_its_filter_and_deletes_nothing_that_it_left_out(ann, flags):
    ann.load(["out", {"text": "in", "user": "ann", "agent": "ci", "tags": ["ops"], "importance": 0.9}])
    ann.export()
    ann.export(*flags)
    assert ann.take() == (0, 0, 0)
    ann.append("MEMORY.md", "- added")
    ann.take()
    ann.export()
    assert ann.exported() == ["added", "in"]
    ann.export("--no-filter")
    assert ann.exported() == ["added", "in", "out"]


def test_no_slug_tag_or_head_leads_out_of_the_folder(ann):
    names = ["../../out", "/etc/x", "..", "a\\..\\b", "CON", ".git", "x" * 190]
    pages = [{"slug": name, "title": "t", "text": "x"} for name in names]
    ann.run("import", "-", stdin=json.dumps({"memories": [], "pages": pages}))
    ann.load([{"text": name, "tags": [name], "expires_at": "2099-01-01"} for name in names])
    ann.run("fork", "../up")
    ann.export("--all-heads")
    assert os.listdir(ann.cwd) == ["memory"]
    written = files_in(ann.bundle)
    assert sum(name.startswith("main/pages/") for name in written) == len(names)
    assert all(name.count("/") <= 2 for name in written)
    assert ann.take("--all-heads") == (0, 0, 0)


@pytest.mark.parametrize("name", ["memories.jsonl", "pages", "pages/a.md"])
def test_a_symbolic_link_is_not_followed(ann, tmp_path, name):
    ann.remember("one")
    ann.export()
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "a.md").write_text('{"text": "secret"}')
    link = ann.bundle / name
    link.parent.mkdir(exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(outside if name == "pages" else outside / "a.md")
    assert "symbolic link" in ann.fails(5, "import", "memory")
    assert "symbolic link" in ann.fails(5, "export", "memory", "--force")
    assert files_in(outside) == {"a.md": b'{"text": "secret"}'} and ann.texts() == ["one"]


def test_parallel_and_killed_exports_leave_whole_files(ann):
    ann.load([f"Fact {n}" for n in range(500)])
    victim, *others = (ann.start("export", "memory") for _ in range(3))
    while victim.poll() is None and not (ann.bundle / "meta.json").exists():
        os.sched_yield()
    victim.send_signal(signal.SIGKILL)
    victim.communicate()
    for each in others:
        error = each.communicate()[1]
        assert each.returncode == 0, error
    assert len(ann.exported()) == 500 and ann.json("check", "memory")["ok"]


def test_tags_become_git_tags_on_their_own_versions(ann):
    ann.git("init")
    ann.remember("one")
    ann.run("tag", "never exported")
    ann.remember("two")
    second = ann.export("--commit")["commit"]
    ann.remember("three")
    ann.export("--commit")
    ann.run("tag", "second", "v2")
    ann.run("tag", "newest")
    assert ann.export("--commit")["tags"] == ["newest", "second"]
    assert ann.git("rev-parse", "second", "newest").split() == [second, ann.git("rev-parse", "HEAD")]
    assert json.loads(ann.git("show", "never%20exported:memory/memories.jsonl"))["text"] == "one"


def test_all_heads_go_out_and_come_back(ann, bob):
    ann.remember("in main")
    ann.run("head", "new", "产品")
    ann.remember("in the other", "--head", "产品")
    ann.export("--all-heads")
    shutil.copytree(ann.bundle, bob.bundle)
    assert "--all-heads" in bob.fails(2, "import", "memory")
    bob.take("--all-heads")
    assert (bob.texts(), bob.texts("--head", "产品")) == (["in main"], ["in the other"])
    bob.run("head", "delete", "产品", "--yes")
    bob.take("--all-heads")
    assert len(bob.json("head", "list")["heads"]) == 1


@pytest.mark.parametrize("format", ["okf", "json", "jsonl", "csv"])
def test_other_formats_take_the_filters_and_commit(ann, bob, format):
    ann.load(["out", {"text": "in", "tags": ["ops"]}])
    assert ann.export("--format", format, "--tag", "ops", "--commit")["commit"]
    assert not ann.export("--format", format, "--tag", "ops", "--commit")["changed"]
    bob.run("import", ann.bundle if format == "okf" else ann.bundle / f"memories.{format}")
    assert bob.texts() == ["in"]


def test_status_counts_the_versions_not_yet_exported(ann):
    ann.remember("one")
    ann.export()
    ann.remember("two")
    ann.remember("three")
    assert f"Versions not yet exported to {ann.bundle}: 2" in ann.run("status").out
    ann.export()
    assert "not yet exported" not in ann.run("status").out


def test_a_dry_run_and_a_wrong_ref_write_nothing(ann):
    ann.remember("one")
    assert "memory/MEMORY.md" in ann.export("--dry-run", "--commit")["files"]
    ann.fails(3, "export", "memory", "--at", "v9")
    ann.fails(5, "export", "memory", "--min-importance", "nan")
    assert not ann.bundle.exists()


def test_a_git_hook_that_runs_memctl_does_not_wait_for_its_parent(ann):
    ann.git("init")
    hook = ann.cwd / ".git/hooks/post-commit"
    hook.write_text(f"#!/bin/sh\n{shlex.join(COMMAND)} import memory >imported")
    hook.chmod(0o755)
    ann.remember("one")
    ann.export("--commit")
    assert "1 unchanged" in (ann.cwd / "imported").read_text()


def test_a_folder_for_each_head_and_a_single_bundle_are_not_mixed(ann):
    ann.export("--all-heads")
    ann.fails(4, "export", "memory")
    ann.fails(4, "export", "memory/main", "--all-heads")


def test_edges_and_pages_of_other_users_are_left_out(ann):
    edges = [{"src": user, "dst": "x", "user": user} for user in ("ann", "bob")]
    pages = [{"slug": user, "title": user, "text": "x", "meta": {"user": user}} for user in ("ann", "bob")]
    ann.run("import", "-", stdin=json.dumps({"memories": [], "edges": edges, "pages": pages}))
    ann.export("--user", "ann")
    written = b"".join(files_in(ann.bundle).values())
    assert b"bob" not in written and b'"src":"ann"' in written and b"title: ann" in written


def test_the_folder_that_a_renamed_head_leaves_behind_is_named(ann):
    ann.run("head", "new", "old")
    assert "no head" not in ann.run("export", "memory", "--all-heads").err
    ann.run("head", "rename", "old", "new")
    assert "memory/old belongs to no head" in ann.run("export", "memory", "--all-heads").err
