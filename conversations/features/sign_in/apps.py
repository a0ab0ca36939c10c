from django.apps import AppConfig


class SignInConfig(AppConfig):
    name = "conversations.features.sign_in"
    verbose_name = "Signing in"
