"""What a person does in the explorer, and what they look at."""

from playwright.sync_api import expect

from tests.support import tool_path


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def field(page, label):
    return page.get_by_role("dialog").get_by_label(label)


def submit(page, verb):
    press(page.get_by_role("dialog"), verb)
    expect(page.get_by_role("dialog")).to_have_count(0)


def rows(page):
    return page.locator("#list .title")


def heading(page):
    return page.locator("main h1")


def choose(page, title):
    page.locator("#list").get_by_text(title, exact=True).click()
    expect(heading(page)).to_have_text(title)


def sign_in(page, key):
    page.get_by_label("API key or token").fill(key)
    page.keyboard.press("Enter")


def check_accessibility(page):
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    if not page.evaluate("'axe' in window"):
        page.evaluate(tool_path("axe/node_modules/axe-core/axe.min.js").read_text())
    violations = page.evaluate("async () => (await axe.run()).violations")
    assert [(v["id"], [node["html"] for node in v["nodes"]]) for v in violations] == [], violations
