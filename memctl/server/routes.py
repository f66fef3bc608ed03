"""Every route of the API."""

from collections.abc import Callable
from typing import Any

from memctl.api.remote.catalogue import OPERATIONS
from memctl.api.remote.client import Client
from memctl.api.remote.signature import Signature
from memctl.api.remote.transport import API
from memctl.server.endpoint import Endpoint
from memctl.server.loop_memory import cognitive, folders, graph, memories, recall, wiki

# Shorter ways to the reads that people try first.
_SHORTCUTS = {
    "/capabilities": "capabilities",
    "/heads": "heads.list",
    "/history": "history.log",
    "/context": "agents.context",
    "/diff": "history.diff",
    "/mounts": "mounts.status",
    "/sessions": "sessions.list",
    "/sessions/{session}": "sessions.show",
    "/stats": "usage.stats",
}
_LOOP_MEMORY: dict[str, Callable[..., Any]] = {
    "POST /memories": memories.add_memory,
    "POST /memories:batch": memories.add_memories,
    "GET /memories": memories.list_memories,
    "DELETE /memories": memories.forget_named,
    "POST /memories/feedback": memories.feedback_on_named,
    "GET /memories/{id}": memories.get_memory,
    "DELETE /memories/{id}": memories.forget_memory,
    "POST /memories/{id}/feedback": memories.feedback_on_memory,
    "GET /recall": recall.recall,
    "POST /graph/edges": graph.add_edge,
    "GET /graph/subgraph": graph.subgraph,
    "POST /graph/rebuild": graph.rebuild_graph,
    "POST /cognitive/sleep": cognitive.cognitive_sleep,
    "GET /cognitive/audit": cognitive.audit,
    "POST /cognitive/audit/revert": cognitive.revert_decision,
    "POST /export": folders.export_folder,
    "POST /import": folders.import_folder,
    "POST /fork": folders.fork,
    "GET /wiki/versions": wiki.wiki_versions,
}


def endpoints() -> list[Endpoint]:
    return [
        *(_operation("POST", f"/{name}", name) for name in OPERATIONS),
        *(_operation("GET", path, name) for path, name in _SHORTCUTS.items()),
        *(_over_client(route, function) for route, function in _LOOP_MEMORY.items()),
    ]


def _operation(method: str, path: str, name: str) -> Endpoint:
    return Endpoint(method, API + path, OPERATIONS[name].signature, OPERATIONS[name].run)


def _over_client(route: str, function: Callable[..., Any]) -> Endpoint:
    """The function gets only a client, so it can do nothing that the operations do not allow."""
    method, path = route.split()
    # loop-memory's clients send hints that memctl has no use for.
    signature = Signature(function, function.__name__, lenient=True)
    return Endpoint(method, API + path, signature, lambda store, given: function(Client.of(store), **given))
