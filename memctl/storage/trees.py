"""A list of files as chunks: pages sorted by path, and one chunk that names the pages.

Where a page ends depends on the paths alone, so a change to one file makes one new page.
"""

from collections.abc import Callable
from zlib import crc32

import msgspec

from memctl.model.workspace import Content, Tree
from memctl.storage import chunks
from memctl.storage.transaction import Transaction

_PATHS_TO_A_PAGE = 64
_PAGE = msgspec.msgpack.Decoder(Tree)


def write(tree: Tree, put: Callable[[bytes], bytes]) -> bytes:
    """`put` stores a chunk and gives its hash."""
    pages = [Tree(files=page) for page in _paged(tree.files)]
    pages += [Tree(folders=page) for page in _paged(tree.folders)]
    pages += [Tree(left_out=page) for page in _paged(tree.left_out)]
    return put(b"".join(put(msgspec.msgpack.encode(page)) for page in pages))


def read(tx: Transaction, top: bytes) -> Tree:
    tree = Tree()
    for page_hash in pages_of(tx, top):
        page = read_page(tx, page_hash)
        tree.files.update(page.files)
        tree.folders.update(page.folders)
        tree.left_out.update(page.left_out)
    return tree


def pages_of(tx: Transaction, top: bytes) -> list[bytes]:
    return chunks.split_hashes(chunks.read(tx, top))


def read_page(tx: Transaction, page_hash: bytes) -> Tree:
    return _PAGE.decode(chunks.read(tx, page_hash))


def _paged[V: (Content, int, str)](by_path: dict[bytes, V]) -> list[dict[bytes, V]]:
    pages: list[dict[bytes, V]] = []
    for path in sorted(by_path):
        if not pages or crc32(path) % _PATHS_TO_A_PAGE == 0:
            pages.append({})
        pages[-1][path] = by_path[path]
    return pages
