"""A real PostgreSQL with pgvector for the tests, on a Unix socket in a folder of its own."""

import os
import secrets
import shutil
import subprocess
import tempfile
from functools import cache
from glob import glob
from pathlib import Path
from urllib.parse import quote

BIN_VARIABLE = "MEMCTL_TEST_POSTGRES_BIN"
MISSING = f"no PostgreSQL with pgvector here: see docs/postgres.md, or set {BIN_VARIABLE}"


@cache
def programs():
    """The folder that holds `initdb` and `pg_ctl`, if that installation has pgvector."""
    on_path = shutil.which("pg_ctl")
    usual = [on_path and Path(on_path).resolve().parent, *sorted(glob("/usr/lib/postgresql/*/bin"))[::-1]]
    for folder in filter(None, [os.environ[BIN_VARIABLE]] if os.environ.get(BIN_VARIABLE) else usual):
        if (config := Path(folder, "pg_config")).exists():
            shared = subprocess.run([config, "--sharedir"], capture_output=True, text=True).stdout.strip()
            if Path(shared, "extension", "vector.control").exists():
                return Path(folder)
    return None


class Server:
    def __init__(self, folder=None, **settings):
        # A socket's path is short, and PostgreSQL refuses to run as root.
        self.folder = Path(folder or tempfile.mkdtemp(prefix="memctl-pg-", dir="/tmp"))
        self.data = self.folder / "data"
        self._user = "nobody" if os.geteuid() == 0 else None
        self._settings = {"listen_addresses": "''", "unix_socket_directories": self.folder, **settings}
        if not self.data.exists():
            self.folder.mkdir(exist_ok=True)
            if self._user:
                shutil.chown(self.folder, self._user)
            self._run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
            rules = "local all postgres trust\nlocal all all scram-sha-256\n"
            (self.data / "pg_hba.conf").write_text(rules, encoding="utf-8")
        self.start()

    def start(self):
        options = " ".join(f"-c {name}={value}" for name, value in self._settings.items())
        self._run("pg_ctl", "start", "-l", self.folder / "log", "-o", options)

    def stop(self, mode="fast"):
        """The mode `immediate` is a crash."""
        self._run("pg_ctl", "stop", "-m", mode)

    def remove(self):
        self.stop("immediate")
        shutil.rmtree(self.folder)

    def url(self, database="postgres", user="postgres"):
        return f"postgresql://{user}@{quote(str(self.folder), safe='')}/{database}"

    def new_database(self, options=""):
        name = f"store_{secrets.token_hex(6)}"
        self.sql(self.url(), f"CREATE DATABASE {name} STRATEGY file_copy {options}")
        return self.url(name)

    def drop_database(self, url):
        self.sql(self.url(), f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    @staticmethod
    def sql(url, statement):
        import psycopg

        with psycopg.connect(url, autocommit=True, options="-c search_path=memctl,public") as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def _run(self, program, *arguments):
        command = [programs() / program, "-D", self.data, *arguments]
        groups = {"group": 65534, "extra_groups": []} if self._user else {}
        done = subprocess.run(command, user=self._user, cwd="/", capture_output=True, text=True, **groups)
        if done.returncode:
            log = self.folder / "log"
            raise RuntimeError(
                done.stderr + (log.read_text(encoding="utf-8")[-2000:] if log.exists() else "")
            )
