"""The real settings, on a data folder that lasts for one run.

With TEST_STACK=postgres, on a PostgreSQL and a Redis that do too.
"""

import atexit
import os
import shutil
import tempfile

from conversations.llm.stand_ins import TINY
from tests.support.services import ON_POSTGRES, stack_environment

for name in [name for name in os.environ if name.startswith("ADVISOR_")]:
    del os.environ[name]
os.environ.update(stack_environment())
os.environ["ADVISOR_DATA_DIR"] = tempfile.mkdtemp(prefix="advisor-tests-")
os.environ["ADVISOR_RATE_LIMIT"] = "0"
os.environ["ADVISOR_MODEL_CALLS"] = "2"  # The scripted server has slots for any number.
os.environ["ADVISOR_STAND_IN"] = TINY
atexit.register(shutil.rmtree, os.environ["ADVISOR_DATA_DIR"], ignore_errors=True)

from advisor_site.settings import *  # noqa: E402, F403
from advisor_site.settings import ADVISOR_DATA_DIR, ALLOWED_HOSTS, DATABASES  # noqa: E402

if not ON_POSTGRES:
    # A file, so that threads and other processes see the same database as a test.
    DATABASES["default"]["TEST"] = {"NAME": ADVISOR_DATA_DIR / "advisor.sqlite3"}
ALLOWED_HOSTS = [*ALLOWED_HOSTS, "testserver"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Or each test client would index every static file.
SERVESTATIC_USE_FINDERS = SERVESTATIC_USE_STATIC_ROOT = False
