"""Drives one memory tool from inside its own environment, so it imports nothing of this project's.

`peer_driver.py NAME measure FILE` loads the file's notes, asks its questions and prints the timings.
`peer_driver.py NAME recall QUERY` stands in for a command, where the tool has none.
"""

import json
import os
import statistics
import sys
import time
from pathlib import Path

BATCH = 500


def memctl():
    from io import BytesIO

    from memctl import Store

    store = Store.open()

    def load(notes):
        lines = "\n".join(json.dumps({"text": note}) for note in notes)
        store.imports.from_stream(BytesIO(lines.encode()), "notes")

    return load, lambda query: store.recall(query, k=10)


def loop_memory():
    from loop_memory.sdk import MemoryClient
    from loop_memory.storage.sqlite_store import MemoryStore

    client = MemoryClient.memory(MemoryStore(os.environ["LOOP_MEMORY_DB"]))
    return lambda notes: [client.remember(note) for note in notes], lambda query: client.recall(
        query, limit=10
    )


def mempalace():
    from mempalace import palace, searcher

    path = os.environ["MEMPALACE_PALACE_PATH"]
    collection = palace.get_collection(path, create=True)

    def load(notes):
        for start in range(0, len(notes), BATCH):
            some = notes[start : start + BATCH]
            ids = [str(start + n) for n in range(len(some))]
            collection.upsert(
                ids=ids, documents=some, metadatas=[{"wing": "notes", "room": "all"}] * len(some)
            )

    return load, lambda query: searcher.search_memories(query, path, n_results=10)["results"]


def mem0():
    from mem0 import Memory

    model = "sentence-transformers/all-MiniLM-L6-v2"
    memory = Memory.from_config({
        "vector_store": {
            "provider": "qdrant",
            "config": {"path": str(Path.home() / "qdrant"), "on_disk": True, "embedding_model_dims": 384},
        },
        "embedder": {"provider": "huggingface", "config": {"model": model}},
        # It must name a language model, which `infer=False` never calls.
        "llm": {"provider": "openai", "config": {"api_key": "unused", "openai_base_url": "http://127.0.0.1:9"}},
    })  # fmt: skip
    return (
        lambda notes: [memory.add(note, user_id="bench", infer=False) for note in notes],
        lambda query: memory.search(query, top_k=10, filters={"user_id": "bench"})["results"],
    )


def seconds(call, argument):
    start = time.perf_counter()
    call(argument)
    return time.perf_counter() - start


def main(name, action, argument):
    load, recall = {"memctl": memctl, "loop-memory": loop_memory, "mempalace": mempalace, "mem0": mem0}[
        name
    ]()
    if action == "recall":
        print(recall(argument))
        return
    given = json.loads(Path(argument).read_text(encoding="utf-8"))
    rate = len(given["notes"]) / seconds(load, given["notes"])
    if not recall(given["notes"][0]):
        sys.exit(f"{name} does not find a note by its own text")
    recall_ms = statistics.median(seconds(recall, query) for query in given["questions"]) * 1000
    print(json.dumps({"writes_a_second": rate, "recall_ms": recall_ms}))


if __name__ == "__main__":
    main(*sys.argv[1:])
