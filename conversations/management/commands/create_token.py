from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from conversations.accounts import access
from conversations.durations import parse_duration
from conversations.models.accounts import Scope


class Command(BaseCommand):
    help = "Print a new API token for a user."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument(
            "--create-user", action="store_true", help="Create the user, with no password."
        )
        parser.add_argument(
            "--scope",
            action="append",
            type=str.lower,
            choices=Scope.values,
            help="What it may do; give it again for more. By default, all.",
        )
        parser.add_argument("--expires", help="After how long, such as 90d. By default, never.")

    def handle(self, username: str, create_user: bool, **options: Any) -> None:
        try:
            lifetime = None if options["expires"] is None else parse_duration(options["expires"])
        except ValueError as error:
            raise CommandError(f"--expires: {error}") from None
        user = User.objects.filter(username=username).first()
        if user is None and not create_user:
            raise CommandError(f"There is no user {username!r}. Add --create-user to create one.")
        user = user or self.create(username)
        if not user.is_active:
            raise CommandError(f"{username!r} is not active. Tick Active under Users in admin.")
        self.stdout.write(f"API token for {username}. It is shown only this once:")
        scopes = options["scope"] or [Scope.ALL]
        self.stdout.write(access.create_token(user, "Command line", scopes, lifetime))

    def create(self, username: str) -> User:
        try:
            return access.create_without_password(username)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
