"""The tools for pages, the graph, conversations and the state of the store."""

from collections import Counter
from typing import Annotated

from msgspec import Meta, Struct

from memctl.agents.mcp_results import MOST, Limit, Note, notes, shortened
from memctl.agents.mcp_tool import Tools
from memctl.api.remote.client import Client
from memctl.model.items import Importance
from memctl.model.mounts import Selection

TOOLS = Tools()
SessionId = Annotated[str, Meta(description="Leave it out for the session last spoken in.")]


class Pages(Struct):
    titles: dict[str, str]
    count: int


class WikiPage(Struct):
    slug: str
    title: str
    text: str


class WikiSummary(Struct):
    pages: int
    memories_cited: int
    largest: dict[str, int]


class Related(Struct):
    version: str
    changed: bool


class Subgraph(Struct):
    entities: list[str]
    edges: list[str]
    memories: list[Note]


class Said(Struct):
    number: int
    role: str
    text: str


class Turns(Struct):
    session: str
    turns: list[Said]


class Summarized(Struct):
    id: str
    text: str
    tokens_saved: int
    version: str


class Distilled(Struct):
    states: dict[str, str]
    memories: list[Note]
    errors: list[str]


class Overview(Struct, kw_only=True):
    reading: list[str]
    memories: int
    kinds: dict[str, int]
    entities: int
    edges: int
    pages: int
    memctl: str
    write: bool
    user: str | None
    agent: str | None
    limits: dict[str, int]


@TOOLS.add("reads")
def list_wiki(client: Client, limit: Limit = 20) -> Pages:
    """List the wiki's pages by slug. Call it to find a page for get_wiki."""
    pages = client.pages.list()
    return Pages({page.slug: page.title for page in pages[: min(limit, MOST)]}, len(pages))


@TOOLS.add("reads")
def get_wiki(client: Client, slug: str) -> WikiPage:
    """Read one wiki page. Call it for all that is known on a topic, rather than one fact."""
    page = client.pages.show(slug)
    return WikiPage(page.slug, page.title, shortened(page.text))


@TOOLS.add("reads")
def wiki_summary(client: Client) -> WikiSummary:
    """Count the wiki's pages and name the largest. Call it to learn which topics memory covers."""
    pages = client.pages.list()
    sizes = Counter({page.slug: len(page.derived_from) for page in pages})
    cited = {each for page in pages for each in page.derived_from}
    return WikiSummary(len(pages), len(cited), dict(sizes.most_common(20)))


@TOOLS.add("adds")
def remember_edge(
    client: Client,
    src: str,
    dst: str,
    kind: str = "relates_to",
    weight: Importance | None = None,
    evidence_id: Annotated[str, Meta(description="The memory that says so.")] | None = None,
) -> Related:
    """Store a relation, such as Billing uses Postgres. Call it when you learn how two things are linked."""
    outcome = client.graph.edge(src, dst, kind=kind, weight=weight, evidence=evidence_id or None)
    return Related(outcome.version, not outcome.is_empty())


@TOOLS.add("reads")
def subgraph(client: Client, query: str) -> Subgraph:
    """Show a person, system or file with its relations and memories. Call it to see what one is linked to."""
    found = client.graph.show(query)
    return Subgraph(
        [node.name for node in found.entities],
        [f"{edge.src} -[{edge.kind}]-> {edge.dst}" for edge in found.edges],
        notes(found.memories[:MOST]),
    )


@TOOLS.add("reads")
def recent_turns(client: Client, session_id: SessionId | None = None, limit: Limit = 10) -> Turns:
    """Read a conversation's last turns. Call it to pick up where an earlier session stopped."""
    shown = client.sessions.show(session_id or None)
    last = shown.turns[-min(limit, MOST) :]
    return Turns(
        shown.session.id, [Said(each.number, each.role, shortened(each.text, len(last))) for each in last]
    )


@TOOLS.add("adds")
def summarize(
    client: Client, session_id: SessionId | None = None, first: int | None = None, last: int | None = None
) -> Summarized:
    """Store a summary of a conversation, or of its turns first to last. Call it when a long one ends."""
    made = client.sessions.summarize(session_id or None, first=first, last=last)
    return Summarized(made.id, shortened(made.text), made.tokens_saved, made.version)


@TOOLS.add("adds")
def intake(
    client: Client,
    session_id: SessionId | None = None,
    into: Annotated[tuple[str, ...], Meta(description="Heads; by default the current one.")] = (),
    first: int | None = None,
    last: int | None = None,
) -> Distilled:
    """Distil a conversation's turns into lasting facts. Call it when asked to keep what was discussed."""
    targets = client.intake.run(session_id or None, into=into, first=first, last=last).targets
    return Distilled(
        {target.head: target.state for target in targets},
        notes([change.memory for target in targets for change in target.changes][:MOST]),
        [target.error for target in targets if target.error],
    )


class Mounted(Struct):
    heads: list[str]
    selection: Selection


@TOOLS.add("adds")
def mounts(client: Client, mount: tuple[str, ...] = (), unmount: tuple[str, ...] = ()) -> Mounted:
    """Show the heads (collections of memory) and which are read here. Call it with mount or unmount only
    when the user asks to change that."""
    if mount:
        client.mounts.mount(mount)
    if unmount:
        client.mounts.unmount(unmount)
    return Mounted([head.name for head in client.heads.list()], client.mounts.status())


@TOOLS.add("reads")
def stats(client: Client) -> Overview:
    """Report how much memory holds, and this server's capabilities and limits. Call it when asked."""
    held, allowed = client.usage.stats(), client.capabilities()
    counts = ("reading", "memories", "kinds", "entities", "edges", "pages")
    return Overview(
        **{name: getattr(held, name) for name in counts},
        **{name: getattr(allowed, name) for name in ("write", "user", "agent", "limits")},
        memctl=allowed.version,
    )
