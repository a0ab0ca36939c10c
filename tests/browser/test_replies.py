import threading
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask, button, distance_from_end, questions, replies, send
from tests.support.scripted import Refuse, Say, thinking

pytestmark = pytest.mark.browser


def test_a_reply_shows_each_phase_and_is_announced(page, site, gate):
    think, write = threading.Event(), threading.Event()
    site.model.will(Say([think, thinking("hm"), write, "Save", gate, " **10%**"]))
    send(page, "Hi")
    expect(page.locator(".phase")).to_have_text("Waiting for the model")
    think.set()
    expect(page.locator(".phase")).to_have_text("Thinking")
    page.get_by_text("Reasoning").click()
    write.set()
    expect(page.locator(".phase")).to_have_text("Writing")
    expect(page.locator("#announcer")).to_be_empty()
    gate.set()
    expect(page.locator("#announcer")).to_have_text("Reply: Save 10%")
    expect(page.get_by_text("hm", exact=True)).to_be_visible()


def test_queued_replies_share_one_poll(page, site, gate):
    site.model.will(Say(["A", gate]), "B", "C")
    send(page, "One")
    expect(replies(page)).to_have_text(["A"])
    page.evaluate(
        """() => {
          window.polls = {open: 0, most: 0};
          const poller = document.getElementById("poller");
          poller.addEventListener("htmx:beforeSend", ({detail}) => {
            polls.most = Math.max(polls.most, ++polls.open);
            detail.xhr.addEventListener("loadend", () => polls.open--);
          });
        }"""
    )
    send(page, "Two")
    send(page, "Three")
    expect(page.locator(".phase")).to_contain_text(["Writing", "Queued", "Queued"])
    gate.set()
    expect(page.locator(".phase")).to_have_count(0)
    expect(replies(page)).to_have_text(["A", "B", "C"])
    assert page.evaluate("polls.most") == 1


def test_an_idle_page_makes_no_requests(page, site):
    page.clock.install()
    for text in ["One", "Two"]:
        ask(page, text)
    expect(page.locator("[id^=check-]")).to_have_count(0)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    # This one shows that the clock has run, and that a request would have been seen.
    page.evaluate("setTimeout(() => fetch('/healthz'), 600_000)")
    with page.expect_response("**/healthz"):
        page.clock.run_for("10:01")
    assert requests == [f"{site.url}/healthz"]


def test_stop_keeps_the_text_and_ends_the_model_call(page, site, gate):
    site.model.will(Say(["So far", gate]))
    send(page, "Hi")
    expect(replies(page)).to_have_text(["So far"])
    button(page, "Stop").click()
    expect(page.locator(".outcome")).to_have_text("Stopped.")
    expect(replies(page)).to_have_text(["So far"])
    expect(button(page, "Stop")).to_be_hidden()
    assert site.model.hung_up.wait(20)


def test_retry_continue_regenerate_edit_and_copy(page, site):
    site.model.will(Refuse(400, "no"), Say(["Half"], "length"), "Rest", "Other", "**Edited**")
    ask(page, "Hi")
    button(page, "Retry").click()
    button(page, "Continue").click()
    expect(replies(page)).to_have_text(["Half", "Rest"])
    button(page, "Regenerate").click()
    expect(replies(page)).to_have_text(["Half", "Other"])
    button(page, "Edit").last.click()
    page.get_by_role("textbox", name="Edit your message").fill("Go on")
    page.keyboard.press("Enter")
    expect(replies(page)).to_have_text(["Half", "Edited"])
    expect(questions(page)).to_have_text(["Hi", "Go on"])
    expect(page.locator("[data-poll]")).to_have_count(0)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    button(page, "Copy").last.click()
    expect(button(page, "Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "**Edited**"
    page.locator(".question").get_by_role("button", name="Previous version").press("Enter")
    expect(replies(page)).to_have_text(["Half", "Other"])
    expect(page.locator(".question [aria-label='Previous version']")).to_be_focused()


def test_formulas_code_and_directions_are_drawn_from_this_host_alone(page, site):
    hosts = set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).netloc))
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    site.model.will("ادخر كل شهر\n\nPay \\(\\frac{a}{b}\\)\n\n```python\nimport this\n```")
    ask(page, "Hi")
    arabic, english = replies(page).locator("p").all()
    expect(arabic).to_have_css("direction", "rtl")
    expect(english).to_have_css("direction", "ltr")
    above, below = (each.bounding_box() for each in page.locator("mfrac mi").all())
    assert above["y"] + above["height"] <= below["y"]
    plain = page.locator(".code code").evaluate("code => getComputedStyle(code).color")
    expect(page.locator(".code .keyword")).not_to_have_css("color", plain)
    button(page.locator(".code"), "Copy").click()
    expect(button(page, "Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "import this"
    assert hosts == {urlsplit(site.url).netloc}


def test_position_and_selection_stay_while_a_reply_streams(page, site, gate):
    more = threading.Event()
    site.model.will(Say(["Line\n\n" * 60 + "Keep this", more, " and more\n\n" * 20, gate, "End"]))
    send(page, "Hi")
    expect(replies(page)).to_contain_text(["Keep this"])
    assert distance_from_end(page) < 2
    page.locator(".prose p").last.evaluate(
        "p => getSelection().setBaseAndExtent(p.firstChild, 0, p.firstChild, 4)"
    )
    page.locator("#content").evaluate("e => e.scrollTop = 300")
    more.set()
    expect(replies(page)).to_contain_text(["and more"])
    gate.set()
    expect(button(page, "Copy")).to_be_attached()
    assert page.evaluate("getSelection().toString()") == "Keep"
    assert page.locator("#content").evaluate("e => e.scrollTop") == 300
    button(page, "Newest").click()
    assert distance_from_end(page) < 2


def test_markup_from_the_model_requests_nothing(page, site):
    target = f"{site.url}/leak"
    site.model.will(
        f'![]({target}) <img src="{target}"> <script>fetch("{target}")</script> '
        f'<a hx-get="{target}" hx-trigger="load">x</a> [y](javascript:alert(1))'
    )
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    ask(page, "Hi")
    expect(replies(page)).to_contain_text(["<script>"])
    expect(replies(page).locator("a, img, script")).to_have_count(0)
    assert target not in requests


def test_polling_outlasts_a_server_that_fails_and_one_that_is_gone(page, site, gate):
    site.model.will(Say(["One", gate, " two"]))
    faults = [lambda route: route.fulfill(status=502), lambda route: route.abort()] * 2
    page.route("**/poll/*", lambda route: faults.pop()(route) if faults else route.continue_())
    send(page, "Hi")
    expect(page.get_by_role("alert")).to_contain_text("Trying again")
    gate.set()
    expect(replies(page)).to_have_text(["One two"])
    expect(page.locator("#problem")).to_be_empty()


def test_deleting_the_conversation_mid_reply_stops_everything(page, site, gate):
    site.model.will(Say(["One", gate]))
    send(page, "Hi")
    expect(replies(page)).to_have_text(["One"])
    other = page.context.new_page()
    other.goto(page.url)
    button(other, "Options for this conversation").click()
    other.get_by_text("Delete this conversation").click()
    button(other, "Delete for good").click()
    expect(other.get_by_text("The conversation was deleted.")).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("deleted or has expired")
    expect(page.locator(".phase")).to_have_count(0)
    assert site.model.hung_up.wait(20)


def test_a_reply_grows_block_by_block_into_the_whole(page, site, gate):
    more = threading.Event()
    site.model.will(
        Say(["One.\n\nTwo.\n\n- a", more, "\n- b\n\nThree.", 0.3, "\n\nFour", gate, "."])
    )
    blocks = replies(page).locator("> *")
    send(page, "Hi")
    expect(blocks).to_have_text(["One.", "Two.", "a"])
    more.set()
    expect(blocks).to_have_text(["One.", "Two.", "a b", "Three.", "Four"])
    gate.set()
    expect(blocks).to_have_text(["One.", "Two.", "a b", "Three.", "Four."])
