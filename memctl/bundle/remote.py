"""The branch of a git remote that the checked-out branch follows, and moving the two together."""

from collections.abc import Callable

from memctl.bundle.git import Repository
from memctl.model.errors import Conflict, GitFailed

# No prompt, and no endless wait on a server that has stopped answering.
_UNATTENDED = {"GIT_TERMINAL_PROMPT": "0", "GIT_HTTP_LOW_SPEED_LIMIT": "1", "GIT_HTTP_LOW_SPEED_TIME": "120"}


class Remote:
    def __init__(self, repository: Repository, name: str, ref: str) -> None:
        self._repository, self.name, self._ref = repository, name, ref
        self.label = f"{name}/{ref.removeprefix('refs/heads/')}"

    @classmethod
    def of(cls, repository: Repository, branch: str) -> Remote | None:
        """The branch's upstream, or else the branch of its name on `origin` or on the only remote."""
        section = f"branch.{branch.removeprefix('refs/heads/')}"
        names = repository.run("remote").text.split()
        name = repository.value("config", f"{section}.remote")
        if name in names:
            return cls(repository, name, repository.value("config", f"{section}.merge") or branch)
        if len(names) > 1 and "origin" not in names:
            raise Conflict(
                "it is not clear which remote to sync with", hint="Choose with `git push -u REMOTE`."
            )
        return cls(repository, "origin" if "origin" in names else names[0], branch) if names else None

    def fetch(self) -> str | None:
        """Its newest commit, or None if it has no such branch yet."""
        tracking = f"refs/remotes/{self.label}"
        ran = self._repository.attempt(
            "fetch", "--quiet", "--", self.name, f"+{self._ref}:{tracking}", env=_UNATTENDED
        )
        if ran.code and b"couldn't find remote ref" in ran.err:
            return None
        if ran.code:
            raise self.failure("fetch from", ran.cause)
        return self._repository.commit_of(tracking)

    def push(self, commit: str, ref: str | None = None) -> str | None:
        """Never forced. Returns why it was refused, if it was."""
        target = f"{commit}:{ref or self._ref}"
        ran = self._repository.attempt(
            "push", "--quiet", "--no-follow-tags", "--", self.name, target, env=_UNATTENDED
        )
        return ran.cause if ran.code else None

    def failure(self, what: str, cause: str) -> GitFailed:
        return GitFailed(
            f"cannot {what} {self.label}: {cause}", hint="The repository is as it was. Try again later."
        )


def merged_apart_from(
    repository: Repository, local: str, remote: str, parted: str | None, is_ours: Callable[[str], bool]
) -> str:
    """A tree with both commits' changes to the paths that are not memctl's."""
    if parted:
        changed = repository.names("diff-tree", "-r", "-z", "--name-only", "--no-renames", parted, local)
    else:
        changed = repository.names("ls-tree", "-r", "-z", "--name-only", local)
    if all(map(is_ours, changed)):
        return remote
    options = ("--write-tree", "-z", "--name-only", "--no-messages", "--allow-unrelated-histories")
    ran = repository.attempt("merge-tree", *options, local, remote)
    tree, *conflicted = ran.text.removesuffix("\0").split("\0")
    others = [path for path in conflicted if not is_ours(path)]
    if others or ran.code > 1 or not tree:
        cause = f"{others[0]} is in conflict" if others else ran.cause
        raise Conflict(
            f"the branch cannot be merged with its remote: {cause}", hint="Run `git pull`, then sync again."
        )
    return tree
