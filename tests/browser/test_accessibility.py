import json
import threading

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from tests.browser.steps import ask, button, replies, send
from tests.support.scripted import Refuse, Say, thinking

pytestmark = pytest.mark.browser

RENT = {"subject": "rent", "value": "1450 a month", "quote": "My rent is 1450 a month"}
WIDE = f"## Plan\n\n{'|Month' * 20}|\n{'|-:' * 20}|\n{'|1' * 20}|\n\n```\n{'x' * 200}\n```"

FIND_FAULTS = """async (only) => {
  // Colours are judged as they end up, not halfway through a change of theme.
  for (const each of document.getAnimations()) if (each instanceof CSSTransition) each.finish();
  // Django labels admin's search box with a picture, whose text axe does not count as a label.
  const scope = {exclude: ["#searchbar"]};
  const options = {...only, resultTypes: ["violations"], preload: false};
  const {violations} = await axe.run(scope, options);
  return violations
    .filter(({impact}) => impact === "serious" || impact === "critical")
    .flatMap(({id, nodes}) => nodes.map(({html}) => `${id}: ${html}`));
}"""

LISTEN = """() => {
  window.heard = [];
  const live = "[aria-live], [role=status], [role=alert], [role=log]";
  new MutationObserver((changes) => {
    for (const {type, target, addedNodes} of changes) {
      if (!(target.closest ? target : target.parentElement)?.closest(live)) continue;
      const nodes = type === "characterData" ? [target] : [...addedNodes];
      heard.push(...nodes.map((node) => node.textContent.trim()).filter(Boolean));
    }
  }).observe(document.body, {subtree: true, childList: true, characterData: true});
}"""


def assert_accessible(page):
    """Only the colours differ in the dark, so only they are checked twice."""
    page.wait_for_load_state()
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    colours = {"runOnly": ["color-contrast", "link-in-text-block"]}
    for scheme, rules in [("dark", colours), ("light", {})]:
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate(FIND_FAULTS, rules) == [], f"{page.url}, {scheme}"


def test_axe_passes_the_way_in_and_notices_a_fault(visitor):
    for path in ["/nowhere", "/login"]:
        visitor.goto(path)
        assert_accessible(visitor)
    visitor.locator("label").first.evaluate("label => label.remove()")
    with pytest.raises(AssertionError, match="label: <input"):
        assert_accessible(visitor)


def test_axe_passes_a_conversation_and_the_pages_around_it(page, site, gate):
    site.model.capabilities.append("tools")
    site.model.structured = lambda request: Say([json.dumps({"facts": [RENT]})])
    site.model.will(Say([thinking("hm"), WIDE]), Refuse(400, "no"), Say([gate]))
    assert_accessible(page)
    ask(page, f"{RENT['quote']}. How long to clear 12,000 at 22%, paying 500?")
    expect(page.locator(".notes")).to_contain_text("Remembered")
    for text in ["This fails", "This waits", "This is queued"]:
        send(page, text)
    page.get_by_role("link", name="Sources").first.click()
    expect(page.locator(".receipt")).to_be_visible()
    expect(page.locator(".phase")).to_have_count(2)
    page.set_viewport_size({"width": 1280, "height": 2000})  # Axe skips what is scrolled away.
    assert_accessible(page)
    gate.set()
    button(page, "What is sent").click()
    expect(page.locator("#dialog")).to_be_visible()
    assert_accessible(page)
    for path in ["/memory/", "/search/?q=rent", "/settings", "/transfer/"]:
        page.goto(path)
        assert_accessible(page)


def test_axe_passes_claims_and_admin(page, site, username):
    page.set_viewport_size({"width": 360, "height": 900})
    page.goto("/claims/")
    with page.expect_navigation():
        button(page, "New report").click()
    button(page, "New claim").click()
    expect(page.get_by_label("Purpose")).to_be_visible()
    button(page, "Submit report").click()
    expect(page.get_by_text("It was not submitted.")).to_be_visible()
    assert_accessible(page)
    site.python(f"User.objects.filter(username={username!r}).update(is_staff=1, is_superuser=1)")
    for path in ["/claims/", "/admin/", "/admin/conversations/conversation/"]:
        page.goto(path)
        assert_accessible(page)


def test_a_screen_reader_hears_each_reply_once_and_only_when_it_is_whole(page, site, gate):
    more = threading.Event()
    ask(page, "Hello")
    page.evaluate(LISTEN)
    site.model.will(Say(["Save", more, " ten", gate, " percent"]), "Monthly", "Yes")
    send(page, "How much?")
    expect(replies(page).last).to_have_text("Save")
    more.set()
    expect(replies(page).last).to_have_text("Save ten")
    send(page, "How often?")
    assert page.evaluate("heard") == []
    gate.set()
    ask(page, "Really?")
    assert page.evaluate("heard") == ["Reply: Save ten percent", "Reply: Monthly", "Reply: Yes"]


def test_the_drawer_works_by_keyboard_and_never_covers_the_focus(page):
    page.set_viewport_size({"width": 360, "height": 640})
    menu, drawer = button(page, "Conversations"), page.locator("#sidebar")
    menu.press("Enter")
    page.keyboard.press("Tab")
    expect(drawer.get_by_role("link", name="Advisor")).to_be_focused()
    page.keyboard.press("Escape")
    expect(menu).to_be_focused()
    menu.press("Enter")
    button(page, "Log out").press("Tab")
    expect(drawer).to_be_hidden()
    expect(page.locator("main :focus")).to_be_visible()
