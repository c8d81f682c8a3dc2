"""The explorer in real Chromium."""

import shutil

import httpx2
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import serving
from tests.test_importers import write_decisions

MARKUP = '<img src=x onerror="window.hacked=1"> [go](javascript:alert(1)) ![](http://127.0.0.1:9/x)'
expect.set_options(timeout=20_000)


@pytest.fixture
def page():
    assert shutil.which("chromium"), "Install Chromium."
    quiet = ["--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=quiet
        ).new_page()
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert errors == []


@pytest.fixture
def explorer(home):
    with serving(home, "ui", "--no-browser") as server:
        yield server


def test_by_keyboard_it_shows_when_a_decision_changed(home, page, explorer):
    home.run("import", write_decisions(home.project))
    page.goto(explorer.url)
    page.keyboard.press("/")
    page.keyboard.type("mongodb")
    expect(page.locator("#list a")).to_have_count(2)
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".notice")).to_have_text("Superseded on 2025-02-03 by Use PostgreSQL")
    assert "token" not in page.url
    expect(page.locator("#graph a:visible")).to_have_count(2)
    page.locator("#slider").press("Home")
    expect(page.locator("#day")).to_have_value("2024-01-02")
    expect(page.locator("#graph a:visible")).to_have_count(1)
    expect(page.locator(".notice")).to_have_count(0)


def test_editing_linking_deleting_and_other_windows(home, page, explorer):
    window = home.window()
    key = window.store(f"**Bold** {MARKUP}", title=MARKUP, type="problem")
    page.goto(explorer.url)
    page.get_by_role("button", name="Open problems").click()
    page.locator("#list a").click()
    expect(page.locator(".markdown strong")).to_have_text("Bold")
    expect(page.locator("#detail > h2")).to_have_text(MARKUP)
    assert page.locator("#detail img, #list img, .markdown a[href^=javascript]").count() == 0
    fix = window.store("Close the cursor", type="fix")
    page.get_by_role("button", name="Edit").click()
    page.get_by_label("Title").fill("Leak")
    page.keyboard.press("Enter")
    expect(page.locator("#detail summary")).to_contain_text(MARKUP)
    page.get_by_role("button", name="Link").click()
    page.get_by_label("Find a memory").fill("cursor")
    expect(page.get_by_label("Target")).to_have_value(fix)
    page.keyboard.press("Enter")
    expect(page.locator("#graph .link")).to_have_text("RELATED_TO")
    window.link(fix, "SOLVES", key)
    expect(page.locator("#list")).to_have_text("No memories found.")
    page.get_by_role("button", name="Delete").click()
    page.locator("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator("#detail")).to_contain_text("Choose a memory")
    assert window.search() == [fix]


def test_it_needs_its_token_its_host_and_its_origin(explorer):
    base, _, token = explorer.url.partition("#token=")
    right = {"Authorization": f"Bearer {token}"}
    variants = [
        right,
        {},
        right | {"Host": "rebound.example:80"},
        right | {"Origin": "http://other.example"},
    ]
    statuses = [httpx2.get(f"{base}api/v1/statistics", headers=h).status_code for h in variants]
    assert statuses == [200, 401, 403, 403]


def test_on_a_team_server_it_asks_for_a_key_and_shows_teammates_live(server, page):
    page.goto(server.url)
    page.get_by_label("API key").fill(server.join("bo").key)
    page.keyboard.press("Enter")
    expect(page.locator("#list")).to_have_text("No memories found.")
    server.join("ana").store("From a teammate")
    expect(page.locator("#list")).to_contain_text("From a teammate")
