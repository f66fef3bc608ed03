"""Answering a shell's request for completions, by click's protocol."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

import click
from click.shell_completion import CompletionItem, get_completion_class, split_arg_string

from memctl.cli.root import root
from memctl.model.errors import MemctlError
from memctl.relay.client import COMPLETING

if TYPE_CHECKING:
    from collections.abc import Callable

    from memctl.api.store import Store

SHELLS = ("bash", "zsh", "fish")
# By a parameter's placeholder in the help.
_SORTS = {
    "refs": ("REF", "GOOD", "BAD", "A", "B"),
    "heads": ("HEAD",),
    "ids": ("ID", "ID=SIDE"),
    "sessions": ("SESSION",),
    "file": ("FILE", "TESTS", "DIR|FILE|-"),
    "dir": ("DIR",),
}
_NAMING_HEADS = ("--head", "--into", "--targets", "switch", "unmount", "head delete", "head rename")
_SPECIAL_IN_BASH = re.compile(r"[^\w@%+=:,./\x80-\U0010ffff-]")


def script_for(shell: str) -> str:
    return answer({COMPLETING: f"{shell}_source"}, None)


def answer(env: Mapping[str, str], store: Callable[[], Store] | None) -> str:
    """`store` is called only for a word that has to be looked up."""
    name, _, request = env[COMPLETING].partition("_")
    if (protocol := get_completion_class(name)) is None:
        return ""
    shell = protocol(root, {}, "memctl", COMPLETING)
    if request == "source" or store is None:
        return shell.source()
    before, typed, kept = _words(name, env)
    found = []
    for item in shell.get_completions(before, typed):
        if item.type != "look up":
            found.append(item)
            continue
        try:
            opened = store().on_head(item.head) if item.head else store()
            words = _looked_up(opened, item.value, typed)
        except MemctlError:
            # A half-typed line is no place for an error. The command itself will give it.
            words = []
        found += [_item(name, word[kept:], about) for word, about in words]
    return "".join(f"{shell.format_completion(item)}\n" for item in found)


def wanted(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    """What sort of word the parameter takes, for `answer` to look up."""
    placeholders = re.sub(r"[][.]", "", parameter.metavar or parameter.human_readable_name.upper()).split()
    sorts = [sort for sort, names in _SORTS.items() if not set(names).isdisjoint(placeholders)]
    command = context.command_path.partition(" ")[2]
    if parameter.opts[-1] == "--session":
        sorts = ["sessions"]
    elif parameter.opts[-1] in _NAMING_HEADS or (
        command in _NAMING_HEADS and parameter.name in ("name", "names")
    ):
        sorts = ["heads"]
    elif command.startswith("config ") and parameter.name == "name":
        sorts = ["settings"]
    head = context.meta.get("head")
    return [
        CompletionItem(typed, sort) if sort in ("file", "dir") else CompletionItem(sort, "look up", head=head)
        for sort in sorts
    ]


def _looked_up(store: Store, sort: str, typed: str) -> list[tuple[str, str]]:
    if sort == "settings":
        return [(each.name, each.description) for each in store.config.list() if each.name.startswith(typed)]
    found: list[tuple[str, str]] = getattr(store.suggestions, sort)(typed)
    return found


def _words(shell: str, env: Mapping[str, str]) -> tuple[list[str], str, int]:
    """The finished words, the one being typed, and how much of that the shell will not replace."""
    words, current = split_arg_string(env.get("COMP_WORDS", ""))[1:], env.get("COMP_CWORD", "")
    if shell == "fish":
        typed = "".join(split_arg_string(current)[:1])
        return words[:-1] if typed and words[-1:] == [typed] else words, typed, 0
    index = int(current) - 1 if current.isdecimal() else len(words)
    joined: list[str] = []
    kept = 0
    # bash makes three words of work@v4.
    for position, word in enumerate([*words, ""][: index + 1]):
        if joined and (word == "@" or (word and words[position - 1] == "@")):
            kept = len(joined[-1].removesuffix("@"))
            joined[-1] += word
        else:
            kept = 0
            joined.append(word)
    return joined[:-1], "".join(joined[-1:]), kept


def _item(shell: str, word: str, about: str) -> CompletionItem:
    from memctl.model.escaping import escaped

    # Unlike the other two, bash puts a completion on the line as it is.
    word = _SPECIAL_IN_BASH.sub(r"\\\\\g<0>", escaped(word)) if shell == "bash" else escaped(word)
    return CompletionItem(word, help=escaped(about))
