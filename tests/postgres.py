"""A real PostgreSQL server of one's own, on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest

on_both_databases = pytest.mark.parametrize("db", ["sqlite", "postgresql"], indirect=True)
on_postgresql = pytest.mark.parametrize("db", ["postgresql"], indirect=True)


def find_programs():
    """The folder of the server's programs, which Debian keeps off the PATH."""
    places = [os.environ.get("PATH", ""), *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    initdb = shutil.which("initdb", path=os.pathsep.join(places))
    return initdb and Path(initdb).resolve().parent


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    def __init__(self, port, process):
        self.url = f"postgresql://deepcrawl@127.0.0.1:{port}"
        self.process = process
        self._numbers = count()

    def execute(self, statement, url=None):
        import psycopg

        with psycopg.connect(url or f"{self.url}/postgres", autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def new_database(self, options=""):
        """The URL of an empty database."""
        name = f"store{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name} {options}")
        return f"{self.url}/{name}"

    def drop_databases(self):
        for (name,) in self.execute("SELECT datname FROM pg_database WHERE datname ^@ 'store'"):
            self.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def postgres_server(**settings):
    programs, port = find_programs(), free_port()
    with tempfile.TemporaryDirectory(prefix="postgres-") as folder:
        options = {"cwd": folder, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            options["user"] = "nobody"
            shutil.chown(folder, "nobody")
        initdb = "--no-sync --auth=trust --username=deepcrawl --encoding=UTF8 --locale=C data"
        subprocess.run([programs / "initdb", *initdb.split()], check=True, **options)
        settings |= {"port": port, "listen_addresses": "127.0.0.1", "unix_socket_directories": ""}
        command = [
            programs / "postgres",
            "-D",
            "data",
            *(f"--{k}={v}" for k, v in settings.items()),
        ]
        log = Path(folder, "log")
        with (
            log.open("w") as stderr,
            subprocess.Popen(command, stderr=stderr, **options) as process,
        ):
            try:
                ready = [programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(port)]
                while subprocess.run(ready).returncode:
                    assert process.poll() is None, log.read_text()
                    time.sleep(0.05)
                yield Server(port, process)
            finally:
                process.send_signal(signal.SIGQUIT)
