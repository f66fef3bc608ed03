"""The store's key and its passphrase."""

from memctl.api.group import Group


class Keys(Group):
    pass
