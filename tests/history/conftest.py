import pytest

from memctl.history.write import change_head
from memctl.model.items import Page
from memctl.model.versions import PLAIN_WRITE


@pytest.fixture
def repo(offline):
    """main@v1 and v2 hold `db` and `standup`. History needs no vectors, so there is no model."""
    offline.remember("Production runs MySQL", "--external-id", "db")
    offline.remember("Standup is at 09:00", "--external-id", "standup")
    return offline


@pytest.fixture
def work(repo):
    """A fork of `repo`'s main."""
    repo.run("fork", "work")
    return repo.using(MEMCTL_HEAD="work")


@pytest.fixture
def write_page(repo):
    def write(text, *, head="main", title="Runbook", sources=()):
        page = Page(slug="runbook", title=title, text=text, derived_from=tuple(sources))
        with repo.open(head=head) as store:
            change_head(store._access, "page", PLAIN_WRITE, lambda draft: draft.put(page))

    return write
