import gzip
import json
from pathlib import Path

import pytest
from django.conf import global_settings
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import connection

RELEASES = sorted(Path(__file__).with_name("releases").iterdir())


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def recorded(release):
    return lambda name: json.loads((release / f"{name}.json").read_bytes())


@pytest.fixture
def upgraded(release, transactional_db, tmp_path, settings):
    """The release's database in place of the test's own, and migrated."""
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    backup = tmp_path / "backup"
    backup.write_bytes(gzip.decompress((release / f"{connection.vendor}.gz").read_bytes()))
    call_command("restore", backup, yes=True)
    ContentType.objects.clear_cache()  # The backup has ids of its own.
    yield
    ContentType.objects.clear_cache()


def as_far_as(old, new):
    """`new` without the keys that `old` lacks, since a later version may add to anything."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_far_as(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_far_as, old, new))
    return new
