import json
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from memctl.sleep import contradict
from memctl.sleep.run import Run
from memctl.sleep.wording.opposition import opposition

OLD = "2020-01-01T00:00:00+00:00"
FREEZE, FREEZE_AGAIN = "Deploys freeze on Fridays", "deploys  freeze on fridays."


def trivia(text, **fields):
    return {"text": text, "importance": 0.1, "created_at": OLD, **fields}


def days_ago(days):
    return (datetime.now(UTC) - timedelta(days=days)).isoformat()


def sleep(memctl, *flags):
    return memctl.json("cognitive-sleep", *flags)


def found(report):
    return sorted((each["kind"], *each["texts"]) for each in report["findings"])


@pytest.fixture
def cluttered(offline):
    offline.load(
        [
            {"id": "freeze", "text": FREEZE, "created_at": OLD, "tags": ["ops"]},
            {"id": "again", "text": FREEZE_AGAIN, "tags": ["ci"], "importance": 0.9, "source": "chat"},
            trivia("The lobby has a new plant", id="plant"),
            {
                "id": "code",
                "text": "The door code is on a note",
                "created_at": OLD,
                "expires_at": days_ago(1),
            },
            {"id": "three", "text": "Retry 3 times", "created_at": OLD},
            {"id": "eight", "text": "Retry 8 times"},
        ]
    )
    return offline


def number(report, kind):
    return next(each["n"] for each in report["findings"] if each["kind"] == kind)


def test_a_report_changes_nothing_and_apply_makes_one_version(cluttered):
    report = sleep(cluttered)
    assert found(report) == [
        ("contradict", "Retry 8 times", "Retry 3 times"),
        ("expired", "The door code is on a note"),
        ("merge", FREEZE, FREEZE_AGAIN),
        ("stale", "The lobby has a new plant"),
    ]
    assert (report["applied"], report["version"], report["aborted"]) == (False, "main@v1", False)
    applied = sleep(cluttered, "--apply")
    assert (applied["applied"], applied["version"], found(applied)) == (True, "main@v2", found(report))
    assert {each["n"] for each in applied["findings"]} == {each["n"] for each in report["findings"]}
    assert cluttered.texts() == [FREEZE, "Retry 3 times", "Retry 8 times"]
    again = sleep(cluttered, "--apply")
    assert (again["applied"], again["version"], found(again)) == (False, "main@v2", found(report)[:1])
    cluttered.run("fsck")


def test_rollback_restores_the_bundle_byte_for_byte(cluttered):
    def exported(name):
        cluttered.run("export", name)
        folder = cluttered.cwd / name
        return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*.*")}

    cluttered.run("page", "build")
    before = exported("before")
    sleep(cluttered, "--apply")
    assert exported("during") != before
    assert FREEZE_AGAIN not in json.dumps(cluttered.json("page", "list"))
    assert not sleep(cluttered, "--apply")["applied"]
    cluttered.run("rollback")
    assert exported("after") == before
    assert cluttered.json("audit", "--action", "applied")["decisions"] == []


def test_a_merge_keeps_the_fuller_text_and_all_that_was_known(offline):
    offline.load(
        [
            {"id": "cause", "text": "The lease was signed"},
            {
                "id": "short",
                "text": "I live in Lisbon",
                "created_at": OLD,
                "importance": 0.9,
                "tags": ["home"],
            },
            {"id": "long", "text": "I currently live in Lisbon", "tags": ["Me"], "expires_at": days_ago(-9)},
        ]
    )
    offline.run("edit", "short", "--derived-from", "cause", "--source", "chat")
    sleep(offline, "--apply")
    kept = offline.json("show", "long")
    assert (kept["tags"], kept["importance"], kept["expires_at"]) == (["Me", "home"], 0.9, None)
    assert (kept["supersedes"], kept["derived_from"]) == (["short"], ["cause"])
    assert kept["meta"] == {"merged": {"short": {"source": "chat"}}}
    assert offline.recalled("Lisbon") == ["I currently live in Lisbon"]
    assert offline.recalled("Lisbon", "--as-of", "2021-01-01") == ["I live in Lisbon"]
    chain = offline.json("audit", "chain", "short")["chain"]
    assert [(each["id"], each["depth"], each["current"]) for each in chain] == [
        ("long", 0, True),
        ("short", 1, False),
    ]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"user": "ana"}, {"user": "bo"}),
        ({"agent": "planner"}, {}),
        ({"speaker": "Ana"}, {"speaker": "Bo"}),
        ({"scope": "session", "session": "a"}, {"scope": "session", "session": "b"}),
        ({"scope": "session", "session": "a"}, {}),
        ({"captured": True}, {}),
        ({"pinned": True}, {"pinned": True}),
        ({"kind": "episodic", "created_at": OLD}, {"kind": "episodic"}),
    ],
)
def test_the_same_words_in_another_setting_are_not_merged(offline, first, second):
    offline.load([{"text": FREEZE, **first}, {"text": FREEZE_AGAIN, **second}])
    assert found(sleep(offline)) == []


def test_today_means_another_day_on_another_day(offline):
    offline.load([{"text": "The build broke today", "created_at": OLD}, "the build broke today."])
    assert found(sleep(offline)) == []


def test_a_fact_that_was_changed_and_changed_back_stays_the_newest(offline):
    said = {"Standup is at 9am.": 30, "Standup is at 10am": 20, "standup is at 9am": 10}
    offline.load({"text": text, "created_at": days_ago(days)} for text, days in said.items())
    sleep(offline, "--apply")
    assert offline.texts() == ["Standup is at 10am", "standup is at 9am"]


def test_forgetting_a_merged_memory_forgets_its_repeats(cluttered):
    sleep(cluttered, "--apply")
    cluttered.run("forget", "freeze")
    assert cluttered.recalled("deploys") == []


def test_a_repeat_that_is_updated_is_current_again(offline):
    offline.load([{"text": FREEZE, "external_id": "a", "created_at": OLD}])
    offline.load([{"text": FREEZE_AGAIN, "external_id": "b"}])
    sleep(offline, "--apply")
    offline.load([{"text": "Hotfixes go out any day", "external_id": "b"}])
    assert offline.texts() == [FREEZE, "Hotfixes go out any day"]


def test_what_matters_is_never_dropped(offline):
    offline.load(
        [
            {"id": "plain", "text": "Stored with default settings", "created_at": "1990-01-01T00:00:00Z"},
            trivia("Pinned", pinned=True, expires_at=days_ago(1)),
            trivia("Evidence of a memory", id="ground"),
            trivia("Evidence of an edge", id="proof"),
            trivia("Recalled yesterday: zebra"),
            trivia("Approved of", id="liked"),
            trivia("Too young to judge", created_at=days_ago(20), importance=0),
            {"id": "wrong", "text": "Corrected since", "derived_from": ["ground"], "created_at": OLD},
            trivia("Its correction", supersedes=["wrong"]),
        ]
    )
    offline.run("graph", "edge", "a", "b", "--evidence", "proof")
    offline.run("recall", "zebra")
    offline.run("feedback", "liked", "up")
    for _ in range(9):
        offline.run("feedback", "plain", "down")
    assert found(sleep(offline)) == []


def test_trivia_that_only_trivia_rests_on_goes_in_one_night(offline):
    offline.load([trivia("A hunch", id="hunch"), trivia("A guess from it", derived_from=["hunch"])])
    sleep(offline, "--apply")
    assert offline.texts("--all") == []


def test_thresholds_are_flags_and_settings(offline):
    offline.load([trivia("Lunch was soup", created_at=days_ago(45)), "Don't deploy", "Do not deploy"])
    assert [each[0] for each in found(sleep(offline))] == ["low_value", "merge"]
    assert [each[0] for each in found(sleep(offline, "--stale-days", 40, "--merge-similarity", 1))] == [
        "stale"
    ]
    offline.run("config", "set", "sleep.low_value_days", "60")
    assert [each[0] for each in found(sleep(offline))] == ["merge"]
    for flags in (["--stale-score", 7], ["--half-life-days", "nan"], ["--deadline", -1], ["--export", "x"]):
        offline.fails(2, "cognitive-sleep", *flags)


@pytest.mark.parametrize("kind", ["merge", "stale", "expired"])
def test_a_reverted_decision_is_restored_and_not_made_again(cluttered, kind):
    before = cluttered.json("show", "freeze")
    report = sleep(cluttered, "--apply")
    reverted = cluttered.json("audit", "revert", number(report, kind))["decision"]
    assert set(reverted["texts"]) <= set(cluttered.texts())
    assert kind != "merge" or cluttered.json("show", "freeze") == before
    assert not sleep(cluttered, "--apply")["applied"]
    assert cluttered.json("audit", "--action", "reverted", "--kind", kind)["decisions"] == [reverted]
    cluttered.fails(4, "audit", "revert", reverted["n"])
    cluttered.fails(3, "audit", "revert", 99)


def test_reverting_a_merge_keeps_later_edits(cluttered):
    n = number(sleep(cluttered, "--apply"), "merge")
    cluttered.run("edit", "freeze", "--tag", "later", "--tag", "ops", "--importance", 0.7)
    cluttered.run("audit", "revert", n)
    kept = cluttered.json("show", "freeze")
    assert (kept["tags"], kept["importance"], kept["supersedes"]) == (["later", "ops"], 0.7, [])


def test_a_purged_memory_is_not_in_the_audit_and_cannot_be_restored(cluttered):
    n = number(sleep(cluttered, "--apply"), "stale")
    cluttered.run("purge", "plant", "--yes")
    assert "lobby" not in cluttered.run("audit").out
    cluttered.fails(3, "audit", "revert", n)
    cluttered.run("fsck")


def test_a_contradiction_is_settled_by_the_command_shown_or_dismissed(cluttered):
    sleep(cluttered, "--apply")
    cluttered.run("edit", "three", "--importance", 0.6)
    [flagged] = cluttered.json("audit", "open")["decisions"]
    cluttered.fails(3, "audit", "settle", flagged["n"], "--keep", "freeze")
    cluttered.run(*flagged["command"].split()[1:])
    assert cluttered.recalled("retry") == ["Retry 8 times"]
    cluttered.fails(4, *flagged["command"].split()[1:])
    cluttered.run("audit", "revert", flagged["n"])
    assert len(cluttered.recalled("retry")) == 2
    assert found(sleep(cluttered)) == cluttered.json("audit", "open")["decisions"] == []


def test_a_new_memory_is_compared_with_those_of_earlier_nights(offline):
    offline.load(["Cache logins", "Billing uses Postgres", *(f"Room {n} seats {n + 9}" for n in range(20))])
    assert found(sleep(offline, "--apply")) == []
    offline.load(["Never cache logins", "Billing uses Redis for caching"])
    assert found(sleep(offline)) == [("contradict", "Never cache logins", "Cache logins")]


def test_each_head_gets_one_version_unless_one_is_named(cluttered):
    cluttered.run("fork", "one")
    cluttered.run("fork", "two")
    cluttered.run("head", "new", "empty")
    assert sleep(cluttered, "--apply", "--head", "two")["versions"] == ["two@v2"]
    assert sorted(sleep(cluttered, "--apply")["versions"]) == ["main@v2", "one@v2"]


def test_what_others_change_meanwhile_is_left_alone(cluttered, monkeypatch):
    look = Run._look

    def look_then_write(run):
        look(run)
        cluttered.run("edit", "again", "Deploys freeze on Mondays")
        cluttered.run("remember", "Water it weekly", "--derived-from", "plant")

    monkeypatch.setattr(Run, "_look", look_then_write)
    assert [each[0] for each in found(sleep(cluttered, "--apply"))] == ["contradict", "expired"]
    assert {FREEZE, "Deploys freeze on Mondays", "The lobby has a new plant"} <= set(cluttered.texts())


def test_overlapping_runs_apply_once(cluttered):
    runs = [cluttered.start("cognitive-sleep", "--apply", "--json") for _ in range(2)]
    assert sorted(json.loads(each.communicate()[0])["applied"] for each in runs) == [False, True]
    assert len(cluttered.json("audit")["decisions"]) == 4


def test_the_deadline_keeps_partial_findings_and_applies_nothing(cluttered, monkeypatch):
    at_once = sleep(cluttered, "--apply", "--deadline", 0)
    assert (at_once["aborted"], at_once["applied"], at_once["findings"]) == (True, False, [])

    def slow(_, night):
        night.clock._deadline = 0
        night.clock.check()

    monkeypatch.setattr("memctl.sleep.run.Contradictions.of", slow)
    partial = sleep(cluttered, "--apply", "--deadline", 600)
    assert [each[0] for each in found(partial)] == ["expired", "merge", "stale"]
    assert "contradict" in partial["abort_reason"] and partial["version"] == "main@v1"
    assert {"score", "merge"} <= partial["stages"].keys()


def test_require_applies_only_if_the_tests_pass(memctl):
    memctl.load([trivia("The lobby has a new plant"), FREEZE, FREEZE_AGAIN])
    tests = memctl.cwd / "tests.yaml"
    tests.write_text("- {query: lobby plant, finds: new plant}", encoding="utf-8")
    failed = memctl.attempt("cognitive-sleep", "--apply", "--quiet", "--require", tests)
    assert failed.code == 1 and "FAIL" in failed.out and len(memctl.texts()) == 3
    tests.write_text("- {query: when are releases paused, finds: freeze on}", encoding="utf-8")
    assert sleep(memctl, "--apply", "--require", tests)["applied"]
    assert memctl.json("status")["awaiting_vectors"] == 0
    memctl.run("fsck")


def test_read_only_mode_reports_and_refuses_to_apply(cluttered):
    reader = cluttered.using(MEMCTL_READ_ONLY="1")
    assert len(sleep(reader)["findings"]) == 4
    reader.fails(6, "cognitive-sleep", "--apply")
    assert cluttered.json("audit")["decisions"] == []


def test_with_no_store_there_is_nothing_to_do(offline):
    assert offline.run("cognitive-sleep", "--apply", "--quiet").out == ""
    assert not offline.json("status")["exists"]


def test_status_shows_the_last_sleep_and_the_budget(cluttered):
    def notes():
        return {each["subject"]: each for each in cluttered.json("status")["notes"]}

    assert "never" in notes()["sleep"]["message"] and "budget" not in notes()
    cluttered.run("config", "set", "sleep.budget_mb", "0.01")
    budget = sleep(cluttered)["findings"][-1]
    assert (budget["kind"], budget["ids"][0]) == ("budget", "plant")
    assert "plant" in notes()["budget"]["message"] and budget["command"] in notes()["budget"]["message"]
    cluttered.run(*budget["command"].split()[1:], "--dry-run")
    sleep(cluttered, "--apply")
    assert notes()["sleep"]["time"] and not notes()["sleep"]["attention"]
    cluttered.run("config", "set", "sleep.overdue_days", "1e-9")
    assert notes()["sleep"]["attention"]


def test_the_crontab_line_works_in_a_bare_environment(cluttered):
    line = cluttered.run("cognitive-sleep", "--schedule", "cron", "--export", "it's 100% mine").out
    assert line.startswith("17 3 * * * ") and "%" not in line.replace(r"\%", "")
    job = ["/bin/sh", "-c", line.split(" ", 5)[5].replace(r"\%", "%")]
    bare = {"env": {"HOME": str(cluttered.home)}, "stdin": subprocess.DEVNULL, "capture_output": True}
    first, second = (subprocess.run(job, **bare) for _ in range(2))
    assert b"main@v2" in first.stdout and b"Exported as commit" in first.stdout, first.stderr
    assert (cluttered.cwd / "it's 100% mine" / "MEMORY.md").exists()
    assert (second.returncode, second.stdout, second.stderr) == (0, b"", b"")


def test_jobs_for_systemd_and_launchd(offline):
    import plistlib

    flags = ("cognitive-sleep", "--time", "04:05", "--stale-days", 30, "--schedule")
    job = plistlib.loads(offline.run(*flags, "launchd").out.encode())
    assert job["ProgramArguments"][-3:] == ["--apply", "--quiet", "--stale-days=30.0"]
    assert job["StartCalendarInterval"] == {"Hour": 4, "Minute": 5}
    units = offline.run(*flags, "systemd").out
    assert "OnCalendar=*-*-* 04:05:00" in units and f'Environment="MEMCTL_HOME={offline.home}"' in units


def test_forks_share_the_work_and_each_gets_its_own_contradictions(offline, monkeypatch):
    offline.load(["Retry the upload 3 times", "Retry the upload 8 times", "The cache holds 5 entries"])
    for name in ("same", "more", "less"):
        offline.run("fork", name)
    offline.remember("The cache holds 9 entries", "--head", "more")
    offline.run("forget", offline.json("list", "--grep", "8 times")["memories"][0]["id"], "--head", "less")
    judged = []
    monkeypatch.setattr(contradict, "opposition", lambda *pair: judged.append(pair) or opposition(*pair))
    found = offline.json("cognitive-sleep")["findings"]
    assert sorted(each["head"] for each in found) == ["main", "more", "more", "same"]
    assert len(judged) == 2


def test_merges_that_failed_the_tests_hide_no_later_contradiction(memctl):
    memctl.load(["Retry the upload 3 times", "Lunch is at noon", "lunch is at noon."])
    (memctl.cwd / "tests.yaml").write_text("- {query: lunch, finds: dinner}", encoding="utf-8")
    assert memctl.attempt("cognitive-sleep", "--apply", "--require", "tests.yaml").code == 1
    memctl.remember("Retry the upload 8 times")
    assert "contradict" in [each["kind"] for each in memctl.json("cognitive-sleep")["findings"]]
