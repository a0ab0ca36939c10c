import pytest
from django.contrib.auth.models import Group, Permission, User
from django.test import Client

from conversations.features.sign_in.models import Authenticator, Identity
from tests.conftest import PASSWORD
from tests.features.sign_in.conftest import logged_in

DECIDE, PAY = "conversations.decide_claim", "conversations.pay_claim"


@pytest.fixture(autouse=True)
def role_groups(settings):
    settings.ADVISOR_OIDC_ROLE_GROUPS = {"admin": "it", "approver": "leads", "payer": "finance"}


@pytest.fixture
def link(provider, client, user):
    def link(subject="s1", before_returning=lambda: None, **claims):
        provider.knows(subject, **claims)
        client.force_login(user)
        url = client.post("/settings/sso", {"password": PASSWORD}).context["url"]
        before_returning()
        return client.get(provider.authorize(url, subject), follow=True)

    return link


def test_the_subject_alone_finds_the_account(sign_in, client):
    sign_in(email="ana@example.org")
    first = logged_in(client)
    assert (first.username, first.has_usable_password()) == ("ana", False)

    sign_in(preferred_username="renamed", email="new@example.org")
    assert (logged_in(client), logged_in(client).email) == (first, "new@example.org")

    Identity.objects.update(issuer="https://another.test")
    sign_in()
    assert logged_in(client) != first


def test_a_name_or_an_address_opens_nobody_elses_account(sign_in, client, user):
    User.objects.update(email="owner@example.org")
    for subject, name in [("s1", "OWNER-2"), ("s2", "OWNER-3")]:
        sign_in(subject, preferred_username="OWNER", email="owner@example.org", email_verified=True)
        assert logged_in(client).username == name


@pytest.mark.parametrize(
    ("claims", "name", "email"),
    [
        ({"preferred_username": "Émile <b> Roy\x00"}, "Émile-b-Roy", ""),
        ({"preferred_username": "x" * 500, "email": "no address"}, "x" * 140, ""),
        ({"preferred_username": 7, "email": "bo@example.org"}, "bo", "bo@example.org"),
        ({"email": "bo@example.org", "email_verified": False}, "ana", ""),
        ({"preferred_username": "", "groups": [{"a": 1}, None, ""]}, "user", ""),
    ],
)
def test_odd_claims_still_make_a_valid_account(sign_in, client, claims, name, email):
    sign_in(**claims)
    assert (logged_in(client).username, logged_in(client).email) == (name, email)


def test_an_inactive_account_stays_out(sign_in):
    sign_in()
    User.objects.update(is_active=False)
    browser = Client()
    assert "deactivated" in sign_in(client=browser).text
    assert "_auth_user_id" not in browser.session
    assert User.objects.count() == 1


def test_roles_follow_the_groups_at_each_sign_in(sign_in, client):
    def rights(groups):
        sign_in(groups=groups)
        user = logged_in(client)
        return user.is_staff, user.is_superuser, user.has_perm(DECIDE), user.has_perm(PAY)

    assert rights(["it", "leads"]) == (True, True, True, True)
    assert rights(["leads", "other"]) == (False, False, True, False)
    assert rights("finance") == (False, False, False, True)
    assert rights(None) == (False, False, False, False)


def test_what_was_given_by_hand_stays(sign_in, client):
    sign_in()
    User.objects.update(is_staff=True)
    logged_in(client).user_permissions.add(Permission.objects.get(codename="pay_claim"))
    sign_in(groups=["leads"])
    sign_in(groups=[])
    assert (logged_in(client).is_staff, logged_in(client).get_all_permissions()) == (True, {PAY})


@pytest.mark.parametrize(
    ("name", "claims"),
    [
        ("realm.roles", {"realm": {"roles": ["it"]}}),
        ("https://example.org/roles", {"https://example.org/roles": ["it"]}),
    ],
)
def test_the_claim_can_be_chosen(sign_in, client, settings, name, claims):
    settings.ADVISOR_OIDC_GROUPS_CLAIM = name
    sign_in(**claims)
    assert logged_in(client).is_superuser


def test_only_listed_groups_are_shared(sign_in, client, settings):
    def groups_after(*groups):
        sign_in(groups=groups)
        return {group.name for group in logged_in(client).groups.all()}

    settings.ADVISOR_OIDC_SHARED_GROUPS = ["Sales", "Interns"]
    unlisted = Group.objects.create(name="Auditors")
    assert groups_after("Sales", "Auditors") == {"Sales"}
    unlisted.user_set.add(logged_in(client))
    assert groups_after("Interns") == {"Interns", "Auditors"}


def test_a_group_can_be_required(sign_in, client, settings):
    settings.ADVISOR_OIDC_USER_GROUP = "staff"
    assert "not in the group" in sign_in(groups=["it"]).text
    assert not User.objects.exists()
    sign_in(groups=["staff", "it"])
    assert logged_in(client).is_superuser

    browser = Client()
    sign_in(client=browser, groups=["it"])
    assert (logged_in(browser), User.objects.get().is_superuser) == (None, False)


def test_linking_keeps_the_account_and_ends_its_password(link, sign_in, client, user):
    Authenticator.objects.create(user=user, key="A" * 32)
    assert "From now on" in link(groups=["finance"]).text
    assert logged_in(client).has_perm(PAY)

    browser = Client()
    browser.post("/login", {"username": user.username, "password": PASSWORD})
    assert not logged_in(browser)
    sign_in(client=browser)
    assert logged_in(browser) == user


def test_linking_needs_the_password(provider, client, user):
    client.force_login(user)
    page = client.post("/settings/sso", {"password": "a guess"}).text
    assert "not your password" in page
    assert provider.url not in page


def test_an_outsiders_sign_in_cannot_be_linked(link, sign_in, client, user):
    sign_in(client=Client())
    assert "belongs to another account" in link().text
    assert logged_in(client).check_password(PASSWORD)
    assert Identity.objects.get().user != user


def test_a_link_is_not_finished_by_the_next_user(link, client, outsider):
    link(before_returning=lambda: client.force_login(outsider))
    assert not Identity.objects.exists()


def test_there_is_no_way_to_a_password(sign_in, client, settings, mailoutbox):
    settings.ADVISOR_SENDS_MAIL = True
    sign_in(email="ana@example.org")
    page = client.get("/settings").text
    assert "Your account is linked" in page
    assert not [way for way in ["password", "email", "two-factor"] if f"/settings/{way}" in page]

    new = {"old_password": "x", "new_password1": PASSWORD, "new_password2": PASSWORD}
    assert "has no password" in client.post("/settings/password", new).text
    assert client.get("/settings/two-factor/on").url == "/settings"
    assert Client().post("/reset", {"email": "ana@example.org"}).url == "/login"
    assert (mailoutbox, logged_in(client).has_usable_password()) == ([], False)


def test_the_account_is_deleted_by_typing_its_name(sign_in, client):
    sign_in()
    assert "Type your username" in client.get("/settings/delete").text
    assert client.post("/settings/delete", {"username": "bo"}).status_code == 422
    client.post("/settings/delete", {"username": "ana"})
    assert (User.objects.count(), Identity.objects.count()) == (0, 0)


def test_a_name_does_not_stand_in_for_a_password(client, user):
    client.force_login(user)
    assert client.post("/settings/delete", {"username": user.username}).status_code == 422


def test_only_a_superuser_can_link_by_hand(sign_in, client, admin_client, admin_user, outsider):
    User.objects.filter(pk=outsider.pk).update(is_staff=True)
    outsider.user_permissions.set(Permission.objects.filter(codename__endswith="_identity"))
    client.force_login(outsider)
    row = {"user": admin_user.pk, "issuer": "https://id.test", "subject": "s1"}
    assert client.post("/admin/sign_in/identity/add/", row).status_code == 403
    admin_client.post("/admin/sign_in/identity/add/", row)
    assert Identity.objects.get().user == admin_user
