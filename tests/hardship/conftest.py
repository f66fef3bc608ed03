import os

import pytest

from tests.driver import Memctl
from tests.hardship.scene import Scene


@pytest.fixture(scope="session")
def _scene(tmp_path_factory):
    if Memctl.url_for is not None or not hasattr(os, "fork"):
        pytest.skip("about the SQLite file, in forked processes")
    return Scene(tmp_path_factory.mktemp("scene"), tmp_path_factory.mktemp("saved") / "scene")


@pytest.fixture
def scene(_scene):
    _scene.reset()
    return _scene
