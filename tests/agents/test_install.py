import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memctl.agents import jsonc
from memctl.agents.entries import Launcher, is_ours

OWN_SETTINGS = """\ufeff{
\t// my own
\t"model": "opus", /* keep */
\t"hooks": {
\t\t"Stop": [
\t\t\t{"hooks": [{"type": "command", "command": "say done && memctl hook Stop"}]} // loud
\t\t]
\t},
\t"statusLine": {"type": "command", "command": "my-line"},
}
"""


def file_at(person, name, text=None):
    path = Path(person.env["HOME"], name)
    if text is not None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    return path


def read(path):
    return jsonc.loads(path.read_text(encoding="utf-8-sig"))


def everything(person):
    return {path: path.read_bytes() for path in Path(person.env["HOME"]).rglob("*") if path.is_file()}


@pytest.mark.parametrize("agent", ["claude-code", "codex", "cursor", "gemini", "claude-desktop"])
def test_installing_can_be_previewed_repeated_and_removed(person, agent):
    assert "memctl" in person.run("install-hooks", agent, "--dry-run").out
    assert everything(person) == {} and not person.home.exists()
    assert person.json("install-hooks", agent)["changed"]
    installed = everything(person)
    assert any(b'"mcp"' in text for text in installed.values())
    assert not person.json("install-hooks", agent)["changed"]
    assert everything(person) == installed
    person.run("install-hooks", agent, "--remove")
    assert everything(person) == {}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_persons_entries_and_comments_survive(person, newline):
    own = OWN_SETTINGS.replace("\n", newline)
    path = file_at(person, ".claude/settings.json", own)
    for _ in range(2):
        person.run("install-hooks", "claude-code")
    text, found = path.read_bytes().decode(), read(path)
    assert all(comment in text for comment in ("// my own", "/* keep */", "// loud"))
    assert text.count("\n") == text.count(newline)
    assert found["statusLine"]["command"] == "my-line"
    assert [is_ours(group["hooks"][0]) for group in found["hooks"]["Stop"]] == [False, True]
    assert found["hooks"]["UserPromptSubmit"][0]["hooks"][0]["timeout"] == 10
    person.run("install-hooks", "claude-code", "--remove")
    assert path.read_bytes().decode() == own


def test_codex_keeps_its_toml(person):
    own = '# mine\nmodel = "o9"  # fast\n\n[mcp_servers.other]\ncommand = "x"\n'
    path = file_at(person, ".codex/config.toml", own)
    assert "/hooks" in person.run("install-hooks", "codex").out
    servers = tomllib.loads(path.read_text(encoding="utf-8"))["mcp_servers"]
    assert list(servers) == ["other", "memctl"] and servers["memctl"]["env"]["MEMCTL_HOME"] == str(
        person.home
    )
    assert not person.json("install-hooks", "codex")["changed"]
    person.run("install-hooks", "codex", "--remove")
    assert path.read_text(encoding="utf-8") == own


@pytest.mark.parametrize("broken", ['{"hooks": ', "[]", '{"hooks": []}', '{"hooks": {"Stop": 3}}'])
def test_invalid_settings_are_left_untouched(person, broken):
    path = file_at(person, ".claude/settings.json", broken)
    assert "settings.json" in person.fails(5, "install-hooks", "claude-code")
    assert everything(person) == {path: broken.encode()}


def test_a_linked_private_file_stays_so(person, tmp_path):
    real = tmp_path / "dotfiles.json"
    real.write_text('{"a": 1}', encoding="utf-8")
    real.chmod(0o600)
    file_at(person, ".claude.json").symlink_to(real)
    person.run("install-hooks", "claude-code")
    assert "mcpServers" in read(real) and real.stat().st_mode & 0o777 == 0o600


def test_project_settings_go_to_the_top_of_the_checkout(person):
    person.using(cwd=person.cwd / "src").run("install-hooks", "claude-code", "--project")
    assert "hooks" in read(person.cwd / ".claude/settings.json") and "mcpServers" in read(
        person.cwd / ".mcp.json"
    )
    assert everything(person) == {}


def test_the_hook_starts_from_a_folder_with_a_space_and_a_bare_path(person, tmp_path, monkeypatch):
    script = tmp_path / "My Tools" / "memctl"
    script.parent.mkdir()
    script.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m memctl "$@"\n', encoding="utf-8")
    script.chmod(0o755)
    monkeypatch.setattr(Launcher, "here", lambda env: Launcher([str(script)], env))
    person.run("install-hooks", "claude-code")
    assert not person.json("install-hooks", "claude-code")["changed"]
    [handler] = read(file_at(person, ".claude/settings.json"))["hooks"]["UserPromptSubmit"][0]["hooks"]
    payload = json.dumps({"cwd": str(person.cwd), "prompt": "remember: lunch is at one"})
    bare = {"PATH": "/nowhere", "MEMCTL_NO_DAEMON": "1", "MEMCTL_HOOK_SECONDS": "60"}
    subprocess.run(["/bin/sh", "-c", handler["command"]], input=payload.encode(), env=bare, check=True)
    assert person.texts() == ["lunch is at one"]

    checks = {check["subject"]: check for check in person.json("doctor")["checks"]}
    assert "last seen" in checks["claude-code"]["detail"]
    script.unlink()
    result = person.attempt("doctor")
    assert result.code == 1 and "does not start" in result.out and "install-hooks claude-code" in result.out


@pytest.mark.sqlite_only
def test_doctor_names_a_missing_model_and_a_missing_key(person, offline):
    person.remember("Lunch is at one")
    assert "model fetch" in offline.attempt("doctor").out
    (person.home / "key").unlink()
    result = person.attempt("doctor")
    assert result.code == 1 and "key" in result.out


def test_each_repository_gets_its_own_head_and_is_not_littered(person, agent_on, tmp_path):
    assert person.json("install-hooks", "claude-code")["head"] == "shop"
    subprocess.run(["git", "init", "-q", tmp_path / "blog"], check=True)
    blog = person.using(cwd=tmp_path / "blog")
    agent = agent_on(blog)
    agent.start()
    agent.turn("remember: this project is built with Hugo", "Noted.")
    agent.fire("SessionEnd")
    assert blog.json("status")["head"] == "blog" and blog.texts() == ["this project is built with Hugo"]
    assert person.texts() == []
    assert [path.name for path in blog.cwd.iterdir()] == [".git"]


def test_a_persons_own_choice_of_mounts_is_kept(person):
    person.run("head", "new", "work")
    person.run("mount", "main", "work", "--scope", "user")
    assert person.json("install-hooks", "claude-code")["head"] == "main"
    assert person.json("status")["mount_scope"] == "user"


VALUES = st.recursive(
    st.sampled_from([None, 2, "a", "// not, a comment]", 'q"\\']),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner, max_size=3),
)


@settings(max_examples=300)
@given(VALUES, VALUES, st.sampled_from(["", " // note", " /* note */"]), st.sampled_from([None, 2]))
def test_any_change_to_commented_json_gives_the_wanted_value(before, after, comment, indent):
    text = json.dumps(before, indent=indent).replace("\n", f"{comment}\n") + " // end"
    changed = jsonc.changed_to(text, after)
    assert jsonc.loads(changed) == after and changed.endswith("// end")
