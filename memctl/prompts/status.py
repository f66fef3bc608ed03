"""What `status` says about the hooks."""

from collections.abc import Iterator
from datetime import datetime

from memctl.access import Access
from memctl.model.notes import Note
from memctl.prompts.pausing import paused_places
from memctl.relay.traces import recent_failures
from memctl.storage.transaction import Transaction


def status_notes(access: Access, tx: Transaction) -> Iterator[Note]:
    if paused_places(access, tx):
        yield Note("hooks", "The hooks are paused in this project; `memctl resume` ends that.")
    if failures := recent_failures(access.places):
        when, cause = failures[-1]
        time = datetime.fromtimestamp(when, access.caller.now().tzinfo)
        message = (
            f"Hooks that failed this week: {len(failures):,}. The last, at {time:%Y-%m-%d %H:%M}, "
            f"was {cause}. See `memctl doctor`."
        )
        yield Note("hooks", message, True, time)
