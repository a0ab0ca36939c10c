from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.files import File
from django.core.management.base import BaseCommand, CommandError, CommandParser

from conversations.errors import Refused
from conversations.services import transfer

PERCENT_PER_LINE = 10


class Command(BaseCommand):
    help = "Import a ChatGPT, Claude, Open WebUI or Advisor export, as ZIP or JSON, for a user."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("file", type=Path)

    def handle(self, username: str, file: Path, **options: Any) -> None:
        if not (user := User.objects.filter(username=username).first()):
            raise CommandError(f"There is no user {username!r}.")
        self._shown = 0
        try:
            with Path(file).open("rb") as opened:
                source = File(opened) if opened.seekable() else opened
                imported = transfer.import_chats(user, source, self._show)
        except OSError as error:
            raise CommandError(f"{file} cannot be read: {error.strerror}.") from None
        except Refused as refusal:
            raise CommandError(str(refusal)) from None
        self.stdout.write(imported.outcome)

    def _show(self, percent: int) -> None:
        if self._shown + PERCENT_PER_LINE <= percent < 100:
            self._shown = percent
            self.stdout.write(f"{percent}%")
