from typing import Any

from advisor_site.management.commands import serve
from advisor_site.stack.serving import serve_web


class Command(serve.Command):
    help = "Run a web server alone. Any number may run, beside workers and one schedule."

    def handle(self, host: str, port: int, **options: Any) -> None:
        serve_web(host, port, self.say)
