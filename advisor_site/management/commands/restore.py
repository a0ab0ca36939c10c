import sys
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError

from advisor_site.storage import backups, files


class Command(BaseCommand):
    help = "Replace the whole database with a backup. Stop Advisor first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--yes", action="store_true", help="Do not ask first.")

    def handle(self, file: Path, yes: bool, **options: Any) -> None:
        backups.check_restorable(file)
        self.stdout.write(f"This replaces {backups.place()}, which holds {backups.contents()}.")
        if not yes and not self.is_confirmed():
            raise CommandError("Nothing was changed. Type yes, or pass --yes.")
        try:
            backups.restore(file)
        except DatabaseError as error:
            raise CommandError(f"The restore did not finish: {error}") from None
        self.stdout.write(f"Restored {backups.contents()}.")
        if missing := files.missing():
            self.stderr.write(
                f"Stored files that are missing: {len(missing)}. "
                f"To bring them back, put {files.beside(file)} in place and restore again."
            )

    def is_confirmed(self) -> bool:
        self.stdout.write("Type yes to go on: ", ending="")
        self.stdout.flush()
        return sys.stdin.readline().strip().lower() == "yes"
