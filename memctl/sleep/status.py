"""The last sleep and the budget, for `status`."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from memctl.access import Access
from memctl.model.notes import Note
from memctl.settings.sleep import SleepSettings
from memctl.sleep.budget import over_budget
from memctl.storage.transaction import Transaction

LAST_SLEEP = "last_sleep"


def status_notes(access: Access, tx: Transaction) -> Iterator[Note]:
    settings = access.settings(SleepSettings)
    if stored := tx.meta(LAST_SLEEP):
        last = datetime.fromisoformat(stored).astimezone(access.caller.now().tzinfo)
        since = access.now() - last
        overdue = since > timedelta(days=settings.overdue_days)
        warning = f", {since.days} days ago: see whether its job still runs" * overdue
        yield Note("sleep", f"Last sleep: {last.isoformat(' ', 'minutes')}{warning}.", overdue, last)
    elif access.database.exists():
        yield Note("sleep", "Last sleep: never. `memctl cognitive-sleep` shows what one would do.")
    if found := over_budget(access, tx, settings):
        least = f" Least used and least important: {', '.join(found.ids)}." * bool(found.ids)
        message = f"Over budget: {found.reason}.{least} `{found.command}` frees what only old versions hold."
        yield Note("budget", message, attention=True)
