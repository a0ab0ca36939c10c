"""Users of a running stack, each with a login, an API token and an empty conversation."""

import json
from typing import Any, NamedTuple

from tests.support.stack import Stack

CSRF = "a" * 32
SCRIPT = """
import json
from django.test import Client
from conversations.accounts import access
from conversations.services import conversations
def account(number):
    user, client = User.objects.create(username=f"user{number}"), Client()
    client.force_login(user)
    session, token = client.cookies["sessionid"].value, access.create_token(user, "benchmark")
    return session, token, str(conversations.start(user).pk)
print(json.dumps([account(number) for number in range(%d)]))
"""


class Account(NamedTuple):
    session: str
    token: str
    conversation: str

    @property
    def credentials(self) -> dict[str, Any]:
        """Options for an httpx client that can use both the pages and the API."""
        return {
            "cookies": {"sessionid": self.session, "csrftoken": CSRF},
            "headers": {"X-CSRFToken": CSRF, "Authorization": f"Bearer {self.token}"},
        }


def create_accounts(stack: Stack, count: int) -> list[Account]:
    made = stack.run("shell", "-v0", "-c", SCRIPT % count, check=True)
    return [Account(*account) for account in json.loads(made.stdout)]
