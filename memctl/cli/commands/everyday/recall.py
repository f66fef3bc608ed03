"""Find the memories that answer a question."""

from collections.abc import Callable, Iterator

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.options import at_option, exactly_one, filter_options
from memctl.cli.output import Line
from memctl.cli.render import item_line, short_id
from memctl.model import limits
from memctl.model.errors import BadInput, WrongUsage
from memctl.model.filters import Filter
from memctl.model.hits import Hit, Mode, RecallOptions, outline_of
from memctl.model.json_lines import json_lines


@command(
    'memctl recall "when can we not deploy?"',
    "memctl recall database -k 10 --tag ops --at main@v4",
    "memctl recall 'what did we decide last week?' --explain",
    "memctl recall --batch questions.jsonl",
)
@click.argument("query", required=False)
@click.option("-k", type=click.IntRange(min=1), help="How many hits; 5 unless configured.")
@click.option("--min-score", type=click.FloatRange(0, 1), help="Leave out hits that score less.")
@click.option(
    "--mode", type=click.Choice(["hybrid", "keyword", "vector"]), default="hybrid", show_default=True
)
@click.option("--explain", is_flag=True, help="Show each signal's share in the score.")
@click.option("--outline", is_flag=True, help="Only ids, one-line abstracts and reasons, to skim.")
@click.option("--batch", metavar="FILE", help='Answer a {"query": ...} on each line, with a line of JSON.')
@at_option
@filter_options
def recall(
    app: App,
    query: str | None,
    k: int | None,
    min_score: float | None,
    mode: Mode,
    explain: bool,
    outline: bool,
    batch: str | None,
    at: str | None,
    where: Filter,
) -> None:
    """Find the memories that answer QUERY, best first. Any text is a valid query."""
    exactly_one([query is not None, batch], "QUERY and --batch")
    if explain and outline:
        raise WrongUsage("--explain and --outline do not go together", hint="Leave one out.")
    if batch:
        options = RecallOptions(k=k, min_score=min_score, mode=mode, at=at, where=where, explain=explain)
        for hits in app.store.search.recall_each(list(_queries(app, batch)), options):
            app.show_json({"hits": list(map(outline_of, hits)) if outline else hits})
        return
    query = app.text_argument(query or "", "the query", limits.QUERY_BYTES)
    hits = app.store.search.recall(
        query, k=k, min_score=min_score, mode=mode, at=at, where=where, explain=explain
    )
    if outline:
        app.show({"hits": list(map(outline_of, hits))}, _lines(app, hits, _outline_lines))
    else:
        app.show({"hits": hits}, _lines(app, hits, _full_lines))


def _queries(app: App, name: str) -> Iterator[str]:
    with app.open_input(name) as file:
        for place, record in json_lines(file, name):
            if not isinstance(query := record.get("query"), str):
                raise BadInput(f"{place}: the line has no query", hint='Write it as {"query": "..."}.')
            limits.check_text(query, f"{place}: the query", limits.QUERY_BYTES)
            yield query


def _lines(app: App, hits: list[Hit], lines_of: Callable[[Hit], Iterator[Line]]) -> Iterator[Line]:
    if not hits:
        app.notice("Nothing matched.")
    for hit in hits:
        yield from lines_of(hit)


def _full_lines(hit: Hit) -> Iterator[Line]:
    yield [(f"{hit.score:.2f}  ", "green"), *item_line(hit)]
    yield f"      {hit.head} · {hit.created_at.date()} · {', '.join(hit.why)}", "dim"
    for name, each in (hit.explain or {}).items():
        bar = "█" * round(abs(each.share) * 20), "green" if each.share > 0 else "red"
        yield [f"      {name:<11}{each.log_odds:+6.2f} {each.share:+5.0%} ", bar]


def _outline_lines(hit: Hit) -> Iterator[Line]:
    yield [short_id(hit.id), f"  {outline_of(hit).abstract}  ", (f"({', '.join(hit.why)})", "dim")]
