import re
import time
from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.http import Http404

from conversations.errors import Refused
from conversations.models import Assistant, Conversation, Message, WorkerHeartbeat
from conversations.services import chat, conversations

POLL_SECONDS = 0.05
# A model's text must not be able to drive the terminal.
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
NO_WORKER = "No worker is running. Start `advisor serve` in another terminal."


class Command(BaseCommand):
    help = "Chat in the terminal, while `advisor serve` runs. `exit` ends it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--user", help="Whose conversation it is. Default: the first admin.")
        parser.add_argument("--assistant", default=Assistant.DEFAULT_SLUG)

    def handle(self, user: str | None, assistant: str, **options: Any) -> None:
        owner = self.find_user(user)
        if not WorkerHeartbeat.is_recent():
            raise CommandError(NO_WORKER)
        try:
            name = conversations.assistant_named(assistant).name
        except Refused as refusal:
            raise CommandError(refusal) from None
        self.stdout.write(f"{name}, talking to {owner.username}. Type `exit` to end.")
        conversation: Conversation | None = None
        while (text := self.read()).lower() not in {"exit", "quit"}:
            if text:
                conversation = conversation or conversations.start(owner, assistant)
                self.take_turn(conversation, text)

    def find_user(self, username: str | None) -> User:
        users = User.objects.filter(is_active=True).order_by("-is_superuser", "pk")
        if username:
            users = users.filter(username=username)
        if not (user := users.first()):
            raise CommandError(
                "There is no such user. Create one with the link that `advisor serve` prints."
            )
        if not (username or user.is_superuser or users.count() == 1):
            raise CommandError("There are several users and no admin. Choose one with --user.")
        return user

    def read(self) -> str:
        try:
            return input("\nYou: ").strip()
        except (EOFError, KeyboardInterrupt):
            return "exit"

    def take_turn(self, conversation: Conversation, text: str) -> None:
        try:
            self.follow(chat.send(conversation, text))
        except Refused as refusal:
            self.stderr.write(str(refusal))
        except (Http404, Message.DoesNotExist):
            raise CommandError("The conversation has been deleted.") from None

    def follow(self, reply: Message) -> None:
        """Print a reply as it is written. Ctrl-C stops it."""
        shown = ""
        self.stdout.write(f"{reply.conversation.assistant.name}: ", ending="")
        try:
            while reply.is_unfinished:
                time.sleep(POLL_SECONDS)
                if not WorkerHeartbeat.is_recent():
                    raise CommandError(NO_WORKER)
                reply.refresh_from_db()
                text = CONTROL_CHARACTERS.sub("", reply.content)
                # What was shown may have turned out to be reasoning; then start on a new line.
                news = text.removeprefix(shown) if text.startswith(shown) else f"\n{text}"
                self.stdout.write(news, ending="")
                self.stdout.flush()
                shown = text
        except KeyboardInterrupt:
            chat.stop(reply)
        self.stdout.write("")
        if reply.error:
            self.stderr.write(CONTROL_CHARACTERS.sub("", reply.error))
        elif reply.cut_short:
            self.stdout.write("(Cut short at the length limit. Ask it to continue.)")
