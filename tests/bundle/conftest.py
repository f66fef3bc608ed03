import pytest

from tests.bundle.people import Person


@pytest.fixture
def person(tmp_path):
    """Makes people with a store each, and no model, which few of these tests need."""
    return lambda name: Person(tmp_path, name)


@pytest.fixture
def ann(person):
    return person("ann")


@pytest.fixture
def bob(person):
    return person("bob")


@pytest.fixture
def team(ann, bob, tmp_path):
    """Both work in clones of one bare repository."""
    ann.git("init", "--bare", tmp_path / "shared.git")
    for each in (ann, bob):
        each.git("clone", tmp_path / "shared.git", ".")
    return tmp_path / "shared.git"
