"""One person's machine, with something for every kind of command to work on."""

import json
import shutil
from pathlib import Path

from tests.bundle.people import Person
from tests.hardship.forking import forked
from tests.sessions.transcripts import claude, jsonl, write

FACTS = ["Deploys freeze on Fridays", "Standup is at 09:00", "Billing uses Postgres"]
WRITES = {
    "remember": ["remember", "Invoices go out on the 3rd"],
    "edit": ["edit", "fact1", "Standup is at 10:30"],
    "forget": ["forget", "fact0", "fact1"],
    "import": ["import", "more.jsonl"],
    "ingest": ["ingest", "talk.jsonl"],
    "merge": ["merge", "side"],
    "rollback": ["rollback", "v1"],
    "undo": ["undo"],
    "purge": ["purge", "fact2", "--yes"],
    "gc": ["gc", "--older-than", "0s", "--grace", "0s", "--yes"],
    "sleep": ["cognitive-sleep", "--apply"],
    "intake": ["intake", "run", "chat", "--into", "main"],
    "export": ["export", "memory", "--commit"],
    "sync": ["sync", "memory"],
    "checkpoint": ["checkpoint", "new", "later"],
    "rewind": ["rewind", "start", "--yes"],
    "snapshot": ["snapshot", "new.snapshot"],
    "restore": ["restore", "old.snapshot", "--yes"],
    "key rotate": ["key", "rotate"],
    "fsck --repair": ["fsck", "--repair"],
    "config": ["config", "set", "recall.k", "7"],
    "hook": ["hook", "UserPromptSubmit"],
}
OTHERS = {
    " ".join(arguments[:2]): arguments
    for arguments in map(
        str.split,
        [
            *("recall deploys", "context deploys", "list", "show fact0", "status", "log", "diff v1", "stats"),
            *("blame fact0", "fsck", "doctor", "test tests.yaml", "check memory", "import memory", "audit"),
            *("fork other", "tag release", "mount side", "init", "feedback fact0 up", "graph show Billing"),
            *("page build", "session add chat Hello", "summarize chat", "key backup key.copy", "pause"),
            *("model fetch", "token create one", "install-hooks claude-code", "merge-driver install memory"),
            *("export out.csv --format csv", "key status", "statusline"),
        ],
    )
}
COMMANDS = WRITES | OTHERS
HOOK_INPUT = json.dumps({"session_id": "hooked", "prompt": "remember: the office opens at eight"}).encode()


class Scene:
    """All under `root`. `reset` puts it back as it was made, from a copy kept in `saved`."""

    def __init__(self, root, saved, model=True):
        from huggingface_hub.constants import HF_HUB_CACHE

        self.root, self._saved = Path(root), Path(saved)
        (self.root / "user").mkdir(parents=True)
        self.ann, bob = (Person(self.root, name) for name in ("ann", "bob"))
        own = {"HOME": str(self.root / "user"), "CLAUDE_CONFIG_DIR": "", "MEMCTL_HOOK_SECONDS": "100"}
        self.ann.env |= own | ({"HF_HUB_CACHE": HF_HUB_CACHE} if model else {})
        _furnish(self.ann, bob, self.root / "shared.git")
        shutil.rmtree(bob.home)
        shutil.rmtree(bob.cwd)
        shutil.copytree(self.root, self._saved)
        self.before, self._after = self.memory(), {}

    def reset(self):
        for folder in self.root.iterdir():
            shutil.rmtree(folder) if folder.is_dir() else folder.unlink()
        shutil.copytree(self._saved, self.root, dirs_exist_ok=True)

    def run(self, name, prepare=None, driver=None):
        return forked(driver or self.ann, *COMMANDS[name], stdin=HOOK_INPUT, prepare=prepare)

    def memory(self):
        """What the store holds, without the ids and times that differ from run to run."""
        with self.ann.open() as store:
            return {
                "heads": {
                    head.name: (
                        head.version,
                        sorted(each.text for each in store.on_head(head.name).memories.list()),
                    )
                    for head in store.heads.list()
                },
                "versions": len(store.history.log()),
                # A rewind first saves one of its own, which may stay if it goes no further.
                "checkpoints": {each.name for each in store.checkpoints.list(everywhere=True)}
                & {"start", "later"},
                "turns": {each.id: each.turns for each in store.sessions.list() if each.id != "hooked"},
            }

    def after(self, name):
        """`memory` after the command has run with nothing in its way. Leaves the scene as it was made."""
        self.reset()
        if name not in self._after:
            result = self.run(name)
            assert result.code in (0, 1), result
            self._after[name] = self.memory()
            self.reset()
        return self._after[name]


def _furnish(ann, bob, shared):
    ann.git("init", "--bare", "--template=", shared)
    for each in (ann, bob):
        each.git("clone", "--template=", shared, ".")
    write(ann, "app.py", b"print('the first draft')\n")
    write(ann, ".gitignore", b"*.snapshot\n")
    write(ann, "tests.yaml", b"- query: when do deploys freeze?\n  finds: Fridays\n")
    write(ann, "more.jsonl", jsonl(*({"text": f"Shelf {n} holds the spare parts"} for n in range(12))))
    talk = [claude("user", f"The port of service {n} is {8000 + n} from now on") for n in range(6)]
    write(ann, "talk.jsonl", jsonl(*talk))
    ann.load({"text": text, "external_id": f"fact{n}"} for n, text in enumerate(FACTS))
    ann.remember("Lunch is at noon")
    ann.sync()
    bob.sync()
    bob.remember("The printer is on the second floor")
    bob.sync()
    ann.run("snapshot", "old.snapshot")
    ann.run("fork", "side")
    ann.remember("The cache lives in Redis", "--head", "side")
    ann.run("session", "add", "chat", "We decided to release on Thursdays.")
    ann.run("checkpoint", "start")
    write(ann, "app.py", b"print('the second draft')\n")
    write(ann, "docs/new.md", b"# New\n")
    ann.run("session", "add", "chat", "Remember that the staging server is called birch.")
    ann.load(["deploys freeze on fridays.", "Backups run every night"])
