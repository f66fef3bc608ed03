"""Whose projects and user-wide choices a caller has.

Several machines may share one store, and may have the same login names and paths. So each memctl
folder has a random name of its own, in a file outside the store.
"""

import os
import secrets
from pathlib import Path

from memctl.access import Access
from memctl.files import write_atomically
from memctl.model.errors import StoreUnavailable


def owner_of(access: Access) -> str | None:
    """None until a head or a mount is first chosen here."""
    try:
        with open(_file(access), "rb") as file:
            return file.read().strip().decode("ascii", "replace")
    except FileNotFoundError, NotADirectoryError:
        return None
    except OSError as error:
        raise _unusable(access, error) from None


def ensure_owner(access: Access) -> str:
    """Call it within a write transaction, which keeps two first calls apart."""
    owner = owner_of(access)
    if owner is None:
        owner = secrets.token_hex(8)
        try:
            write_atomically(Path(_file(access)), [f"{owner}\n".encode()], mode=0o600)
        except OSError as error:
            raise _unusable(access, error) from None
    return owner


def _file(access: Access) -> str:
    return os.path.join(access.places.data, "owner")


def _unusable(access: Access, error: OSError) -> StoreUnavailable:
    return StoreUnavailable(
        f"cannot use {_file(access)}: {error.strerror}", hint="Check its permissions and the free disk space."
    )
