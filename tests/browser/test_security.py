import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask
from tests.support.browser import fresh_page

pytestmark = pytest.mark.browser


def test_an_inline_script_is_blocked_and_the_fixtures_notice(browser, site):
    def add_script():
        with fresh_page(browser, site) as page, page.expect_console_message():
            page.goto("/login")
            page.evaluate(
                "document.body.append(Object.assign(document.createElement('script'), {text: '1'}))"
            )

    with pytest.raises(AssertionError, match="Content Security Policy"):
        add_script()


def test_admin_works_under_the_policy(page, site, username):
    ask(page, "Hello")
    site.python(f"User.objects.filter(username={username!r}).update(is_staff=1, is_superuser=1)")
    page.goto("/admin/")
    expect(page.get_by_text("Replies being written")).to_be_visible()

    links = page.locator("#content-main th a, #content-main .addlink").all()
    for path in [link.get_attribute("href") for link in links]:
        assert page.goto(path).ok
        for first_row in page.locator("#result_list tbody th a").all()[:1]:
            assert page.goto(first_row.get_attribute("href")).ok


def test_a_refused_message_stays_in_the_composer(page, site):
    ask(page, "Hello")
    box = page.get_by_label("Message", exact=True)
    box.evaluate("box => { box.hidden = true; box.value = '€'.repeat(120000) }")
    box.evaluate("box => box.form.requestSubmit()")

    expect(page.locator("#problem")).to_contain_text("limit of 1 MB")
    assert len(box.input_value()) == 120_000
