from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError

from advisor_site.storage import backups, moving


class Command(BaseCommand):
    help = "Copy the data folder's SQLite database into the empty PostgreSQL at DATABASE_URL."

    def handle(self, **options: Any) -> None:
        source = settings.ADVISOR_DATA_DIR / "advisor.sqlite3"
        try:
            moving.move(source)
        except DatabaseError as error:
            raise CommandError(f"Nothing was moved: {error}") from None
        self.stdout.write(f"Copied {backups.contents()} to {backups.place()}.")
        self.stdout.write(f"{source} is unchanged. Delete it once you are satisfied.")
