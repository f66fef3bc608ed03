"""Reading and writing within one folder, and never through a symbolic link."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from memctl.bundle.layout import PAGES, SUBFOLDERS, TOP_FILES, is_markdown
from memctl.files import partials_of, write_atomically
from memctl.model import limits
from memctl.model.encoding import fingerprint
from memctl.model.errors import BadInput, StoreUnavailable, unreadable


class Folder:
    """`label` is the folder as the person named it."""

    def __init__(self, path: Path, label: str) -> None:
        self.path = path
        self.label = label

    def shown(self, name: str = "") -> str:
        return os.path.normpath(os.path.join(self.label, name))

    def within(self, subfolder: str) -> Folder:
        return Folder(self._checked(subfolder), self.shown(subfolder))

    def read(self, name: str) -> bytes | None:
        path = self._checked(name)
        with self._reading(name):
            if not stat.S_ISREG((found := path.stat()).st_mode):
                raise BadInput(f"{self.shown(name)} is not a file", hint="Move it out of the way.")
            if found.st_size > limits.MEMORIES_LINE_BYTES:
                self._check_limits(name, path)
            return path.read_bytes()
        return None

    def markdown_in(self, subfolder: str) -> list[str]:
        with self._reading(subfolder):
            return sorted(f"{subfolder}/{n}" for n in os.listdir(self._checked(subfolder)) if is_markdown(n))
        return []

    def subfolders(self) -> list[str]:
        with self._reading(""), os.scandir(self.path) as entries:
            return sorted(e.name for e in entries if e.is_dir(follow_symlinks=False) and e.name[0] != ".")
        return []

    def names(self) -> list[str]:
        """The files there that have a place in a bundle."""
        top = [name for name in TOP_FILES if os.path.lexists(self.path / name)]
        return [*top, *(name for subfolder in SUBFOLDERS for name in self.markdown_in(subfolder))]

    def stamp(self) -> str:
        """Differs once any of the bundle's files was touched."""
        with self._reading(""):
            found = ((name, os.lstat(self.path / name)) for name in self.names())
            return fingerprint([(os.fsencode(n), s.st_size, s.st_mtime_ns, s.st_ctime_ns) for n, s in found])
        return ""

    def write(
        self, files: Mapping[str, bytes], remove: Iterable[str] = (), *, dry_run: bool = False
    ) -> list[str]:
        """Replace, in order, the files that differ. Returns the names of those written or removed."""
        # All are read first, so that a link or a folder in the way changes nothing.
        differing = {name for name, data in files.items() if self.read(name) != data}
        gone = [name for name in remove if name not in files and self.read(name) is not None]
        if dry_run:
            return sorted([*differing, *gone])
        with self._writing():
            # Where letter case makes no difference, a file to remove may be one that is to stay.
            spelled_anew = {name.casefold() for name in gone}
            for name in gone:
                (self.path / name).unlink()
            for name in files:
                if name in differing or name.casefold() in spelled_anew:
                    (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                    write_atomically(self.path / name, [files[name]])
        return sorted([*differing, *gone])

    def create(self) -> None:
        with self._writing():
            self.path.mkdir(parents=True, exist_ok=True)

    def sweep(self) -> None:
        """Remove what a killed export left half written."""
        with self._writing():
            for subfolder in ("", *SUBFOLDERS):
                for partial in self._checked(subfolder).glob(partials_of("*")):
                    partial.unlink()

    def _check_limits(self, name: str, path: Path) -> None:
        """Before a large file is read whole."""
        if name.startswith(f"{PAGES}/"):
            raise limits.too_long("the page", limits.PAGE_BYTES).at(self.shown(name))
        longest = limits.MEMORIES_LINE_BYTES
        with path.open("rb") as file:
            for number, line in enumerate(iter(lambda: file.readline(longest + 2), b""), 1):
                if len(line.rstrip(b"\r\n")) > longest:
                    raise limits.too_long("the line", longest).at(f"{self.shown(name)}:{number}")

    def _checked(self, name: str) -> Path:
        path = self.path
        for part in filter(None, name.split("/")):
            path = path / part
            if os.path.islink(path):
                raise link_refused(self.shown(os.path.relpath(path, self.path)))
        return path

    @contextmanager
    def _reading(self, name: str) -> Iterator[None]:
        """What does not exist ends the block quietly."""
        try:
            yield
        except FileNotFoundError, NotADirectoryError:
            pass
        except OSError as error:
            raise unreadable(self.shown(name), error) from None

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except (FileExistsError, NotADirectoryError) as error:
            raise BadInput(f"a file is in the way of {error.filename}", hint="Name a folder.") from None
        except OSError as error:
            raise StoreUnavailable(
                f"cannot write to {self.label}: {error.strerror}",
                hint="Check the folder's permissions and the free disk space.",
            ) from None


def link_refused(shown: str) -> BadInput:
    return BadInput(
        f"{shown} is a symbolic link, and none is followed in a bundle",
        hint="Replace it with what it points to, or remove it.",
    )


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """One export, import or sync at a time in a folder, which gets no lock file."""
    if sys.platform == "win32":
        from tempfile import gettempdir

        from filelock import FileLock

        with FileLock(Path(gettempdir(), f"memctl-{fingerprint(str(path))}.lock")):
            yield
    else:
        import fcntl

        handle = os.open(path, os.O_RDONLY)
        try:
            fcntl.flock(handle, fcntl.LOCK_EX)
            yield
        finally:
            os.close(handle)
