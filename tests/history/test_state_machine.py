import os
from itertools import count

from memctl import Store
from tests.history.machine import check_against_model


def test_sqlite_agrees_with_the_dictionary_model(tmp_path, monkeypatch):
    """Vectors play no part in history, so it runs with no model. Set HISTORY_RUNS to search for longer."""
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "no-model"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    homes = (tmp_path / f"home-{n}" for n in count())
    runs = int(os.environ.get("HISTORY_RUNS", 15))
    check_against_model(lambda: Store.open(next(homes)), runs=runs, steps=40)
