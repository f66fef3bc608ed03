import hashlib
import json
import shutil
import socket
from pathlib import Path

import pytest

INVOICES = "Invoices go out on the 3rd"
PARAPHRASE = "when do we bill customers"


def by_meaning(memctl):
    return memctl.recalled(PARAPHRASE, "--mode", "vector", "--min-score", "0")


def pool_by_first_token(folder):
    """Makes another model of it, whose vectors are of the same size."""
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling" / "config.json").write_text('{"pooling_mode_cls_token": true}', encoding="utf-8")


def test_a_failed_embedding_loses_nothing_and_fetch_adds_the_vector(memctl, offline):
    assert "found by keyword until" in offline.run("remember", INVOICES).err
    assert offline.recalled("invoices") == [INVOICES]
    assert "not on this machine" in offline.json("model", "show")["advice"][0]
    offline.fails(6, "model", "fetch")
    assert memctl.json("model", "fetch")["embedded"] == 1
    assert by_meaning(memctl) == [INVOICES]


def test_a_cold_start_with_a_cached_model_imports_no_hub_client(memctl):
    memctl.remember(INVOICES)
    imported = memctl.using(PYTHONPROFILEIMPORTTIME="1").process("recall", "invoices").err
    assert "onnxruntime" in imported
    assert not [name for name in ("huggingface_hub", "httpx2", "torch") if name in imported]


def test_a_copy_of_the_model_is_the_same_model(memctl, offline, snapshot, copy_of_model):
    memctl.remember(INVOICES)
    for place in (copy_of_model, copy_of_model / "model_quantized.onnx", snapshot, snapshot.parents[1]):
        used = offline.json("model", "use", place)
        assert (used["name"], used["embedded"], used["advice"]) == ("Xenova/all-MiniLM-L6-v2", 0, [])
        assert by_meaning(offline) == [INVOICES]


def test_two_models_vectors_are_never_compared(memctl, copy_of_model):
    memctl.remember(INVOICES)
    pool_by_first_token(copy_of_model)
    memctl.run("config", "set", "model.folder", copy_of_model)
    assert "made by Xenova/all-MiniLM-L6-v2, not by mini" in memctl.run("remember", "Lunch is at noon").err
    found = memctl.run("recall", "invoices")
    assert INVOICES in found.out and "keywords alone" in found.err and "memctl model fetch" in found.err
    memctl.fails(6, "recall", "invoices", "--mode", "vector")
    assert memctl.json("model", "fetch")["embedded"] == 2
    assert by_meaning(memctl)[0] == INVOICES
    assert memctl.json("model", "use", "default")["embedded"] == 2
    memctl.run("fsck")


def test_a_model_that_does_not_work_changes_nothing(memctl, copy_of_model, tmp_path):
    memctl.remember(INVOICES)
    before = memctl.json("model", "show")
    memctl.fails(3, "model", "use", "./missing")
    memctl.fails(2, "model", "use", "http://localhost/v1")
    assert "holds no model" in memctl.fails(6, "model", "use", tmp_path / "work")
    memctl.using(MEMCTL_READ_ONLY="1").fails(6, "model", "use", copy_of_model)
    for name in ("tokenizer.json", "model_quantized.onnx", "modules.json"):
        (copy_of_model / name).write_text("cut sh", encoding="utf-8")
        assert name in memctl.fails(6, "model", "use", copy_of_model)
    assert memctl.json("model", "show") == before


def test_multilingual_is_suggested_only_where_it_is_needed(memctl):
    memctl.load([INVOICES, "Café Zürich opens at 9"])
    assert memctl.json("model", "show")["advice"] == []
    memctl.remember("周五不要部署api服务")
    assert "model use multilingual" in memctl.run("status").out


@pytest.fixture
def with_hub(memctl, serve, snapshot, tmp_path):
    """The store, with an empty cache and a local stand-in for the hub that serves the real model."""
    files = {name: (snapshot / name).read_bytes() for name in ("tokenizer.json", "onnx/model_quantized.onnx")}
    listing = {
        "id": "Xenova/all-MiniLM-L6-v2",
        "sha": "a" * 40,
        "siblings": [{"rfilename": name, "size": len(body)} for name, body in files.items()],
    }

    def answer(request):
        if request.path.startswith("/api/models/Xenova/"):
            return 200, {}, json.dumps(listing).encode()
        if body := files.get(request.path.partition("/resolve/")[2].partition("/")[2]):
            return 200, {"ETag": hashlib.sha256(body).hexdigest(), "X-Repo-Commit": listing["sha"]}, body
        return 404, {}, b""

    return memctl.using(HF_ENDPOINT=serve(answer), HF_HUB_CACHE=str(tmp_path / "cache"), HF_HUB_OFFLINE="")


def test_the_first_write_fetches_the_model_and_fetch_repairs_it(with_hub, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_ETAG_TIMEOUT", 1_500_000_000)
    with_hub.remember(INVOICES)
    folder = Path(with_hub.json("model", "show")["location"])
    weights = folder / "onnx" / "model_quantized.onnx"
    whole = weights.read_bytes()
    for damaged in (whole[:1000], whole[:-5000] + bytes(5000)):
        weights.write_bytes(damaged)
        assert "memctl model fetch" in with_hub.run("recall", "invoices").err
        assert with_hub.json("model", "fetch")["embedded"] == 0
        assert weights.read_bytes() == whole
    shutil.rmtree(folder / "onnx")
    (folder / "tokenizer.json").write_bytes(b"{")
    with_hub.run("model", "fetch")
    assert by_meaning(with_hub) == [INVOICES]
    with_hub.fails(3, "model", "use", "nobody/nothing")


def test_a_hub_that_never_answers_holds_up_one_write_briefly(memctl, tmp_path, monkeypatch):
    monkeypatch.setattr("memctl.recall.hub.ANSWER_SECONDS", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        cut_off = memctl.using(HF_ENDPOINT=url, HF_HUB_CACHE=str(tmp_path / "cache"), HF_HUB_OFFLINE="")
        assert "cannot be reached" in cut_off.run("remember", INVOICES).err
        assert "not on this machine" in cut_off.run("remember", "Lunch is at noon").err
    assert cut_off.recalled("invoices", "--mode", "keyword") == [INVOICES]


def test_the_very_first_command_prints_no_warning(with_hub):
    result = with_hub.process("remember", INVOICES)
    assert (result.code, len(result.err.splitlines())) == (0, 1), result.err
    assert by_meaning(with_hub) == [INVOICES]
