from typing import Any

from django.core.management.base import BaseCommand

from advisor_site.stack.serving import keep_schedule


class Command(BaseCommand):
    help = "Send the periodic tasks and prepare the models. `advisor serve` includes this."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        keep_schedule()
