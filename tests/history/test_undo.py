import pytest
from msgspec.structs import replace

from memctl.api.operations import SUBJECTS
from memctl.history.subjects import Subject
from memctl.history.write import operation

BOTH = ["Production runs MySQL", "Standup is at 09:00"]


def everything(memctl):
    """What a person can see, without version numbers, which only grow."""
    names = [each["name"] for each in memctl.json("head", "list")["heads"]]
    with memctl.open() as store:
        contents = {name: store.history.diff(f"{name}@v0", name) for name in names}
        tags = store.heads.tags()
    chosen = [memctl.json("mount", *flags) for flags in ([], ["--session", "s"])]
    mounts = [(each["head"], [(m["head"], m["pinned"]) for m in each["mounts"]]) for each in chosen]
    return contents, tags, mounts


@pytest.mark.parametrize(
    "command",
    [
        "remember New",
        "edit db Changed",
        "forget db",
        "pin db",
        "import -",
        "graph edge Billing MySQL",
        "move standup --to empty",
        "copy db --to empty",
        "rollback v1",
        "revert v1",
        "revert v1 --cascade --yes",
        "merge work",
        "cherry-pick work",
        "head new fresh",
        "head rename work job",
        "head delete work",
        "fork twig",
        "tag fresh",
        "tag --delete release",
        "switch work",
        "init project",
        "mount work@v1",
        "mount work --session s",
        "unmount main",
        "unmount --all",
    ],
)
def test_every_operation_can_be_undone_and_so_can_its_undo(repo, work, command):
    work.remember("In the fork")
    for setting_up in ("tag release", "head new empty", "mount main"):
        repo.run(*setting_up.split())
    before = everything(repo)
    repo.run(*command.split(), stdin='{"text": "Imported"}')
    after = everything(repo)
    assert after != before
    repo.run("undo")
    assert everything(repo) == before
    repo.run("undo", repo.json("op", "log", "-n", 1)["operations"][0]["id"])
    assert everything(repo) == after


def test_undo_keeps_walking_back(repo):
    repo.run("undo")
    assert repo.texts() == BOTH[:1]
    repo.run("undo")
    assert repo.texts() == []
    repo.fails(3, "undo")


def test_undo_passes_over_other_people_and_background_jobs(repo):
    repo.using(MEMCTL_AUTHOR="someone-else").remember("Theirs")
    with repo.open() as store:
        caller = replace(store._access.caller, env=repo.env, via="sleep")
        store.for_caller(caller).remember("From a job")
    repo.run("undo")
    assert repo.texts() == ["From a job", BOTH[0], "Theirs"]


def test_a_session_undoes_only_its_own_operations(repo):
    one, other = (repo.using(MEMCTL_SESSION=name) for name in ("one", "other"))
    one.remember("From one")
    other.remember("From the other")
    one.run("undo")
    one.fails(3, "undo")
    assert repo.texts() == ["From the other", *BOTH]


def test_an_operation_is_undone_once(repo):
    repo.run("undo", 1)
    assert "memctl undo 3" in repo.fails(4, "undo", 1)
    for missing in (0, 99, 10**30):
        repo.fails(3, "undo", missing)
    log = repo.json("op", "log")["operations"]
    assert [(each["undoes"], each["undone_by"]) for each in log] == [(1, None), (None, None), (None, 3)]


def test_undo_never_takes_later_work_with_it(repo, work):
    work.run("edit", "db", "Changed in the fork")
    assert "written to" in repo.fails(4, "undo", 3)
    repo.run("edit", "db", "Changed in main")
    repo.fails(4, "undo", 1)
    repo.run("head", "rename", "work", "a")
    repo.run("head", "rename", "a", "b")
    assert "changed since" in repo.fails(4, "undo", 6)


def test_a_deleted_head_cannot_come_back_over_its_successor(repo, work):
    repo.run("head", "delete", "work")
    repo.run("head", "new", "WORK")
    assert "already a head" in repo.fails(4, "undo", 4)


def test_a_dry_run_and_a_missed_expectation_undo_nothing(repo):
    assert len(repo.json("undo", "--dry-run")["removed"]) == 1
    repo.fails(4, "undo", "--expect", "v1")
    repo.using(MEMCTL_READ_ONLY="1").fails(6, "undo")
    assert repo.texts() == BOTH


def test_the_operation_log_and_automatic_messages_hold_no_memory_text(repo, work):
    work.run("edit", "db", "Production runs zebra")
    for command in ("merge work", "revert v3", "undo", "rollback --only db"):
        repo.run(*command.split())
    shown = repo.run("op", "log", "--json").out + repo.run("log", "--graph", "--json").out
    assert "zebra" not in shown and "MySQL" not in shown


def test_a_feature_makes_its_operation_undoable_with_a_subject(repo, monkeypatch):
    carried_out = []
    position = Subject(
        "position",
        read=lambda tx, key: tx.meta(key) or None,
        write=lambda tx, key, value: tx.set_meta(key, value or ""),
        describe=lambda tx, move: f"{move.key} at {move.after}",
        carry_out=lambda access, tx, move: carried_out.append((move.before, move.after)),
        afterwards=lambda access: carried_out.append("ended"),
    )
    with repo.open() as store:
        with operation(store._access, "rewind") as opened:
            opened.move(position, "chat", "7")
            draft = opened.draft()
            draft.replace_all([])
            draft.commit()
        assert "cannot be undone" in repo.fails(4, "undo")

        monkeypatch.setitem(SUBJECTS, position.name, position)
        repo.run("undo", "--dry-run")
        assert "rewind: chat at 7" in repo.run("undo").out
        assert carried_out == ["ended", ("7", None), "ended"]
        with store._access.reading() as tx:
            assert position.read(tx, "chat") is None
    assert repo.texts() == BOTH
