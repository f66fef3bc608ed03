"""Find the first version at which an answer changed."""

from collections.abc import Iterator
from shlex import join

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.memory_tests import hit_lines, tests_in
from memctl.cli.options import exactly_one
from memctl.cli.output import Line
from memctl.model.memory_tests import Bisected, MemoryTest
from memctl.model.phrases import counted


@command(
    'memctl bisect main@v4 main --query "which database?" --finds PostgreSQL',
    "memctl bisect main@yesterday main --test memory-tests.yaml",
)
@click.argument("good")
@click.argument("bad")
@click.option("--query", help="The question. Without --finds, its answer is its best hit.")
@click.option("--finds", metavar="ID", help="Its answer is whether this memory, or text, is among the hits.")
@click.option("-k", "--within", type=click.IntRange(min=1), help="How many hits count; 5 by default.")
@click.option("--test", "file", metavar="FILE", help="The answer is which of these tests pass.")
def bisect(
    app: App, good: str, bad: str, query: str | None, finds: str | None, within: int | None, file: str | None
) -> None:
    """Find the first version between GOOD and BAD whose answer differs from GOOD's. Changes nothing."""
    exactly_one([query, file], "--query and --test")
    if file and (finds or within):
        raise click.UsageError("--finds and --within go with --query")
    if finds is not None and not finds.strip():
        raise click.UsageError("--finds is empty")
    asked = MemoryTest(query=query or "", finds=(finds,) if finds else (), within=within or 5)
    found = app.store.tests.bisect(good, bad, tests_in(app, file) if file else [asked])
    app.show(found, _lines(found))


def _lines(found: Bisected) -> Iterator[Line]:
    yield [(found.version, "bold"), f" is the first that differs ({counted(found.tested, 'version')} tried)"]
    [earlier] = found.before.versions
    pairs = list(zip(found.before.tests, found.after.tests, strict=True))
    for before, after in [pair for pair in pairs if pair[0].passed != pair[1].passed] or pairs:
        yield f"  {after.name or after.query}"
        for version, verdict in ((earlier, before), (found.version, after)):
            yield f"    at {version}" + "".join(f": {problem}" for problem in verdict.problems[:1])
            yield from hit_lines(verdict)
    yield f"See the change with `memctl diff {join([earlier, found.version])}`."
