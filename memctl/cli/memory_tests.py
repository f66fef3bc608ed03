"""Tests files and their results, for every command that takes one."""

from collections.abc import Iterator

from memctl.cli.app import App
from memctl.cli.output import Line
from memctl.cli.render import item_line
from memctl.model.memory_tests import MemoryTest, Report, Verdict


def tests_in(app: App, name: str) -> list[MemoryTest]:
    from memctl.model.tests_file import read_tests

    with app.open_input(name) as file:
        return read_tests(file, name)


def report_lines(report: Report) -> Iterator[Line]:
    for verdict in report.tests:
        mark = ("pass  ", "green") if verdict.passed else ("FAIL  ", "red")
        yield [mark, verdict.name or verdict.query]
        if not verdict.passed:
            yield from (f"      {problem}" for problem in verdict.problems)
            yield from hit_lines(verdict)
    tested = f" at {', '.join(report.versions)}" if report.versions else ""
    yield f"{report.passed} passed, {report.failed} failed{tested}"


def hit_lines(verdict: Verdict) -> Iterator[Line]:
    for rank, hit in enumerate(verdict.hits, 1):
        yield [f"      {rank}. ", *item_line(hit)]
    if not verdict.hits:
        yield "      (no hits)", "dim"
