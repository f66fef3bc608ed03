"""memctl beside its peers, on the same notes and questions.

    python -m tests.bench.peers FOLDER [--notes 6000] [--plot FILE]

Each peer is installed in an environment of its own under FOLDER, unless it is there already. The plot
needs matplotlib.
"""

import argparse
import json
import os
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from huggingface_hub import constants, hf_hub_download, snapshot_download

from memctl.recall.embedder import embedder_for
from memctl.recall.hub import set_up_client
from tests.bench.harness import FLOOR, MEMCTL, medians_ms, print_table, run_process, scratch_store
from tests.bench.notes import other_notes, questions_about

DRIVER = Path(__file__).with_name("peer_driver.py")
PACKAGES = {
    "loop-memory": ["loop-memory==0.4.17"],
    "mempalace": ["mempalace==3.11.0", "tokenizers<1"],
    "mem0": ["mem0ai==2.2.1", "sentence-transformers"],
}
CHROMA_FILES = ("onnx/model.onnx", "config.json", "special_tokens_map.json", "tokenizer_config.json",
                "tokenizer.json", "vocab.txt")  # fmt: skip


def install(folder):
    for name, packages in PACKAGES.items():
        if not (folder / name).exists():
            run_process([sys.executable, "-m", "venv", folder / name])
            run_process([folder / name / "bin/pip", "install", *packages])


def peer_environment(home):
    """A home of their own, with the models at hand and telemetry off."""
    set_up_client()
    chroma = home / ".cache/chroma/onnx_models/all-MiniLM-L6-v2/onnx"
    chroma.mkdir(parents=True)
    for name in CHROMA_FILES:
        shutil.copy(hf_hub_download("Xenova/all-MiniLM-L6-v2", name), chroma)
    snapshot_download(
        "sentence-transformers/all-MiniLM-L6-v2", allow_patterns=["*.json", "*.txt", "*.safetensors"]
    )
    return {
        **os.environ,
        "HOME": str(home),
        "HF_HUB_CACHE": constants.HF_HUB_CACHE,
        "HF_HUB_OFFLINE": "1",
        "MEM0_TELEMETRY": "False",
        "ANONYMIZED_TELEMETRY": "False",
        "ORT_DISABLE_TELEMETRY": "1",
        "LOOP_MEMORY_DB": str(home / "loop.db"),
        "MEMPALACE_PALACE_PATH": str(home / "palace"),
    }


def bare_embedder(memctl, notes, questions):
    """Texts a second on all cores, and milliseconds for one query."""
    with memctl.open() as store, ThreadPoolExecutor(os.cpu_count()) as pool:
        embedder = embedder_for(store._access)
        start = time.perf_counter()
        list(pool.map(embedder.parts, notes))
        rate = len(notes) / (time.perf_counter() - start)
    return rate, medians_ms({"query": lambda n: embedder.query(questions[n])}, len(questions))["query"]


def plot(whole, notes, path):
    from matplotlib.figure import Figure

    labels = {
        "memctl": "memctl",
        "floor": "python -c 'import click'",
        "loop-memory": "loop-memory (no model)",
        "first": "memctl, first command",
        "mempalace": "MemPalace",
        "mem0": "mem0",
    }
    names = sorted(labels, key=whole.get, reverse=True)
    figure = Figure(figsize=(7.5, 2.8), layout="constrained")
    axes = figure.subplots()
    colours = ["#2563eb" if name in ("memctl", "first") else "#9ca3af" for name in names]
    bars = axes.barh([labels[name] for name in names], [whole[name] for name in names], color=colours)
    axes.bar_label(bars, fmt="{:,.0f} ms", padding=3)
    axes.set(xscale="log", xlim=(10, 3 * whole[names[0]]), xlabel="milliseconds, on a logarithmic scale")
    axes.set_title(f"One whole recall command among {notes:,} memories", loc="left")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--notes", type=int, default=6000)
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    install(folder)
    notes = other_notes(arguments.notes, seed=11)
    questions = questions_about(notes, 100)

    with scratch_store() as memctl:
        theirs = peer_environment(memctl.cwd)
        given = memctl.cwd / "given.json"
        given.write_text(json.dumps({"notes": notes, "questions": questions}), encoding="utf-8")
        tools = {"memctl": (sys.executable, memctl.env)}
        tools |= {name: (folder / name / "bin/python", theirs) for name in PACKAGES}
        measured = {
            name: json.loads(
                run_process([python, "-P", DRIVER, name, "measure", given], env).splitlines()[-1]
            )
            for name, (python, env) in tools.items()
        }
        rate, query_ms = bare_embedder(memctl, notes, questions)

        def asking(command, env):
            return lambda n: run_process([*command, questions[n]], env)

        alone = {**memctl.env, "MEMCTL_NO_DAEMON": "1"}
        quick = {
            "floor": lambda n: run_process(FLOOR),
            "memctl": asking([MEMCTL, "recall", "-k", "10"], memctl.env),
            "remember": lambda n: run_process(
                [MEMCTL, "remember", f"{questions[n]} {time.time()}"], memctl.env
            ),
            "loop-memory": asking([folder / "loop-memory/bin/loop-memory", "recall"], theirs),
        }
        slow = {
            "first": asking([MEMCTL, "recall", "-k", "10"], alone),
            "mempalace": asking([folder / "mempalace/bin/mempalace", "search", "--results", "10"], theirs),
            "mem0": asking([tools["mem0"][0], "-P", DRIVER, "mem0", "recall"], theirs),
        }
        medians_ms(quick | slow, 1)
        whole = medians_ms(quick, 41) | medians_ms(slow, 5)

    if arguments.plot:
        plot(whole, len(notes), arguments.plot)
    rows = [
        [name, whole[name], each["recall_ms"], each["writes_a_second"]] for name, each in measured.items()
    ]
    print_table(
        [f"{len(notes):,} notes", "whole command, ms", "in process, ms", "writes a second"],
        [
            *rows,
            ["memctl, no resident process", whole["first"], "", ""],
            ["memctl remember", whole["remember"], "", ""],
            ["the bare embedder", "", query_ms, rate],
            ['floor: python -c "import click"', whole["floor"], "", ""],
        ],
    )


if __name__ == "__main__":
    main()
