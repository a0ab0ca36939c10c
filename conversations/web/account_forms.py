"""Django's forms that set a password, in fewer words."""

from typing import Any

from django import forms
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm, UserCreationForm

PASSWORD_HELP = "At least 8 characters. Not a common password, only digits, or like your username."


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


class AccountForm(Brief, UserCreationForm):
    pass


class ChangePasswordForm(Brief, PasswordChangeForm):
    pass


class NewPasswordForm(Brief, SetPasswordForm):
    pass
