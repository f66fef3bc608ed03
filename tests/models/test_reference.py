"""Holds memctl's vectors to sentence-transformers' own. Needs the `models` extra and the hub."""

import json
import shutil

import pytest
from huggingface_hub import hf_hub_download, snapshot_download

from memctl.recall.embedder import load
from memctl.recall.hub import set_up_client
from memctl.recall.model_files import files_of_folder

library = pytest.importorskip("sentence_transformers", reason="needs the `models` extra")

TEXTS = [
    "Invoices go out on the 3rd",
    "PAY-1187: parse_invoice_lines() fails on Łódź, 東京 ✓",
    "The nightly job copies each ledger to cold storage and checks it. " * 7,
]


@pytest.fixture(scope="module")
def original():
    set_up_client()
    return snapshot_download(
        "sentence-transformers/all-MiniLM-L6-v2", allow_patterns=["*.json", "*.txt", "model.safetensors"]
    )


def test_the_default_model_agrees_but_for_its_rounding(original, snapshot):
    ours, theirs = load(files_of_folder(snapshot)), library.SentenceTransformer(original)
    for text in TEXTS:
        assert ours.query(text).vector @ theirs.encode(text) > 0.98
        assert ours.parts(text)[0].vector @ theirs.encode(text) > 0.98


@pytest.mark.parametrize("pooling", ["mean", "cls", "max", "lasttoken"])
def test_a_model_s_own_pooling_prompts_and_length_are_used(original, tmp_path, pooling):
    folder = shutil.copytree(original, tmp_path / "model")
    for name, config in {
        "1_Pooling/config.json": {"embedding_dimension": 384, "pooling_mode": pooling},
        "config_sentence_transformers.json": {"prompts": {"query": "ask: ", "document": "a note: "}},
        "sentence_bert_config.json": {"max_seq_length": 48},
    }.items():
        (folder / name).write_text(json.dumps(config), encoding="utf-8")
    theirs, through_torch = library.SentenceTransformer(str(folder)), load(files_of_folder(folder))
    shutil.copy(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"), folder)
    assert files_of_folder(folder).is_onnx
    through_onnx = load(files_of_folder(folder))
    for text in TEXTS:
        assert through_onnx.query(text).vector @ theirs.encode_query(text) > 0.9999
        assert through_torch.query(text).vector @ theirs.encode_query(text) > 0.9999
        assert through_onnx.parts(text)[0].vector @ theirs.encode_document(text) > 0.9999
    assert through_torch.parts(TEXTS[0])[0].pieces == through_onnx.parts(TEXTS[0])[0].pieces
    assert through_torch.parts(TEXTS[2] + "zebra")[-1].pieces[-1] == "zebra"


def test_the_multilingual_model_answers_chinese_questions_about_english_memories(memctl):
    memctl.load(["Never deploy on Fridays", "My daughter is allergic to peanuts", "生产数据库每晚备份"])
    used = memctl.json("model", "use", "multilingual")
    assert (used["embedded"], used["advice"]) == (3, [])
    assert memctl.recalled("我女儿对什么过敏？")[0] == "My daughter is allergic to peanuts"
    assert memctl.recalled("how often is the database backed up?")[0] == "生产数据库每晚备份"
