import json
import tracemalloc
from datetime import UTC, datetime
from io import BytesIO

import pytest

from memctl.bundle.checked_input import CheckedInput
from memctl.bundle.formats.recognise import read_file
from memctl.bundle.spool import Spool
from memctl.model import limits

GOOD = '{"text": "Standup is at nine"}\n'


def counts(result):
    return [result[name] for name in ("created", "updated", "unchanged")]


def turns(memctl):
    return [each["text"] for each in sorted(memctl.json("list")["memories"], key=lambda each: each["turn"])]


def test_a_file_is_one_version_and_importing_it_again_changes_nothing(memctl):
    lines = ["Standup is at nine", {"text": "Ada likes tea", "tags": ["people"]}]
    first, second = memctl.load(lines), memctl.load(lines)
    assert (counts(first), first["version"]) == ([2, 0, 0], "main@v1")
    assert (counts(second), second["version"]) == ([0, 0, 2], "main@v1")


def test_an_update_keeps_the_fields_that_it_does_not_give(memctl):
    memctl.load([{"text": "Nine", "external_id": "standup", "importance": 0.9, "user": "ada"}])
    again = [{"text": "Ten", "external_id": "standup", "user": user} for user in ("ada", "bob")]
    assert counts(memctl.load(again)) == [1, 1, 0]
    [own] = memctl.json("list", "--user", "ada")["memories"]
    assert (own["text"], own["importance"]) == ("Ten", 0.9)


def test_the_last_of_two_lines_for_one_memory_wins_every_time(memctl):
    lines = [{"text": text, "external_id": "standup"} for text in ("Nine", "Ten")]
    assert memctl.load(lines)["version"] == memctl.load(lines)["version"]
    assert memctl.texts() == ["Ten"]


def test_a_dry_run_creates_no_store(memctl):
    assert memctl.load(["Standup is at nine"], "--dry-run")["created"] == 1
    assert not list(memctl.home.rglob("key"))


def test_expect_and_read_only_mode_refuse(memctl):
    memctl.load(["One"])
    memctl.fails(4, "import", "-", "--expect", "v0", stdin=GOOD)
    memctl.using(MEMCTL_READ_ONLY="1").fails(6, "import", "-", stdin=GOOD)
    memctl.fails(3, "import", "absent.jsonl")
    assert memctl.texts() == ["One"]


def test_turns_keep_their_order_and_a_grown_file_adds_only_its_new_ones(memctl):
    said = ["Shall we ship?", "ok", "And the docs?", "ok", "Done"]
    memctl.load([{"text": text, "session": "s"} for text in said[:4]])
    assert counts(memctl.load([{"text": text, "session": "s"} for text in said])) == [1, 0, 4]
    assert turns(memctl) == said


def test_a_second_file_continues_a_session(memctl):
    parts = ["Shall we ship?", "ok", "Which day?"], ["Tuesday", "ok", "See you"]
    for part in parts:
        memctl.load([{"text": text, "session": "s"} for text in part])
    assert turns(memctl) == [*parts[0], *parts[1]]


def test_a_link_may_name_a_later_line_by_its_external_id(memctl):
    memctl.load([{"text": "Ten", "supersedes": ["old"]}, {"text": "Nine", "external_id": "old"}])
    assert memctl.texts() == ["Ten"]


def test_a_forgotten_memory_stays_out_until_it_is_asked_for(memctl):
    memctl.load(["Standup is at nine"])
    memctl.run("forget", "--all", "--yes")
    assert "--revive" in memctl.run("import", "-", stdin=GOOD).err
    assert memctl.texts() == []
    memctl.run("import", "-", "--revive", stdin=GOOD)
    assert memctl.texts() == ["Standup is at nine"]


@pytest.mark.parametrize("name", [{}, {"id": "abcd1234"}, {"external_id": "standup"}])
def test_an_old_file_does_not_erase_newer_work(memctl, name):
    old = [{"text": "Standup is at nine", **name}]
    memctl.load(old)
    memctl.run("edit", memctl.json("list")["memories"][0]["id"], "Standup is at ten")
    memctl.remember("Ada likes tea")
    assert memctl.load(old)["skipped"] == 1
    assert memctl.texts() == ["Ada likes tea", "Standup is at ten"]
    memctl.load(old, "--overwrite")
    assert memctl.texts() == ["Ada likes tea", "Standup is at nine"]


def test_text_is_stored_exactly(memctl):
    texts = ["a\u2028b", "---\nno: yes", "<b>x</b>", "Łódź 東京 ✓ 👨‍🔧", " padded "]
    memctl.run("import", "-", stdin="\n".join(json.dumps({"text": t}, ensure_ascii=False) for t in texts))
    assert memctl.texts() == sorted(texts)


BAD_LINES = {
    "cut short": (b'{"text": "x', "not a JSON object"),
    "no text": (b'{"kind": "fact"}', "no `text`"),
    "blank text": (b'{"text": " "}', "empty"),
    "text of the wrong type": (b'{"text": 5}', "Expected `str`"),
    "off the scale": (b'{"text": "x", "importance": 11}', "off the scale"),
    "on neither scale": (b'{"text": "x", "importance": 1.5}', "off the scale"),
    "no such day": (b'{"text": "x", "created_at": "2024-02-30"}', "not a date"),
    "either order": (b'{"text": "x", "created_at": "01/02/2024"}', "day or the month first"),
    "marker": (b"<<<<<<< HEAD", "conflict marker"),
    "fence": (b"```", "code fence"),
    "code page": (b'{"text": "caf\xe9"}', "UTF-8"),
    "half a surrogate pair": (b'{"text": "\\ud83d"}', "not a JSON object"),
    "long text": (b'{"text": "%s"}' % (b"x" * (limits.TEXT_BYTES + 1)), "64 KiB"),
    "long line": (b'{"text": "x", "a": "%s"}' % (b"x" * limits.MEMORIES_LINE_BYTES), "8 MiB"),
    "deep": (b'{"text": "x", "meta": {"a": %s}}' % (b"[" * 70 + b"]" * 70), "64 levels"),
    "very deep": (b'{"text": "x", "a": %s}' % (b"[" * 100_000), "64 levels"),
}


@pytest.mark.parametrize("case", BAD_LINES)
def test_a_bad_line_is_named_and_nothing_is_imported(memctl, save, case):
    line, cause = BAD_LINES[case]
    error = memctl.fails(5, "import", save("m.jsonl", GOOD.encode() + b"\n" + line + b"\n" + GOOD.encode()))
    assert "m.jsonl:3: " in error and cause in error
    assert memctl.texts() == []


def test_text_at_the_limit_is_taken(memctl):
    assert memctl.load(["é" * (limits.TEXT_BYTES // 2)])["created"] == 1


@pytest.mark.parametrize(("start", "between", "end"), [(b"", b"\n", b""), (b"[", b",", b"]")])
def test_a_large_file_is_streamed(start, between, end):
    lines = (json.dumps({"text": f"{n} " + "word " * 4000}).encode() for n in range(1000))
    file = BytesIO(start + between.join(lines) + end)
    tracemalloc.start()
    with Spool() as spool:
        checked = CheckedInput(read_file(file, "big", lambda _: None), spool, datetime.now(UTC), None)
        assert [int(entry["text"].split()[0]) for _, entry in checked] == list(range(1000))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < file.tell() * 0.6


def test_what_is_set_aside_on_disk_is_encrypted():
    with Spool() as spool:
        for _ in range(300):
            spool.add("zebra-4417 " * 1000)
        spool._file.seek(0)
        written = spool._file.read()
    assert written and b"zebra" not in written
