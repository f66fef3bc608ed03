"""An import's first half: all of the input is read, checked and redacted before the store is touched."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime

import msgspec

from memctl.bundle.formats.conventions import Conventions
from memctl.bundle.formats.fields import Entry, Record
from memctl.bundle.spool import Spool
from memctl.bundle.turns import Said, said_in
from memctl.model import limits
from memctl.model.credentials import redact_within
from memctl.model.encoding import fingerprint
from memctl.model.errors import BadInput
from memctl.model.fields import Given, new_memory
from memctl.model.items import Edge, Page, type_name

LINKS = ("supersedes", "derived_from", "parent")


class CheckedInput:
    """Lines that name one memory are merged into the first, so that each memory is written once."""

    def __init__(
        self,
        records: Iterable[Record],
        spool: Spool[tuple[str, Record]],
        now: datetime,
        day_first: bool | None,
    ) -> None:
        self.repeats = 0
        self.redacted = 0
        self.redacted_at: list[str] = []
        self.turns: dict[str, list[Said]] = defaultdict(list)
        """For each session, the lines that are known only by what they say."""
        self._spool, self._now = spool, now
        self._conventions = Conventions(now, day_first)
        self._later: dict[str, Given] = {}
        seen: set[str] = set()
        for place, entry in records:
            try:
                self._add(place, entry, seen)
            except BadInput as error:
                raise error.at(place) from None
        self._conventions.settle()

    def __len__(self) -> int:
        return self._spool.count

    def __iter__(self) -> Iterator[Record]:
        for key, (place, entry) in self._spool:
            if isinstance(entry, dict):
                entry = self._conventions.apply(
                    _merged(entry, self._later[key]) if key in self._later else entry
                )
            yield place, entry

    def _add(self, place: str, entry: Entry, seen: set[str]) -> None:
        entry = self._memory(place, entry) if isinstance(entry, dict) else self._edge_or_page(place, entry)
        if not isinstance(entry, dict):
            key = entry.id
        elif is_unnamed_turn(entry):
            self.turns[entry["session"]].append(said_in(entry))
            self._spool.add(("", (place, entry)))
            return
        else:
            key = _key(entry)
        if key not in seen:
            seen.add(key)
            self._spool.add((key, (place, entry)))
        elif isinstance(entry, dict):
            self.repeats += 1
            self._later[key] = _merged(self._later.get(key, {}), entry)

    def _memory(self, place: str, given: Given) -> Given:
        # Checked before it is searched for credentials, so that what is too long is refused at once.
        new_memory(self._conventions.observe(place, given), self._now)
        if given.get("external_id") in links_of(given):
            raise BadInput("the memory would refer to itself", hint="Name another memory.")
        cleaned = self._redact(place, given)
        if cleaned is not given:
            new_memory(self._conventions.observe(place, dict(cleaned)), self._now)
        return cleaned

    def _edge_or_page(self, place: str, item: Edge | Page) -> Edge | Page:
        fields = msgspec.structs.asdict(item)
        for name, value in fields.items():
            what = f"the {type_name(item)}'s {name}"
            if isinstance(value, str):
                limits.check_text(value, what, limits.PAGE_BYTES if name == "text" else limits.LABEL_BYTES)
                if name in ("src", "dst", "slug") and not value.strip():
                    raise BadInput(f"{what} is empty", hint="Fill it in.")
        try:
            return msgspec.convert(self._redact(place, fields), type(item))
        except msgspec.ValidationError as error:
            raise BadInput(f"not a valid {type_name(item)}: {error}", hint="Correct that field.") from None

    def _redact(self, place: str, fields: Given) -> Given:
        cleaned: Given
        cleaned, count = redact_within(fields)
        if not count:
            return fields
        self.redacted += count
        self.redacted_at.append(place)
        return fields | {name: cleaned[name] for name in fields if name != "importance"}


def needs_turn(given: Given) -> bool:
    return bool(given.get("session")) and "turn" not in given


def is_unnamed_turn(given: Given) -> bool:
    return needs_turn(given) and not (given.get("id") or given.get("external_id"))


def links_of(given: Given) -> list[str]:
    named = (given[name] for name in LINKS if given.get(name))
    return [link for each in named for link in ([each] if isinstance(each, str) else each)]


def _key(given: Given) -> str:
    if "id" in given:
        return str(given["id"])
    names = ("external_id",) if given.get("external_id") else ("text", "source", "session", "turn")
    return fingerprint(*map(given.get, ("user", "agent", *names)))


def _merged(earlier: Given, later: Given) -> Given:
    """As `remember` would leave it: saying a thing again keeps its tags and when it was first said."""
    merged = earlier | later
    if not (later.get("id") or later.get("external_id")):
        merged["tags"] = [*earlier.get("tags", ()), *later.get("tags", ())]
        merged |= {"created_at": earlier["created_at"]} if "created_at" in earlier else {}
    return merged
