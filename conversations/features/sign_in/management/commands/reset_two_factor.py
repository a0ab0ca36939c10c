from typing import Any

from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError, CommandParser

from conversations.features.sign_in.models import Authenticator


class Command(BaseCommand):
    help = "Turn off two-factor codes for a user who is locked out."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        if not User.objects.filter(username=username).exists():
            raise CommandError(f"There is no user {username!r}. Check the spelling.")
        deleted, _ = Authenticator.objects.filter(user__username=username).delete()
        self.stdout.write(
            f"Two-factor codes {'are now' if deleted else 'were already'} off for {username}."
        )
