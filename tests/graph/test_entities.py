import time

import pytest

from memctl.model.entities import entities_in


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Alice owns config/flags.yaml; see PAY-1187.", ["Alice", "config/flags.yaml", "PAY-1187"]),
        ("Call parse_invoice_lines, not getUserPermissions", ["parse_invoice_lines", "getUserPermissions"]),
        ("We run Redis on AWS, e.g. in eu-west-1, from c++", ["Redis", "AWS", "eu-west-1", "c++"]),
        ("José García moved to São Paulo at 10:30 on the 3rd", ["José García", "São Paulo"]),
        ("Run `make test` with .env in ~/src/app", ["make test", ".env", "~/src/app"]),
        ("Visiting Paris with O'Brien's team", ["Paris", "O'Brien"]),
        ("我喜欢用Python，最近在读《三体》", ["Python", "三体"]),
        ("Redis is fast, and REDIS is small", ["Redis"]),
        ("Deploys freeze on Fridays. Prefers tabs. The well-known fix is NOT ready, and/or 2.5GB", []),
    ],
)
def test_names_identifiers_and_paths_are_found(text, names):
    assert [entity.name for entity in entities_in(text).values()] == names


@pytest.mark.parametrize("unit", ["a", "A ", "1-", "`", "Ab. ", "a/", "《", " "])
def test_repetitive_text_of_the_greatest_length_is_quick(unit):
    started = time.process_time()
    entities_in(unit * (65_536 // len(unit)))
    assert time.process_time() - started < 1
