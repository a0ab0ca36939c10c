"""PostgreSQL, Redis and S3 as real processes on loopback, which a test may stop and start."""

import atexit
import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import quote
from uuid import uuid4

import httpx
import psycopg
import redis

from tests.support.waiting import eventually, free_port

ON_POSTGRES = os.environ.get("TEST_STACK") == "postgres"


@cache
def postgres_programs():
    """The folder on PATH whose PostgreSQL has pgvector, which the system's own may lack."""
    for folder in map(Path, os.get_exec_path()):
        if (folder / "postgres").exists() and (folder / "pg_config").exists():
            shared = subprocess.check_output([folder / "pg_config", "--sharedir"], text=True)
            if Path(shared.strip(), "extension/vector.control").exists():
                return folder
    raise AssertionError("These tests need PostgreSQL with pgvector on PATH.")


class Service:
    def __init__(self):
        self.port = free_port()
        self.folder = tempfile.mkdtemp(prefix="advisor-service-")
        self.options = {
            "cwd": self.folder,
            "stdout": subprocess.DEVNULL,
            "stderr": subprocess.STDOUT,
        }

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        program, *arguments = self.command()
        assert shutil.which(program), f"These tests need {program} on PATH."
        self.process = subprocess.Popen([program, *arguments], **self.options)
        eventually(self.answers, 60)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait(60)


class Postgres(Service):
    def __init__(self):
        super().__init__()
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(self.folder, "nobody")
            self.options["user"] = "nobody"
        options = ["--username=advisor", "--auth=trust", "--locale=C.UTF-8", "--no-sync"]
        initdb = postgres_programs() / "initdb"
        subprocess.run([initdb, *options, "data"], check=True, **self.options)

    def command(self):
        options = ["--listen_addresses=127.0.0.1", "--unix_socket_directories=", "--fsync=off"]
        return [postgres_programs() / "postgres", "-D", "data", "-p", str(self.port), *options]

    def url(self, database="postgres"):
        return f"postgresql://advisor@127.0.0.1:{self.port}/{database}"

    def answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url()):
            return True

    def new_database(self):
        name = f"advisor_{uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class Redis(Service):
    """It saves nothing, so a restart loses its data."""

    def command(self):
        return ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def answers(self):
        with suppress(redis.ConnectionError), redis.Redis.from_url(self.url()) as client:
            return client.ping()


class Minio(Service):
    """An S3 server with one bucket."""

    KEY, SECRET = "advisor", "a/secret+key"

    def __init__(self):
        super().__init__()
        account = {"MINIO_ROOT_USER": self.KEY, "MINIO_ROOT_PASSWORD": self.SECRET}
        offline = {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "HOME": self.folder}
        self.options["env"] = os.environ | account | offline
        self.endpoint = f"http://127.0.0.1:{self.port}"
        Path(self.folder, "data/files").mkdir(parents=True)

    def command(self):
        return ["minio", "server", "--address", f"127.0.0.1:{self.port}", "data"]

    def url(self):
        secret = quote(self.SECRET, safe="")
        return f"s3://{self.KEY}:{secret}@files/advisor?endpoint={self.endpoint}&region=us-east-1"

    def answers(self):
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.endpoint}/minio/health/cluster").is_success


def until_exit(service):
    atexit.register(service.__exit__)
    return service.__enter__()


@cache
def shared_postgres():
    return until_exit(Postgres())


def stack_environment():
    """Settings for a database and a broker of their own, of the kind that this run is on."""
    if not ON_POSTGRES:
        return {"DATABASE_URL": "", "REDIS_URL": ""}
    return {
        "DATABASE_URL": shared_postgres().new_database(),
        "REDIS_URL": until_exit(Redis()).url(),
    }
