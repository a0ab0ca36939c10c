from django.urls import path

from .codes import pages as codes
from .provider import pages as provider

urlpatterns = [
    path("login/sso", provider.begin, name="sso"),
    path("login/sso/callback", provider.callback, name="sso_callback"),
    path("login/code", codes.second_step, name="second_step"),
    path("settings/sso", provider.link, name="sso_link"),
    path("settings/two-factor/on", codes.turn_on, name="two_factor_on"),
    path("settings/two-factor/off", codes.turn_off, name="two_factor_off"),
    path("settings/two-factor/recovery", codes.renew_recovery_codes, name="recovery_codes"),
]
