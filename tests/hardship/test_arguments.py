"""Awkward values for every argument of every command, and input past the limits."""

import json
import os
import resource
from pathlib import Path

import click
import pytest

from memctl.cli.root import root
from memctl.model import limits
from scripts.generate import contexts
from tests.driver import THOROUGH
from tests.fuzz.spoiling import answered
from tests.hardship.forking import forked, resident
from tests.hardship.scene import COMMANDS

NOT_UTF8 = "caf\udce9"
# These keep running, or take an address.
LEFT_OUT = ("mcp", "serve", "console", "model use", "store copy", "completions")
LEAVES = {
    context.command_path.removeprefix("memctl "): context.command
    for context in contexts(root)
    if not isinstance(context.command, click.Group)
}
SOUND = {
    **dict.fromkeys(("memory_id", "memory_ids"), "fact0"),
    **dict.fromkeys(("ref", "refs", "before", "good"), "main@v1"),
    **dict.fromkeys(("given", "checkpoint"), "start"),
    **{
        "bad": "main",
        "folder": "memory",
        "session_id": "chat",
        "source": "more.jsonl",
        "paths": "talk.jsonl",
    },
    **{"query": "deploys", "text": "Some words", "words": "fact0", "citation": "chat#1"},
}


def awkward_values(parameter):
    if isinstance(parameter.type, click.types.IntParamType):
        return ["9" * 30, *["-1", "0"] * THOROUGH]
    if isinstance(parameter.type, click.types.FloatParamType):
        return ["inf", *["nan", "-1", "1e300"] * THOROUGH]
    return [NOT_UTF8, *["", "x" * 300, "9" * 30, "999y", "0001-01-01", "app.py/x"] * THOROUGH]


def sound_value(parameter):
    if isinstance(parameter.type, click.Choice):
        return parameter.type.choices[0]
    return SOUND.get(parameter.name, "1" if isinstance(parameter.type, click.types.IntParamType) else "side")


def command_lines(command):
    positional = [each for each in command.params if isinstance(each, click.Argument)]
    yes = [flag for each in command.params for flag in each.opts if flag == "--yes"]
    if command.name == "gc":
        yes += ["--older-than", "1d"]
    for parameter in command.params:
        if getattr(parameter, "is_flag", False) or isinstance(parameter.type, click.Choice):
            continue
        for value in awkward_values(parameter):
            words = [value if each is parameter else sound_value(each) for each in positional]
            yield [
                *yes,
                *([] if parameter in positional else [parameter.opts[-1], value]),
                "--",
                *words,
            ]


@pytest.mark.parametrize("name", [name for name in LEAVES if name not in LEFT_OUT])
def test_no_value_of_any_argument_gives_a_traceback(scene, name):
    for n, arguments in enumerate(command_lines(LEAVES[name])):
        answered(scene.ann, *name.split(), *["--json"] * (n % 2), *arguments, stdin="{}")
    assert not THOROUGH or scene.ann.json("fsck")["ok"]


@pytest.mark.parametrize("flags", [[], ["--json"]])
@pytest.mark.parametrize("name", list(COMMANDS) if THOROUGH else ["remember", "export", "snapshot", "status"])
def test_in_a_folder_whose_name_is_not_utf8(scene, name, flags):
    moved = scene.ann.cwd.rename(scene.root / NOT_UTF8)
    result = answered(scene.ann.using(cwd=moved), *COMMANDS[name], *flags, stdin="{}")
    assert result.code in (0, 1, 3 if name == "rewind" else 0), result


@pytest.mark.parametrize("variable", ["MEMCTL_HOME", "MEMCTL_HEAD", "MEMCTL_SESSION", "LOGNAME", "TZ"])
def test_a_variable_that_is_not_utf8(scene, variable):
    odd = scene.ann.using(**{variable: NOT_UTF8})
    for arguments in (["remember", "Lunch is at one"], ["status", "--json"], ["log", "--json"]):
        assert answered(odd, *arguments).code in (0, 3, 5, 6)


def test_text_is_utf8_in_any_locale(scene):
    text = "Łódź 東京 ✓"
    plain = scene.ann.using(LC_ALL="C", PYTHONIOENCODING="cp1252")
    assert plain.process("--help").code == 0
    assert plain.process("remember", text, "--tag", "é").code == 0
    assert plain.process("export", "mémoire", "--tag", "é").code == 0
    assert text in (scene.ann.cwd / "mémoire/MEMORY.md").read_text(encoding="utf-8")
    with resident(plain) as served:
        assert served.process("remember", f"Relayed {text}").code == 0
        prompt = json.dumps({"session_id": "s", "prompt": f"remember: hooked {text}"}, ensure_ascii=False)
        assert served.process("hook", "UserPromptSubmit", stdin=prompt).code == 0
        assert text in served.process("recall", "東京").out
    assert {text, f"Relayed {text}", f"hooked {text}"} <= set(scene.ann.texts())


def cap_memory():
    """Room for a few copies of the longest line that is allowed, and nothing like the input."""
    in_use = int(Path("/proc/self/statm").read_text(encoding="ascii").split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (in_use + 512 * limits.MIB,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
    os.dup2(os.open("huge", os.O_RDONLY), 0)


DEEP = b'{"role": "user", "text": "x", "meta": ' + b"[" * 100_000


@pytest.mark.skipif(not os.path.exists("/proc/self/statm"), reason="it reads Linux's account of memory")
@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        *(
            (each, b"words")
            for each in ("remember -", "edit fact0 -", "page edit ops -", "session add chat -")
        ),
        *((each, b'{"query": "') for each in ("recall --batch -", "recall --batch huge", "test huge")),
        *(("import huge", start) for start in (b'{"text": "', b'["', b"text,tags\n", b"# Notes\n- ", DEEP)),
        ("import -", b'{"text": "'),
        *(("ingest huge", start) for start in (b'{"role": "user", "content": "', b'[{"content": "', DEEP)),
        *(
            (f"import memory/{name}", b"")
            for name in ("memories.jsonl", "MEMORY.md", "meta.json", "graph.json")
        ),
        ("import memory/pages/big.md", b""),
        ("restore huge", b""),
    ],
    ids=lambda value: repr(value[:28]),
)
def test_four_gigabytes_are_refused_under_a_cap_on_memory(scene, arguments, start):
    with (huge := scene.ann.cwd / "huge").open("wb") as file:
        file.write(start + b"x" * 100_000)
        file.truncate(4 * 1024 * limits.MIB)
    arguments = arguments.split()
    if "/" in arguments[-1]:
        (inside := scene.ann.cwd / arguments[-1]).parent.mkdir(exist_ok=True)
        inside.unlink(missing_ok=True)
        inside.hardlink_to(huge)
        arguments[-1] = "memory"
    result = forked(scene.ann, *arguments, prepare=cap_memory)
    assert result.code == 5 and len(result.err.splitlines()) == 2, result.err[-1500:]
    assert scene.memory() == scene.before
