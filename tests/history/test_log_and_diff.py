import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memctl.model.word_diff import word_runs


def listed(memctl, *flags):
    return [each["version"] for each in memctl.json("log", *flags)["versions"]]


@pytest.mark.parametrize(
    ("flags", "numbers"),
    [
        ("", [4, 3, 2, 1]),
        ("v3 -n 2", [3, 2]),
        ("--author BOT", [3]),
        ("--action remember -n 1", [2]),
        ("--grep migration", [3]),
        ("--memory db", [4, 3, 1]),
        ("--via sleep", []),
        ("--since yesterday --until today --action forget", [4]),
        ("--until yesterday", []),
    ],
)
def test_log_filters(repo, flags, numbers):
    repo.using(MEMCTL_AUTHOR="bot").run("edit", "db", "Oracle", "-m", "After the Migration")
    repo.run("forget", "db")
    assert listed(repo, *flags.split()) == [f"main@v{n}" for n in numbers]


def test_log_marks_mounted_and_tagged_versions(repo):
    repo.run("mount", "main@v1")
    repo.run("tag", "release")
    newer, older = repo.run("log").out.splitlines()
    assert newer.endswith("(tag: release)") and older.endswith("(mounted)")
    repo.run("mount", "main")
    assert [each["mounted"] for each in repo.json("log")["versions"]] == [True, False]


def test_the_graph_shows_forks_and_merges(repo, work):
    work.remember("In the fork")
    repo.remember("In main")
    repo.run("merge", "work")
    assert [line.split("  ")[0] for line in repo.run("log", "--graph").out.splitlines()] == [
        "● main@v4",
        "├─╮",
        "● │ main@v3",
        "│ ● work@v3",
        "├─╯",
        "● main@v2",
        "● main@v1",
        "● main@v0",
    ]
    assert listed(repo, "--graph", "work") == ["work@v3", "main@v2", "main@v1", "main@v0"]


def test_diff_shows_changed_words_and_fields(repo):
    repo.run("edit", "db", "Production now runs PostgreSQL", "--importance", 0.9)
    changed, field = repo.run("diff", "v2").out.splitlines()
    assert changed.endswith("  Production {+now +}runs [-MySQL-]{+PostgreSQL+}")
    assert field == "    importance: 0.5 → 0.9"


def test_diff_shows_only_the_changed_lines_of_a_page(repo, write_page):
    write_page("Intro\nRun the old script\nOutro\n")
    write_page("Intro\nRun the new script\nOutro\n")
    assert repo.run("diff", "v3").out.splitlines()[1:] == ["    Run the [-old-]{+new+} script"]


def test_diff_formats_and_exit_code(repo):
    assert json.loads(repo.run("diff", "v1", "--format", "json").out) == repo.json("diff", "v1")
    assert repo.attempt("diff", "v1", "--exit-code", "--format", "markdown").code == 1
    assert repo.run("diff", "v2", "--exit-code").out == ""


def test_memory_text_stays_text_in_a_diff(repo):
    repo.remember("# Title\n<script>x</script> ![a](b) \x1b[2J")
    repo.run("edit", "db", "Production runs <b>MySQL</b>")
    markdown = repo.run("diff", "v2", "--format", "markdown").out
    assert "\\# Title<br>\\<script>x\\</script> !\\[a](b)" in markdown
    assert "<ins>\\<b></ins>MySQL" in markdown
    assert "\x1b" not in markdown + repo.run("diff", "v2").out


def test_unspaced_scripts_are_compared_by_character():
    assert word_runs("周五部署", "周四部署") == [
        ("same", "周"),
        ("removed", "五"),
        ("added", "四"),
        ("same", "部署"),
    ]


@given(st.text("ab 。周\n\r", max_size=40), st.text("ab 。周\n\r", max_size=40))
def test_a_word_diff_holds_both_texts(before, after):
    runs = word_runs(before, after)
    assert "".join(text for kind, text in runs if kind != "added") == before
    assert "".join(text for kind, text in runs if kind != "removed") == after
