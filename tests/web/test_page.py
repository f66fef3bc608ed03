"""The web page in headless Chromium. One module, so that one browser serves all its tests."""

import json
import re
import sys

from playwright.sync_api import expect

from tests.browser import new_page, sign_in
from tests.driver import eventually
from tests.web import sample

SCREENS = ("timeline", "versions", "entities", "pages", "review", "checkpoints", "transfer", "settings")
MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"


def visit(page, screen):
    page.click(f"nav a[href^='#/{screen}']")
    page.wait_for_selector(f"main[data-screen={screen}]:not([aria-busy])")


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).first.click()


def confirm(page, name):
    press(page.locator(".ask"), name)
    expect(page.locator(".ask")).to_have_count(0)


def expect_rows(page, *texts):
    expect(page.locator(".memory .prose")).to_have_text(list(texts))


def test_serve_open_gives_the_browser_a_link_that_works_once(browser, memctl, tmp_path):
    memctl.remember("Deploys freeze on Fridays")
    opened, script = tmp_path / "opened", tmp_path / "browser.py"
    script.write_text(f"import sys; open({str(opened)!r}, 'w').write(sys.argv[1])", encoding="utf-8")
    opening = memctl.using(BROWSER=f"{sys.executable} {script} %s")
    with opening.start("serve", "--open", "--port", "0") as server:
        try:
            link = eventually(lambda: opened.exists() and opened.read_text(encoding="utf-8"))
            with new_page(browser) as first, new_page(browser) as second:
                first.goto(link)
                expect_rows(first, "Deploys freeze on Fridays")
                assert "code" not in first.url
                first.reload()
                expect_rows(first, "Deploys freeze on Fridays")
                second.goto(link)
                expect(second.get_by_role("alert")).to_contain_text("has been used")
                server.kill()
                server.wait()
                first.get_by_role("searchbox").fill("deploys")
                expect(first.get_by_role("alert")).to_contain_text("did not answer")
        finally:
            server.kill()


def test_a_token_shows_only_its_own_part_and_what_it_may_do(page, served, memctl):
    memctl.load([{"text": "Likes tea", "user": "ada"}, {"text": "Likes coffee", "user": "bob"}])
    page.goto(served.url)
    page.get_by_label("Token").fill("wrong")
    press(page, "Sign in")
    expect(page.get_by_role("alert")).to_be_visible()
    page.get_by_label("Token").fill(served.token(write=False, user="ada"))
    press(page, "Sign in")
    expect_rows(page, "Likes tea")
    expect(page.locator("main button")).to_have_count(0)
    allowed = [each for each in SCREENS if each not in ("review", "checkpoints")]
    expect(page.locator("nav a")).to_have_text([each.title() for each in allowed])
    for screen in allowed:
        visit(page, screen)
        expect(page.locator(".failure")).to_have_count(0)
    press(page, "Sign out")
    expect(page.get_by_label("Token")).to_be_visible()


def test_the_timeline_filters_and_grows(page, served, memctl):
    memctl.load({"text": f"Note {n}", "created_at": "2020-01-01"} for n in range(52))
    memctl.load([{"text": "Tagged", "tags": ["ops"]}, {"text": "Said", "session": "chat", "kind": "profile"}])
    served.store.heads.new("产品")
    served.store.on_head("产品").remember("发票每月一日生成")
    sign_in(page, served)
    expect(page.locator(".memory")).to_have_count(50)
    press(page, "Show more")
    expect(page.locator(".memory")).to_have_count(54)
    for label, value, text in (
        ("Tag", "ops", "Tagged"),
        ("Kind", "profile", "Said"),
        ("Session", "chat", "Said"),
    ):
        page.get_by_label(label, exact=True).select_option(value)
        expect_rows(page, text)
        page.get_by_role("link", name="Clear").click()
        expect(page.locator(".memory")).to_have_count(50)
    page.get_by_label("Head").select_option("产品")
    expect_rows(page, "发票每月一日生成")


def test_search_and_a_memory_by_keyboard_alone_and_looking_counts_no_recall(page, served, memctl):
    memctl.load(["Backups are kept for 30 days", "The standup is at 10:00"])
    sign_in(page, served)
    page.keyboard.press("/")
    page.keyboard.type("how long are backups kept")
    page.wait_for_selector(".results[data-query='how long are backups kept']")
    [best, *_] = served.store.browse.search("how long are backups kept")
    expect(page.locator(".score").first).to_have_text(f"{best.score:.2f}")
    expect(page.locator(".why").first).to_contain_text("keywords")
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".statement")).to_contain_text("Backups are kept")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Unpin")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator(".memory .prose").first).to_be_focused()
    assert served.store.usage.stats().recalls == 0


def test_a_memory_is_written_edited_restored_and_forgotten(page, served, memctl):
    sign_in(page, served)
    press(page, "New memory")
    page.get_by_label("Text").fill("Backups are kept for 14 days")
    page.get_by_label("Tags").fill("ops，db")
    confirm(page, "Save")
    page.click(".memory .prose")
    press(page, "Edit")
    [memory] = served.store.memories.list()
    served.store.memories.edit(memory.id, importance=0.9)
    page.get_by_label("Text").fill("  ")
    press(page, "Save")
    expect(page.locator(".ask .failure")).to_contain_text("empty")
    page.get_by_label("Text").fill("Backups are kept for 30 days")
    confirm(page, "Save")
    expect(page.locator(".revisions .prose ins")).to_have_text("30")
    now = served.store.memories.show(memory.id)
    assert (now.importance, set(now.tags)) == (0.9, {"ops", "db"})
    press(page, "Forget")
    expect(page.locator(".statement")).to_contain_text("Forgotten")
    assert memctl.texts() == []
    press(page.locator(".toast", has_text="Forgotten"), "Undo")
    expect_rows(page, "Backups are kept for 30 days")
    expect(page.locator(".revisions li")).to_have_count(5)
    press(page.locator(".revisions li").last, "Restore")
    expect_rows(page, "Backups are kept for 14 days")


def test_a_rollback_does_what_it_showed_or_nothing(page, served, memctl):
    memctl.remember("First")
    memctl.remember("Second")
    sign_in(page, served)
    visit(page, "versions")
    page.locator(".version", has_text="main@v1").click()
    expect(page.locator(".detail .difference.added")).to_contain_text("First")
    press(page, "Roll back to here")
    expect(page.locator(".ask .difference.removed .prose")).to_have_text(["Second"])
    memctl.remember("Third")
    press(page, "Roll back")
    expect(page.locator(".ask .failure")).to_contain_text("is at main@v3")
    confirm(page, "Cancel")
    press(page, "Roll back to here")
    expect(page.locator(".ask .difference.removed .prose")).to_have_text(["Second", "Third"])
    confirm(page, "Roll back")
    assert memctl.texts() == ["First"]


def test_findings_contradictions_and_reviews_are_decided(page, served, memctl):
    sample.fill(memctl, served.store)
    served.store.heads.delete("migration")
    sign_in(page, served)
    visit(page, "review")
    for text, name in (
        ("standup", "Keep this one"),
        ("retro", "Accept"),
        ("Lunch", "Reject"),
        ("lift", "Accept"),
    ):
        waiting = page.locator(".decision", has_text=text, has=page.get_by_role("button", name=name))
        press(waiting, name)
        expect(waiting).to_have_count(0)
    press(page, "Check now")
    expect(page.locator(".toast").last).to_contain_text("findings")
    texts = memctl.texts()
    assert "Lunch was late" in texts and "The standup is at 09:30" not in texts
    assert any("16:00" in each for each in texts)
    press(page.locator(".decision", has_text="lift"), "Revert")
    eventually(lambda: "The lift is out of order this week" in memctl.texts())


def test_a_rewind_returns_memory_and_leaves_files(page, served, memctl):
    memctl.remember("Before")
    notes = memctl.cwd / "notes.txt"
    notes.write_text("one", encoding="utf-8")
    memctl.run("checkpoint", "start")
    notes.write_text("two", encoding="utf-8")
    memctl.remember("After")
    sign_in(page, served)
    visit(page, "checkpoints")
    press(page, "Rewind…")
    expect(page.locator(".ask .difference.removed")).to_contain_text("After")
    confirm(page, "Rewind")
    assert (memctl.texts(), notes.read_text(encoding="utf-8")) == (["Before"], "two")
    press(page.locator(".checkpoint", has_text="start"), "Delete")
    expect(page.locator(".checkpoint .prose")).to_have_text(["Before a rewind"])
    page.get_by_role("link", name="Trash").click()
    press(page, "Restore")
    expect(page.locator(".empty")).to_be_visible()
    assert served.store.checkpoints.show("start").pinned


def test_a_file_goes_up_and_comes_down(page, served, memctl):
    def upload(name, content):
        page.set_input_files("[type=file]", {"name": name, "mimeType": "text/plain", "buffer": content})

    sign_in(page, served)
    visit(page, "transfer")
    upload("broken.jsonl", b'{"text": "One"}\n{"text": ')
    expect(page.get_by_role("alert")).to_contain_text("broken.jsonl")
    upload("notes.csv", "text,tags\r\nŁódź 東京 ✓,trips\r\n".encode("utf-8-sig"))
    expect(page.locator(".ask dd")).to_have_text(["1"])
    assert memctl.texts() == []
    confirm(page, "Import")
    page.get_by_label("Format").select_option("jsonl")
    with page.expect_download() as download:
        press(page, "Download")
    assert download.value.suggested_filename == "main@v1.jsonl"
    assert json.loads(download.value.path().read_bytes())["text"] == "Łódź 東京 ✓"


def test_settings_theme_and_language(page, served):
    sign_in(page, served)
    visit(page, "settings")
    k = page.get_by_label("recall.k")
    for typed, said in (("0", ">= 1"), ("7", "Saved")):
        k.fill(typed)
        k.press("Enter")
        expect(page.locator(".toast").last).to_contain_text(said)
    assert served.store.config.get("recall.k").value == 7
    expect(
        page.locator(".setting", has_text=re.compile(r"llm\.|distiller")).locator("input, select")
    ).to_have_count(0)
    page.get_by_label("Theme").select_option("dark")
    expect(page.locator("html")).to_have_css("background-color", "rgb(19, 22, 23)")
    page.get_by_label("Language").select_option("zh")
    page.reload()
    expect(page.locator("h1")).to_have_text("设置")


def test_pages_are_compiled_and_written_and_entities_lead_to_memories(page, served, memctl):
    memctl.remember("Billing stores *invoices* in Postgres", "--tag", "money")
    sign_in(page, served)
    visit(page, "pages")
    press(page, "Compile")
    expect(page.locator(".markdown li")).to_contain_text("stores *invoices* in")
    page.click(".citation")
    page.locator(".drawer").get_by_role("link", name="Postgres").click()
    expect(page.locator(".picture .matched")).to_contain_text("Postgres")
    expect_rows(page, "Billing stores *invoices* in Postgres")
    visit(page, "pages")
    press(page, "New page")
    page.get_by_label("Title").fill("On call")
    page.get_by_label("Text, in Markdown").fill("Ring **twice**")
    confirm(page, "Save")
    expect(page.locator(".markdown strong")).to_have_text("twice")


def test_markup_stays_text_on_every_screen_and_fits_a_phone(page, served, memctl):
    store, text = served.store, f"{MARKUP} Billing {'w' * 200}"
    turn = store.sessions.append(MARKUP, "user", text, speaker=MARKUP)
    labels = {"tags": [MARKUP], "kind": MARKUP, "source": MARKUP, "session": MARKUP, "meta": {MARKUP: MARKUP}}
    memctl.load(
        [{"text": text, "cites": [turn.citation], **labels}, {"text": MARKUP, "expires_at": "2020-01-01"}]
    )
    store.graph.edge(MARKUP, "Billing")
    store.pages.edit("a", f"{MARKUP}\n\n[x](javascript:alert(3)) ![y](x.png)", title=MARKUP)
    store.checkpoints.take()
    store.sleep.run()
    page.set_viewport_size({"width": 340, "height": 700})
    sign_in(page, served)

    def check(shows_it):
        if shows_it:
            expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("body :is(script, img:not(.brand img), [href^=javascript])")).to_have_count(0)
        assert page.evaluate(
            "[...document.querySelectorAll('html, article')].every(e => e.scrollWidth <= e.clientWidth)"
        )

    for screen in SCREENS:
        visit(page, screen)
        check(screen not in ("transfer", "settings"))
    visit(page, "timeline")
    page.get_by_role("searchbox").fill(MARKUP)
    page.click(".hits .prose")
    expect(page.locator(".drawer blockquote .prose")).to_have_text(text)
    check(True)
