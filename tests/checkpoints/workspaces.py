"""Making and comparing the files of a workspace."""

import os
import stat
import subprocess


def git(folder, *arguments):
    settings = ["user.name=test", "user.email=test@example.invalid", "protocol.file.allow=always"]
    command = ["git", *(word for each in settings for word in ("-c", each)), *map(str, arguments)]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout


def write(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def state(root):
    """Every file, link and folder but git's own, with its mode and bytes."""
    found = {}
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if name != ".git"]
        for path in (os.path.join(folder, name) for name in (*folders, *files)):
            mode = os.lstat(path).st_mode
            content = os.readlink(path) if stat.S_ISLNK(mode) else None
            if stat.S_ISREG(mode):
                with open(path, "rb") as file:
                    content = file.read()
            found[os.path.relpath(path, root)] = (oct(mode), content)
    return found


def held(memctl, checkpoint="latest"):
    return [each["path"] for each in memctl.json("checkpoint", "show", checkpoint, "--files")["contents"]]


def listed(memctl, *flags):
    return memctl.json("checkpoint", "list", *flags)["checkpoints"]


def said(memctl, session="s1"):
    return [turn["text"] for turn in memctl.json("session", "window", session)["turns"]]
