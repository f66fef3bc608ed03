"""Reading a store's URL, so that its password goes to the server and nowhere else."""

import re
from dataclasses import dataclass, field

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.pq import Conninfo

from memctl.model.errors import BadInput

_DEFAULTS = {
    "connect_timeout": "10",
    "fallback_application_name": "memctl",
    # A server that has vanished is noticed within a minute, not in two hours.
    "keepalives_idle": "30",
    "keepalives_interval": "10",
    "keepalives_count": "3",
    "tcp_user_timeout": "60000",
}
_SECRETS = ("password", "sslpassword")
# With a bare `@` or `/` in a password, libpq would take the rest of it for the host or the database.
_UNAMBIGUOUS = re.compile(r"\w+://([^@/]*@)?[^@]*")


@dataclass(frozen=True)
class Address:
    label: str
    conninfo: str = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)

    def told(self, error: Exception) -> str:
        """The driver's own words, on one line."""
        words = str(error).strip()
        for secret in self.secrets:
            words = words.replace(secret, "***")
        return " ".join(words.partition("\n")[0].split())


def address_of(url: str, env: dict[str, str]) -> Address:
    """libpq would read PGPASSWORD and the like from this process, which may be serving someone else."""
    try:
        given = conninfo_to_dict(url) if _UNAMBIGUOUS.fullmatch(url) else None
    except psycopg.ProgrammingError, UnicodeError:
        given = None
    if given is None or not re.fullmatch(r"[\d,]*", str(given.get("port", ""))):
        raise BadInput(
            "the store's URL cannot be read",
            hint="Write postgresql://USER@HOST:PORT/DATABASE, and percent-encode the password.",
        )
    variables = {
        each.keyword.decode(): each.envvar.decode() for each in Conninfo.get_defaults() if each.envvar
    }
    inherited = {keyword: env[variable] for keyword, variable in variables.items() if variable in env}
    chosen = {**_DEFAULTS, **inherited, **given, "client_encoding": "UTF8"}
    user, port = chosen.get("user"), chosen.get("port")
    place = f"{user}@" * bool(user) + str(chosen.get("host", "")) + f":{port}" * bool(port)
    return Address(
        f"postgresql://{place}/{chosen.get('dbname', '')}",
        make_conninfo("", **chosen),
        tuple(str(chosen[name]) for name in _SECRETS if chosen.get(name)),
    )
