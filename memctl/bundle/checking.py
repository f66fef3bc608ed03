"""Looking a bundle over, with no store, key or model."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import zip_longest
from pathlib import Path

from msgspec.structs import asdict

from memctl.bundle import layout
from memctl.bundle.briefs import holdings_of, links_of
from memctl.bundle.contents import Contents, Duplicate, parsed_item, placed, read_contents
from memctl.bundle.exporting import is_foreign, replace_files
from memctl.bundle.folder import Folder
from memctl.bundle.graph_file import entities_in_texts
from memctl.bundle.rendering import rendered
from memctl.bundle.site import Site
from memctl.model.bundles import Checked, Finding, FindingKind
from memctl.model.caller import Caller
from memctl.model.credentials import find_credentials, redact, redact_within
from memctl.model.encoding import canonical
from memctl.model.errors import BadInput
from memctl.model.facets import identity
from memctl.model.injection import injection_in
from memctl.model.items import Item, Memory, Page
from memctl.model.times import with_offset

_PARAGRAPH = re.compile(r"(?:.*\S.*\n?)+")


def check(caller: Caller, given: str | Path, fix: bool) -> Checked:
    top = Site.at(caller, given).folder
    within = [] if layout.is_bundle(top) else layout.bundles_within(top)
    findings: list[Finding] = []
    fixed: list[str] = []
    for folder in map(top.within, within) if within else [top]:
        inspection = Inspection(folder, with_offset(caller.now(), None))
        if fix and inspection.stale:
            fixed += map(folder.shown, replace_files(folder, inspection.fresh))
            inspection = Inspection(folder, inspection.now)
        findings += sorted(inspection.findings, key=lambda each: (each.file, each.line))
    return Checked(ok=not findings, findings=findings, fixed=fixed)


class Inspection:
    def __init__(self, folder: Folder, now: datetime) -> None:
        self.now = now
        self.findings: list[Finding] = []
        self.fresh: dict[str, bytes] = {}
        """The files with all edits carried through. Empty if the bundle cannot be read in full."""
        self.stale: list[str] = []
        self._folder = folder
        try:
            self._inspect(read_contents(folder, self._problem))
        except BadInput as error:
            self._problem(*placed(error, folder.shown()))

    def _inspect(self, contents: Contents) -> None:
        items: dict[str, Item] = {}
        for key, body in contents.bodies.items():
            try:
                items[key] = parsed_item(key, body, self.now)
            except BadInput as error:
                self._problem(contents.place(key), error)
        if not self.findings:
            self._compare_summaries(contents, items)
        known = {*contents.bodies, *contents.meta.elsewhere}
        named: dict[object, str] = {}
        for key, item in items.items():
            place = contents.place(key)
            for link in links_of(item):
                if link not in known:
                    self._add(place, "dangling", f"it refers to {link}, which is not in the bundle")
            name = identity(item) if isinstance(item, Memory) and item.external_id else key
            if (first := named.setdefault(name, place)) != place:
                self._add(place, "duplicate", f"its external_id is also at {first}")
            if not isinstance(item, Page):
                self._scan_fields(place, item)
        for name in self._folder.markdown_in(layout.PAGES):
            self._scan_file(name)
        for name in (layout.SUMMARY, layout.INDEX):
            if name in self.stale:
                self._scan_file(name, self.fresh.get(name, b""))

    def _compare_summaries(self, contents: Contents, items: dict[str, Item]) -> None:
        held = holdings_of(
            (canonical(each) for each in items.values() if isinstance(each, Memory)),
            (each for each in items.values() if not isinstance(each, Memory)),
        )
        self.fresh = rendered(
            held,
            contents.meta.selection,
            entities_in_texts(each.text for each in held.memories),
            contents.meta.left_filter,
        )
        own = (name for name in self._folder.names() if not is_foreign(self._folder, name))
        for name in sorted({*self.fresh, *own}):
            # These are the source of the others, and may be laid out as a person likes.
            if name.startswith(f"{layout.PAGES}/") or (name == layout.MEMORIES and not contents.edits):
                continue
            pairs = zip_longest(*map(_lines, (self._folder.read(name), self.fresh.get(name))))
            if line := next((n for n, (found, due) in enumerate(pairs, 1) if found != due), 0):
                self.stale.append(name)
                source = layout.SUMMARY if name == layout.MEMORIES else "the memories"
                self._add(f"{self._folder.shown(name)}:{line}", "stale", f"it does not agree with {source}")

    def _scan_fields(self, place: str, item: Item) -> None:
        fields = {name: value for name, value in asdict(item).items() if value}
        if redact_within(fields)[1]:
            found = next(find_credentials(item.text if isinstance(item, Memory) else ""), ("a credential",))
            self._add(place, "credential", f"it holds {found[0]}")
        if what := next(filter(None, map(injection_in, _texts_in(fields))), None):
            self._add(place, "injection", f"it {what}")

    def _scan_file(self, name: str, generated: bytes = b"") -> None:
        """`generated` lines come from memories, which are scanned themselves."""
        seen = set(_lines(generated))
        lines = (b"" if line in seen else line for line in _lines(self._folder.read(name)))
        text = b"\n".join(lines).decode(errors="replace")
        found: list[tuple[int, FindingKind, str]] = [
            (start, "credential", f"it holds {what}") for what, start, _ in find_credentials(text)
        ]
        for paragraph in _PARAGRAPH.finditer(text):
            if what := injection_in(paragraph[0]):
                line = next((each for each in paragraph[0].split("\n") if injection_in(each)), "")
                found.append((paragraph.start() + paragraph[0].find(line), "injection", f"it {what}"))
        for start, kind, message in found:
            number = text.count("\n", 0, start) + 1
            self._add(f"{self._folder.shown(name)}:{number}", kind, message)

    def _problem(self, place: str, error: BadInput) -> None:
        self._add(place, "duplicate" if isinstance(error, Duplicate) else "schema", redact(error.message)[0])

    def _add(self, place: str, kind: FindingKind, message: str) -> None:
        file, _, line = place.encode(errors="replace").decode().rpartition(":")
        finding = Finding(file=file, line=int(line), kind=kind, message=message)
        if finding not in self.findings[-20:]:
            self.findings.append(finding)


def _lines(data: bytes | None) -> list[bytes]:
    """Whatever line ends git checked the file out with."""
    return data.removeprefix(b"\xef\xbb\xbf").splitlines() if data else []


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(each)
