from base64 import b32decode

import pytest
from django.contrib.auth import get_user
from django_otp.oath import totp

from tests.features.sign_in.provider import running_provider

CALLBACK = "http://testserver/login/sso/callback"


def logged_in(client):
    user = get_user(client)
    return user if user.is_authenticated else None


def code_for(key, steps_on=0):
    return f"{totp(b32decode(key), drift=steps_on):06}"


@pytest.fixture(scope="session")
def local_provider():
    with running_provider() as provider:
        yield provider


@pytest.fixture
def provider(db, local_provider, settings):
    local_provider.reset()
    for name, value in local_provider.register(CALLBACK).items():
        setattr(settings, name, value)
    return local_provider


@pytest.fixture
def sign_in(provider, client):
    """Go to the provider and back, and return the page that it ends on."""

    def sign_in(subject="s1", client=client, start="/login/sso", **claims):
        provider.knows(subject, **{"preferred_username": "ana", **claims})
        leaving = client.get(start)
        is_sent = leaving.url.startswith(provider.url)
        back = provider.authorize(leaving.url, subject) if is_sent else leaving.url
        return client.get(back, follow=True)

    return sign_in
