import os
import sys

import pytest

from tests.checkpoints.workspaces import git


@pytest.fixture
def repository(memctl, tmp_path):
    def make(path):
        made = memctl.using(cwd=tmp_path / path)
        git(made.cwd, "init")
        git(made.cwd, "commit", "--allow-empty", "-m", "Start")
        return made

    return make


def test_init_writes_to_the_projects_head_and_reads_main_too(memctl, repository):
    memctl.remember("I prefer tabs")
    site = repository("site")
    files = {path: path.stat().st_mtime_ns for path in site.cwd.rglob("*")}
    site.run("init")
    assert site.json("remember", "The site uses Astro")["version"] == "site@v1"
    assert site.texts() == ["I prefer tabs", "The site uses Astro"]
    assert memctl.texts() == ["I prefer tabs"]
    assert {path: path.stat().st_mtime_ns for path in site.cwd.rglob("*")} == files


def test_worktrees_subfolders_links_and_submodules_are_one_project(memctl, repository, tmp_path):
    site, library = repository("site"), repository("library")
    git(site.cwd, "worktree", "add", "--detach", "../linked tree")
    git(site.cwd, "submodule", "add", library.cwd, "vendor")
    (tmp_path / "link").symlink_to(site.cwd)
    memctl.using(cwd=tmp_path / "linked tree" / "src").run("init")
    site.remember("The site uses Astro")
    for path in ("site/a/b", "linked tree", "linked tree/src", "link", "site/vendor", "site/.git"):
        assert memctl.using(cwd=tmp_path / path).texts() == ["The site uses Astro"], path
    assert library.texts() == []


def test_the_worktrees_of_a_bare_repository_are_one_project(memctl, repository, tmp_path):
    git(tmp_path, "clone", "--bare", repository("origin").cwd, "shop.git")
    for name in ("one", "two"):
        git(tmp_path / "shop.git", "worktree", "add", f"../{name}")
    memctl.using(cwd=tmp_path / "one").run("init")
    assert memctl.using(cwd=tmp_path / "two").json("mount")["head"] == "shop"


def test_two_repositories_with_one_folder_name_are_two(repository):
    a, b = repository("a/site"), repository("b/site")
    assert [each.json("init")["head"] for each in (a, b)] == ["site", "b-site"]
    a.remember("The site uses Astro")
    b.remember("The site uses Hugo")
    assert (a.recalled("site"), b.recalled("site")) == (["The site uses Astro"], ["The site uses Hugo"])


def test_a_named_head_is_shared_only_when_asked(repository):
    a, b = repository("a"), repository("b")
    a.run("init", "shop")
    assert "--existing" in b.fails(4, "init", "Shop")
    assert b.json("init", "shop", "--existing")["head"] == "shop"


def test_init_again_changes_nothing(repository):
    site = repository("site")
    site.run("init")
    site.run("fork", "trial")
    site.run("switch", "trial")
    before = site.json("mount"), site.json("head", "list")
    site.run("init")
    site.run("init", "site")
    assert (site.json("mount"), site.json("head", "list")) == before


def test_switch_stays_within_its_repository(abc, repository):
    one, two = repository("one"), repository("two")
    one.run("switch", "a")
    assert [each.json("mount")["head"] for each in (one, two, abc)] == ["a", "main", "main"]
    abc.run("switch", "b")
    assert [each.json("mount")["head"] for each in (one, two, abc)] == ["a", "b", "b"]


def test_a_plain_folder_is_a_project_that_outlasts_git_init(abc):
    abc.run("init")
    inside = abc.using(cwd=abc.cwd / "notes")
    inside.run("switch", "a")
    git(abc.cwd, "init")
    assert [each.json("mount")["head"] for each in (abc, inside)] == ["a", "a"]


@pytest.mark.parametrize(
    ("folder", "head"),
    [
        ("x/产品", "产品"),
        ("x/My Tools", "My-Tools"),
        ("x/main", "x-main"),
        ("x/v2", "x-v2"),
        ("x/.dot", "dot"),
    ],
)
def test_any_folder_gives_a_usable_name(memctl, tmp_path, folder, head):
    assert memctl.using(cwd=tmp_path / folder).json("init")["head"] == head


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_folder_name_need_not_be_utf8(memctl, tmp_path):
    odd = memctl.using(cwd=tmp_path / os.fsdecode(b"caf\xe9"))
    odd.run("init", "cafe")
    assert odd.json("remember", "Open at nine")["version"] == "cafe@v1"


def test_recall_finds_the_project_without_git(repository):
    site = repository("site")
    site.run("init")
    site.remember("The site uses Astro")
    result = site.using(PATH="", PYTHONPROFILEIMPORTTIME="1").process("recall", "Astro", "--mode", "keyword")
    imported = {line.rpartition("|")[2].strip() for line in result.err.splitlines()}
    assert "Astro" in result.out
    assert "apsw" in imported and "git" not in imported
