import errno
import json
import shutil

import pytest
import yaml

from tests.bundle.people import files_in

START = ["Alice owns billing", "Deploys freeze on Fridays", "Standup is at 09:00"]


@pytest.fixture
def ann(ann):
    ann.git("init")
    ann.load([{"text": text, "external_id": text.split()[0].lower(), "tags": ["team"]} for text in START])
    ann.export("--commit")
    return ann


@pytest.mark.parametrize("name", ["memories.jsonl", "MEMORY.md"])
@pytest.mark.parametrize("line_end", ["\n", " \r\n", "\r"])
def test_edits_additions_and_deletions_by_hand_arrive_once(ann, name, line_end):
    ann.change(name, "Fridays", "Mondays")
    ann.delete_line(name, "Standup")
    ann.append(name, "- Bob owns search" if name.endswith(".md") else {"text": "Bob owns search"})
    ann.write(name, "\ufeff" + ann.read(name).replace("\n", line_end))
    edited = files_in(ann.bundle)
    ann.fails(4, "export", "memory")
    assert files_in(ann.bundle) == edited
    assert ann.take("--dry-run") == ann.take() == (1, 1, 1)
    assert ann.take() == (0, 0, 0)
    ann.export()
    assert (
        ann.texts()
        == ann.exported()
        == ["Alice owns billing", "Bob owns search", "Deploys freeze on Mondays"]
    )
    assert ann.json("show", "deploys")["tags"] == ["team"] and ann.json("fsck")


def test_a_bullet_that_is_moved_under_another_heading_gets_that_tag(ann):
    bullet = next(line for line in ann.read("MEMORY.md").split("\n") if "Alice" in line)
    ann.delete_line("MEMORY.md", "Alice")
    ann.append("MEMORY.md", f"## money\n{bullet}")
    assert ann.take() == (0, 1, 0)
    assert ann.json("show", "alice")["tags"] == ["money"]


def test_pages_are_plain_markdown_that_can_be_added_edited_and_deleted(ann, bob):
    ann.write("pages/On call.md", "---\ntags: ops, rota\naliases: [pager]\n---\nSee [[Billing]].\n")
    assert ann.json("import", "memory")["pages"] == 1
    ann.export()
    _, front, body = ann.read("pages/On call.md").split("---\n")
    assert yaml.safe_load(front) == {"title": "On call", "tags": ["ops", "rota"], "aliases": ["pager"]}
    assert body == "See [[Billing]].\n" and "(pages/On%20call.md)" in ann.read("INDEX.md")
    ann.change("pages/On call.md", "Billing", "Search")
    ann.fails(4, "export", "memory")
    ann.take()
    assert ann.json("diff", "main~1")["pages"]["changed"][0]["after"]["text"] == "See [[Search]]."
    (ann.bundle / "pages/On call.md").unlink()
    ann.take()
    assert ann.json("diff", "main~1")["pages"]["removed"]


@pytest.mark.parametrize("folder", ["memory", "copy"])
def test_an_old_bundle_erases_no_newer_work_and_revives_nothing(ann, folder):
    shutil.copytree(ann.bundle, ann.cwd / "copy")
    ann.remember("newer")
    ann.run("edit", "standup", "Standup is at 10:30")
    ann.run("forget", "alice")
    before = ann.json("list")
    for _ in range(2):
        ann.run("import", folder)
        assert ann.json("list") == before
    assert ann.json("import", folder, "--revive")["created"] == 1
    ann.run("import", folder, "--overwrite")
    assert ann.texts() == [*START, "newer"]


def test_git_revert_and_import_take_a_change_out_of_memory(ann):
    ann.remember("a mistake")
    ann.run("edit", "standup", "Standup is at 10:30")
    ann.run("forget", "alice")
    commit = ann.export("--commit")["commit"]
    ann.remember("later")
    ann.git("revert", "--no-edit", commit)
    assert ann.take() == (1, 1, 1)
    assert ann.texts() == [*START, "later"]


def test_git_revert_also_works_after_a_commit_by_hand(ann):
    ann.remember("a mistake")
    ann.export()
    ann.git("commit", "-am", "by hand")
    ann.git("revert", "--no-edit", "HEAD")
    assert ann.take() == (0, 0, 1)


@pytest.mark.parametrize("name", ["memories.jsonl", "MEMORY.md"])
def test_a_line_deleted_before_it_was_committed_is_removed(ann, name):
    ann.remember("a mistake")
    ann.export()
    ann.delete_line(name, "mistake")
    assert ann.take() == (0, 0, 1)


@pytest.mark.parametrize(
    ("flags", "steps"),
    [
        (["--commit"], ["switch old"]),
        (["--commit"], ["checkout HEAD~1"]),
        (["--commit"], ["reset --hard HEAD~1"]),
        ([], ["stash"]),
        ([], ["switch -c proposal", "commit -am proposal", "switch main"]),
    ],
)
def test_going_to_an_older_state_of_git_removes_nothing(ann, flags, steps):
    ann.git("branch", "old")
    ann.remember("newer")
    ann.run("edit", "standup", "Standup is at 10:30")
    ann.run("forget", "alice")
    ann.export(*flags)
    for step in steps:
        ann.git(*step.split())
    assert ann.take() == ann.take() == (0, 0, 0)
    ann.export()
    assert "newer" in ann.exported()


def test_a_line_typed_in_and_then_deleted_again_is_removed(ann):
    ann.append("memories.jsonl", {"text": "a mistake"})
    ann.take()
    ann.delete_line("memories.jsonl", "mistake")
    assert ann.take() == (0, 0, 1)


def test_a_line_that_was_overwritten_by_force_arrives_once_git_restores_it(ann):
    ann.append("memories.jsonl", {"text": "a teammate's"})
    ann.git("commit", "-am", "theirs")
    ann.export("--force")
    ann.git("restore", ".")
    assert ann.take() == (1, 0, 0)


def test_an_edit_on_a_new_branch_arrives(ann):
    ann.run("edit", "standup", "Standup is at 10:30")
    ann.export("--commit")
    ann.git("switch", "-c", "proposal")
    ann.change("memories.jsonl", "10:30", "11:00")
    assert ann.take() == (0, 1, 0)


def test_changes_to_different_fields_are_merged_again_and_again(ann):
    ann.run("edit", "standup", "--importance", "0.9")
    for old, new in (("09:00", "10:30"), ("10:30", "11:00")):
        ann.change("memories.jsonl", old, new)
        assert ann.take() == (0, 1, 0)
    memory = ann.json("show", "standup")
    assert (memory["text"], memory["importance"]) == ("Standup is at 11:00", 0.9)
    ann.run("fsck")


@pytest.mark.parametrize(
    ("flag", "kept"), [("--ours", ["10:30"]), ("--theirs", ["11:00"]), ("--both", ["10:30", "11:00"])]
)
def test_a_conflict_changes_nothing_and_is_settled_by_a_flag(ann, flag, kept):
    ann.run("edit", "standup", "Standup is at 10:30")
    ann.change("memories.jsonl", "09:00", "11:00")
    ann.append("memories.jsonl", {"text": "Also this"})
    refused = ann.attempt("import", "memory")
    assert refused.code == 4 and "10:30" in refused.out and "11:00" in refused.out
    assert len(ann.texts()) == 3
    assert len(ann.json("import", "memory", flag)["conflicts"]) == 1
    assert [text[-5:] for text in ann.texts() if "Standup" in text] == kept
    assert ann.take() == (0, 0, 0)


def test_two_copies_that_edited_one_memory_conflict_without_a_base(ann, bob):
    bob.run("import", ann.bundle)
    for each, time in ((ann, "10:30"), (bob, "11:00")):
        each.run("edit", "standup", f"Standup is at {time}")
        each.export()
    ann.fails(4, "import", bob.bundle)


@pytest.mark.parametrize("name", ["memories.jsonl", "MEMORY.md", "graph.json", "pages/a.md"])
def test_conflict_markers_are_refused_by_line(ann, name):
    lines = ann.read(name).split("\n") if "/" not in name else ["text"]
    ann.write(name, "\n".join([lines[0], "<<<<<<< HEAD", "=======", ">>>>>>> other", *lines[1:]]))
    assert f"{name}:2: a git conflict marker" in ann.fails(5, "import", "memory")
    ann.fails(4, "export", "memory")


def test_a_bad_line_is_named_and_nothing_is_half_imported(ann):
    ann.append("memories.jsonl", {"text": "fine"})
    ann.append("memories.jsonl", {"text": "bad", "importance": "very"})
    assert "memories.jsonl:5" in ann.fails(5, "import", "memory")
    assert ann.texts() == START


def test_the_same_memory_under_another_id_stays_one(ann, bob):
    own = bob.remember(START[0], "--external-id", "alice")
    assert bob.json("import", ann.bundle)["created"] == 2
    assert bob.json("import", ann.bundle)["version"] == "main@v2"
    ann.change("memories.jsonl", "billing", "search")
    bob.run("import", ann.bundle)
    assert bob.json("show", own)["text"] == "Alice owns search"
    ann.delete_line("memories.jsonl", "Alice")
    bob.run("import", ann.bundle)
    assert bob.texts() == START[1:]


def test_a_line_added_by_hand_with_a_known_external_id_updates_that_memory(ann):
    ann.append("memories.jsonl", {"text": "Alice owns search", "external_id": "alice"})
    assert ann.take() == (0, 1, 0)
    assert ann.take() == (0, 0, 0)


def test_an_import_that_was_undone_can_be_made_again(ann, bob):
    bob.run("import", ann.bundle)
    bob.run("undo")
    assert bob.json("import", ann.bundle)["created"] == 3


def test_a_credential_typed_into_a_bundle_is_redacted(ann):
    ann.append("MEMORY.md", "- Use DB_PASSWORD=plum-otter-91 on staging")
    assert ann.json("import", "memory")["redacted"] == 1
    assert "plum-otter" not in json.dumps(ann.json("list"))
    ann.export()
    assert b"plum-otter" not in b"".join(files_in(ann.bundle).values())


def test_what_was_purged_does_not_come_back_and_leaves_the_bundle(ann):
    purged = ann.run("purge", "alice", "--yes")
    assert str(ann.bundle) in purged.out + purged.err
    assert ann.take("--revive") == (0, 0, 0)
    ann.export()
    assert ann.exported() == START[1:]


def test_bullets_in_the_files_by_tag_can_be_edited_moved_and_deleted(ann):
    for text in ("edit me", "move me", "delete me"):
        ann.remember(text, "--tag", "soon", "--ttl", "30d", "--external-id", text[:4])
    ann.export()
    name = "by-tag/soon.md"
    moved = next(line for line in ann.read(name).split("\n") if "move me" in line)
    ann.change(name, "edit me", "edited")
    for words in ("move me", "delete me"):
        ann.delete_line(name, words)
    ann.append(name, f"## later\n{moved}")
    ann.fails(4, "export", "memory")
    assert ann.take() == (0, 2, 1)
    assert ann.texts() == [*START, "edited", "move me"] and ann.json("show", "move")["tags"] == ["later"]
    ann.export()
    shutil.rmtree(ann.bundle / "by-tag")
    assert ann.take() == (0, 0, 0)


def test_an_export_that_stops_while_a_bullet_changes_files_deletes_nothing(ann, monkeypatch):
    from memctl.bundle import folder

    moving, _ = (ann.remember(text, "--tag", "a", "--ttl", "30d") for text in ("moves", "stays"))
    ann.export()
    ann.run("edit", moving, "--tag", "b")
    write = folder.write_atomically

    def until_b(path, data):
        if path.name == "b.md":
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, data)

    with monkeypatch.context() as patched:
        patched.setattr(folder, "write_atomically", until_b)
        ann.fails(6, "export", "memory")
    assert ann.take() == (0, 0, 0)


@pytest.mark.parametrize("in_git", [True, False])
def test_an_older_export_copied_over_the_folder_erases_nothing_unless_asked(ann, bob, in_git):
    flags = ["--commit"] * in_git
    if not in_git:
        shutil.rmtree(ann.cwd / ".git")
        ann.export()
    shutil.copytree(ann.bundle, ann.cwd / "old")
    bob.run("import", ann.bundle)
    ann.remember("newer", "--ttl", "30d")
    ann.run("edit", "standup", "Standup is at 10:30")
    ann.run("forget", "alice")
    ann.export(*flags)
    bob.run("import", ann.bundle)
    newest = ann.texts()
    shutil.copytree(ann.cwd / "old", ann.bundle, dirs_exist_ok=True)
    for who in (ann, bob, ann):
        assert "older export" in who.run("import", ann.bundle).err
        assert who.texts() == newest
    bob.run("import", ann.bundle, "--overwrite")
    assert bob.texts() == START
    ann.export(*flags)
    assert ann.exported() == newest
