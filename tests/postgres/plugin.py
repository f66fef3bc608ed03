"""`pytest --postgres` puts every test's store on PostgreSQL. Without it, only tests that ask use one."""

import os
from importlib.util import find_spec

import pytest

from tests.driver import Memctl
from tests.postgres.server import MISSING, Server, programs

REQUIRED = "MEMCTL_TEST_POSTGRES_REQUIRED"


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="Run every test on PostgreSQL.")


def pytest_configure(config):
    config.addinivalue_line("markers", "sqlite_only: needs the store's file or key; --postgres leaves it out")


@pytest.fixture(scope="session")
def postgres(request):
    if not (programs() and find_spec("psycopg")):
        needed = os.environ.get(REQUIRED) or request.config.getoption("--postgres")
        (pytest.fail if needed else pytest.skip)(MISSING)
    server = Server(fsync="off", full_page_writes="off", max_connections=200)
    yield server
    server.remove()


@pytest.fixture(scope="session", autouse=True)
def _engine(request):
    if request.config.getoption("--postgres"):
        server = request.getfixturevalue("postgres")
        Memctl.url_for = _Urls(server)


class _Urls(dict):
    """A database for each home."""

    def __init__(self, server):
        self.server = server

    def __call__(self, home):
        if home not in self:
            self[home] = self.server.new_database()
        return self[home]

    def drop_all_but(self, kept):
        for home in self.keys() - kept:
            self.server.drop_database(self.pop(home))


@pytest.fixture(autouse=True)
def _own_databases(request, _engine):
    """Those of fixtures with a wider scope were made before this one runs, and stay."""
    urls = Memctl.url_for
    if urls is None:
        yield
        return
    if request.node.get_closest_marker("sqlite_only"):
        pytest.skip("needs the SQLite file or its key")
    before = set(urls)
    yield
    urls.drop_all_but(before)


@pytest.fixture
def on_postgres(postgres, tmp_path):
    """A store on PostgreSQL, whichever engine the other tests use."""
    url = postgres.new_database()
    yield Memctl(tmp_path / "postgres-home", tmp_path / "work", MEMCTL_STORE=url)
    postgres.drop_database(url)


@pytest.fixture(params=["sqlite", "postgres"])
def on_each_engine(request, tmp_path):
    if request.param == "postgres":
        return request.getfixturevalue("on_postgres")
    return Memctl(tmp_path / "home", tmp_path / "work", MEMCTL_STORE="local")
