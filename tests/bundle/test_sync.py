import random

import pytest

from tests.bundle.people import files_in


def state_of(person):
    return (
        person.git("rev-parse", "HEAD"),
        person.git("status", "--porcelain"),
        person.git("ls-files", "-s"),
        files_in(person.cwd),
    )


def hook(path, script):
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


@pytest.fixture
def synced(ann, bob, team):
    ann.remember("Standup is at 09:00", "--external-id", "standup")
    ann.sync()
    bob.sync()


def test_three_stores_that_change_things_at_random_converge_with_nothing_lost(ann, bob, person, team):
    everyone = [ann, bob, person("cy")]
    everyone[2].git("clone", team, ".")
    chance, written, replaced = random.Random(6), set(), set()
    for n in range(70):
        who = chance.choice(everyone)
        known = sorted(who.json("list")["memories"], key=lambda memory: memory["text"])
        action = chance.choice(
            ["remember", "edit", "edit", "forget", "sync", "sync"] if known else ["remember"]
        )
        if action == "sync":
            who.sync("--both")
            continue
        # Few memories are touched, so that conflicts are common.
        target = chance.choice(known[:2]) if action != "remember" else None
        who.run(action, *([target["id"]] if target else []), *([f"text {n}"] if action != "forget" else []))
        written |= {f"text {n}"} if action != "forget" else set()
        replaced |= {target["text"]} if target else set()
    for who in everyone * 2:
        who.sync("--both")
    assert ann.json("list") == bob.json("list") == everyone[2].json("list")
    assert set(ann.texts()) == written - replaced
    assert len({who.git("rev-parse", "HEAD") for who in everyone}) == 1
    assert all(who.git("status", "--porcelain") == "" and not who.sync()["changed"] for who in everyone)


def test_edits_by_hand_and_other_work_in_the_repository_survive(ann, bob, synced):
    for who, name in ((ann, "a.py"), (bob, "b.py")):
        (who.cwd / name).write_text("code")
        who.git("add", name)
        who.git("commit", "-m", name)
        who.remember(f"about {name}")
        who.export("--commit")
    ann.sync()
    (bob.cwd / "staged.py").write_text("code")
    bob.git("add", "staged.py")
    bob.change("MEMORY.md", "09:00", "10:30")
    assert bob.sync()["pushed"]
    assert bob.git("status", "--porcelain") == "A  staged.py" and (bob.cwd / "a.py").exists()
    ann.sync()
    assert ann.texts() == ["Standup is at 10:30", "about a.py", "about b.py"]
    assert ann.git("status", "--porcelain") == "" and (ann.cwd / "b.py").exists()


def test_it_tries_again_when_somebody_else_pushed_first(ann, bob, synced):
    bob.remember("from Bob")
    bob.export("--commit")
    hook(ann.cwd / ".git/hooks/pre-push", f"rm \"$0\"; git -C '{bob.cwd}' push -q origin main")
    ann.remember("from Ann")
    assert ann.sync()["created"] == 1
    bob.sync()
    assert bob.texts() == ann.texts() == ["Standup is at 09:00", "from Ann", "from Bob"]


def test_a_failed_push_leaves_the_repository_as_it_was_and_shows_in_status(ann, bob, team, synced):
    bob.run("edit", "standup", "Standup is at 10:30")
    bob.sync()
    ann.remember("from Ann")
    ann.append("MEMORY.md", "- by hand")
    before = state_of(ann)
    hook(team / "hooks/pre-receive", "echo closed for today; exit 1")
    assert "closed for today" in ann.fails(6, "sync", "memory")
    assert state_of(ann) == before
    assert "failed at" in ann.run("status").out
    (team / "hooks/pre-receive").unlink()
    bob.run("edit", "standup", "Standup is at 11:00")
    bob.sync()
    ann.sync()
    assert ann.exported() == ["Standup is at 11:00", "by hand", "from Ann"]
    assert "failed at" not in ann.run("status").out and "Last sync" in ann.run("status").out


def test_a_conflict_stops_it_until_a_flag_settles_it(ann, bob, synced):
    ann.run("edit", "standup", "Standup is at 10:30")
    bob.run("forget", "standup")
    ann.sync()
    before = state_of(bob)
    bob.fails(4, "sync", "memory")
    assert state_of(bob) == before
    bob.sync("--resolve", "standup=theirs")
    assert bob.texts() == ["Standup is at 10:30"]


def test_uncommitted_work_that_the_remote_would_overwrite_stops_it(ann, bob, synced):
    for who in (ann, bob):
        (who.cwd / "a.py").write_text(who.cwd.name)
    ann.git("add", "a.py")
    ann.git("commit", "-m", "a")
    ann.sync()
    before = state_of(bob)
    assert "a.py" in bob.fails(4, "sync", "memory")
    assert state_of(bob) == before


def test_what_two_people_both_remembered_becomes_one_memory(ann, bob, team):
    for who in (ann, bob):
        who.remember(
            "Rests on it", "--derived-from", who.remember("Deploys freeze on Fridays"), "--user", who.cwd.name
        )
        who.export("--commit")
    for who in (ann, bob, ann, bob):
        who.sync()
    assert ann.json("list") == bob.json("list") and len(ann.texts()) == 3
    assert ann.json("check", "memory")["ok"] and '"elsewhere": []' in ann.read("meta.json")


def test_a_rollback_reaches_the_others(ann, bob, synced):
    bob.remember("a mistake")
    for who in (bob, ann):
        who.sync()
    ann.run("rollback")
    for who in (ann, bob):
        who.sync()
    assert bob.texts() == ["Standup is at 09:00"]


def test_somebody_elses_wider_filter_publishes_nothing(ann, bob, team):
    ann.load(["private", {"text": "shared", "tags": ["team"]}])
    ann.sync("--tag", "team")
    bob.sync()
    bob.remember("Bob's")
    bob.sync("--no-filter")
    assert "filters" in ann.fails(4, "sync", "memory")
    ann.git("pull", "origin", "main")
    ann.take()
    assert "filters" in ann.fails(4, "export", "memory")


def test_all_heads_and_their_tags_are_synced(ann, bob, team):
    ann.run("head", "new", "work")
    ann.remember("at work", "--head", "work")
    ann.run("tag", "first", "work")
    ann.sync("--all-heads")
    assert "--all-heads" in bob.fails(2, "sync", "memory")
    bob.sync("--all-heads")
    assert bob.texts("--head", "work") == ["at work"] and bob.git("tag") == "first"


def test_a_file_in_the_way_stops_it_before_anything_is_pushed(ann, team):
    ann.bundle.write_text("mine")
    ann.fails(5, "sync", "memory")
    assert ann.git("ls-remote", "origin") == ""


def test_it_needs_a_repository_and_a_branch(ann):
    ann.fails(3, "sync", "memory")
    ann.git("init")
    ann.remember("one")
    assert "no remote" in ann.run("sync", "memory").err
    ann.git("checkout", "--detach")
    ann.fails(4, "sync", "memory")


@pytest.mark.parametrize(
    ("only", "change"),
    [
        (["--tag", "team"], ["--tag", "secret-label"]),
        (["--min-importance", "0.5"], ["--importance", "0.1"]),
        (["--user", "ann"], ["--user", "secret-label"]),
    ],
)
def test_a_memory_that_leaves_the_filter_stays_in_the_other_stores(ann, bob, person, team, only, change):
    leaving, forgotten = (ann.remember(text, "--tag", "team", "--user", "ann") for text in ("leaves", "goes"))
    ann.sync(*only)
    bob.sync()
    ann.run("edit", leaving, *change)
    ann.run("forget", forgotten)
    ann.sync()
    newcomer = person("cy")
    newcomer.git("clone", team, ".")
    newcomer.remember("new", "--tag", "team", "--user", "ann")
    for who in (newcomer, bob, ann):
        who.sync()
        assert who.exported() == ["new"] and "secret-label" not in who.read("meta.json")
    assert ann.texts() == bob.texts() == ["leaves", "new"] and ann.json("check", "memory")["ok"]
    ann.run("edit", leaving, "--tag", "team", "--user", "ann", "--importance", "0.5")
    for who in (ann, bob):
        who.sync()
    assert ann.json("show", leaving) == bob.json("show", leaving) and bob.exported() == ["leaves", "new"]


def test_two_stores_that_correct_in_opposite_ways_hide_neither_memory(ann, bob, team):
    one, other = ann.remember("one"), ann.remember("other")
    for who in (ann, bob):
        who.sync()
    ann.run("edit", one, "--supersedes", other)
    bob.run("edit", other, "--supersedes", one)
    ann.sync()
    bob.fails(4, "sync", "memory")
    for who in (bob, ann):
        who.sync("--both")
        assert who.texts() == ["one"]


def test_a_dry_run_tells_what_would_come_and_go_and_changes_nothing(ann, bob, synced):
    assert not bob.sync("--dry-run")["changed"]
    ann.remember("Ann's")
    ann.sync()
    coming = bob.sync("--dry-run")
    assert (coming["created"], coming["pushed"]) == (1, False)
    bob.append("MEMORY.md", "- Bob's")
    before = state_of(bob), bob.json("op", "log")
    both = bob.sync("--dry-run")
    assert (both["created"], both["pushed"]) == (2, True)
    bob.fails(4, "sync", "memory", "--expect", "v0")
    assert (state_of(bob), bob.json("op", "log")) == before
    assert bob.sync("--expect", "v1")["created"] == 2


def test_running_it_from_outside_the_project_publishes_no_other_head(ann, team, tmp_path):
    ann.remember("private")
    ann.run("init", "shop")
    ann.remember("shared")
    cron = ann.using(cwd=tmp_path / "outside")
    for _ in ("before the first sync", "after it"):
        for command in ("sync", "export"):
            assert "--head shop" in cron.fails(4, command, ann.bundle)
        cron.run("sync", ann.bundle, "--head", "shop")
        assert ann.exported() == ["shared"] and cron.texts() == ["private"]
    cron.run("export", ann.bundle, "--head", "main")
    assert ann.exported() == ["private"]


def test_a_first_sync_that_only_brings_memories_in_says_that_it_changed_something(ann, person, team):
    ann.remember("shared")
    ann.sync()
    newcomer = person("cy")
    newcomer.git("clone", team, ".")
    assert [newcomer.sync()["changed"] for _ in range(2)] == [True, False]
