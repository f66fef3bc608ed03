import pytest

from memctl import Client
from tests.serving import serving, store_of


@pytest.fixture
def served(memctl):
    with serving(memctl) as served:
        yield served


@pytest.fixture(params=["in process", "over HTTP"])
def client(request, memctl):
    local = request.param == "in process"
    with Client.of(store_of(memctl)) if local else request.getfixturevalue("served").client() as client:
        yield client
