"""Text stays text, fits its cells, and comes in two languages."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest
from rich.cells import cell_len

from memctl.console import chinese, words
from tests.console.sitting import at_console, driven
from tests.screen import screen_with

NAME = "[b]x[red]{y}"
ODD = "[red]a[/] [/x] \x1b[2J\x07 \u202eb"
SHOWN = r"[red]a[/] [/x] \x1b[2J\x07 \u202eb"


@driven
async def test_markup_and_control_characters_are_shown_as_text_on_every_screen(memctl):
    memctl.run("head", "rename", "main", NAME)
    memctl.remember("Standup is at 09:00")
    memctl.remember(ODD)
    memctl.run("session", "add", "[/chat]", f"I prefer {ODD}")
    tour = [
        (["space"], f"will read {NAME}."),
        (["e"], f"Rename {NAME}"),
        (["escape", "h"], f"+ {SHOWN}"),
        (["down", "r"], f"- {SHOWN}"),
        (["escape", "escape", "i"], "[/chat]"),
        (["enter"], SHOWN),
        (["enter", "space"], f"[x] {NAME}"),
        (["enter"], "Intake of [/chat]"),
        (["escape", "b"], f"{NAME}@v2"),
        (["escape", "slash"], SHOWN),
    ]
    async with at_console(memctl) as person:
        for keys, wanted in tour:
            await person.press(*keys)
            assert wanted in person.text and not set(person.text) & set("\x1b\x07\u202e")
        await person.type(ODD)
        assert SHOWN in person.line("│")


@pytest.mark.sqlite_only
@driven
async def test_in_chinese_columns_line_up_and_the_apis_sentences_are_translated(memctl):
    memctl.remember("Prefers metric units")
    memctl.run("head", "new", "一个名字特别特别长的产品发布记忆库")
    memctl.run("mount", "main")
    async with at_console(memctl, language="zh") as person:
        rows = [each for each in person.text.splitlines() if "] " in each]
        assert len(rows) == 2 and len({cell_len(each.rpartition(" v")[0]) for each in rows}) == 1
        assert all(text in person.text for text in ("待验证", "密钥尚未备份", "尚未整理过", "创建 一个名字"))
        await person.press("n")
        await person.type("MAIN")
        await person.press("enter")
        assert "已有名为 'main' 的记忆库。记忆库和标签不能重名" in person.text


def test_every_sentence_is_translated_with_the_same_fields():
    said = {
        node.args[0].value
        for file in Path(words.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "say"
    }
    assert said == chinese.CONSOLE.keys()

    def fields(sentence):
        return {name for _, name, _, _ in Formatter().parse(sentence) if name}

    assert [each for each in said if fields(each) != fields(chinese.CONSOLE[each])] == []


@pytest.mark.parametrize(
    ("env", "language"),
    [
        ({}, "en"),
        ({"LANG": "zh_CN.UTF-8"}, "zh"),
        ({"LANG": "zh_CN.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "zh_CN:en", "LC_ALL": ""}, "zh"),
    ],
)
def test_the_locale_chooses_the_language(env, language):
    assert words.language_of(env) == language


def test_without_a_terminal_it_says_so(memctl):
    assert "needs a terminal" in memctl.fails(2, "console")


def test_in_a_real_terminal_keys_typed_ahead_arrive_and_no_color_is_obeyed(memctl):
    memctl = memctl.using(NO_COLOR="1")
    memctl.remember("周五不要部署 unquestioned \x1b]0;title\x07")
    memctl.run("head", "new", "工作")
    with screen_with(memctl, "sh", "-c", "memctl console --language en; echo ended $?; sleep 600") as screen:
        screen.shows("read by default")
        screen.press("Space", "Down", "Space", "Enter")
        screen.shows("Recall now reads main, 工作.")
        screen.type("/unquestioned")
        screen.shows("keywords")
        screen.shows(r"周五不要部署 unquestioned \x1b]0;title\x07")
        assert not re.search(r"\x1b\[(\d+;)*[34][0-8]", screen.tmux("capture-pane", "-pe"))
        screen.press("Escape")
        screen.shows("● verified")
        screen.press("q")
        screen.shows("ended 0")
    assert [each["head"] for each in memctl.json("status")["mounts"]] == ["main", "工作"]
