from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError

from advisor_site.storage import backups, files


class Command(BaseCommand):
    help = "Write the whole database, as it is at one moment, to a new file. People can chat on."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **options: Any) -> None:
        try:
            backups.back_up(file)
        except DatabaseError as error:
            raise CommandError(f"No backup was made: {error}") from None
        self.stdout.write(f"Backed up {backups.place()} to {file}.")
        if files.beside(file).exists():
            self.stdout.write(f"People's files are in {files.beside(file)}. Keep the two together.")
