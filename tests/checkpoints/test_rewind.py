import pytest

from memctl.checkpoints.staging import Staging
from memctl.model.errors import Forbidden
from tests.checkpoints.workspaces import listed, said, state, write


@pytest.fixture
def astray(plain):
    """A session that has changed all three since the checkpoint `start`."""
    plain.remember("Production runs PostgreSQL", "--external-id", "db")
    plain.run("session", "add", "s1", "Please look at the database layer.")
    plain.run("checkpoint", "start")
    plain.remember("Production runs MySQL", "--external-id", "db")
    plain.run("session", "add", "s1", "We decided to move the invoices table to MySQL on Friday.")
    write(plain.cwd, {"app.py": "broken"})
    return plain


def rewound(memctl):
    """Which of memory, conversation and files are as at the start."""
    return (
        memctl.texts() == ["Production runs PostgreSQL"],
        len(said(memctl)) == 1,
        (memctl.cwd / "app.py").read_text() == "print(1)\n",
    )


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], (True, True, True)),
        (["--memory"], (True, False, False)),
        (["--conversation"], (False, True, False)),
        (["--files"], (False, False, True)),
    ],
)
def test_each_part_goes_back_and_undo_brings_it_forward(astray, flags, expected):
    astray.run("rewind", "start", *flags, "--yes")
    assert rewound(astray) == expected
    astray.run("undo")
    assert rewound(astray) == (False, False, False)
    assert astray.json("fsck")["ok"]


def test_diff_covers_all_three(astray):
    found = astray.json("checkpoint", "diff", "start")
    assert found["memory"][0]["changed"][0]["after"]["text"] == "Production runs MySQL"
    assert (found["turns_added"], [each["path"] for each in found["files"]]) == (1, ["app.py"])


def test_it_shows_the_plan_and_asks(astray):
    unasked = astray.attempt("rewind", "start")
    assert unasked.code == 2 and "~ app.py" in unasked.out and "1 turn taken out" in unasked.out
    assert astray.attempt("rewind", "start", stdin="n\n", interactive=True).code == 2
    assert rewound(astray) == (False, False, False) and len(listed(astray)) == 1
    astray.run("rewind", "start", stdin="y\n", interactive=True)
    assert rewound(astray) == (True, True, True)
    assert "nothing to rewind" in astray.run("rewind", "start").out


@pytest.mark.parametrize(
    "change",
    [
        lambda memctl: write(memctl.cwd, {"app.py": "BROKEN"}),
        lambda memctl: memctl.remember("One more"),
        lambda memctl: memctl.run("session", "add", "s1", "One more"),
    ],
)
def test_an_approval_is_bound_to_its_plan(astray, change):
    plan = astray.json("rewind", "start", "--dry-run")["plan"]
    change(astray)
    astray.fails(4, "rewind", "start", "--approve", plan)
    assert rewound(astray) == (False, False, False)
    astray.run("rewind", "start", "--approve", astray.json("rewind", "start", "--dry-run")["plan"])
    assert rewound(astray) == (True, True, True)


@pytest.mark.parametrize("edited", ["app.py", "docs/guide.md"])
def test_a_file_that_changes_between_plan_and_write_stops_it_and_is_kept(astray, monkeypatch, edited):
    (astray.cwd / "docs/guide.md").unlink()
    forward, expected = Staging.go_forward, {}

    def edit_first(*arguments):
        write(astray.cwd, {edited: "typed just now"})
        expected.update({name: each for name, each in state(astray.cwd).items() if "rewind" not in name})
        forward(*arguments)

    monkeypatch.setattr(Staging, "go_forward", edit_first)
    assert f"{edited} changed" in astray.fails(4, "rewind", "start", "--yes")
    assert state(astray.cwd) == expected and rewound(astray) == (False, False, False)


def test_what_others_wrote_stays_and_is_listed(astray):
    astray.using(MEMCTL_AUTHOR="colleague").remember("Invoices go out on the 3rd")
    astray.using(MEMCTL_SESSION="s2").remember("Standup is at 10:30")
    astray.remember("The cache is Redis", "--session", "s1")
    shared = astray.remember("Deploys are on Monday")
    astray.using(MEMCTL_SESSION="s2").run("edit", shared, "Deploys are on Tuesday")
    result = astray.json("rewind", "start", "--yes")
    assert astray.texts() == [
        "Deploys are on Tuesday",
        "Invoices go out on the 3rd",
        "Production runs PostgreSQL",
        "Standup is at 10:30",
    ]
    assert [each["version"] for each in result["others"]] == ["main@v7", "main@v4", "main@v3"]
    assert result["conflicts"] == [shared]


def test_a_head_that_the_session_does_not_use_stays_unless_it_wrote_there(astray):
    astray.run("head", "new", "other")
    astray.remember("From another project", "--head", "other")
    astray.remember("From this session", "--head", "other", "--session", "s1")
    result = astray.json("rewind", "start", "--yes")
    assert astray.texts("--head", "other") == ["From another project"]
    assert [each["version"] for each in result["others"]] == ["other@v1"]


@pytest.mark.parametrize("with_others", [False, True])
def test_a_merge_that_was_rewound_can_be_made_again(astray, with_others):
    astray.run("fork", "idea")
    astray.using(MEMCTL_AUTHOR="colleague").remember("An idea", "--head", "idea")
    astray.run("merge", "idea")
    if with_others:
        astray.using(MEMCTL_AUTHOR="colleague").remember("Theirs")
    astray.run("rewind", "start", "--yes")
    assert "An idea" not in astray.texts()
    astray.run("merge", "idea")
    assert "An idea" in astray.texts()


def test_a_summary_takes_the_place_of_the_later_turns(astray):
    astray.run("session", "add", "s1", "ok")
    summary = astray.json("rewind", "start", "--conversation", "--summary", "--yes")["conversation"][
        "summary"
    ]
    assert "invoices table" in summary and said(astray)[1:] == [summary]
    astray.run("undo")
    assert said(astray)[2:] == ["ok"]


def test_undo_keeps_later_edits_and_the_saved_checkpoint_is_the_other_way_back(astray):
    saved = astray.json("rewind", "start", "--yes")["saved"]
    write(astray.cwd, {"app.py": "by hand"})
    assert f"memctl rewind {saved}" in astray.fails(4, "undo")
    assert rewound(astray) == (True, True, False)
    astray.run("rewind", saved, "--yes")
    assert rewound(astray) == (False, False, False) and (astray.cwd / "app.py").read_text() == "broken"
    write(astray.cwd, {"notes.txt": "unrelated"})
    astray.run("undo")
    assert [(astray.cwd / name).read_text() for name in ("app.py", "notes.txt")] == ["by hand", "unrelated"]


def test_a_remote_caller_cannot_write_files_through_undo(astray):
    astray.run("rewind", "start", "--yes")
    number = astray.json("op", "log")["operations"][0]["id"]
    with astray.open() as store, pytest.raises(Forbidden, match="would write to files"):
        store.as_caller(via="http").operations.undo(number)
    assert rewound(astray) == (True, True, True)
