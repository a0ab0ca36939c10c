from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from advisor_site.stack.serving import serve


class Command(BaseCommand):
    help = "Migrate, then run the web server, a worker, the schedule and Ollama until stopped."
    requires_system_checks = []  # They would come before the worker's start, and delay it.

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument("--port", type=int, default=8080, help="default: %(default)s")

    def handle(self, host: str, port: int, **options: Any) -> None:
        serve(host, port, self.say)

    def say(self, text: str) -> None:
        self.stdout.write(f"{text}\n")
        self.stdout.flush()
