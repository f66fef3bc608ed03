"""Splitting text into the terms that the keyword index holds."""

import re


def index_terms(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def query_terms(text: str) -> list[str]:
    return list(dict.fromkeys(index_terms(text)))
