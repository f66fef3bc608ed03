"""Repeating a write is harmless, and an ID names one memory."""

import pytest


def status(memctl, *arguments):
    return memctl.json("remember", *arguments)["status"]


def test_the_same_text_again_makes_no_version(memctl):
    first = memctl.json("remember", "Deploys freeze on Fridays", "--tag", "Ops")
    for flags in ([], ["--tag", "ops"], ["--created-at", "2020-01-01"]):
        assert memctl.json("remember", "Deploys freeze on Fridays", *flags) == first | {"status": "unchanged"}
    assert status(memctl, "Deploys freeze on Fridays", "--tag", "ci") == "updated"
    assert memctl.json("show", first["id"])["tags"] == ["Ops", "ci"]


@pytest.mark.parametrize("flag", ["--user", "--agent", "--source", "--session"])
def test_the_same_text_from_elsewhere_is_another_memory(memctl, flag):
    said = [status(memctl, "Likes tea", *flags) for flags in ([], [flag, "x"], [flag, "y"], [flag, "x"])]
    assert said == ["created", "created", "created", "unchanged"]


def test_an_external_id_updates_and_keeps_what_is_not_given(memctl):
    first = memctl.remember("Standup is at 09:00", "--external-id", "standup", "--importance", 0.9, "--pin")
    before = memctl.json("show", first)
    assert status(memctl, "Standup is at 10:30", "--external-id", "standup") == "updated"
    assert memctl.json("show", first) == before | {"text": "Standup is at 10:30"}
    assert memctl.json("show", "standup", "--at", "v1") == before


def test_an_external_id_belongs_to_its_user_and_is_refused_when_ambiguous(memctl):
    ids = [memctl.remember(f"{user} likes tea", "--external-id", "drink", "--user", user) for user in "ab"]
    for command in (["show"], ["forget"], ["pin"], ["blame"]):
        error = memctl.fails(2, *command, "drink")
        assert all(each in error for each in ids)


def test_an_id_is_found_by_a_unique_prefix(memctl):
    memctl.load([{"id": "abcd0001", "text": "One"}, {"id": "abcd0102", "text": "Two"}])
    assert memctl.json("show", "ABCD01")["text"] == "Two"
    memctl.fails(2, "show", "abcd")
    for absent in ("", "abc", "abc%", "edge", "abcd00011"):
        memctl.fails(3, "show", absent)


def test_forgotten_expired_and_superseded_text_can_be_remembered_again(memctl):
    memctl.run("forget", memctl.remember("Forgotten"))
    memctl.load([{"text": "Expired", "expires_at": "2020-01-01T00:00:00Z"}])
    memctl.remember("Newer", "--supersedes", memctl.remember("Superseded"))
    assert memctl.texts() == ["Newer"]
    for text in ("Forgotten", "Expired", "Superseded"):
        memctl.remember(text)
    assert memctl.texts() == ["Expired", "Forgotten", "Newer", "Superseded"]
    memctl.run("fsck")


def test_equal_opening_words_are_two_memories(memctl):
    opening = "The deployment checklist says " * 20
    assert memctl.remember(f"{opening} one") != memctl.remember(f"{opening} two")


def test_text_is_stored_exactly_and_shown_escaped(memctl):
    text = "Łódź 東京 ✓ [bold]x[/bold] \x1b[31m\x00\r\nsecond\u2028line"
    memory_id = memctl.json("remember", "-", stdin=f"{text}\n")["id"]
    assert memctl.json("show", memory_id)["text"] == text
    for command in (["show", memory_id], ["list"], ["blame", memory_id], ["forget", memory_id]):
        out = memctl.run(*command).out
        assert "[bold]x" in out and not set("\x1b\x00\r\u2028") & set(out)


def test_times_carry_the_users_offset(memctl):
    west = memctl.using(TZ="America/Phoenix")
    memory_id = west.remember("Late", "--created-at", "2026-03-01 23:30")
    assert west.json("show", memory_id)["created_at"] == "2026-03-01T23:30:00-07:00"
    day = ["--since", "2026-03-01", "--until", "2026-03-01"]
    assert (west.texts(*day), memctl.texts(*day)) == (["Late"], [])


@pytest.mark.parametrize(
    ("code", "arguments"),
    [
        (5, [" \n"]),
        (5, ["x" * 65537]),
        (5, ["\udcff"]),
        (5, ["DB_PASSWORD=plum-otter-91"]),
        (5, ["Fact", "--tag", "\udcff"]),
        (5, ["Fact", "--session", "\udcff"]),
        (5, ["Fact", "--importance", "1.5"]),
        (5, ["Fact", "--importance", "nan"]),
        (5, ["Fact", "--scope", "session"]),
        (5, ["Fact", "--ttl", "soon"]),
        (5, ["Fact", "--created-at", "whenever"]),
        (3, ["Fact", "--supersedes", "nothing"]),
        (3, ["Fact", "--head", "nowhere"]),
        (4, ["Fact", "--expect", "v7"]),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_bad_input_to_remember_and_edit_changes_nothing(memctl, code, arguments):
    memory_id = memctl.remember("Kept")
    memctl.fails(code, "remember", *arguments)
    memctl.fails(code, "edit", memory_id, *arguments)
    assert memctl.json("status")["version"] == "main@v1"
