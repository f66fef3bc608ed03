"""Turning the driver's failures into errors that say what to do, and never hold the password."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from psycopg import errors

from memctl.model.errors import BadInput, MemctlError, StoreBusy, StoreUnavailable
from memctl.storage.postgres.address import Address


@contextmanager
def named_errors(address: Address) -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        raise _named(error, address) from None


def _named(error: psycopg.Error, address: Address) -> MemctlError:
    store, told = address.label, address.told(error)
    match error:
        case errors.LockNotAvailable() | errors.DeadlockDetected():
            return StoreBusy(f"another writer is holding {store}", hint="Nothing was written. Try again.")
        case errors.ProgramLimitExceeded():
            return BadInput(
                f"a value is too long for PostgreSQL: {told}",
                hint="Keep tags, external ids and other labels under 2,000 bytes.",
            )
        case errors.InsufficientPrivilege() | errors.ReadOnlySqlTransaction():
            hint = "Connect to the primary, as a role that owns the store's tables."
        case errors.DiskFull():
            hint = "Free some space on the server and try again."
        case psycopg.OperationalError():
            hint = "Nothing was written. Check the URL, and that the server is running."
        case _:
            hint = "Nothing was written. If a table was changed by hand, restore the database from a backup."
    return StoreUnavailable(f"cannot use {store}: {told}", hint=hint)
