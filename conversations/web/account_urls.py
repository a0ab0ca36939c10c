from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from conversations.web import account_settings, logins

urlpatterns = [
    path("login", logins.LogIn.as_view(), name="login"),
    path("logout", login_not_required(LogoutView.as_view()), name="logout"),
    path("join/<secret>", logins.join, name="join"),
    path("signup", logins.sign_up, name="signup"),
    path("reset", logins.AskForLink.as_view(), name="reset_password"),
    path("reset/<uidb64>/<token>", logins.ChooseNewPassword.as_view(), name="new_password"),
    path("settings/email", account_settings.change_address, name="email"),
    path("settings", account_settings.show, name="settings"),
    path("settings/password", account_settings.ChangePassword.as_view(), name="password"),
    path("settings/time-zone", account_settings.choose_time_zone, name="time_zone"),
    path("settings/delete", account_settings.delete_account, name="delete_account"),
    path("settings/tokens", account_settings.create_token, name="create_token"),
    path(
        "settings/tokens/<int:token_id>/revoke", account_settings.revoke_token, name="revoke_token"
    ),
]
