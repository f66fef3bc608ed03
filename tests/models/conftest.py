import shutil
from pathlib import Path

import pytest


@pytest.fixture
def snapshot(other):
    """The default model's folder in the hub's cache."""
    other.remember("Fetch the model if it is not here")
    return Path(other.json("model", "show")["location"])


@pytest.fixture
def copy_of_model(snapshot, tmp_path):
    """Just the two files, as someone would carry them over."""
    folder = tmp_path / "My Models" / "mini"
    folder.mkdir(parents=True)
    shutil.copy(snapshot / "onnx" / "model_quantized.onnx", folder)
    shutil.copy(snapshot / "tokenizer.json", folder)
    return folder
