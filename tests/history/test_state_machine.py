import os
from itertools import count

import pytest

from memctl import Store
from tests.history.machine import check_against_model


@pytest.mark.parametrize("engine", ["sqlite", "postgres"])
def test_the_store_agrees_with_the_dictionary_model(engine, tmp_path, monkeypatch, request):
    """Vectors play no part in history, so it runs with no model. Set HISTORY_RUNS to search for longer."""
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "no-model"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    homes = (tmp_path / f"home-{n}" for n in count())
    new_url = request.getfixturevalue("postgres").new_database if engine == "postgres" else lambda: "local"
    runs = int(os.environ.get("HISTORY_RUNS", 15 if engine == "sqlite" else 6))
    check_against_model(lambda: Store.open(next(homes), url=new_url()), runs=runs, steps=40)
