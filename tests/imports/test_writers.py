import csv
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from memctl.bundle.checked_input import CheckedInput
from memctl.bundle.formats.exporting import write_export
from memctl.bundle.formats.folders import Folder
from memctl.bundle.spool import Spool
from memctl.model.errors import Conflict
from memctl.model.fields import new_memory
from memctl.model.items import Edge, Page

NOW = datetime(2027, 1, 5, tzinfo=UTC)
PIECES = [
    "\n",
    "\r\n",
    "---",
    "no",
    "1.10",
    "<b>",
    "\u2028",
    "👨‍🔧",
    "=1+1",
    "'",
    '"',
    ",",
    ";",
    " ",
    "#",
    "[",
    "\\",
]
AWKWARD = (
    st.lists(st.sampled_from([*PIECES, "text", "```", "<<<<<<< "]), min_size=1).map("".join).filter(str.strip)
)


def memory(text, **fields):
    return new_memory({"text": text, **fields}, NOW)


def read_back(folder):
    with Spool() as spool:
        checked = CheckedInput(Folder(folder, "out", print).records(lambda _: None), spool, NOW, None)
        return [new_memory(each, NOW) if isinstance(each, dict) else each for _, each in checked]


@pytest.mark.parametrize("format", ["okf", "json", "jsonl", "csv"])
@given(text=AWKWARD, label=AWKWARD)
def test_what_is_exported_reads_back_the_same(format, text, label):
    items = [memory(text, tags=[label], user=label, session="s", pinned=True, meta={"a": [text, 1]})]
    if format in ("okf", "json"):
        items += [Edge(src=label, dst="b"), Page(slug=label, title=label, text=text)]
    with TemporaryDirectory() as folder:
        write_export(Path(folder), format, items, print)
        assert sorted(map(msgspec.json.encode, read_back(Path(folder)))) == sorted(
            map(msgspec.json.encode, items)
        )
        assert not write_export(Path(folder), format, items, print).changed


def test_no_cell_is_a_formula(tmp_path):
    write_export(tmp_path, "csv", [memory(f"{sign}1+1", tags=[f"{sign}x"]) for sign in "=+-@"], print)
    rows = csv.reader((tmp_path / "memories.csv").read_text("utf-8-sig").splitlines())
    assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]


def test_okf_conforms_and_no_slug_leaves_the_folder(tmp_path):
    pages = [Page(slug=slug, title="a: b", text="Body") for slug in ("../../up", "index", "log", "/abs")]
    write_export(tmp_path / "out", "okf", [memory("Fact"), *pages], print)
    concepts = [path for path in tmp_path.rglob("*.md") if path.name != "index.md"]
    assert len(concepts) == 5
    for path in concepts:
        assert path.parent.parent == tmp_path / "out" and path.name != "log.md"
        assert yaml.safe_load(path.read_text().split("---\n")[1])["type"]


def test_an_export_replaces_only_what_it_wrote(tmp_path):
    write_export(tmp_path, "okf", [memory("Old", id="old")], print)
    write_export(tmp_path, "okf", [memory("New", id="new")], print)
    assert not (tmp_path / "memories/old.md").exists()
    (tmp_path / "memories/new.md").write_text("edited")
    (tmp_path / "memories.csv").write_text("mine")
    (tmp_path / "memories.json").symlink_to(tmp_path / "elsewhere")
    for format, cause in {"okf": "was edited", "csv": "not memctl's", "json": "symbolic link"}.items():
        with pytest.raises(Conflict, match=cause):
            write_export(tmp_path, format, [memory("Other")], print)
    assert (tmp_path / "memories.csv").read_text() == "mine"
