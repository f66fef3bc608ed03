import pytest
from markdown_it import MarkdownIt

from tests.sessions.transcripts import everything_stored

INVOICES, REFUNDS = "Invoices go out on the 3rd", "Refunds take five days"


@pytest.fixture
def invoices(memctl):
    memory_id = memctl.remember(INVOICES, "--tag", "Billing")
    memctl.run("page", "build")
    return memory_id


def text(memctl, *flags):
    return memctl.json("page", "show", "billing", *flags)["text"]


def slugs(memctl):
    return [page["slug"] for page in memctl.json("page", "list")["pages"]]


def test_tags_and_main_entities_get_pages_that_cite(memctl, invoices):
    memctl.load([*(f"Job {n} reads from Kafka" for n in range(3)), "One job reads from Redis"])
    version = memctl.json("page", "build")["version"]
    assert slugs(memctl) == ["billing", "kafka"]
    page = memctl.json("page", "show", "Billing")
    assert (page["title"], page["derived_from"]) == ("Billing", [invoices])
    assert INVOICES in page["text"] and invoices in page["text"]
    assert memctl.json("page", "build")["version"] == version


def test_a_rebuild_keeps_what_a_person_wrote_wherever_it_stands(memctl, invoices):
    memctl.remember("Receipts are kept a year", "--tag", "billing")
    memctl.run("page", "build")
    edited = f"Ask Finance first.\n\n{text(memctl)}\n- my own point\n\n## Notes\n\nMore.".replace(
        "a year", "for ever"
    )
    memctl.run("page", "edit", "billing", "-", stdin=edited)
    memctl.remember(REFUNDS, "--tag", "billing")
    memctl.run("forget", invoices)
    version = memctl.json("page", "build")["version"]
    rebuilt = text(memctl)
    assert rebuilt.startswith("Ask Finance first.\n\n## Facts") and rebuilt.endswith("## Notes\n\nMore.")
    assert (
        all(each in rebuilt for each in (REFUNDS, "for ever", "- my own point")) and INVOICES not in rebuilt
    )
    assert memctl.json("page", "build")["version"] == version


def test_a_forgotten_memory_leaves_its_page_at_once_and_the_log_keeps_it(memctl, invoices):
    memctl.run("forget", invoices)
    assert text(memctl) == ""
    memctl.run("page", "build")
    assert slugs(memctl) == []
    log = memctl.json("page", "log", "billing")["versions"]
    assert [entry["version"] for entry in log] == ["main@v4", "main@v2"]
    assert INVOICES in text(memctl, "--at", "v2")


def test_users_and_sessions_do_not_leak_into_a_shared_page(memctl, invoices):
    memctl.remember(REFUNDS, "--tag", "billing", "--user", "one")
    memctl.remember("A private note", "--tag", "billing", "--session", "a", "--scope", "session")
    memctl.run("page", "build")
    assert slugs(memctl) == ["billing", "billing@one"]
    assert memctl.json("page", "show", "billing")["derived_from"] == [invoices]


def test_memory_text_stays_text(memctl):
    memctl.remember("<script>x</script>\n# Heading\n[link](https://example.com)", "--tag", "billing")
    memctl.run("page", "build")
    html = MarkdownIt().render(text(memctl))
    assert not any(tag in html for tag in ("<script", "<h1", "<a "))


def test_purge_takes_the_line_and_leaves_the_persons_notes(memctl, invoices):
    secret = memctl.remember("The code is *zebra-4417*", "--tag", "billing")
    memctl.run("page", "build")
    memctl.run("page", "edit", "billing", "Ask Finance first.", "--append")
    memctl.run("purge", secret, "--yes")
    assert "zebra" not in everything_stored(memctl)
    memctl.run("page", "build")
    assert text(memctl).endswith(f"`{invoices}`)\n\nAsk Finance first.") and "purged" not in text(memctl)


def test_a_page_survives_a_bundle_and_can_be_rebuilt_there(memctl, other, invoices):
    memctl.run("export", "bundle")
    assert INVOICES in (memctl.cwd / "bundle/pages/billing.md").read_text(encoding="utf-8")
    other.run("import", memctl.cwd / "bundle")
    other.run("edit", invoices, REFUNDS)
    other.run("page", "build")
    assert REFUNDS in text(other) and INVOICES not in text(other)


def test_bad_pages_are_refused(memctl):
    memctl.fails(3, "page", "show", "absent")
    memctl.fails(3, "page", "edit", "absent", "--title", "New")
    memctl.fails(5, "page", "edit", "ops", "DB_PASSWORD=plum-otter-91")
    memctl.fails(5, "page", "edit", "ops", "-", stdin="x" * (4 * 2**20 + 1))
