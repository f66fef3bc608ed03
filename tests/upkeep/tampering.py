"""Looking into a store's file, and damaging it, behind the product's back."""

import zlib
from compression import zstd
from contextlib import closing, suppress

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from memctl.storage import sqlite

PAGE = 4096
RESERVED = 80


def store_file(memctl):
    return memctl.home / "data" / "store.db"


def key_of(memctl):
    return bytes.fromhex((memctl.home / "key").read_text().split()[0])


def sql(memctl, statement, *parameters):
    with closing(sqlite.connect(str(store_file(memctl)), key_of(memctl))) as connection:
        return list(connection.execute(statement, parameters))


def garble_page_of(memctl, table):
    page = sql(memctl, "SELECT max(pageno) FROM dbstat WHERE name = ? AND pagetype = 'leaf'", table)[0][0]
    with store_file(memctl).open("r+b") as file:
        file.seek((page - 1) * PAGE + 100)
        file.write(b"\xa5" * 64)


def files_under(folder):
    """Each file's bytes, but for locks and shared memory."""
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in found if not path.name.endswith((".lock", "-shm"))}


def decrypted(memctl):
    """Every page of the file and of its journal, free ones too, and whatever is compressed in them."""
    path, key = store_file(memctl), key_of(memctl)
    data, wal = path.read_bytes(), path.with_name("store.db-wal")
    journal = wal.read_bytes() if wal.exists() else b""
    pages = [data[at : at + PAGE] for at in range(0, len(data), PAGE)]
    pages += [journal[at + 24 : at + 24 + PAGE] for at in range(32, len(journal), PAGE + 24)]
    plain = b"".join(
        Cipher(algorithms.AES(key), modes.CBC(page[-RESERVED:][:16])).decryptor().update(page[:-RESERVED])
        for page in pages
    )
    return plain + b"".join(_inflated(plain))


def _inflated(plain):
    openers = {
        b"\x28\xb5\x2f\xfd": lambda: zstd.ZstdDecompressor(),
        b"\x78\x9c": zlib.decompressobj,
    }
    for magic, opener in openers.items():
        at = plain.find(magic)
        while at >= 0:
            with suppress(zlib.error, zstd.ZstdError):
                yield opener().decompress(plain[at : at + 2**16])
            at = plain.find(magic, at + 1)
