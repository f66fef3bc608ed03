"""Every error that memctl raises on purpose. Each owns its exit code."""

import errno


class MemctlError(Exception):
    """A failure with a one-line cause and a one-line hint."""

    code = "error"
    exit_code = 1

    def __init__(self, message: str, *, hint: str, details: object = None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.details = details


class WrongUsage(MemctlError):
    """Wrong usage."""

    code = "usage"
    exit_code = 2


class NotFound(MemctlError):
    """No such memory, head, version or file."""

    code = "not_found"
    exit_code = 3


class Conflict(MemctlError):
    """Conflict: name taken, head moved, merge conflict, edits that would be overwritten."""

    code = "conflict"
    exit_code = 4


class BadInput(MemctlError):
    """Bad input: unreadable, past a limit, holds a credential."""

    code = "bad_input"
    exit_code = 5

    def at(self, place: str) -> BadInput:
        """The same error, saying where in a file it is."""
        return BadInput(f"{place}: {self.message}", hint=self.hint)


class Forbidden(MemctlError):
    """The caller's token or confinement does not allow it."""

    code = "forbidden"
    exit_code = 6


class Unauthorized(Forbidden):
    """The token is missing, unknown, revoked or expired."""

    code = "unauthorized"


class StoreUnavailable(MemctlError):
    """Store unavailable: wrong or missing key, damaged, newer format, read-only, disk full."""

    code = "store_unavailable"
    exit_code = 6


class StoreBusy(StoreUnavailable):
    """Another writer held the store for longer than this one would wait."""


class Locked(StoreUnavailable):
    """The passphrase is missing or wrong."""


class ModelUnavailable(StoreUnavailable):
    """The embedding model cannot be found, fetched or run."""

    code = "model_unavailable"


class GitFailed(StoreUnavailable):
    """git is missing, or could not commit, fetch or push."""

    code = "git_failed"


_WRONG_PATH = (errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.EEXIST, errno.ENAMETOOLONG, errno.ELOOP)


def unreadable(name: object, error: OSError) -> MemctlError:
    """For a file that the caller named."""
    if isinstance(error, FileNotFoundError):
        return NotFound(f"there is no file {name}", hint="Check the path.")
    return BadInput(f"cannot read {name}: {error.strerror or error}", hint="Check the path.")


def unwritable(path: object, error: OSError) -> MemctlError:
    """A wrong path is bad input. A full or read-only disk has one exit code, whatever was to be written."""
    return _file_error(f"cannot write {path}", error)


def as_memctl_error(error: OSError | UnicodeEncodeError) -> MemctlError:
    """For what can go wrong at any file or with any text, where nothing nearer had more to say."""
    if isinstance(error, UnicodeEncodeError):
        return BadInput("an argument, path or variable is not valid UTF-8", hint="Convert it to UTF-8 first.")
    return _file_error(f"cannot use {error.filename}" if error.filename else "input or output failed", error)


def _file_error(what: str, error: OSError) -> MemctlError:
    cause = f"{what}: {error.strerror or error}"
    if error.errno in _WRONG_PATH:
        return BadInput(cause, hint="Check the path.")
    return StoreUnavailable(cause, hint="Check the permissions and the free disk space.")


def install_extra(name: str) -> str:
    """The hint for an optional dependency that is missing."""
    return f'Run `pip install ".[{name}]"` in the clone of memctl.'


def error_with_code(code: str) -> type[MemctlError]:
    """The class for a code that came from a server."""
    known = (WrongUsage, NotFound, Conflict, BadInput, Forbidden, Unauthorized, StoreUnavailable)
    return next((each for each in (*known, ModelUnavailable) if each.code == code), MemctlError)
