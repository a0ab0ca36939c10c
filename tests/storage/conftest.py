import os

import pytest

from tests.support.services import ON_POSTGRES, postgres_programs


@pytest.fixture(autouse=True)
def client_programs(monkeypatch):
    """pg_dump refuses a server that is newer than itself."""
    if ON_POSTGRES:
        monkeypatch.setenv("PATH", str(postgres_programs()), prepend=os.pathsep)
