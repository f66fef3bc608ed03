import json

import pytest


def heads(memctl):
    return {
        each["name"]: (each["version"], each["memories"]) for each in memctl.json("head", "list")["heads"]
    }


def test_a_fork_starts_at_its_ref_and_goes_its_own_way(repo):
    repo.run("fork", "old", "v1")
    repo.run("head", "new", "产品")
    repo.remember("Only in the fork", "--head", "old")
    assert heads(repo) == {"main": ("main@v2", 2), "old": ("old@v2", 2), "产品": ("产品@v0", 0)}
    assert repo.texts("--head", "old") == ["Only in the fork", "Production runs MySQL"]
    assert "Only in the fork" not in repo.texts()


@pytest.mark.parametrize(
    ("first", "second"),
    [("Work", "wORK"), ("caf\u00e9", "cafe\u0301"), ("straße", "STRASSE"), ("ops", "ｏｐｓ")],
)
def test_names_clash_after_normalising_and_folding(repo, first, second):
    repo.run("head", "new", first)
    for command in (["head", "new"], ["fork"], ["tag"], ["head", "rename", "main"]):
        assert "already" in repo.fails(4, *command, second)
    assert len(heads(repo)) == 2
    assert repo.texts("--head", second) == []


@pytest.mark.parametrize("name", ["", " ", "v4", "HEAD", "a@b", "a~1", "a\nb", "\u200b", "x" * 201])
def test_a_name_that_no_ref_could_spell_is_refused_before_a_store_is_made(offline, name):
    offline.fails(5, "head", "new", name)
    assert not offline.home.exists()


def test_renaming_keeps_history_tags_and_mounts(repo, work):
    work.remember("In the fork")
    work.run("tag", "release")
    repo.run("mount", "work")
    repo.run("head", "rename", "work", "job")
    assert [each["version"] for each in repo.json("log", "job")["versions"]] == ["job@v3", "job@v2", "job@v1"]
    assert "In the fork" in repo.texts() and "In the fork" in repo.texts("--at", "release")
    repo.fails(3, "log", "work")


def test_the_current_head_cannot_be_deleted(repo, work):
    assert "current head" in repo.fails(4, "head", "delete", "main")


def test_a_fork_outlives_the_head_it_came_from(repo, work):
    work.remember("In the fork")
    repo.run("fork", "child", "work")
    repo.run("head", "delete", "work")
    repo.run("head", "new", "work")
    assert heads(repo)["work"] == ("work@v0", 0)
    assert "In the fork" in repo.texts("--at", "child@v3")


def test_a_tag_stays_where_it_was_put(repo):
    repo.run("tag", "first", "v1")
    repo.run("tag", "first", "v1")
    repo.fails(4, "tag", "first", "v2")
    repo.remember("Later")
    assert repo.texts("--at", "first") == ["Production runs MySQL"]


def test_every_form_of_ref(repo, work):
    work.remember("In the fork")
    repo.run("tag", "release", "work@v2")
    ids = {each["version"]: each["id"] for each in work.json("log")["versions"]}
    spellings = {
        "work@v1": ["work@v1", "v1", "work~2", "work~~", "release~1", "WORK@V1", ids["work@v1"][:7].upper()],
        "work@v2": ["main", "HEAD", "work~", "release", "work@v3~1", "main@today", "main@2999-01-03"],
        "work@v3": ["work", "work~0", "work@today", ids["work@v3"]],
    }
    for version, refs in spellings.items():
        for ref in refs:
            assert repo.json("log", ref, "-n", 1)["versions"][0]["id"] == ids[version], ref


def test_a_time_names_the_last_version_made_by_then(repo):
    made = repo.json("log")["versions"]
    for version in made:
        last = next(each for each in made if each["time"] == version["time"])
        assert repo.json("log", f"main@{version['time']}")["versions"][0] == last
    assert "as old as yesterday" in repo.fails(3, "list", "--at", "main@yesterday")


@pytest.mark.parametrize(
    ("ref", "code"),
    [("nope", 3), ("v9", 3), ("main~3", 3), ("abcdef12", 3), ("", 2), ("main@", 2), ("a@b@c", 2)],
)
def test_a_bad_ref_changes_nothing(repo, ref, code):
    for command in (
        ["rollback"],
        ["revert"],
        ["merge"],
        ["cherry-pick"],
        ["fork", "x"],
        ["tag", "x"],
        ["diff"],
    ):
        repo.fails(code, *command, ref)
    assert len(repo.json("op", "log")["operations"]) == 2
    assert set(json.loads(repo.attempt("merge", ref, "--json").err)["error"]) >= {"code", "message", "hint"}
