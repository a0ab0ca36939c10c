"""Every setting comes from the environment; docs/operations.md lists them."""

import os
from datetime import timedelta
from pathlib import Path

import environ
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port
from platformdirs import user_data_path

from advisor_site.environment import (
    chat_endpoint,
    embed_endpoint,
    file_storage,
    folder_storage,
    group_names,
    issuer_url,
    mail_server,
    origin,
    path_prefix,
    postgres,
    private_folder,
    setting,
    stored_secret,
    switch,
    whole_number,
)
from conversations.durations import parse_duration
from conversations.llm.ollama import server_url
from conversations.memory.budget import counter_named

env = environ.Env()
PACKAGE_DIR = Path(__file__).resolve().parent

# Here, since every way of starting reads it. The files that we make hold private conversations.
os.umask(0o077)
# Recall's sums are small. NumPy's helper threads would only spin, on cores that the model needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Advisor

ADVISOR_DATA_DIR = private_folder(
    setting("ADVISOR_DATA_DIR", Path, user_data_path("advisor")).expanduser()
)
OLLAMA_URL = setting("OLLAMA_HOST", server_url, server_url("127.0.0.1"))
OLLAMA_IS_MANAGED = not setting("OLLAMA_HOST", str, "")
ADVISOR_CHAT_ENDPOINT = chat_endpoint()
ADVISOR_EMBED_ENDPOINT = embed_endpoint(ADVISOR_CHAT_ENDPOINT)
ADVISOR_MODEL = setting("ADVISOR_MODEL", str, "qwen3")
ADVISOR_MODEL_IS_CHOSEN = bool(setting("ADVISOR_MODEL", str, ""))
ADVISOR_STAND_IN = setting("ADVISOR_STAND_IN", str, "")
ADVISOR_EMBED_MODEL = os.environ.get("ADVISOR_EMBED_MODEL", "nomic-embed-text").strip()
ADVISOR_EMBED_MODEL_IS_CHOSEN = "ADVISOR_EMBED_MODEL" in os.environ
ADVISOR_TIMEOUT = setting("ADVISOR_TIMEOUT", parse_duration, timedelta(seconds=120))
ADVISOR_KEEP_ALIVE = setting("ADVISOR_KEEP_ALIVE", parse_duration, timedelta(minutes=30))
ADVISOR_CONTEXT_TOKENS = setting("ADVISOR_CONTEXT_TOKENS", whole_number(256), 8192)
ADVISOR_RECALL_TOKENS = setting("ADVISOR_RECALL_TOKENS", whole_number(0), 1024)
ADVISOR_REPLY_TOKENS = setting("ADVISOR_REPLY_TOKENS", whole_number(16), 1024)
ADVISOR_TOKEN_COUNTER = setting("ADVISOR_TOKEN_COUNTER", counter_named, counter_named("cautious"))
# A call beyond Ollama's slots would wait there in silence, and time out.
OLLAMA_SLOTS = setting("OLLAMA_NUM_PARALLEL", whole_number(0), 1) or 1
ADVISOR_MODEL_CALLS = setting(
    "ADVISOR_MODEL_CALLS", whole_number(1), 2 if ADVISOR_CHAT_ENDPOINT else OLLAMA_SLOTS
)
ADVISOR_MODEL_CALLS_ARE_CHOSEN = bool(setting("ADVISOR_MODEL_CALLS", str, ""))
MOST_AUTOMATIC_SLOTS = 4
ADVISOR_WARMING = setting("ADVISOR_WARMING", switch, True)
ADVISOR_LEASE = setting("ADVISOR_LEASE", parse_duration, timedelta(seconds=20))
ADVISOR_GRACE = setting("ADVISOR_GRACE", parse_duration, timedelta(seconds=10))
ADVISOR_RETENTION: timedelta | None = setting("ADVISOR_RETENTION", parse_duration, None)
ADVISOR_RATE_LIMIT = setting("ADVISOR_RATE_LIMIT", whole_number(0), 60)
ADVISOR_DAILY_TOKENS = setting("ADVISOR_DAILY_TOKENS", whole_number(0), 0)
ADVISOR_METRICS_TOKEN = setting("ADVISOR_METRICS_TOKEN", str, "")
ADVISOR_URL_PREFIX = setting("ADVISOR_URL_PREFIX", path_prefix, "")
ADVISOR_PUBLIC_URL = setting(
    "ADVISOR_PUBLIC_URL", lambda url: origin(url.rstrip("/").removesuffix(ADVISOR_URL_PREFIX)), ""
)
ADVISOR_OPEN_SIGNUP = setting("ADVISOR_OPEN_SIGNUP", switch, False)

# Django

SECRET_KEY = os.environ.get("ADVISOR_SECRET_KEY") or stored_secret(ADVISOR_DATA_DIR / "secret_key")
DEBUG = False
ALLOWED_HOSTS = env.list("ADVISOR_ALLOWED_HOSTS", default=["localhost", "127.0.0.1", "[::1]"])
ROOT_URLCONF = "advisor_site.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

INSTALLED_APPS = [
    "conversations",
    "conversations.features.calculators",
    "conversations.features.expenses",
    "conversations.features.ledger",
    "conversations.features.documents",  # The last reader: it takes the files that no other does.
    "conversations.features.completions",
    "conversations.features.mcp_server",
    "conversations.features.sign_in",
    "conversations.features.usage",
    "advisor_site",  # For its commands.
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "template_partials",
    "axes",
    "csp",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "advisor_site.compression.CompressionMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "conversations.web.middleware.LocalTimeMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "conversations.web.middleware.DrawnForMiddleware",
    "conversations.web.middleware.FragmentMiddleware",
    "conversations.features.sign_in.codes.gate.SecondStepMiddleware",
    "axes.middleware.AxesMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # The first is where a wheel has them, the second where a checkout does.
        "DIRS": [PACKAGE_DIR / "templates", PACKAGE_DIR.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["template_partials.templatetags.partials"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": ADVISOR_DATA_DIR / "advisor.sqlite3",
    "OPTIONS": {
        # A transaction that upgrades from reading to writing would not wait for the lock.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON",
    },
}
ADVISOR_DATABASE_POOL = setting("ADVISOR_DATABASE_POOL", whole_number(2), 20)
DATABASES = {"default": setting("DATABASE_URL", postgres(ADVISOR_DATABASE_POOL), SQLITE)}

STORAGES = {
    "default": setting(
        "ADVISOR_STORAGE_URL", file_storage, folder_storage(ADVISOR_DATA_DIR / "files")
    ),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

FORCE_SCRIPT_NAME = ADVISOR_URL_PREFIX or None
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = f"{ADVISOR_URL_PREFIX}/"
STATIC_URL = f"{ADVISOR_URL_PREFIX}/static/"
SERVESTATIC_USE_FINDERS = True

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ["UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword"]
]

# Security

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
# By name alone: behind a proxy everyone may share an address, and a guesser can change theirs.
AXES_LOCKOUT_PARAMETERS = ["username"]
# One stand-in address. With NULL, failures at the same moment would slip past axes' unique index.
AXES_CLIENT_IP_CALLABLE = lambda request: "0.0.0.0"  # noqa: E731
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_RETRY_AFTER_HEADER = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"

SILENCED_SYSTEM_CHECKS = [
    "axes.W006",  # It asks for lockout by address.
    "security.W021",  # Joining the browsers' HSTS preload list is for a domain's owner to decide.
]

PUBLIC_HOST = ADVISOR_PUBLIC_URL.partition("://")[2]
PUBLIC_NAME = split_domain_port(PUBLIC_HOST)[0]
if ADVISOR_PUBLIC_URL:
    ALLOWED_HOSTS = [*ALLOWED_HOSTS, PUBLIC_NAME]
    CSRF_TRUSTED_ORIGINS = [ADVISOR_PUBLIC_URL]
if ADVISOR_PUBLIC_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = PUBLIC_HOST
    SECURE_REDIRECT_EXEMPT = ["^" + f"{ADVISOR_URL_PREFIX}/healthz$".lstrip("/")]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True

# Single sign-on

ADVISOR_OIDC_ISSUER = setting("ADVISOR_OIDC_ISSUER", issuer_url, "")
ADVISOR_OIDC_CLIENT_ID = setting("ADVISOR_OIDC_CLIENT_ID", str, "")
ADVISOR_OIDC_CLIENT_SECRET = setting("ADVISOR_OIDC_CLIENT_SECRET", str, "")
if ADVISOR_OIDC_ISSUER and not (ADVISOR_OIDC_CLIENT_ID and ADVISOR_OIDC_CLIENT_SECRET):
    raise ImproperlyConfigured(
        "ADVISOR_OIDC_ISSUER needs ADVISOR_OIDC_CLIENT_ID and ADVISOR_OIDC_CLIENT_SECRET."
    )
ADVISOR_OIDC_NAME = setting("ADVISOR_OIDC_NAME", str, "single sign-on")
ADVISOR_OIDC_SCOPES = setting("ADVISOR_OIDC_SCOPES", str, "openid profile email")
ADVISOR_OIDC_GROUPS_CLAIM = setting("ADVISOR_OIDC_GROUPS_CLAIM", str, "groups")
ADVISOR_OIDC_USER_GROUP = setting("ADVISOR_OIDC_USER_GROUP", str, "")
ADVISOR_OIDC_ROLE_GROUPS = {
    "admin": setting("ADVISOR_OIDC_ADMIN_GROUP", str, ""),
    "approver": setting("ADVISOR_OIDC_APPROVER_GROUP", str, ""),
    "payer": setting("ADVISOR_OIDC_PAYER_GROUP", str, ""),
}
ADVISOR_OIDC_SHARED_GROUPS: list[str] = setting("ADVISOR_OIDC_SHARED_GROUPS", group_names, [])

# Mail

_mail_server: dict[str, object] = setting("EMAIL_URL", mail_server, {})
vars().update(_mail_server)
ADVISOR_SENDS_MAIL = bool(_mail_server)
if ADVISOR_SENDS_MAIL and not ADVISOR_PUBLIC_URL:
    raise ImproperlyConfigured("EMAIL_URL needs ADVISOR_PUBLIC_URL, for the links in mail.")
DEFAULT_FROM_EMAIL = setting("ADVISOR_EMAIL_FROM", str, f"advisor@{PUBLIC_NAME}")
EMAIL_TIMEOUT = 10
PASSWORD_RESET_TIMEOUT = 3600

# Logging

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "advisor_site": {"level": "INFO"},
        "conversations": {"level": "INFO"},
        "django.request": {"level": "ERROR"},
        "psycopg.pool": {"level": "ERROR"},
    },
}

# Celery

REDIS_URL = setting("REDIS_URL", str, "")
CELERY_BROKER_TRANSPORT = None if REDIS_URL else "advisor_site.broker:Transport"
CELERY_BROKER_URL = REDIS_URL or "localhost"  # unused by our transport, but kombu warns without one
CELERY_BROKER_CONNECTION_MAX_RETRIES = None  # Workers wait for the broker for ever.
# Senders do not wait at all, since the sweep makes up for a task that was not sent.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "max_retries": 0,
    "socket_connect_timeout": 1,
    "socket_timeout": 2,
    "socket_keepalive": True,
}
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_POOL = "threads"
# The spare threads keep the sweep running while every model call is taken.
CELERY_WORKER_CONCURRENCY = max(ADVISOR_MODEL_CALLS, MOST_AUTOMATIC_SLOTS) + 4
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True  # none, but it warns if unset
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_BEAT_SCHEDULER = "advisor_site.stack.schedule:Scheduler"
CELERY_BEAT_SCHEDULE = {
    "sweep": {"task": "conversations.tasks.sweep", "schedule": 3, "options": {"expires": 10}},
    "expire": {"task": "conversations.tasks.expire", "schedule": 30, "options": {"expires": 30}},
    "tidy": {"task": "conversations.tasks.tidy", "schedule": 3600, "options": {"expires": 3600}},
}
