from pathlib import Path

import pytest

from tests.screen import screen_with

SCRIPTS = Path(__file__).parent.parent / "completions"
SHELLS = {
    "bash": (["bash", "--norc"], f"source {SCRIPTS}/memctl.bash"),
    "zsh": (["zsh", "-f"], f"autoload -U compinit; compinit -D -u; source {SCRIPTS}/_memctl"),
    "fish": (["fish", "--no-config", "--private"], f"source {SCRIPTS}/memctl.fish"),
}


def completed(memctl, line):
    words = line.split(" ")
    asking = {"_MEMCTL_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(len(words) - 1)}
    result = memctl.using(**asking).process()
    assert (result.code, result.err) == (0, "")
    return result.out.splitlines()


@pytest.mark.parametrize("shell", SHELLS)
def test_real_shells_complete_commands_heads_tags_versions_and_ids(offline, shell):
    offline.run("head", "new", "work $(notes)")
    offline.run("head", "new", "product")
    for n in range(3):
        offline.remember(f"Note {n}", "--head", "product")
    offline.run("tag", "release-1", "product")
    memory = offline.remember("Lunch is at one")
    command, setup = SHELLS[shell]
    with screen_with(offline, *command) as screen:
        screen.type(f"{setup}; echo re''ady\n")
        screen.shows("ready")
        for typed, wanted in {
            "memctl rollb": "memctl rollback",
            "memctl switch wo": r"memctl switch work\ \$\(notes\)",
            "memctl log rel": "memctl log release-1",
            "memctl diff product@v3 product@": "product@v",
            "memctl diff product@v2 prod": "memctl diff product@v2 product",
            f"memctl show {memory[:2]}": f"memctl show {memory[:8]}",
        }.items():
            screen.press("C-u", "C-l")
            screen.type(typed)
            screen.press("Tab")
            screen.shows(typed + "v" if typed.endswith("@") else wanted)


def test_the_resident_process_completes_the_same(memctl):
    memctl.remember("Lunch is at one")
    warm = memctl.using(MEMCTL_NO_DAEMON="0")
    try:
        assert completed(warm, "memctl rollback main@") == ["plain,main@v1", "plain,main@v0"]
        assert completed(warm, "memctl config get recall.k") == ["plain,recall.k"]
        assert warm.json("daemon", "status")["requests"] == 1
    finally:
        warm.run("daemon", "stop")


def test_completion_is_silent_about_a_store_that_it_cannot_open(offline):
    offline.remember("Lunch is at one")
    (offline.home / "key").unlink()
    assert completed(offline, "memctl show ") == []


def test_long_output_is_paged_and_short_output_is_not(offline):
    offline.load([f"Note number {n}" for n in range(100)])
    with screen_with(offline.using(PAGER="sed s/^/paged:/"), "bash", "--norc") as screen:
        screen.type("memctl list --limit 3; echo fini''shed\n")
        screen.shows("finished")
        assert "Note number" in screen.text() and "paged:" not in screen.text()
        screen.type("memctl list\n")
        screen.shows("paged:")
