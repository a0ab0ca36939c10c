from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.template.defaultfilters import pluralize

from conversations.durations import parse_duration
from conversations.erasure import purging
from conversations.files import store
from conversations.models import Conversation


class Command(BaseCommand):
    help = "Delete idle conversations, and temporary ones that have run out."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--older-than", help="Idle time: 30m, 12h, 90d or PT30M. Default: ADVISOR_RETENTION."
        )
        parser.add_argument("--user", help="Only this user's conversations.")
        parser.add_argument("--dry-run", action="store_true", help="Count, and delete nothing.")

    def handle(
        self, older_than: str | None, user: str | None, dry_run: bool, **options: Any
    ) -> None:
        try:
            idle = settings.ADVISOR_RETENTION if older_than is None else parse_duration(older_than)
        except ValueError as error:
            raise CommandError(f"--older-than: {error}") from None
        conversations, files = Conversation.objects.expired(idle), store.expired(idle)
        if user is not None:
            if not User.objects.filter(username=user).exists():
                raise CommandError(f"There is no user {user!r}.")
            conversations = conversations.filter(owner__username=user)
            files = files.filter(owner__username=user)
        if idle is None:
            self.stdout.write(
                "Without --older-than or ADVISOR_RETENTION, only temporary conversations expire."
            )
        verb = "Would delete" if dry_run else "Deleted"
        counts = purging.count(conversations) if dry_run else purging.purge(conversations)
        loose = files.count()
        if not dry_run:
            files.delete()
            store.discard_due()
        purging.empty_the_log()
        self.stdout.write(f"{verb} {counts}.")
        if loose:
            self.stdout.write(f"{verb} {loose} other file{pluralize(loose)}.")
