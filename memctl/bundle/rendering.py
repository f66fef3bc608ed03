"""A bundle's files, from what it holds and nothing else."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from urllib.parse import quote, unquote

from memctl.bundle import layout
from memctl.bundle.briefs import Brief, Holdings, links_of
from memctl.bundle.graph_file import graph_file
from memctl.bundle.page_file import page_file, page_name
from memctl.bundle.summary import summary_files
from memctl.model.bundles import Selection
from memctl.model.encoding import json_line
from memctl.model.markdown import as_markdown

_INDEX_START = f"""# Index

- [{layout.SUMMARY}]({layout.SUMMARY}): the most important memories
- [{layout.MEMORIES}]({layout.MEMORIES}): every memory, one a line
- [{layout.GRAPH}]({layout.GRAPH}): entities, and the edges between them
- [{layout.SESSIONS}]({layout.SESSIONS}): the sessions that the memories belong to
"""


def rendered(
    held: Holdings, selection: Selection, spellings: Iterable[str], left: Mapping[str, layout.Leaver] = {}
) -> dict[str, bytes]:
    """By name, in an order in which no bullet looks deleted if writing them is cut short."""
    summaries, headings, by_tag = summary_files(held.memories)
    linking = (each for each in held.memories if each.supersedes or each.derived_from or each.parent)
    linked = {
        link for items in (linking, held.edges, held.pages) for each in items for link in links_of(each)
    }
    elsewhere = tuple(sorted(linked - held.ids())) if linked else ()
    return {
        layout.MEMORIES: b"\n".join([*held.lines, b""]),
        layout.GRAPH: graph_file(held.edges, spellings),
        layout.SESSIONS: b"{%s}\n" % layout.listing(b"sessions", _sessions(held.memories)),
        **{page_name(page): page_file(page) for page in held.pages},
        layout.INDEX: _index(held, [name for name in summaries if name != layout.SUMMARY]),
        **summaries,
        layout.META: layout.meta_file(
            layout.Meta(
                selection=selection,
                bullets=headings,
                by_tag=by_tag,
                elsewhere=elsewhere,
                left_filter=dict(left),
            )
        ),
    }


def _sessions(memories: list[Brief]) -> Iterable[bytes]:
    sessions: dict[str, list[Brief]] = defaultdict(list)
    for memory in memories:
        if memory.session:
            sessions[memory.session].append(memory)
    for session, turns in sorted(sessions.items()):
        started_at = min(each.created_at for each in turns)
        speakers = sorted({each.speaker for each in turns if each.speaker})
        yield json_line({"id": session, "started_at": started_at, "speakers": speakers})


def _index(held: Holdings, by_tag: list[str]) -> bytes:
    tags = [_link(unquote(name[len(layout.BY_TAG) + 1 : -len(".md")]), name) for name in by_tag]
    pages = [_link(page.title, page_name(page)) for page in sorted(held.pages, key=lambda page: page.slug)]
    sections = [
        f"\n## {title}\n\n" + "".join(f"- {link}\n" for link in links)
        for title, links in (("More memories, by tag", tags), ("Pages", pages))
        if links
    ]
    return "".join([_INDEX_START, *sections]).encode()


def _link(title: str, name: str) -> str:
    return f"[{as_markdown(title).replace(']', '&#93;')}]({quote(name)})"
