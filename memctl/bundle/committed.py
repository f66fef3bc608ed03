"""A bundle's files as a git commit has them."""

from functools import cached_property
from io import BytesIO

from memctl.bundle.folder import Folder, link_refused
from memctl.bundle.git import Repository
from memctl.bundle.layout import META, in_layout

_LINK = "120000"


class Committed:
    """`commit` may also be a tree, or None for one that holds nothing. Messages call it `label`."""

    def __init__(self, repository: Repository, commit: str | None, prefix: str, label: str = "") -> None:
        self._repository, self._commit, self._prefix = repository, commit, prefix
        self._label = label or (commit or "")[:10]

    def shown(self, name: str = "") -> str:
        return f"{self._label}:{self._prefix}{name}"

    def within(self, subfolder: str) -> Committed:
        return Committed(self._repository, self._commit, f"{self._prefix}{subfolder}/", self._label)

    def read(self, name: str) -> bytes | None:
        if name not in self._entries:
            return None
        if self._entries[name][0] == _LINK:
            raise link_refused(self.shown(name))
        return self._data[name]

    def markdown_in(self, subfolder: str) -> list[str]:
        if self._entries.get(subfolder, ("",))[0] == _LINK:
            raise link_refused(self.shown(subfolder))
        return [name for name in self.names() if name.startswith(f"{subfolder}/")]

    def subfolders(self) -> list[str]:
        parts = (name.partition("/") for name in self._entries)
        return sorted(folder for folder, _, rest in parts if rest == META)

    def object_of(self, name: str) -> str:
        return self._entries[name][1]

    def checked_out(self) -> Folder:
        """The same folder in the working tree."""
        return Folder(self._repository.root / self._prefix, self._prefix)

    def names(self) -> list[str]:
        return sorted(filter(in_layout, self._entries))

    @cached_property
    def _entries(self) -> dict[str, tuple[str, str]]:
        """Each file's mode and object."""
        if self._commit is None:
            return {}
        listed = self._repository.names("ls-tree", "-r", "-z", self._commit, "--", self._prefix or ".")
        entries = ((about.split(), path) for about, _, path in (each.partition("\t") for each in listed))
        return {
            path[len(self._prefix) :]: (about[0], about[2]) for about, path in entries if about[1] == "blob"
        }

    @cached_property
    def _data(self) -> dict[str, bytes]:
        names = self.names()
        wanted = "".join(f"{self._entries[name][1]}\n" for name in names)
        answers = BytesIO(self._repository.run("cat-file", "--batch", stdin=wanted.encode()).out)
        data = {}
        for name in names:
            data[name] = answers.read(int(answers.readline().split()[2]))
            answers.readline()
        return data
