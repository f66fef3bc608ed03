"""Each page's `console` examples are run in order, in a shell, from an empty home."""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from huggingface_hub.constants import HF_HUB_CACHE

from tests.driver import Memctl

PROJECT = Path(__file__).parent.parent
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(
    r"^\$ (.*<<-?'?(\w+)'?.*\n(?:.*\n)*?(?:> )?\2\n|(?:.*\\\n)*.*\n)((?:(?!\$ ).*\n)*)", re.MULTILINE
)
RANDOM = re.compile(r"\b[0-9a-f]{7,64}\b")
VARYING = re.compile(
    rf"{RANDOM.pattern}|\d{{4}}-\d\d-\d\d(?:[ T][\d:.]+(?:Z|[+-]\d\d:?\d\d)?)?|(?<![\w.])[~/][\w./@-]+"
    r"|[+-]?\d+\.\d+|\d+(?:%| ms| [kKMG]i?B| bytes)|(?<= · )[a-z][a-z ,]*$"
)
DONE = "--done--"


def gist(output):
    """What stays the same from run to run."""
    lines = (" ".join(VARYING.sub("*", line).split()) for line in output.splitlines())
    return Counter(line for line in lines if line not in ("", "…", "..."))


def examples(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [
        (typed.replace("\n> ", "\n"), shown) for block in blocks for typed, _, shown in COMMAND.findall(block)
    ]


def learn_ids(shown, printed, real_ids):
    """A page uses the ids of the run that it was written from."""
    lines = {VARYING.sub("*", line): line for line in printed.splitlines()}
    for line in shown.splitlines():
        twin = lines.get(VARYING.sub("*", line), "")
        for theirs, ours in zip(RANDOM.findall(line), RANDOM.findall(twin), strict=False):
            real_ids.setdefault(theirs, ours)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_print_what_the_page_shows(page, tmp_path):
    home = tmp_path / "me"
    env = {
        "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
        "HOME": str(home),
        "HF_HUB_CACHE": HF_HUB_CACHE,
        "MEMCTL_NO_DAEMON": "0",
        "MEMCTL_HOOK_SECONDS": "60",
        "LOGNAME": "dev",
        **dict.fromkeys(("GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"), "me"),
        **dict.fromkeys(("GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL"), "me@example.com"),
    }
    memctl = Memctl(tmp_path / "store", home, **env)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    real_ids = {}
    with subprocess.Popen(["bash"], env=memctl.env, cwd=home, encoding="utf-8", **pipes) as shell:
        try:
            for typed, shown in examples(page):
                typed = RANDOM.sub(lambda found: real_ids.get(found[0], found[0]), typed)
                shell.stdin.write(f"{{ {typed} }} </dev/null; last=$?; echo {DONE}; (exit $last)\n")
                shell.stdin.flush()
                printed = ""
                while not printed.endswith(f"{DONE}\n"):
                    printed += shell.stdout.readline() or f"{DONE}\n"
                printed = printed.removesuffix(f"{DONE}\n")
                # A page may leave lines out, but not an error.
                assert not gist(shown) - gist(printed), f"$ {typed}{printed}"
                assert ("error:" in printed) == ("error:" in shown), f"$ {typed}{printed}"
                learn_ids(shown, printed, real_ids)
        finally:
            memctl.run("daemon", "stop")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}
