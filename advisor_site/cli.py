"""The `advisor` command, which is `manage.py` under another name."""

import atexit
import gc
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    atexit.register(gc.freeze)  # A last collection would be a fifth of a short command's time.
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "advisor_site.settings")
    try:
        # Django would hide a bad setting behind "Unknown command".
        import advisor_site.settings  # noqa: F401
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    execute_from_command_line(sys.argv)
