"""Finding a checkpoint by what a person calls it, and describing it."""

from msgspec.structs import asdict

from memctl.access import Access
from memctl.checkpoints.workspace import workspace_of
from memctl.history.names import usable_name
from memctl.history.selection import session_place
from memctl.history.views import version_label
from memctl.model import limits
from memctl.model.checkpoints import Checkpoint, Record, Shown
from memctl.model.errors import BadInput, Conflict, NotFound, WrongUsage
from memctl.model.escaping import shortened
from memctl.model.items import SHORTEST_PREFIX
from memctl.model.refs import folded
from memctl.model.turns import Said
from memctl.model.workspace import File, Tree, left_out_of, shown
from memctl.storage import checkpoints, exchanges, heads, sessions, turns, versions
from memctl.storage.transaction import Transaction

LATEST = "latest"
_PROMPT_CHARACTERS = 80
_LIST_HINT = "See them with `memctl checkpoint list`."


def find(access: Access, tx: Transaction, given: str) -> Record:
    """By a name in the caller's workspace, by `latest` there, or by the start of an id anywhere."""
    limits.check_text(given, "the checkpoint's name", limits.LABEL_BYTES)
    root = workspace_of(access, tx)
    if folded(given) == LATEST:
        return _latest(access, tx, root)
    if named := _named(tx, root, given):
        return min(named, key=lambda each: each.trashed is not None)
    found = checkpoints.with_prefix(tx, given.lower()) if len(given) >= SHORTEST_PREFIX else []
    if len(found) > 1:
        ids = ", ".join(each.id for each in found)
        raise WrongUsage(f"{given!r} could be any of the checkpoints {ids}", hint="Give the whole id.")
    if not found:
        raise NotFound(f"there is no checkpoint {given!r} in {shown(root)}", hint=_LIST_HINT)
    return found[0]


def _latest(access: Access, tx: Transaction, root: bytes) -> Record:
    """Not one that a rewind took, or rewinding to it twice would go back and forth."""
    own = session_place(access, None)
    for each in checkpoints.of_workspace(tx, root):
        if each.cause != "rewind" and not each.trashed and (own is None or each.session == own.name):
            return each
    raise NotFound(f"there is no checkpoint in {shown(root)}", hint="Take one with `memctl checkpoint`.")


def checked_name(given: str) -> str:
    name = usable_name(given)
    if folded(name) == LATEST:
        raise BadInput(f"the name {name!r} stands for the newest checkpoint", hint="Choose another name.")
    return name


def refuse_if_taken(tx: Transaction, root: bytes, name: str | None) -> None:
    if name and (holders := [each for each in _named(tx, root, name) if not each.trashed]):
        raise Conflict(
            f"there is already a checkpoint named {holders[0].name!r} here",
            hint=f"Choose another name, or run `memctl checkpoint drop {holders[0].id}` first.",
        )


def _named(tx: Transaction, root: bytes, name: str) -> list[Record]:
    return [each for each in checkpoints.named(tx, root) if folded(each.name or "") == folded(name)]


def session_meant(access: Access, tx: Transaction, given: str | None) -> str | None:
    """The one named, which need not have begun; or else the one last spoken in, in the workspace."""
    place = session_place(access, given)
    if place is None:
        return checkpoints.last_session_in(tx, workspace_of(access, tx))
    # Only a long id is shortened: `s100` must be able to begin while `s1001` exists.
    longer = [] if sessions.get(tx, place.name) else sessions.with_prefix(tx, place.name)
    is_short_form = len(longer) == 1 and len(longer[0].id) >= 32 and len(place.name) >= SHORTEST_PREFIX
    return longer[0].id if is_short_form else place.name


def prompt_digest(prompt: str) -> str:
    return turns.digest_of(Said(role="user", text=prompt))


def described(tx: Transaction, record: Record, keep_days: int) -> Checkpoint:
    prompt = _prompt_of(tx, record)
    return Checkpoint(
        id=record.id,
        name=record.name,
        cause=record.cause,
        time=record.time,
        author=record.author,
        workspace=shown(record.workspace),
        session=record.session,
        turn=record.position,
        prompt=shortened(" ".join(prompt.split()), _PROMPT_CHARACTERS) if prompt else None,
        versions=[
            version_label(heads.get(tx, head), versions.get(tx, n)) for head, n in record.heads.items()
        ],
        files=record.files,
        size=record.size,
        stored=record.stored,
        pinned=record.pinned,
        expires_at=record.expiry(keep_days),
        trashed_at=record.trashed,
    )


def in_detail(checkpoint: Checkpoint, tree: Tree, *, contents: bool = False) -> Shown:
    files = (File(shown(path), f"{c.mode:o}", c.size, c.hash.hex()) for path, c in tree.files.items())
    return Shown(
        **asdict(checkpoint), left_out=left_out_of(tree.left_out), contents=list(files) if contents else None
    )


def _prompt_of(tx: Transaction, record: Record) -> str | None:
    if not (record.session and record.prompt):
        return None
    if said := turns.select(tx, record.session, "digest = ? AND text IS NOT NULL LIMIT 1", record.prompt):
        return said[0].text
    waiting = exchanges.waiting_prompt(tx, record.session)
    return waiting if waiting and prompt_digest(waiting) == record.prompt else None
