"""Reading one file or link as it is, without following a link or waiting on a pipe."""

import os
import stat
from hashlib import file_digest
from io import BufferedReader, BytesIO

from memctl.model.workspace import Content, mode_of

_FLAGS = sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK"))


def opened(path: bytes, found: os.stat_result) -> BufferedReader | BytesIO:
    if stat.S_ISLNK(found.st_mode):
        return BytesIO(os.readlink(path))
    return open(path, "rb", opener=lambda name, flags: os.open(name, flags | _FLAGS))


def holds(path: bytes, content: Content) -> bool:
    """By the bytes themselves, whatever the file's times say."""
    try:
        found = os.lstat(path)
        if mode_of(found.st_mode) != content.mode:
            return False
        with opened(path, found) as file:
            return file_digest(file, "sha256").digest() == content.hash
    except FileNotFoundError, NotADirectoryError, PermissionError:
        return False
