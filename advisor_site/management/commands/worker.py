from argparse import SUPPRESS
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from advisor_site.stack.worker import work


class Command(BaseCommand):
    help = "Run a worker alone. Any number may run; `advisor serve` includes one."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)

    def handle(self, supervised: bool, **options: Any) -> None:
        work(supervised=supervised)
