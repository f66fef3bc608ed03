"""Big stores on PostgreSQL, made by multiplying a small real one within the server."""

import numpy as np

from memctl.history.write import change_head
from memctl.model.versions import PLAIN_WRITE
from memctl.storage import copying

_FLIPPED = 0.15
_NEW_ID = "left(md5(item || k), 16)"
_BODY = f"convert_to(replace(convert_from(body, 'UTF8'), item, {_NEW_ID}), 'UTF8')"
_NUMBER = "revision + k * {base}"
_LITTLE_ENDIAN = " || ".join(f"substr(int4send(({_NUMBER})::int), {at}, 1)" for at in (4, 3, 2, 1))
_COPIES = {
    "revisions": f"n + k * {{base}}, sha256({_BODY}), type, {_NEW_ID}, created_at, turn, expires_at, {_BODY}",
    "facets": f"name, value, {_NUMBER}",
    "keywords": f"term, {_NUMBER}",
    "traits": f"{_NUMBER}, {_LITTLE_ENDIAN} || substr(packed, 5)",
    "vectors": f"{_NUMBER}, parts, words",
}


def multiply(store, times):
    """Each memory gets copies with other ids. A copy's sign bits are its own, with some flipped at random."""

    def change(draft):
        tx = draft.tx
        base = tx.latest_revision()
        with tx.loading(copying.every_table()):
            for table, columns in _COPIES.items():
                # In key order, so that the indexes are filled from left to right.
                order = "1, 2, 3" if table == "facets" else "1, 2" if table == "keywords" else "1"
                source = f"{table}, generate_series(1, {times - 1}) AS k ORDER BY {order}"
                tx.run(f"INSERT INTO {table} SELECT {columns.format(base=base)} FROM {source}")
            tx.run_many("INSERT INTO vector_signs (revision, signs) VALUES (?, ?)", _signs(tx, base, times))
        draft.live.add_range(base + 1, base * times + 1)

    change_head(store._access, "import", PLAIN_WRITE, change)


def _signs(tx, base, times):
    revisions, signs = zip(*tx.rows("SELECT revision, signs FROM vector_signs ORDER BY n"), strict=True)
    bits = np.frombuffer(b"".join(signs), np.uint8).reshape(len(signs), -1)
    chance = np.random.default_rng(1)
    for k in range(1, times):
        noise = np.packbits(chance.random((len(bits), bits.shape[1] * 8), np.float32) < _FLIPPED, axis=1)
        yield from ((n + k * base, row.tobytes()) for n, row in zip(revisions, bits ^ noise, strict=True))
