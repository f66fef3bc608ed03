"""How often memories are recalled, and feedback on them."""

from memctl.api.group import Group


class Usage(Group):
    pass
