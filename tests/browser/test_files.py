import pytest
from playwright.sync_api import expect

from tests.browser.steps import box, button

pytestmark = pytest.mark.browser

HAND_OVER = """([type, name]) => {
    const data = new DataTransfer();
    data.items.add(new File(["The office is closed on Friday."], name));
    const event = type === "drop" ? new DragEvent(type, {dataTransfer: data, bubbles: true})
        : new ClipboardEvent(type, {clipboardData: data, bubbles: true});
    document.getElementById("text").dispatchEvent(event);
}"""


def test_files_are_picked_dropped_and_pasted(page):
    box(page).fill("What do these say?")
    with page.expect_file_chooser() as chooser:
        button(page, "Attach a file").click()
    contents = {"one.txt": b"Lunch is at noon.", "empty.txt": b"", "two.txt": b"Parking is free."}
    chooser.value.set_files(
        [{"name": name, "mimeType": "text/plain", "buffer": b} for name, b in contents.items()]
    )
    expect(page.locator(".file[data-state=done]")).to_have_count(2)
    expect(page.locator("#problem")).to_contain_text("empty.txt: The file is empty.")
    expect(box(page)).to_have_value("What do these say?")

    page.evaluate(HAND_OVER, ["drop", "dropped.txt"])
    page.evaluate(HAND_OVER, ["paste", "pasted.txt"])
    expect(page.locator(".file[data-state=done]")).to_have_count(4)

    page.get_by_role("region", name="File one.txt").get_by_role("button", name="Remove").click()
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(page.locator(".file a[download]")).to_have_text(["two.txt", "dropped.txt", "pasted.txt"])
