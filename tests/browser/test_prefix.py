import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask, button, replies
from tests.support.browser import PASSWORD, fresh_page, log_in
from tests.support.stack import Stack

pytestmark = pytest.mark.browser


def test_everything_stays_under_the_prefix(browser, model, tmp_path):
    with (
        Stack(tmp_path, OLLAMA_HOST=model.url, ADVISOR_URL_PREFIX="/advisor/") as site,
        fresh_page(browser, site) as page,
    ):
        root, urls, failed = f"{site.url}/advisor/", set(), []
        page.on("request", lambda request: urls.add(request.url))
        page.on("response", lambda answer: answer.status >= 400 and failed.append(answer.url))
        page.goto(site.admin_link)
        page.get_by_label("Username").fill("first")
        for name in ["password1", "password2"]:
            page.locator(f"[name={name}]").fill(PASSWORD)
        button(page, "Create account").dblclick(delay=60)
        page.wait_for_url(root)
        ask(page, "My rent is 1,200")
        expect(replies(page)).to_have_text("Noted.")
        for path in [page.url, "memory/", "claims/", "settings", "transfer", "admin/"]:
            page.goto(path if path.startswith(root) else root + path)
            urls.update(page.evaluate("[...document.links].map(link => link.href)"))
        assert {cookie["path"] for cookie in page.context.cookies()} == {"/advisor/"}
        page.context.clear_cookies()
        page.goto(root + "memory/")
        log_in(page, "first")
        expect(page).to_have_url(root + "memory/")
        assert ([url for url in urls if not url.startswith(root)], failed) == ([], [])

        for base in [root, f"{site.url}/"]:  # A proxy may strip the prefix.
            sent_to = httpx.get(f"{base}memory/").headers["Location"]
            assert sent_to == "/advisor/login?next=/advisor/memory/"
            assert httpx.get(f"{base}static/conversations/base.css").is_success
            refusal = httpx.post(f"{base}api/advisor/import", content=b" " * 2**21)
            assert (refusal.status_code, "Bearer" in refusal.json()["detail"]) == (401, True)
        assert httpx.get(root.rstrip("/")).headers["Location"] == "/advisor/"
