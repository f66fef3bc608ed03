"""Every kind of command on a machine where something is wrong."""

import os
import random
import shutil
import socket
from contextlib import nullcontext
from pathlib import Path

import pytest

from tests.driver import THOROUGH
from tests.hardship import troubles
from tests.hardship.forking import forked, resident
from tests.hardship.scene import COMMANDS, FACTS
from tests.upkeep.tampering import PAGE, store_file

AGENTS_RUN = ("hook", "statusline")
SERVED = ("remember", "edit", "export", "hook", "recall deploys", "status")


def commands(*usual):
    return pytest.mark.parametrize("name", list(COMMANDS) if THOROUGH else usual)


def assert_clear(result, *codes):
    """It worked, or it said in two lines why not."""
    assert "Traceback" not in result.err and result.code in (0, 1, *codes), result.err[-1800:]
    if result.code > 1:
        assert [line.partition(": ")[0] for line in result.err.splitlines()[-2:]] == ["error", "hint"], result


def assert_whole(scene, name, result, after):
    if unscrubbed := "the change is made" in result.err:
        scene.ann.run("fsck", "--repair")
    assert scene.ann.attempt("fsck").code == 0
    acknowledged = result.code == 0 and name not in AGENTS_RUN
    # A sync that cannot push has still taken what it fetched.
    made_anyway = result.code in (0, 130, 141) or name == "sync" or unscrubbed
    assert scene.memory() in ([after] if acknowledged else [scene.before, *[after] * made_anyway]), result


def endure(scene, name, trouble, *codes, relayed=False):
    after = scene.after(name)
    (scene.ann.home / "data/run").mkdir(exist_ok=True)
    with resident(scene.ann) if relayed else nullcontext(scene.ann) as driver:
        if relayed:
            assert scene.run("status", driver=driver).code == 0
        with trouble as prepare:
            result = scene.run(name, prepare, driver)
    assert_clear(result, *codes)
    assert_whole(scene, name, result, after)
    return result


@commands("remember", "sync", "rewind", "snapshot", "key rotate", "install-hooks claude-code")
@pytest.mark.parametrize("free", [0, 40_000, 150_000] if THOROUGH else [0, 40_000])
def test_a_full_disk(scene, name, free):
    endure(scene, name, troubles.full_disk(scene, free), 6)
    assert scene.memory() != scene.before or scene.run(name).code in (0, 1, 4)


@commands("remember", "snapshot", "config", "recall deploys")
@pytest.mark.parametrize("folder", [".", "ann"])
def test_a_read_only_folder(scene, name, folder):
    endure(scene, name, troubles.read_only(scene.root / folder), 6)


@commands("remember", "key rotate")
@pytest.mark.parametrize("key", [None, b"ab" * 32, b""], ids=["lost", "wrong", "empty"])
def test_a_bad_key(scene, name, key):
    if name == "restore":
        pytest.skip("it sets aside a store that it cannot open")
    endure(scene, name, troubles.replaced(scene.ann.home / "key", key), 6)


@commands("list", "import", "fsck --repair")
@pytest.mark.parametrize("seed", [1])
def test_flipped_bytes_give_an_error_and_never_a_wrong_answer(scene, name, seed):
    path, chance = store_file(scene.ann), random.Random(f"{name}{seed}")
    data = bytearray(path.read_bytes())
    for page in chance.sample(range(len(data) // PAGE), 1 + 5 * seed):
        data[page * PAGE + chance.randrange(PAGE)] ^= 1 << chance.randrange(8)
    path.write_bytes(data)
    assert_clear(result := scene.run(name), 6)
    assert name != "list" or result.code or all(fact in result.out for fact in FACTS)
    assert_clear(forked(scene.ann, "fsck"), 6)
    assert forked(scene.ann, "restore", "old.snapshot", "--yes").code == 0
    assert set(FACTS) <= set(scene.ann.texts()) and scene.ann.json("fsck")["ok"]


@pytest.fixture
def cut_off(scene, tmp_path):
    """With an empty cache, and a hub whose port is ours and refuses."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = f"http://127.0.0.1:{closed.getsockname()[1]}"
        yield scene.ann.using(HF_ENDPOINT=hub, HF_HUB_CACHE=str(tmp_path), HF_HUB_OFFLINE="", NO_PROXY="*")


@commands("remember", "recall deploys", "model fetch")
@pytest.mark.parametrize("half_of", [None, "tokenizer.json", "onnx/model_quantized.onnx"])
def test_no_network_and_no_model_or_half_of_one(scene, cut_off, name, half_of, tmp_path):
    if half_of:
        whole = Path(scene.ann.json("model", "show")["location"])
        copy = shutil.copytree(whole, tmp_path / Path(*whole.parts[-3:]), copy_function=_linked)
        (copy / half_of).unlink()
        (copy / half_of).write_bytes((whole / half_of).read_bytes()[:200_000])
    after = scene.after(name)
    assert_clear(result := scene.run(name, driver=cut_off), 6)
    assert result.code == (6 if name in ("model fetch", "test tests.yaml") else 0) or name == "doctor"
    assert name != "recall deploys" or (FACTS[0] in result.out and "memctl model fetch" in result.err)
    assert_whole(scene, name, result, after)


def _linked(source, target):
    os.symlink(os.path.realpath(source), target)


@commands("edit", "merge", "sync", "rewind", "recall deploys")
def test_a_clock_set_back(scene, name):
    if name in ("gc", "sleep"):
        assert_clear(scene.run(name, troubles.set_clock_back))
        assert set(FACTS[1:]) <= set(scene.ann.texts()) and scene.ann.json("fsck")["ok"]
    else:
        assert endure(scene, name, nullcontext(troubles.set_clock_back)).code in (0, 1)


@commands("remember", "log")
@pytest.mark.parametrize("number", [1, 2])
def test_a_closed_pipe(scene, name, number):
    after = scene.after(name)
    result = scene.run(name, lambda: troubles.close_pipe(number))
    assert result.code in (0, 1, 141) and "Traceback" not in result.err, result
    assert_whole(scene, name, result, after)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
@pytest.mark.parametrize("relayed", [False, True])
@pytest.mark.parametrize("arguments", [["status"], ["log", "--json"], ["--help"]])
def test_output_to_a_full_disk(scene, arguments, relayed):
    with resident(scene.ann) if relayed else nullcontext(scene.ann) as driver:
        result = forked(driver, *arguments, prepare=troubles.fill_output)
    assert result.code == 6 and "No space left" in result.err and "Traceback" not in result.err, result


@pytest.mark.parametrize("name", SERVED if THOROUGH else SERVED[:1])
@pytest.mark.parametrize("key", [None, b"ab" * 32], ids=["lost", "wrong"])
def test_a_resident_process_does_not_outlast_the_key(scene, name, key):
    result = endure(scene, name, troubles.replaced(scene.ann.home / "key", key), 6, relayed=True)
    assert "key" in result.err and result.code == (0 if name == "hook" else 6)


@pytest.mark.parametrize("name", SERVED if THOROUGH else SERVED[:1])
@pytest.mark.parametrize("trouble", ["full", "read-only", "clock", "flipped"])
def test_a_resident_process_in_trouble(scene, name, trouble):
    after = scene.after(name)
    surroundings = {
        "full": lambda: troubles.full_disk(scene, 40_000),
        "read-only": lambda: troubles.read_only(scene.ann.cwd),
        "clock": lambda: nullcontext(troubles.set_clock_back),
        "flipped": lambda: troubles.replaced(path := store_file(scene.ann), path.read_bytes()[::-1]),
    }[trouble]()
    with surroundings as prepare, resident(scene.ann, prepare) as driver:
        result = scene.run(name, prepare, driver)
        assert driver.json("daemon", "status")["requests"] == 1
    assert_clear(result, 6)
    assert_whole(scene, name, result, after)
