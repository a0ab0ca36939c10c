"""Serving under a path. Some proxies pass that path on, and some strip it."""

from typing import Any

from django.conf import settings
from django.urls import set_script_prefix


def under_prefix(scope: dict[str, Any]) -> dict[str, Any]:
    """With the whole path, which Django builds redirects from."""
    prefix, path = settings.ADVISOR_URL_PREFIX, scope["path"]
    set_script_prefix(prefix)  # Django does so only once it has read the body.
    return scope if f"{path}/".startswith(f"{prefix}/") else scope | {"path": prefix + path}
