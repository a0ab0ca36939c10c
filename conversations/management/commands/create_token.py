from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from conversations.accounts import access


class Command(BaseCommand):
    help = "Print a new API token for a user."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument(
            "--create-user", action="store_true", help="Create the user, with no password."
        )

    def handle(self, username: str, create_user: bool, **options: Any) -> None:
        user = User.objects.filter(username=username).first()
        if user is None and not create_user:
            raise CommandError(f"There is no user {username!r}. Add --create-user to create one.")
        user = user or self.create(username)
        if not user.is_active:
            raise CommandError(f"{username!r} is not active. Tick Active under Users in admin.")
        self.stdout.write(f"API token for {username}. It is shown only this once:")
        self.stdout.write(access.create_token(user, "Command line"))

    def create(self, username: str) -> User:
        try:
            return access.create_without_password(username)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
