"""Memory tests, and finding the version that broke one."""

from collections.abc import Sequence

from memctl.api.group import Group
from memctl.history.resolve import resolve, views_to_read
from memctl.model.memory_tests import Bisected, MemoryTest, Report
from memctl.recall.bisect import first_change
from memctl.recall.memory_tests import run_tests, testing


class Tests(Group):
    def run(self, tests: Sequence[MemoryTest], *, at: str | None = None) -> Report:
        """Test the mounted heads, or the version `at`. It needs the model, and counts no usage."""
        with testing(self._access) as tx:
            return run_tests(self._access, tx, views_to_read(self._access, tx, at), tests)

    def run_on_bundle(self, tests: Sequence[MemoryTest], bundle: str) -> Report:
        """Test a folder or a `GIT_REVISION:FOLDER`. It needs the model, but no store."""
        from memctl.bundle.testing import run_on_bundle

        return run_on_bundle(self._access, bundle, tests)

    def bisect(self, good: str, bad: str, tests: Sequence[MemoryTest]) -> Bisected:
        """The first version after `good` at which a test comes out differently.

        A test with neither `finds` nor `avoids` differs once its best hit does.
        """
        with testing(self._access) as tx:
            start, end = (resolve(self._access, tx, ref) for ref in (good, bad))
            return first_change(self._access, tx, start, end, tests)
