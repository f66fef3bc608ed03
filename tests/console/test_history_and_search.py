import threading

from memctl.api.search import Search
from memctl.storage import revisions
from tests.console.sitting import at_console, driven


@driven
async def test_history_shows_word_diffs_and_rolls_back_after_a_preview(memctl):
    standup = memctl.remember("Standup is at 09:00")
    memctl.run("edit", standup, "Standup is at 10:30")
    memctl.remember("Invoices go out on the 3rd")
    async with at_console(memctl) as person:
        await person.press("h")
        assert person.line("v1 ") == "v1 just now +1 remember Standup is at 09:00"
        await person.press("down")
        assert "~ Standup is at [-09:00-]{+10:30+}" in person.text
        await person.press("down", "r")
        assert "- Invoices go out on the 3rd" in person.text
        await person.press("escape")
        assert len(memctl.texts()) == 2
        await person.press("r", "enter")
        assert memctl.texts() == ["Standup is at 09:00"] and "Now at main@v4" in person.text
        await person.press("u")
    assert len(memctl.texts()) == 2


@driven
async def test_roll_back_and_mount_keeps_what_was_read_and_is_one_undo(memctl):
    memctl.run("head", "new", "work")
    memctl.remember("Deploys freeze on Fridays", "--head", "work")
    memctl.remember("Deploys never freeze", "--head", "work")
    async with at_console(memctl) as person:
        await person.press("down", "h", "down", "m", "enter")
        assert [each["version"] for each in memctl.json("status")["mounts"]] == ["main@v0", "work@v3"]
        assert memctl.texts() == ["Deploys freeze on Fridays"]
        await person.press("u")
    assert memctl.json("status")["mounts"] == [] and len(memctl.texts("--head", "work")) == 2


@driven
async def test_a_write_after_the_preview_is_not_rolled_back_unseen(memctl):
    memctl.remember("Standup is at 09:00")
    memctl.remember("Invoices go out on the 3rd")
    async with at_console(memctl) as person:
        await person.press("h", "down", "r")
        memctl.remember("Deploys freeze on Fridays")
        await person.press("enter")
        assert "the head is at main@v3" in person.text and person.line("▌ v3")
    assert len(memctl.texts()) == 3


@driven
async def test_older_versions_and_large_diffs_are_read_when_asked_for(memctl, monkeypatch):
    monkeypatch.setattr("memctl.console.pages.history._AT_ONCE", 4)
    monkeypatch.setattr("memctl.console.pages.history._LOADED_UNASKED", 2)
    memctl.load(["Red", "Green", "Blue"])
    for n in range(6):
        memctl.remember(f"Note {n}")
    async with at_console(memctl) as person:
        await person.press("h", "end", "end", "end")
        assert [each.version for each in person.app.screen.rows.items] == [f"main@v{7 - n}" for n in range(7)]
        assert "3 changes. Enter shows them." in person.text
        await person.press("enter")
        assert "+ Green" in person.text


@driven
async def test_search_follows_typing_reads_the_mounts_and_counts_no_usage(memctl):
    deploys = memctl.remember("周五不要部署api服务")
    memctl.remember("Invoices go out on the 3rd")
    memctl.run("head", "new", "work")
    memctl.remember("Invoices are paid in euros", "--head", "work")
    before = memctl.json("stats", deploys)
    async with at_console(memctl) as person:
        await person.press("down", "slash")
        assert person.line("▌").endswith("on the 3rd") and person.line("周五")
        await person.press(*"部署")
        assert person.line("▌").endswith("main 周五不要部署api服务") and "Why: keywords" in person.text
        await person.press("ctrl+u")
        await person.type("invoices")
        assert person.line("▌").endswith("on the 3rd") and "euros" not in person.text
        await person.press("tab")
        assert person.line("▌").endswith("work Invoices are paid in euros")
    assert memctl.json("stats", deploys) == before


@driven
async def test_typing_goes_on_during_a_slow_search_and_only_the_last_query_follows(memctl, monkeypatch):
    memctl.remember("Deploys freeze on Fridays")
    started, release, asked, recall_each = threading.Event(), threading.Event(), [], Search.recall_each

    def slow(search, queries, options):
        asked.extend(queries)
        started.set()
        release.wait(60)
        return recall_each(search, queries, options)

    monkeypatch.setattr(Search, "recall_each", slow)
    async with at_console(memctl) as person:
        await person.press("slash")
        await person.pilot.press("f")
        assert started.wait(60)
        await person.pilot.press(*"reeze")
        await person.pilot.pause()
        assert person.line("│ freeze") and "Searching…" in person.text
        release.set()
        await person.settle()
        assert asked == ["f", "freeze"] and "hits: 1" in person.text


@driven
async def test_a_search_that_broke_does_not_look_like_one_that_found_nothing(memctl):
    memctl.remember("Deploys freeze on Fridays")
    async with at_console(memctl) as person:
        await person.press("slash")
        await person.type("x" * 65537)
        assert "The search failed." in person.text and "Deploys" not in person.text


@driven
async def test_search_without_a_model_says_so(offline):
    offline.remember("Deploys freeze on Fridays")
    async with at_console(offline) as person:
        await person.press("slash")
        await person.type("freeze")
        assert "hits: 1" in person.text and "Searching by keywords alone" in person.text


@driven
async def test_opening_the_search_reads_only_what_it_lists(offline, monkeypatch):
    """The memories of one import share a time, and ordering by time would read them all."""
    offline.load([f"Note {n}" for n in range(300)])
    decoded, decode = [], revisions.decode_item
    monkeypatch.setattr("memctl.console.pages.heads._RELOAD_SECONDS", 3600)
    async with at_console(offline) as person:
        monkeypatch.setattr(revisions, "decode_item", lambda *each: decoded.append(each) or decode(*each))
        await person.press("slash")
        assert len(decoded) == len(person.app.screen.rows.items) == 20
