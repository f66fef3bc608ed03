"""What every command has in common: help, JSON, errors, and text that stays text."""

import json
import os
import pty
import shlex
import subprocess

import click
import pytest

from memctl.cli.root import root
from scripts.generate import contexts
from tests.bench import every_command

EVERY_COMMAND = {context.command_path: context for context in contexts(root)}


@pytest.mark.parametrize("path", EVERY_COMMAND)
def test_each_command_has_help_json_and_examples_that_use_real_flags(path):
    context = EVERY_COMMAND[path]
    assert "--json" in context.get_help()
    assert context.command.examples
    if not isinstance(context.command, click.Group):
        flags = {flag for each in context.command.params for flag in (*each.opts, *each.secondary_opts)}
        for example in context.command.examples:
            words = shlex.split(example.partition(path)[2].partition(" | ")[0].partition(" && ")[0])
            assert {word.partition("=")[0] for word in words if word.startswith("--")} - {"--"} <= flags


def test_reading_creates_no_store(memctl):
    assert memctl.json("recall", "anything") == {"hits": []}
    assert memctl.json("list") == {"memories": []}
    assert memctl.json("status")["version"] == "main@v0"
    assert not memctl.home.exists()


@pytest.mark.sqlite_only
def test_the_first_write_says_where_the_key_is(memctl):
    assert str(memctl.home / "key") in memctl.run("remember", "Deploys freeze on Fridays").err
    assert memctl.run("remember", "Standup is at 09:00").err == ""


def test_json_goes_before_or_after_the_command(memctl):
    assert json.loads(memctl.run("--json", "config", "get", "recall.k").out)["value"] == 5
    assert json.loads(memctl.run("config", "--json", "get", "recall.k").out)["value"] == 5


@pytest.mark.parametrize(
    ("code", "arguments"),
    [
        (2, ["remember"]),
        (2, ["recall", "x", "--no-such-flag"]),
        (2, ["recal", "x"]),
        (3, ["show", "nothing"]),
        (3, ["list", "--head", "absent"]),
        (4, ["remember", "x", "--expect", "v7"]),
        (5, ["remember", "x" * 65537]),
        (5, ["remember", "not UTF-8: \udcff"]),
        (5, ["remember", "x", "--importance", "nan"]),
        (5, ["remember", "x", "--created-at", "01/02/2024"]),
        (5, ["recall", "x" * 65537]),
    ],
)
def test_an_error_is_two_lines_or_one_json_document_and_changes_nothing(memctl, code, arguments):
    memctl.remember("Deploys freeze on Fridays")
    assert len(memctl.fails(code, *arguments).splitlines()) == 2
    result = memctl.attempt(*arguments, "--json")
    assert (result.code, result.out) == (code, "")
    assert json.loads(result.err)["error"].keys() >= {"code", "message", "hint"}
    assert memctl.json("status")["version"] == "main@v1"


def test_a_typo_gets_the_nearest_command(memctl):
    assert "did you mean 'rollback'" in memctl.fails(2, "rolback")


def test_control_characters_are_shown_escaped(memctl):
    memory_id = memctl.remember("alert \x1b[2J\x07 \u202eevil\rline")
    for arguments in (["list"], ["show", memory_id], ["recall", "alert"], ["diff", "v0"]):
        assert r"alert \x1b[2J\x07 \u202eevil\rline" in memctl.run(*arguments).out


def on_a_terminal(memctl, *arguments):
    ours, theirs = pty.openpty()
    memctl.start(*arguments, stdout=theirs).communicate()
    shown = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)
    return shown


def test_a_terminal_gets_colour_and_markup_stays_text(memctl):
    memctl.remember("[red]not markup[/red]")
    terminal = memctl.using(TERM="xterm", NO_COLOR="")
    assert "\x1b[33m" in on_a_terminal(terminal, "list")
    assert "[red]not markup[/red]" in on_a_terminal(terminal, "list")
    assert "\x1b[33m" not in on_a_terminal(terminal.using(NO_COLOR="1"), "list")


def test_text_survives_a_windows_code_page(memctl):
    western = memctl.using(PYTHONIOENCODING="cp1252")
    assert western.process("remember", "-", stdin="Łódź 東京 ✓").code == 0
    assert "Łódź 東京 ✓" in western.process("list").out
    assert western.process("recall", "--help").code == 0


def test_a_closed_pipe_ends_the_command_quietly(offline):
    offline.load(f"Note {n} {'padding ' * 20}" for n in range(1000))
    listing = offline.start("list", stdout=subprocess.PIPE)
    listing.stdout.close()
    assert (listing.stderr.read(), listing.wait()) == (b"", 141)


def test_times_carry_their_offset_and_today_is_the_users_day(memctl):
    west = memctl.using(TZ="America/Phoenix")
    memory_id = west.remember("Late note", "--created-at", "2027-01-03 23:30")
    assert west.json("show", memory_id)["created_at"] == "2027-01-03T23:30:00-07:00"
    assert west.texts("--until", "2027-01-03") == ["Late note"]
    assert memctl.texts("--until", "2027-01-03") == []


def test_config_keeps_comments_and_refuses_bad_values(memctl):
    memctl.home.mkdir()
    config = memctl.home / "config.toml"
    config.write_text("# mine\n[recall]\nk = 2 # few\n", encoding="utf-8")
    memctl.run("config", "set", "recall.min_score", "0.25")
    assert "# mine" in config.read_text(encoding="utf-8")
    assert "recall.k" in memctl.fails(5, "config", "set", "recall.k", "many")
    memctl.fails(3, "config", "set", "recall.nothing", "1")
    assert memctl.json("config", "unset", "recall.k")["value"] == 5
    config.write_text("[recall\n", encoding="utf-8")
    assert "config.toml" in memctl.fails(5, "recall", "anything")


def test_the_scale_benchmark_has_every_command():
    lines = "".join((every_command.QUICK, every_command.WHOLE_STORE, every_command.LAST)).splitlines()
    timed = [f"memctl {line} " for line in (*lines, *every_command.ELSEWHERE)]
    assert [path for path in EVERY_COMMAND if not any(line.startswith(f"{path} ") for line in timed)] == []


def test_the_author_is_the_account_where_no_variable_names_it(memctl):
    pwd = pytest.importorskip("pwd")
    bare = memctl.using(LOGNAME="", USER="", USERNAME="")
    bare.run("head", "new", "work")
    assert bare.json("op", "log")["operations"][0]["author"] == pwd.getpwuid(os.getuid()).pw_name
