from typing import Any

from django.core.management import BaseCommand, CommandError, call_command

from advisor_site.stack.ollama import configured_ollama
from conversations.inference.preparation import Preparer, wanted_models
from conversations.models import ModelStatus


class Command(BaseCommand):
    help = "Download every model that the settings or an assistant ask for."

    def handle(self, **options: Any) -> None:
        call_command("migrate", interactive=False, verbosity=0)
        with configured_ollama() as ollama:
            preparer = Preparer(ollama)
            preparer.look()
            preparer.wait()
        ready = ModelStatus.objects.filter(state=ModelStatus.State.READY)
        if lacking := wanted_models().keys() - ready.values_list("name", flat=True):
            raise CommandError(f"Not ready: {', '.join(sorted(lacking))}.")
