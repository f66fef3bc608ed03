import pytest
from hypothesis import settings

from tests.driver import Memctl

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=25)
settings.load_profile("seeded")


@pytest.fixture
def memctl(tmp_path):
    return Memctl(tmp_path / "home", tmp_path / "work")


@pytest.fixture
def other(tmp_path):
    """A second store, as on another machine."""
    return Memctl(tmp_path / "other-home", tmp_path / "other-work")


@pytest.fixture
def offline(memctl, tmp_path):
    """The same store as `memctl`, with no model at hand."""
    (tmp_path / "no-model").mkdir()
    return memctl.using(HF_HUB_CACHE=str(tmp_path / "no-model"), HF_HUB_OFFLINE="1")
