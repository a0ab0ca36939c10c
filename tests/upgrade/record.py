"""Add a release's fixtures: `python -m tests.upgrade.record COMMIT`."""

import argparse
import gzip
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.services import Postgres, postgres_programs

HERE = Path(__file__).parent
ROOT = HERE.parent.parent


def record(commit, work):
    code, fixtures = work / "code", work / "fixtures"
    fixtures.mkdir()
    git("archive", f"--output={work / 'code.tar'}", commit)
    shutil.unpack_archive(work / "code.tar", code)
    shutil.copytree(HERE, code / "tests/upgrade", dirs_exist_ok=True)
    environment = {
        "PATH": f"{postgres_programs()}{os.pathsep}{os.environ['PATH']}",
        "DJANGO_SETTINGS_MODULE": "advisor_site.settings",
        "ADVISOR_DATA_DIR": str(work / "data"),
        "ADVISOR_ALLOWED_HOSTS": "testserver",
    }

    def python(*arguments, **settings):
        command = [sys.executable, *arguments]
        subprocess.run(command, cwd=code, env=environment | settings, check=True)

    def advisor(*arguments, **settings):
        python("-m", "advisor_site", *arguments, **settings)

    def call(function):
        script = f"from tests.upgrade import recording; recording.{function}({str(fixtures)!r})"
        advisor("shell", "--no-imports", "--command", script)

    advisor("migrate", "--verbosity=0")
    call("contents")
    advisor("backup", work / "backup.sqlite3")
    packed = gzip.compress((work / "backup.sqlite3").read_bytes(), mtime=0)
    (fixtures / "sqlite.gz").write_bytes(packed)
    with Postgres() as server:
        url = server.new_database()
        advisor("move_to_postgres", DATABASE_URL=url)
        advisor("backup", work / "backup.dump", DATABASE_URL=url)
    packed = gzip.compress((work / "backup.dump").read_bytes(), mtime=0)
    (fixtures / "postgresql.gz").write_bytes(packed)
    call("interface")
    return fixtures


def git(*arguments):
    return subprocess.check_output(["git", *arguments], cwd=ROOT, text=True).strip()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    commit = git("rev-parse", "--short=7", f"{parser.parse_args().commit}^{{commit}}")
    target = HERE / "releases" / commit
    if target.exists():
        sys.exit(f"{target} exists, and a release's fixtures never change.")
    with TemporaryDirectory() as work:
        shutil.copytree(record(commit, Path(work)), target)
    print(f"Wrote {target}.")
