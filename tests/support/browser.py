"""Chromium, driving a real `advisor serve` whose model is scripted."""

import shutil
from contextlib import contextmanager
from itertools import count

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.scripted import ScriptedModel
from tests.support.stack import Stack

PASSWORD = "correct horse battery"
NEW_USERS = """
from django.contrib.auth.hashers import make_password
from django.test import Client
password = make_password({password!r})
for name in {names}:
    client = Client()
    user = User.objects.create(username=name, password=password)
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    print(client.session.session_key)
"""
_numbers = count(1)


class Site(Stack):
    model: ScriptedModel

    def python(self, code):
        """Run code in `advisor shell`, where the models are imported, and return its output."""
        done = self.run("shell", "--verbosity", "0", "--command", code)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def new_user(self):
        """Users and their logins are made in batches, as starting Django and hashing are slow."""
        if not getattr(self, "spare_users", None):
            self.spare_users = [f"user{next(_numbers)}" for _ in range(40)]
            keys = self.python(NEW_USERS.format(password=PASSWORD, names=self.spare_users))
            self.logins = dict(zip(self.spare_users, keys.split(), strict=True))
        return self.spare_users.pop(0)


def log_in(page, username):
    """Fill in the login page, which must be the one that is open."""
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    expect(page.locator("#logout")).to_be_attached()
    page.wait_for_load_state()


@contextmanager
def fresh_page(browser, site):
    """A script error, or anything that the content security policy blocks, fails the test."""
    errors = []

    def note_violation(message):
        if "Content Security Policy" in message.text:
            errors.append(f"{message.location['url']}: {message.text}")

    with browser.new_context(base_url=site.url) as context:
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("console", note_violation)
        yield context.new_page()
    assert not errors


def chromium():
    found = map(shutil.which, ["chromium-headless-shell", "chromium", "chromium-browser"])
    path = next(filter(None, found), None)
    assert path, "This needs Chromium on PATH."
    return path


@pytest.fixture(scope="module")
def browser():
    """For a module only: while Playwright's event loop runs, Django refuses database access."""
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium())


@pytest.fixture(scope="session")
def running_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with ScriptedModel() as model, Site(folder, OLLAMA_HOST=model.url) as site:
        site.model = model
        yield site


@pytest.fixture
def site(running_site):
    running_site.model.reset()
    return running_site


@pytest.fixture
def visitor(browser, site):
    """A page that nobody has logged in to."""
    with fresh_page(browser, site) as page:
        yield page


@pytest.fixture
def username(site):
    return site.new_user()


@pytest.fixture
def page(visitor, site, username):
    """The empty chat page of a new user."""
    cookie = {"name": "sessionid", "value": site.logins[username], "url": site.url}
    visitor.context.add_cookies([cookie])
    visitor.goto("/")
    return visitor
