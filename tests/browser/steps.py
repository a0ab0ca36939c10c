"""What a user does on the chat page."""

from playwright.sync_api import expect


def box(page):
    return page.get_by_role("textbox", name="Message", exact=True)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def questions(page):
    return page.locator(".turn > .question .text")


def replies(page):
    return page.locator(".turn > .reply .prose")


def send(page, text):
    box(page).fill(text)
    box(page).press("Enter")
    expect(questions(page).last).to_have_text(text)
    page.wait_for_load_state()
    expect(box(page)).to_have_value("")


def ask(page, text):
    send(page, text)
    expect(page.locator("[data-poll]")).to_have_count(0)


def distance_from_end(page):
    return page.locator("#content").evaluate("e => e.scrollHeight - e.scrollTop - e.clientHeight")
