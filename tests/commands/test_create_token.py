import pytest
from django.core.management import CommandError, call_command

from conversations.accounts import access


def test_last_line_is_a_working_token(db, capsys):
    call_command("create_token", "newcomer", "--create-user")

    user = access.user_with_token(capsys.readouterr().out.splitlines()[-1])
    assert user.username == "newcomer"
    assert not user.has_usable_password()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["nobody"], "--create-user"), (["two words", "--create-user"], "valid username")],
)
def test_unknown_or_invalid_user(db, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("create_token", *arguments)


def test_an_inactive_user_gets_no_token_that_would_not_work(django_user_model):
    user = django_user_model.objects.create_user("gone", is_active=False)

    with pytest.raises(CommandError, match="not active"):
        call_command("create_token", "gone")

    assert not user.api_tokens.exists()
