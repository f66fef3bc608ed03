import pytest


@pytest.fixture
def abc(memctl):
    """Heads a, b and c, each with one fruit, beside a main that has one too."""
    memctl.remember("The fruit is mango")
    for name, fruit in (("a", "apple"), ("b", "banana"), ("c", "cherry")):
        memctl.run("head", "new", name)
        memctl.remember(f"The fruit is {fruit}", "--head", name)
    return memctl
