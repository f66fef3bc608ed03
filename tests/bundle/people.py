"""A driver that also runs git and edits files, as somebody who keeps a bundle in `memory/` does."""

import json
import subprocess

from tests.driver import Memctl


class Person(Memctl):
    def __init__(self, root, name):
        config = root / f"{name}.gitconfig"
        config.write_text(
            f"[user]\nname = {name}\nemail = {name}@example.com\n[init]\ndefaultBranch = main\n"
        )
        super().__init__(
            root / f"{name}-home",
            root / name,
            GIT_CONFIG_GLOBAL=str(config),
            GIT_CONFIG_NOSYSTEM="1",
            HF_HUB_CACHE=str(root / "no-model"),
            HF_HUB_OFFLINE="1",
        )
        self.bundle = self.cwd / "memory"

    def git(self, *arguments, code=0):
        done = subprocess.run(
            ["git", *map(str, arguments)], cwd=self.cwd, env=self.env, capture_output=True, text=True
        )
        assert code is None or done.returncode == code, done.stdout + done.stderr
        return done.stdout.strip() if code is not None else done.returncode

    def export(self, *flags):
        return self.json("export", "memory", *flags)

    def take(self, *flags):
        """Imports the bundle, and returns how many memories were created, updated and removed."""
        result = self.json("import", "memory", *flags)
        return result["created"], result["updated"], result["removed"]

    def sync(self, *flags):
        return self.json("sync", "memory", *flags)

    def read(self, name):
        return (self.bundle / name).read_bytes().decode()

    def write(self, name, text):
        (self.bundle / name).parent.mkdir(parents=True, exist_ok=True)
        (self.bundle / name).write_bytes(text.encode())

    def change(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))

    def append(self, name, line):
        self.write(name, f"{self.read(name)}{line if isinstance(line, str) else json.dumps(line)}\n")

    def delete_line(self, name, words):
        assert words in self.read(name)
        self.write(name, "\n".join(line for line in self.read(name).split("\n") if words not in line))

    def exported(self):
        return sorted(json.loads(line)["text"] for line in self.read("memories.jsonl").split("\n")[:-1])


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
