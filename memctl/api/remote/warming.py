"""Loading the model and the indexes while a server waits for its first call."""

import threading
from contextlib import suppress

from memctl.api.remote.transport import Notices
from memctl.api.store import Store
from memctl.model.errors import MemctlError


def warm_up(store: Store) -> None:
    def recall() -> None:
        # Whatever is wrong, the first real call meets it too, and has someone to tell.
        with suppress(MemctlError):
            env = store.caller.env | {"MEMCTL_READ_ONLY": "1"}
            store.as_caller(env=env, listener=Notices()).recall("warm up")

    threading.Thread(target=recall, daemon=True).start()
