"""uvicorn on a thread, which leaves signals to the main one."""

import errno
import socket
from ipaddress import ip_address
from threading import Thread
from typing import Self

import uvicorn
from django.conf import settings
from django.core.management import CommandError

from advisor_site.stack.signals import wait_while

GRACE_SECONDS = 2


class WebServer:
    def __init__(self, host: str, port: int) -> None:
        host = host.strip("[] ")
        self._listener = listen(host, port)
        address, port = self._listener.getsockname()[:2]
        name = f"[{host}]" if ":" in host else host
        self.advice = ""
        if ip_address(address).is_unspecified:
            name = "localhost"
            self.advice = (
                "To reach it from another machine, list this one's name or address in "
                "ADVISOR_ALLOWED_HOSTS. Other names get a 400."
            )
        settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, name]
        self.url = f"http://{name}:{port}"

    def __enter__(self) -> Self:
        config = uvicorn.Config(
            "advisor_site.asgi:application",
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
        )
        config.load()
        self._server = uvicorn.Server(config)
        self._thread = Thread(target=self._server.run, args=[[self._listener]], daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.should_exit = True
        self._thread.join(GRACE_SECONDS)

    def finish(self) -> None:
        """Take no new requests, and let those under way end."""
        self._server.should_exit = True
        wait_while(self.is_alive)

    def is_alive(self) -> bool:
        return self._thread.is_alive()


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if not 0 <= port <= 65535:
        raise CommandError(f"{port} is not a port. Choose one from 1 to 65535.")
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is in use. Stop the program that has it, "
                "or choose another with --port (for make, PORT=)."
            ) from None
        raise CommandError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    # Connections inherit this. Without it, each answer on a kept connection is 40 ms late.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
