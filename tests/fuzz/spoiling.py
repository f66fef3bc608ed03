"""Spoiling sound input: random bytes alone would never get past a parser's first check."""

import json

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.driver import THOROUGH

FRAGMENTS = [
    *(b"", b"\0", b"\xff", b"\xef\xbb\xbf", b"\r", b"\n", b"\n\n", b"\t", b" ", b"\xe2\x80\xa8", b"\\ud800"),
    *(bytes([each]) for each in b"\"'\\{}[]<>,;:|#*&!~@-=/`%."),
    *(b"---\n", b"<<<<<<< a\n", b"//", b"/*", b"<!--", b"```", b"../", b"[[", b"]]", b"&a ", b"*a", b"!!x "),
    *(b"-1", b"0", b"1e999", b"nan", b"9" * 20, b"9" * 5000, b"[" * 2000, b"> " * 300, "²٣İ周".encode()),
]
VALUES = [
    *(None, True, 0, -1, 1.5, 2**63, 10**30, 1e308, float("nan"), [], {}, [[]], [None], [{}], [1], {"a": {}}),
    *("", " ", "x", "\0", "\ud800", "²", "../x", "a\nb", "x" * 5000, ["x"], {"type": "text", "text": 1}),
    *("0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-12:00", "9999-12-31", "999y", "9" * 5000),
]


def fuzzed(examples):
    """Calls the test with `chance`, a seeded `random.Random`."""
    how = settings(
        max_examples=examples * (40 if THOROUGH else 1),
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    return lambda test: how(given(chance=st.randoms(use_true_random=True))(test))


def spoilt_bytes(chance, data):
    for _ in range(chance.choice([1, 1, 2, 4])):
        start = chance.randint(0, len(data))
        end = start + chance.choice([0, 0, 0, 1, 1, 3, 12, len(data)])
        repeated = data[chance.randint(0, len(data)) :][: chance.randint(1, 60)]
        data = data[:start] + chance.choice([*FRAGMENTS, *[repeated] * 5]) + data[end:]
    return data


def spoilt_text(chance, text):
    return spoilt_bytes(chance, text.encode()).decode(errors="surrogateescape")


def spoilt_value(chance, value):
    """One part, at any depth, is dropped or is of another type."""
    holder = [json.loads(json.dumps(value))]
    container, key = chance.choice(list(_places(holder)))
    if container is not holder and chance.random() < 0.15:
        del container[key]
    else:
        container[key] = chance.choice(VALUES)
    return holder[0]


def _places(container):
    for key, value in container.items() if isinstance(container, dict) else enumerate(container):
        yield container, key
        if isinstance(value, dict | list):
            yield from _places(value)


def spoilt_file(chance, name, data):
    if chance.random() < 0.7 and name.endswith(".json"):
        return json.dumps(spoilt_value(chance, json.loads(data))).encode()
    if chance.random() < 0.7 and name.endswith(".jsonl") and (lines := data.splitlines()):
        n = chance.randrange(len(lines))
        lines[n] = json.dumps(spoilt_value(chance, json.loads(lines[n]))).encode()
        return b"\n".join([*lines, b""])
    return spoilt_bytes(chance, data)


def answered(memctl, *arguments, **how):
    """The command works or refuses in two lines. Any other exception ends the test."""
    result = memctl.attempt(*arguments, **how)
    if result.out and arguments[0] == "intake":
        return result  # It reports on each target instead.
    if result.code > 1 and "--json" in arguments:
        assert json.loads(result.err.splitlines()[-1])["error"]["hint"]
    elif result.code > 1:
        assert [line.partition(": ")[0] for line in result.err.splitlines()[-2:]] == ["error", "hint"], result
    return result


def assert_usable(memctl):
    """Whatever was taken in must not break the commands that read it later."""
    for arguments in (
        ["list", "--all"],
        ["recall", "deploys last week"],
        ["log"],
        ["cognitive-sleep"],
        ["fsck"],
    ):
        memctl.run(*arguments)
    memctl.run("export", "exported", "--captured", "--session-scoped")
    memctl.using(cwd=memctl.cwd, MEMCTL_HOME=f"{memctl.home}-2").run("import", "exported", "--dry-run")
