"""The real settings, on a data folder that lasts for one run."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("ADVISOR_")]:
    del os.environ[name]
os.environ["ADVISOR_DATA_DIR"] = tempfile.mkdtemp(prefix="advisor-tests-")
atexit.register(shutil.rmtree, os.environ["ADVISOR_DATA_DIR"], ignore_errors=True)

from advisor_site.settings import *  # noqa: E402, F403
from advisor_site.settings import ADVISOR_DATA_DIR, ALLOWED_HOSTS, DATABASES  # noqa: E402

# A file, so that threads and other processes see the same database as a test.
DATABASES["default"]["TEST"] = {"NAME": ADVISOR_DATA_DIR / "advisor.sqlite3"}
ALLOWED_HOSTS = [*ALLOWED_HOSTS, "testserver"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
