"""What an agent is told before a prompt."""

from memctl.api.group import Group


class Agents(Group):
    pass
