import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "advisor_site.settings")
django.setup(set_prefix=False)

from advisor_site.body_limits import LimitedHandler  # noqa: E402 (it imports models)

application = LimitedHandler()
