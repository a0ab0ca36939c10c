"""HTTP as every model client needs it."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import httpx
from httpx_sse import SSEError

from conversations.llm.errors import CutOff, Rejected, Silent, Unreachable

CONNECT_SECONDS = 5
QUICK_CALL_SECONDS = 10


@cache
def tls_context() -> ssl.SSLContext:
    """Shared, because loading the certificates would add to the wait for every reply."""
    return httpx.create_ssl_context()


def timeout(silence: float) -> httpx.Timeout:
    return httpx.Timeout(silence, connect=CONNECT_SECONDS)


@contextmanager
def as_model_errors(silence: float) -> Iterator[None]:
    try:
        yield
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
        raise Unreachable from error
    except httpx.TimeoutException as error:
        raise Silent(silence) from error
    except (SSEError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise Rejected("its answer was not in the expected format") from error
    except httpx.RequestError as error:
        raise CutOff from error
