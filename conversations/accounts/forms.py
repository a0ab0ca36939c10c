"""The forms for logging in and for passwords and addresses, in fewer words than Django's own."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django import forms
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth.forms import (
    AuthenticationForm,
    PasswordChangeForm,
    PasswordResetForm,
    SetPasswordForm,
    UserCreationForm,
)
from django.contrib.auth.models import User

from conversations.accounts import access
from conversations.errors import Refused
from conversations.models import RateCounter

PASSWORD_HELP = "At least 8 characters. Not a common password, only digits, or like your username."
MAILS_PER_HOUR = 3


class Brief(forms.BaseForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        for name, field in self.fields.items():
            if name == "username":
                field.help_text = "Letters, digits and @ . + - _"
            elif name.endswith("password1"):
                field.help_text = PASSWORD_HELP
            elif name.endswith("password2"):
                field.help_text = ""


class LoginForm(AuthenticationForm):
    def clean_username(self) -> str:
        """Before the password is tried, so that all spellings share one count of failures."""
        return access.name_as_stored(self.cleaned_data["username"])


class AccountForm(Brief, UserCreationForm):
    pass


class ChangePasswordForm(Brief, PasswordChangeForm):
    def clean_old_password(self) -> str:
        return _confirmed(self.user, self.cleaned_data["old_password"])


class NewPasswordForm(Brief, SetPasswordForm):
    pass


class AddressForm(Brief, forms.ModelForm):
    # Whoever sets the address can take the account, so an open browser is not enough.
    current_password = forms.CharField(strip=False, widget=forms.PasswordInput)

    class Meta:
        model = User
        fields = ["email"]

    def clean_current_password(self) -> str:
        return _confirmed(self.instance, self.cleaned_data["current_password"])


class PasswordForm(Brief, forms.Form):
    """Before a change that an open browser is not enough for."""

    password = forms.CharField(
        label="Your password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        self.user = user

    def clean_password(self) -> str:
        return _confirmed(self.user, self.cleaned_data["password"])


def _confirmed(user: User, password: str) -> str:
    try:
        access.confirm_password(user, password)
    except Refused as refusal:
        raise forms.ValidationError(str(refusal)) from None
    return password


class RationedResetForm(PasswordResetForm):
    def get_users(self, email: str) -> Iterator[Any]:
        for user in super().get_users(email):
            if not RateCounter.spend(user.pk, "reset", MAILS_PER_HOUR, timedelta(hours=1)):
                yield user


class AdminLoginForm(LoginForm, AdminAuthenticationForm):
    pass
