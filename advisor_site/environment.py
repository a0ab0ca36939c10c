"""Reading settings from the environment, with errors that name the variable."""

import os
import re
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import parse_qsl, unquote, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from django.core.management.utils import get_random_secret_key

from conversations.llm.client import Endpoint, api_key, api_url
from conversations.llm.providers import PROVIDERS

T = TypeVar("T")


def setting(name: str, parse: Callable[[str], T], default: T) -> T:
    """The parsed value of a variable, or the default when it is unset or empty."""
    text = os.environ.get(name, "").strip()
    try:
        return parse(text) if text else default
    except (ValueError, OSError) as error:
        raise ImproperlyConfigured(f"{name} is not valid: {error}") from None


def whole_number(minimum: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < minimum:
            raise ValueError(f"{text!r} is not a whole number of at least {minimum}.")
        return int(text)

    return parse


def switch(text: str) -> bool:
    if text.lower() in {"1", "true", "yes", "on"}:
        return True
    if text.lower() in {"0", "false", "no", "off"}:
        return False
    raise ValueError(f"{text!r} is neither true nor false.")


def postgres(pool_size: int) -> Callable[[str], dict[str, Any]]:
    def parse(url: str) -> dict[str, Any]:
        if not url.startswith(("postgres://", "postgresql://")):
            raise ValueError("it must begin with postgresql://. Leave it unset for SQLite.")
        database: dict[str, Any] = environ.Env.db_url_config(url)
        pool = {"min_size": 1, "max_size": pool_size, "timeout": 10, "reconnect_timeout": 2}
        options = {"connect_timeout": 5, **database.get("OPTIONS", {}), "pool": pool}
        return database | {"OPTIONS": options, "CONN_HEALTH_CHECKS": True}

    return parse


def origin(url: str) -> str:
    """An address as a browser writes it in `Origin`."""
    parts = urlsplit(url.lower().rstrip("/"))
    usual_port = {"http": 80, "https": 443}.get(parts.scheme)
    if not usual_port or not parts.hostname or parts.username or any(parts[2:]):
        raise ValueError(
            "write it like https://advisor.example.org, with any path in ADVISOR_URL_PREFIX."
        )
    host = parts.netloc.rpartition(":")[0] if parts.port == usual_port else parts.netloc
    return f"{parts.scheme}://{host.encode('idna').decode()}"


def path_prefix(text: str) -> str:
    prefix = f"/{text.strip('/')}".rstrip("/")
    if not re.fullmatch(r"(/[\w~-][\w.~-]*)*", prefix, re.ASCII):
        raise ValueError("write a path like /advisor, of letters, digits, - and _.")
    return prefix


def issuer_url(url: str) -> str:
    parts = urlsplit(url.rstrip("/").removesuffix("/.well-known/openid-configuration"))
    is_local = parts.scheme == "http" and parts.hostname in {"localhost", "127.0.0.1", "::1"}
    if not (parts.scheme == "https" or is_local) or not parts.hostname or any(parts[3:]):
        raise ValueError("write it like https://id.example.org/realm. Only localhost may use http.")
    if parts.port == 0 or parts.username or len(url) > 254:  # Reading the port checks it.
        raise ValueError("it must have at most 254 characters, no login, and a real port.")
    return parts.geturl()


def group_names(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",") if name.strip()]
    if any(len(name) > 150 for name in names):
        raise ValueError("a group's name can have at most 150 characters.")
    return names


def mail_server(url: str) -> dict[str, Any]:
    if not url.startswith(("smtp://", "smtp+tls://", "smtp+ssl://")):
        raise ValueError("it must begin with smtp://, smtp+tls:// or smtp+ssl://.")
    try:
        server: dict[str, Any] = environ.Env.email_url_config(url)
    except ValueError:  # Its text could quote a part of the password.
        raise ValueError("check its port, and percent-encode its password.") from None
    return server


def folder_storage(path: Path) -> dict[str, Any]:
    return {"BACKEND": "django.core.files.storage.FileSystemStorage", "OPTIONS": {"location": path}}


def file_storage(url: str) -> dict[str, Any]:
    parts = urlsplit(url)
    if parts.scheme == "file":
        return folder_storage(Path(unquote(parts.path)))
    query = dict(parse_qsl(parts.query))
    if parts.scheme != "s3" or not parts.hostname or query.keys() - {"endpoint", "region"}:
        raise ValueError(
            "write it like s3://KEY:SECRET@BUCKET/PREFIX?endpoint=https://s3.example.org&region=eu,"
            " with the secret percent-encoded, or like file:///srv/files."
        )
    if not find_spec("storages"):
        raise ValueError("S3 needs the extra `s3`. Run: pip install '.[s3]'")
    options = {
        "bucket_name": parts.hostname,
        "location": parts.path.strip("/"),
        "access_key": unquote(parts.username or ""),
        "secret_key": unquote(parts.password or ""),
        "endpoint_url": query.get("endpoint"),
        "region_name": query.get("region"),
        "max_memory_size": 2**24,  # By default, an opened file is held wholly in memory.
    }
    given = {name: value for name, value in options.items() if value}
    return {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": given}


def private_folder(path: Path) -> Path:
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"ADVISOR_DATA_DIR cannot be used: {error}") from None
    return path.resolve()


def stored_secret(path: Path) -> str:
    """The secret in a file, which is written the first time."""
    if not path.exists():
        path.touch(mode=0o600)
        path.write_text(get_random_secret_key())
    return path.read_text().strip()


def chat_endpoint() -> Endpoint | None:
    provider = setting("ADVISOR_PROVIDER", _ollama_or(PROVIDERS), "ollama")
    if provider == "ollama":
        return None
    url = setting("ADVISOR_BASE_URL", api_url, PROVIDERS[provider].default_url)
    return Endpoint(provider, url, setting("ADVISOR_API_KEY", api_key, ""))


def embed_endpoint(chat: Endpoint | None) -> Endpoint | None:
    able = [name for name, client in PROVIDERS.items() if hasattr(client, "embed")]
    provider = setting("ADVISOR_EMBED_PROVIDER", _ollama_or(able), "ollama")
    if provider == "ollama":
        return None
    usual = chat.url if chat and chat.provider == provider else PROVIDERS[provider].default_url
    url = setting("ADVISOR_EMBED_BASE_URL", api_url, usual)
    shared_key = chat.key if chat and chat.url == url else ""
    key = setting("ADVISOR_EMBED_API_KEY", api_key, shared_key)
    return Endpoint(provider, url, key, prefix="ADVISOR_EMBED")


def _ollama_or(others: Iterable[str]) -> Callable[[str], str]:
    names = ["ollama", *others]

    def parse(text: str) -> str:
        if text.lower() not in names:
            raise ValueError(f"choose one of {', '.join(names)}.")
        return text.lower()

    return parse
