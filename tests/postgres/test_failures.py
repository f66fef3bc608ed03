"""Lost connections, restarts, killed servers and wrong passwords."""

import json
import select
import socket
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from urllib.parse import quote

import pytest

from memctl import Client
from memctl.model.errors import StoreUnavailable
from tests.driver import eventually
from tests.serving import store_of

SOCKET = ".s.PGSQL.5432"
PASSWORD = "plum-otter-91"


@pytest.fixture
def no_model(on_postgres, tmp_path):
    return on_postgres.using(HF_HUB_CACHE=str(tmp_path), HF_HUB_OFFLINE="1")


@contextmanager
def cut_at_commit(server, delivered):
    """A relay to the server that drops the connection at the first commit, after passing it on or not."""
    cuts = []

    def relay(client):
        with client, socket.socket(socket.AF_UNIX) as upstream, suppress(OSError):
            upstream.connect(str(server.folder / SOCKET))
            while data := (source := select.select([client, upstream], [], [])[0][0]).recv(1 << 16):
                cutting = source is client and not cuts and b"INSERT INTO receipts" in data
                if delivered or not cutting:
                    (upstream if source is client else client).sendall(data)
                if cutting:
                    cuts.append(data)
                    return

    def accept():
        with suppress(OSError):
            while True:
                threading.Thread(target=relay, args=[listener.accept()[0]], daemon=True).start()

    with tempfile.TemporaryDirectory(dir="/tmp") as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(Path(folder, SOCKET)))
        listener.listen()
        threading.Thread(target=accept, daemon=True).start()
        yield folder
        listener.shutdown(socket.SHUT_RDWR)
    assert cuts


@pytest.mark.parametrize("delivered", [True, False])
def test_a_commit_whose_answer_is_lost_is_looked_up(postgres, no_model, delivered):
    no_model.remember("First")
    with cut_at_commit(postgres, delivered) as folder:
        url = no_model.env["MEMCTL_STORE"].replace(
            *(quote(str(f), safe="") for f in (postgres.folder, folder))
        )
        result = no_model.using(MEMCTL_STORE=url).attempt("remember", "Second")
    assert (result.code, "Nothing was written" in result.err) == ((0, False) if delivered else (6, True))
    assert no_model.texts() == ["First", "Second"][: 1 + delivered]


def test_pooled_connections_recover_after_a_restart(postgres, no_model):
    with store_of(no_model) as store:
        store.remember("Before")
        postgres.stop()
        assert "Check the URL" in no_model.fails(6, "list")
        (starting := threading.Timer(0.3, postgres.start)).start()
        assert store.remember("After").version == "main@v2"
        starting.join()


def test_two_servers_and_eight_writers_outlive_a_kill_and_a_crash(postgres, no_model):
    heads = ["main", "main", "main", "main", "a", "a", "b", "c"]
    for name in "abc":
        no_model.run("head", "new", name)
    token = no_model.json("token", "create", "writers", "--write")["token"]
    acknowledged, spoken, done = {}, [], threading.Event()

    def write(writer):
        for n in count():
            client = clients[(writer + n) % 2].on_head(heads[writer])
            with suppress(StoreUnavailable):
                text = f"writer {writer} note {n}"
                acknowledged[text] = client.remember(text).version
                # Repeating `remember` is harmless, but a turn that was sent twice would be there twice.
                spoken.append(clients[(writer + n) % 2].sessions.append(f"s{writer}", "user", text).text)
            if done.wait(0.02):
                return

    def after_more_writes():
        wanted = len(acknowledged) + 24
        eventually(lambda: len(acknowledged) >= wanted, 120)

    with ExitStack() as stack:
        servers = [stack.enter_context(no_model.start("serve", "--port", "0", "--json")) for _ in range(2)]
        for server in servers:
            stack.callback(server.kill)
        urls = [json.loads(server.stdout.readline())["url"] for server in servers]
        for server in servers:
            threading.Thread(target=server.stderr.read, daemon=True).start()
        clients = [stack.enter_context(Client.connect(url, token)) for url in urls]
        pool = stack.enter_context(ThreadPoolExecutor(8))
        stack.callback(done.set)
        writers = pool.map(write, range(8))
        after_more_writes()
        servers[0].kill()
        after_more_writes()
        postgres.stop("immediate")
        postgres.start()
        after_more_writes()
        done.set()
        list(writers)
    with store_of(no_model) as store:
        stored = [each.text for head in set(heads) for each in store.memories.list(at=head)]
        versions = sum(len(store.history.log(head)) for head in set(heads))
        assert set(acknowledged) <= set(stored) and len(stored) == len(set(stored)) == versions
        for text, version in acknowledged.items():
            assert [each.text for each in store.history.diff(f"{version}~1", version).added] == [text]
        turns = [turn.text for each in store.sessions.list() for turn in store.sessions.show(each.id).turns]
        assert spoken and set(spoken) <= set(turns) and len(turns) == len(set(turns))
        assert store.upkeep.fsck().ok


@pytest.fixture
def member(postgres, on_postgres):
    """The URL of a role that needs a password and is no superuser, with a place for that password."""
    url = on_postgres.env["MEMCTL_STORE"]
    name = url.rpartition("/")[2]
    postgres.sql(
        url, f"CREATE ROLE {name} LOGIN PASSWORD '{PASSWORD}'; GRANT CREATE ON DATABASE {name} TO {name}"
    )
    return url.replace("postgres@", f"{name}{{}}@")


def test_an_ordinary_role_needs_only_the_extension(postgres, no_model, member):
    as_member = no_model.using(MEMCTL_STORE=member.format(""), PGPASSWORD=PASSWORD)
    assert "CREATE EXTENSION vector" in as_member.fails(6, "remember", "First")
    postgres.sql(no_model.env["MEMCTL_STORE"], "CREATE EXTENSION vector SCHEMA public")
    told = as_member.run("remember", "First", "--external-id", "first").err
    assert "encryption at rest and backups" in told and "write-ahead log" in told
    as_member.run("purge", "first", "--yes")
    assert as_member.json("fsck", "--repair")["ok"]
    with store_of(as_member) as store:
        store.history.log()
        with pytest.raises(StoreUnavailable, match="password"):
            type(store)(store._access.changed(env={**as_member.env, "PGPASSWORD": "wrong"})).history.log()


def test_the_password_is_shown_nowhere(no_model, member):
    no_model.remember("First")
    right = member.format(f":{PASSWORD}")
    urls = [
        *(right, f"{right}_missing", f"{right}?nonsense=1", f"{member.format('')}?password={PASSWORD}x"),
        *(member.format(f":{start}{PASSWORD}") for start in ("x", "a@", "a/", "%zz", "a?", "a ")),
        right.replace("postgresql", "mysql"),
    ]
    shown = []
    for url in urls:
        shown += [no_model.using(MEMCTL_STORE=url).attempt("status", *flags) for flags in ([], ["--json"])]
        shown += [
            no_model.attempt("store", "copy", url, "local"),
            no_model.attempt("config", "set", "store.url", url),
        ]
    shown.append(no_model.attempt("store", "copy", "local", "local", right))
    in_a_home = no_model.using(MEMCTL_STORE=right, HOME=str(no_model.cwd))
    assert ".pgpass" in in_a_home.fails(5, "install-hooks", "claude-code")
    no_model.home.mkdir(exist_ok=True)
    (no_model.home / "config.toml").write_text(f'[store]\nurl = "{right}"\n')
    shown += [no_model.run("config", "list"), no_model.run("config", "get", "store.url", "--json")]
    assert not [each for each in shown if PASSWORD in each.out + each.err]
