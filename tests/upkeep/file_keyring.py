"""A keyring in a file, for machines that have no desktop."""

import json
import os
from pathlib import Path

from keyring.backend import KeyringBackend


class FileKeyring(KeyringBackend):
    priority = 1

    def __init__(self, path=None):
        self.path = Path(path or os.environ["TEST_KEYRING"])

    def entries(self):
        return json.loads(self.path.read_text(encoding="utf-8")) if self.path.exists() else {}

    def get_password(self, service, username):
        return self.entries().get(username)

    def set_password(self, service, username, password):
        self.path.write_text(json.dumps({**self.entries(), username: password}), encoding="utf-8")

    def delete_password(self, service, username):
        kept = {name: each for name, each in self.entries().items() if name != username}
        self.path.write_text(json.dumps(kept), encoding="utf-8")
