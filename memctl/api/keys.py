"""The store's key and its passphrase."""

from pathlib import Path

from memctl.api.group import Group
from memctl.upkeep import keys
from memctl.upkeep.keys import KeyStatus, with_passphrase


class Keys(Group):
    """`passphrase` is the present one, for where neither MEMCTL_PASSPHRASE nor the keyring has it."""

    def status(self) -> KeyStatus:
        """It needs no passphrase."""
        return keys.status(self._access)

    def set_passphrase(self, new: str | None, *, passphrase: str | None = None) -> KeyStatus:
        """Set or change the passphrase that wraps the key, or with None remove it."""
        keys.set_passphrase(with_passphrase(self._access, passphrase), new)
        return keys.status(self._access, new)

    def unlock(self, *, passphrase: str | None = None) -> KeyStatus:
        """Keep the passphrase in the system's keyring, for every process of this user."""
        keys.unlock(with_passphrase(self._access, passphrase))
        return keys.status(self._access, passphrase)

    def lock(self) -> KeyStatus:
        """Take the passphrase out of the keyring."""
        keys.lock(self._access)
        return self.status()

    def backup(self, file: str | Path, *, passphrase: str | None = None) -> KeyStatus:
        """Copy the key to a new file, under its passphrase if it has one."""
        keys.back_up(with_passphrase(self._access, passphrase), self._access.caller.path(file))
        return keys.status(self._access, passphrase)

    def restore(self, file: str | Path, *, passphrase: str | None = None) -> KeyStatus:
        """Put a backup of the key in place. A key that is there is kept beside it."""
        keys.put_back(with_passphrase(self._access, passphrase), self._access.caller.path(file))
        return keys.status(self._access, passphrase)

    def rotate(self, *, passphrase: str | None = None) -> KeyStatus:
        """Encrypt the store under a new key. Earlier backups of the key no longer open it."""
        keys.rotate(with_passphrase(self._access, passphrase))
        return keys.status(self._access, passphrase)
