"""Keeping a database's password out of what is shown."""

import re

from memctl.model.errors import BadInput

_IN_FRONT = re.compile(r"(postgres(?:ql)?(?:\+\w+)?://[^\s:/]*:).*@", re.IGNORECASE)
_AS_PARAMETER = re.compile(r"([?&](?:ssl)?password=)[^\s&]+", re.IGNORECASE)


def without_password(text: str) -> str:
    """It would rather hide too much: a password may hold any character, `@` included."""
    return _IN_FRONT.sub(r"\1***@", _AS_PARAMETER.sub(r"\1***", text))


def store_variables(env: dict[str, str]) -> dict[str, str]:
    """What a hook or a scheduled job needs to find the same store. It is written to a file."""
    url = env.get("MEMCTL_STORE", "").strip()
    if url != without_password(url):
        raise BadInput(
            "MEMCTL_STORE holds a password, which would be written to a file",
            hint="Take it out of the URL and put it in ~/.pgpass.",
        )
    if url in ("", "local"):
        return {"MEMCTL_STORE": url} if url else {}
    named = ("PGHOST", "PGPORT", "PGUSER", "PGDATABASE", "PGSERVICE", "PGPASSFILE", "PGSSLMODE")
    return {"MEMCTL_STORE": url, **{name: env[name] for name in named if env.get(name)}}
