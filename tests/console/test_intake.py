import json

from tests.console.sitting import at_console, driven
from tests.sessions.test_llm import DEPLOYS, completion

TURNS = ("I prefer tabs over spaces.", "We deploy on Tuesdays.", "ok", "My editor is Helix.")


def converse(memctl):
    for text in TURNS:
        memctl.run("session", "add", "chat", text)


@driven
async def test_a_range_goes_into_several_heads_and_each_result_is_shown(memctl):
    converse(memctl)
    memctl.remember("We deploy on Tuesdays.")
    async with at_console(memctl) as person:
        await person.press("i", "enter", "down", "down", "space", "up", "space")
        assert "Turns 2 to 3" in person.text
        await person.press("enter", "enter")
        assert "Tick at least one head" in person.text
        await person.press("space", "n")
        await person.type("work")
        await person.press("enter", "enter")
        assert person.line("skipped") == "▌ main nothing new 1 skipped"
        assert person.line("completed") == "work completed +1"
        await person.press("down")
        assert "+ We deploy on Tuesdays." in person.text
        await person.press("escape")
        assert person.line("[ ] work") == "[ ] work v1 1"
    assert memctl.texts("--head", "work") == ["We deploy on Tuesdays."]


@driven
async def test_a_large_range_is_asked_about_and_failed_targets_are_retried_or_abandoned(memctl, serve):
    replies, requests = [completion("Not JSON.")], []
    url = serve(lambda request: requests.append(json.loads(request.body)) or replies[-1])
    converse(memctl)
    memctl.run("session", "add", "chat", "and so on " * 100)
    memctl.run("head", "new", "work")
    settings = (
        f'[intake]\ndistiller = "llm"\n[llm]\nurl = "{url}/v1"\nmodel = "small"\nask_above_tokens = 100\n'
    )
    (memctl.home / "config.toml").write_text(settings, encoding="utf-8")
    async with at_console(memctl) as person:
        await person.press("i", "enter", "enter", "space", "down", "space", "enter")
        assert "tokens to 127.0.0.1" in person.text and requests == []
        await person.press("enter")
        assert person.line(" main ") == "▌ main failed" and "not the JSON" in person.text
        replies.append(completion([DEPLOYS]))
        await person.press("r")
        assert person.line(" main ") == "main completed +1 2 tries"
        await person.press("escape", "b")
        row = person.text.splitlines()[2:].index(
            next(x for x in person.text.splitlines() if "chat #1-5" in x)
        )
        await person.pilot.click("Rows", offset=(10, row))
        await person.press("enter", "x")
        assert person.line(" work ") == "▌ work abandoned"
    assert (memctl.texts(), memctl.texts("--head", "work")) == ([DEPLOYS["text"]], [])
