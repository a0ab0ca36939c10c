from django.contrib import admin
from django.contrib.admin.forms import AdminAuthenticationForm

from conversations.services import accounts


class AdminLoginForm(AdminAuthenticationForm):
    def clean_username(self) -> str:
        return accounts.name_as_stored(self.cleaned_data["username"])


admin.site.login_form = AdminLoginForm
