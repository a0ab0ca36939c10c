from datetime import timedelta

from django import forms

from conversations.models.accounts import Scope

RIGHTS = {
    Scope.ALL.value: "Everything that you can do",
    Scope.CHAT.value: "Chat, also from an OpenAI client",
    Scope.MEMORY.value: "Search, add and forget memories, also by MCP",
    f"{Scope.CHAT},{Scope.MEMORY}": "Chat and memories",
    Scope.READ.value: "Read everything, and change nothing",
}
DAYS = {"": "Never", "7": "In 7 days", "30": "In 30 days", "90": "In 90 days", "365": "In a year"}


class TokenForm(forms.Form):
    """Its fields are the arguments of `create_token`."""

    name = forms.CharField(required=False)
    scopes = forms.TypedChoiceField(
        choices=RIGHTS,
        coerce=lambda text: text.split(","),
        empty_value=[Scope.ALL],  # type: ignore[arg-type]  # The stubs allow only text.
        required=False,
    )
    lifetime = forms.TypedChoiceField(
        choices=DAYS, coerce=lambda days: timedelta(int(days)), empty_value=None, required=False
    )
