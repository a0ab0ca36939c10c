import pytest
from django.core.management import CommandError, call_command

from tests.support.scripted import Refuse, Say
from tests.support.stack import Stack

pytestmark = pytest.mark.processes


def test_conversation_in_the_terminal(tmp_path, model):
    model.will(Say(["Save ", 0.2, "10%\x1b[2J"]), Refuse(500, "out of memory"))

    with Stack(tmp_path, OLLAMA_HOST=model.url) as stack:
        stack.run("create_token", "owner", "--create-user")
        result = stack.run("chat", input="Advice?\n\nMore?\nexit\nNever sent\n")

    assert result.returncode == 0
    assert "Finance advisor: Save 10%[2J\n" in result.stdout
    assert "enough memory" in result.stderr
    assert [role for role, _ in model.last_prompt()] == ["system", "user", "assistant", "user"]


def test_without_a_worker_it_says_what_to_start(user):
    with pytest.raises(CommandError, match="advisor serve"):
        call_command("chat")
