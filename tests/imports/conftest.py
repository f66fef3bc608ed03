import pytest

from tests.driver import Memctl


@pytest.fixture
def memctl(tmp_path):
    """Reading files needs no model."""
    return Memctl(tmp_path / "home", tmp_path / "work", HF_HUB_CACHE=str(tmp_path), HF_HUB_OFFLINE="1")


@pytest.fixture
def save(memctl):
    def save(name, content):
        path = memctl.cwd / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return save


@pytest.fixture
def imported(memctl):
    """Imports twice, checks that the second changes nothing, and gives the memories by their text."""

    def imported(name, *flags):
        first, second = (memctl.json("import", name, *flags) for _ in range(2))
        assert first["version"] == second["version"]
        return {memory["text"]: memory for memory in memctl.json("list", "--all")["memories"]}

    return imported
