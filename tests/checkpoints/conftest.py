import pytest

from tests.checkpoints.workspaces import git, write


@pytest.fixture
def plain(offline):
    """A workspace that is no repository."""
    write(
        offline.cwd, {"app.py": "print(1)\n", "docs/guide.md": "# Guide\n", ".gitignore": "*.log\nbuild/\n"}
    )
    return offline


@pytest.fixture
def repo(plain):
    git(plain.cwd, "init")
    git(plain.cwd, "add", ".")
    git(plain.cwd, "commit", "-m", "Start")
    return plain


@pytest.fixture(params=["plain", "repo"])
def either(request):
    return request.getfixturevalue(request.param)
