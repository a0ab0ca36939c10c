import pytest
from playwright.sync_api import expect

from tests.browser.steps import button
from tests.features.sign_in.conftest import code_for
from tests.support.browser import PASSWORD, fresh_page
from tests.support.stack import Stack

pytestmark = pytest.mark.browser


def test_codes_then_the_provider_under_a_prefix(browser, model, local_provider, tmp_path):
    site = Stack(tmp_path, OLLAMA_HOST=model.url, ADVISOR_URL_PREFIX="/advisor")
    root = f"http://localhost:{site.port}/advisor/"  # Another site than the provider's.
    local_provider.reset()
    site.environment |= local_provider.register(f"{root}login/sso/callback")
    site.environment["ADVISOR_PUBLIC_URL"] = root

    def authorize():
        page.locator("input[name=sub]").fill("someone")
        button(page, "Authorize").click()

    with site, fresh_page(browser, site) as page:
        # The provider's own page asks the internet for its styles.
        page.route(lambda url: url.startswith("https://"), lambda route: route.abort())
        page.goto(site.admin_link)
        page.get_by_label("Username").fill("first")
        for name in ["password1", "password2"]:
            page.locator(f"[name={name}]").fill(PASSWORD)
        button(page, "Create account").click()
        page.wait_for_url(root)

        page.goto(f"{root}settings/two-factor/on")
        key = page.locator("#key").inner_text().replace(" ", "")
        page.get_by_label("The code").fill(code_for(key))
        page.get_by_label("Your password").fill(PASSWORD)
        button(page, "Turn on").click()
        recovery_code = page.locator("pre").inner_text().split()[0]
        page.context.clear_cookies()
        page.goto(f"{root}settings")
        page.get_by_label("Username").fill("first")
        page.get_by_label("Password").fill(PASSWORD)
        button(page, "Log in").click()
        page.get_by_label("Code").fill(recovery_code)
        button(page, "Log in").click()

        page.get_by_role("link", name="Link my account").click()
        page.get_by_label("Your password").fill(PASSWORD)
        button(page, "Continue").click()
        authorize()
        expect(page.get_by_text("Your account is linked")).to_be_visible()

        page.context.clear_cookies()
        page.goto(f"{site.url}/advisor/admin/")  # Not the public address.
        page.get_by_role("link", name="Continue with single sign-on").click()
        authorize()
        expect(page).to_have_url(f"{root}admin/")
