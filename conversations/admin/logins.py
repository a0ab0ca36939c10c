from django.contrib import admin
from django.contrib.admin.forms import AdminAuthenticationForm

from conversations.web.account_forms import LoginForm


class AdminLoginForm(LoginForm, AdminAuthenticationForm):
    pass


admin.site.login_form = AdminLoginForm
