import pytest

from tests.bench.notes import other_notes
from tests.driver import Memctl

FACTS = {
    "freeze": "Deploys freeze on Fridays",
    "allergy": "I am allergic to walnuts",
    "editor": "My editor is Helix",
    "colours": "We release with blue-green switching",
    "ticket": "OPS-77 is about disk alerts",
    "other ticket": "OPS-78 is about the login page",
    "note": "note: the lift is out of order",
    "language": "The engine is written in c++",
    "quote": 'He said "open the window"',
    "operator": "The NOT operator is slow on this index",
    "star": "A * in the path matches every file",
    "flags": "Switches are kept in config/flags.yaml",
    "snake": "parse_invoice_lines drops empty rows",
    "camel": "getUserPermissions reads from the replica",
    "accents": "The café in Łódź shuts early",
    "chinese": "周五不要部署api服务",
    "analysis": "我喜欢用 Python 做数据分析",
    "japanese": "東京の会議室は三階にあります",
    "korean": "배포는 화요일에만 합니다",
    "russian": "Моя собака любит плавать",
}


@pytest.fixture(scope="session")
def filled(tmp_path_factory):
    """The facts among other notes. Tests only read it."""
    folder = tmp_path_factory.mktemp("filled")
    memctl = Memctl(folder / "home", folder / "work")
    memctl.load([*FACTS.values(), *other_notes(150, seed=1)])
    return memctl.using(MEMCTL_READ_ONLY="1")
