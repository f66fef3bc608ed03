import asyncio
import threading

import pytest

from memctl.api.mounts import Mounts
from tests.console.sitting import at_console, driven


@pytest.fixture
def memctl(memctl):
    """The heads are listed as home, main, work."""
    memctl.remember("Prefers metric units")
    for head in ("home", "work"):
        memctl.run("head", "new", head)
    memctl.remember("Deploys freeze on Fridays", "--head", "work")
    return memctl


def mounted(memctl, *flags):
    return [
        each["version"] if each["pinned"] else each["head"]
        for each in memctl.json("status", *flags)["mounts"]
    ]


def heads(memctl):
    return [head["name"] for head in memctl.json("head", "list")["heads"]]


@driven
async def test_two_heads_take_three_keys_and_one_undo(memctl):
    async with at_console(memctl) as person:
        assert person.line(" main ") == "▌ [ ] main v1 1 read by default writes"
        await person.press("space", "down", "space")
        assert "+ to mount" in person.line(" work ") and mounted(memctl) == []
        await person.press("enter")
        assert mounted(memctl) == ["main", "work"]
        assert person.line("[x] work") == "▌ [x] work v1 1 ○ pending"
        with memctl.open() as store:
            assert store.operations.log(limit=1)[0].via == "console"
        await person.press("u")
        assert mounted(memctl) == [] and "Undid mount" in person.text
        await person.press("U")
        assert mounted(memctl) == ["main", "work"]


@driven
async def test_applying_in_a_project_keeps_the_inherited_pin_and_leaves_the_users_list(memctl, tmp_path):
    memctl.run("mount", "main", "work@v1")
    project = memctl.using(cwd=tmp_path / "project")
    (project.cwd / ".git").mkdir()
    (project.cwd / ".git/HEAD").write_text("ref: refs/heads/main\n", encoding="utf-8")
    async with at_console(project) as person:
        assert "pending @v1" in person.line("[x] work")
        await person.press("space", "up", "space", "enter")
        assert "Writes go to main, which is not mounted." in person.text
    assert (mounted(project), mounted(memctl)) == (["work@v1", "home"], ["main", "work@v1"])


@driven
async def test_a_sessions_mounts_are_its_own_and_escape_discards(memctl):
    async with at_console(memctl, session="chat") as person:
        await person.press("space", "escape", "down", "space", "enter")
    assert (mounted(memctl, "--session", "chat"), mounted(memctl)) == (["work"], [])


@driven
async def test_others_changes_appear_and_ticks_survive_them(memctl):
    memctl.run("mount", "home")
    async with at_console(memctl) as person:
        await person.press("space")
        memctl.run("head", "delete", "home")
        async with asyncio.timeout(60):
            while "stale" not in person.text:
                await person.pilot.pause(0.2)
        assert person.line("to mount").startswith("▌ [x] main")
        await person.press("end", "h")
        assert "This head was deleted" in person.text
        await person.press("space", "enter")
    assert mounted(memctl) == ["main"]


@driven
async def test_a_name_clash_keeps_what_was_typed(memctl):
    async with at_console(memctl) as person:
        await person.press("n", *"WORK", "enter")
        assert "already a head named 'work'" in person.text and person.line("WORK")
        await person.press("2", "enter")
        assert person.line("WORK2").startswith("▌")
        await person.press("e")
        await person.type("home")
        await person.press("enter")
        assert "already a head named 'home'" in person.text
        await person.type("页")
        await person.press("enter")
    assert heads(memctl) == ["home", "home页", "main", "work"]


@driven
async def test_the_current_head_and_automatic_targets_are_shown_and_changed(memctl):
    async with at_console(memctl) as person:
        await person.press("a", "down", "a", "w")
        assert person.line("[ ] work").endswith("writes + intake")
        await person.press("up", "a")
        memctl.run("session", "add", "chat", "We deploy on Tuesdays")
        await person.press("b")
        assert "intake into work" in person.line("queued")
    with memctl.open() as store:
        assert (store.as_caller(cwd=str(memctl.cwd)).intake.auto().targets) == ["work"]
    assert memctl.json("status")["head"] == "work"


@pytest.mark.parametrize(
    ("env", "options", "moves"),
    [
        ({}, {}, True),
        ({"NO_COLOR": "1"}, {}, False),
        ({"MEMCTL_REDUCE_MOTION": "1"}, {}, False),
        ({}, {"reduce_motion": True}, False),
    ],
)
@driven
async def test_only_a_verified_mount_moves_and_only_if_motion_is_wanted(memctl, env, options, moves):
    memctl.run("mount", "main")
    memctl.run("recall", "units")
    memctl.run("mount", "work")
    async with at_console(memctl.using(**{"NO_COLOR": "", **env}), **options) as person:
        looks = {"● verified": set(), "○ pending": set()}
        for _ in range(4):
            person.app.home._next_frame()
            await person.pilot.pause()
            for state, seen in looks.items():
                seen.add(next(tuple(strip) for strip in person.strips() if state in strip.text))
    assert (len(looks["● verified"]) > 1, len(looks["○ pending"])) == (moves, 1)


@driven
async def test_read_only_mode_refuses_and_keeps_the_ticks(memctl):
    async with at_console(memctl.using(MEMCTL_READ_ONLY="1")) as person:
        await person.press("space", "enter")
        assert "read-only mode" in person.text and "+ to mount" in person.text
    assert mounted(memctl) == []


@driven
async def test_keys_work_during_a_slow_write_and_quitting_finishes_it(memctl, monkeypatch):
    release, change = threading.Event(), Mounts.change
    monkeypatch.setattr(Mounts, "change", lambda *each, **named: release.wait(60) and change(*each, **named))
    async with at_console(memctl) as person:
        await person.pilot.press("space", "enter", "down")
        await person.pilot.pause()
        assert "Working…" in person.text and person.line(" work ").startswith("▌")
        await person.pilot.press("q")
        release.set()
    assert mounted(memctl) == ["main"]


@driven
async def test_a_long_list_scrolls_to_the_head_that_was_named(memctl):
    with memctl.open() as store:
        for n in range(30):
            store.heads.new(f"notes-{n:02}")
    async with at_console(memctl.using(MEMCTL_HEAD="work")) as person:
        assert person.line("[ ] work").startswith("▌") and person.line("Memories")
        await person.press("home")
        assert person.line("[ ] home").startswith("▌")


@pytest.mark.sqlite_only
@driven
async def test_every_screen_opens_on_no_store_and_creates_none(other):
    async with at_console(other) as person:
        assert "memctl remember" in person.text
        wanted = {
            "h": "No versions yet",
            "slash": "No memories here",
            "i": "No sessions yet",
            "b": "Nothing has",
        }
        for key, text in wanted.items():
            await person.press(key, "down", "enter")
            assert text in person.text
            await person.press("escape")
        await person.press("u")
        assert "no operation left to undo" in person.text
    assert not other.home.exists()
