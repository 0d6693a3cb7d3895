"""A real PostgreSQL server of our own, on loopback, that lives as long as the tests."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from analyst_app.storage.gallery import ServerAddress

OWNER, PASSWORD = "keeper", "tr0ub4dor-and-3"
_NOBODY = 65534
_MEMORY = Path("/dev/shm")
_QUICK = ("fsync=off", "full_page_writes=off", "autovacuum=off", "max_wal_size=64MB")
_DURABLE = ("shared_buffers=1GB", "max_wal_size=4GB")
_ACCESS = """
host all postgres 127.0.0.1/32 trust
host all +guarded 127.0.0.1/32 scram-sha-256
host all all 127.0.0.1/32 trust
"""


def why_no_server():
    if os.name == "nt":
        return "the tests start and kill PostgreSQL as only Unix can"
    try:
        import psycopg  # noqa: F401
    except ImportError:
        return "needs the PostgreSQL driver: install the extra `server`"
    if programs() is None:
        return "needs PostgreSQL with pgvector: set ANALYST_APP_POSTGRES to the folder of `initdb`"
    return None


def programs():
    """The folder with the server's programs, if pgvector is installed beside them."""
    config = shutil.which("pg_config", path=os.environ.get("ANALYST_APP_POSTGRES"))
    if config is None:
        return None
    said = subprocess.check_output([config, "--bindir", "--sharedir"], text=True)
    binaries, shared = map(Path, said.splitlines())
    return binaries if (shared / "extension" / "vector.control").exists() else None


class Server:
    def __init__(self, durable_in=None):
        """A benchmark's is durable and on a disk. A test's is quick, and in memory if it fits."""
        roomy = _MEMORY.is_dir() and shutil.disk_usage(_MEMORY).free > 2 << 30
        place = durable_in or (_MEMORY if roomy else None)
        self.folder = Path(tempfile.mkdtemp(prefix="postgres-", dir=place))
        self.programs, self._numbers = programs(), count(1)
        self._settings = _DURABLE if durable_in else _QUICK
        # It refuses to run as root.
        self._account = {"user": _NOBODY, "group": _NOBODY} if os.geteuid() == 0 else {}
        self.give(self.folder)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self._data = self.folder / "data"
        initdb = [self.programs / "initdb", "-NU", "postgres", "-E", "UTF8", "--locale=C"]
        subprocess.run([*initdb, self._data], check=True, capture_output=True, **self._account)
        (self._data / "pg_hba.conf").write_text(_ACCESS)
        self.start()
        self.sql(f"CREATE ROLE {OWNER} LOGIN CREATEROLE; CREATE ROLE guarded")
        self.sql("CREATE EXTENSION vector", "template1")

    def give(self, path):
        if self._account:
            os.chown(path, _NOBODY, _NOBODY)

    def start(self, *more):
        import psycopg

        settings = ("listen_addresses=127.0.0.1", "unix_socket_directories=", *self._settings)
        command = [self.programs / "postgres", "-D", self._data, "-p", str(self.port)]
        command += [f"--{each}" for each in (*settings, *more, "max_connections=200")]
        self._process = None
        for _ in range(3000):
            # Just after a kill, the old server's last processes may still hold its memory.
            if self._process is None or self._process.poll() is not None:
                with (self.folder / "log").open("ab") as log:
                    self._process = subprocess.Popen(
                        command, stderr=log, cwd=self.folder, **self._account
                    )
            with suppress(psycopg.OperationalError):
                return self.sql("SELECT 1")
            time.sleep(0.02)
        raise RuntimeError((self.folder / "log").read_text()[-2000:])

    def kill(self):
        """With no chance to tidy up: the server, and every process that serves a client."""
        for (pid,) in self.sql("SELECT pid FROM pg_stat_activity"):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()

    def close(self):
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()
        shutil.rmtree(self.folder)

    def connect(self, database="postgres", user="postgres"):
        import psycopg

        return psycopg.connect(
            **self.address(database, user).parameters(),
            autocommit=True,
            options="-c search_path=face_analyst,public",
        )

    def sql(self, text, database="postgres", user="postgres"):
        with self.connect(database, user) as db:
            cursor = db.execute(text)
            return cursor.fetchall() if cursor.description else None

    def address(self, database, user=OWNER):
        return ServerAddress("127.0.0.1", str(self.port), user, database)

    def database(self, like=None):
        """The address of a new database: empty, or a clone of another."""
        name = f"lab{next(self._numbers)}"
        if like:
            self.disconnect(like)
        self.sql(f"CREATE DATABASE {name} OWNER {OWNER} TEMPLATE {like or 'template1'}")
        return self.address(name)

    def disconnect(self, database):
        ended = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
        self.sql(f"{ended} WHERE datname = '{database}'")

    def with_password(self, address):
        self.sql(
            f"ALTER ROLE {address.user} PASSWORD '{PASSWORD}'; GRANT guarded TO {address.user}"
        )
        return address

    def member(self, address, role, name=None):
        """The address for a new user who has one of a gallery's roles."""
        name = name or f"{role}{next(self._numbers)}"
        self.sql(f'CREATE ROLE "{name}" LOGIN IN ROLE {address.name}_{role}')
        return self.address(address.name, name)
