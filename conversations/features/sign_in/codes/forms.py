from typing import Any

from django import forms
from django.contrib.auth.models import User

from conversations.accounts.forms import Brief, PasswordForm
from conversations.errors import Refused

from . import checking

AS_A_CODE = {"autocomplete": "one-time-code", "autocapitalize": "none", "spellcheck": "false"}


class SecondStepForm(Brief, forms.Form):
    code = forms.CharField(
        max_length=40,
        help_text="From your authenticator app, or one of your recovery codes.",
        widget=forms.TextInput({**AS_A_CODE, "autofocus": True}),
    )

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        self.user = user

    def clean_code(self) -> None:
        try:
            checking.spend(self.user, self.cleaned_data["code"])
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None


class TurnOnForm(PasswordForm):
    code = forms.CharField(
        label="The code that the app shows",
        max_length=40,
        widget=forms.TextInput({**AS_A_CODE, "inputmode": "numeric"}),
    )
    field_order = ["code", "password"]

    def __init__(self, user: User, key: str, *args: Any) -> None:
        super().__init__(user, *args)
        self.key = key

    def clean_code(self) -> None:
        self.step = checking.step_of(self.cleaned_data["code"], self.key)
        if not self.step:
            raise forms.ValidationError("That code is wrong. Check the clock of the app's device.")
