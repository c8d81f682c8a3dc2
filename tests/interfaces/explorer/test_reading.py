"""Browsing, the date, the graph, and windows of any size."""

import re

import pytest
from playwright.sync_api import expect

from tests.interfaces.explorer.steps import check_accessibility, choose, heading, press, rows
from tests.repositories import change, git, repository

pytestmark = pytest.mark.engines

MARKUP = '<img src=x onerror="window.hacked=1"> [go](javascript:alert(1)) ![](http://127.0.0.1:9/x)'
TRACE = 'Traceback (most recent call last):\n  File "shop/__init__.py", line 3\n    pay(**order)'


def test_filters_counts_and_pages_are_kept_in_the_address(page, explorer, window):
    page.goto(explorer.url)
    expect(page.locator("main")).to_contain_text("memorygraph setup")
    notes = [
        {
            "id": f"n{n}",
            "content": f"Note {n:03}",
            "project": "shop",
            "tags": ["even"] if n % 2 == 0 else [],
        }
        for n in range(145)
    ]
    window.load([*notes, {"id": "u", "content": "Unassigned"}])
    blog = {"project_path": "blog"}
    pinned = window.store("Kubernetes rollout", pinned=True, context=blog)
    window.store("Done", context=blog, valid_from="2020-01-01", valid_until="2020-02-01")
    expect(page.locator("#pager")).to_contain_text("1–30 of 148")

    page.get_by_label("Project", exact=True).select_option(label="shop (145)")
    page.get_by_label("Tag").select_option(label="even (73)")
    page.get_by_label("Order").select_option("title")
    press(page, "Next")
    expect(rows(page).first).to_have_text("Note 060")
    choose(page, "Note 062")
    assert "token" not in page.url
    tab = page.context.new_page()
    tab.goto(page.url)
    expect(heading(tab)).to_have_text("Note 062")
    expect(tab.locator("#pager")).to_contain_text("31–60 of 73")
    tab.close()
    page.go_back()
    page.go_back()
    expect(rows(page).first).to_have_text("Note 000")

    page.get_by_label("Tag").select_option("")
    page.get_by_label("Project", exact=True).select_option(label="(none) (1)")
    expect(rows(page)).to_have_text(["Unassigned"])
    page.get_by_label("Project", exact=True).select_option("*")
    for state, row in [("retired", "Done.*blog.*retired"), ("pinned", "Kuber.*blog.*pinned")]:
        page.get_by_label("State").select_option(label=f"{state} (1)")
        expect(page.locator("#list a")).to_have_text([re.compile(row)])
    page.get_by_label("State").select_option("")
    for query, title in [
        ("kuber", "Kubernetes rollout"),
        ("unass", "Unassigned"),
        (pinned[:13], "Kubernetes rollout"),
    ]:
        page.get_by_label("Search memories").fill(query)
        expect(rows(page)).to_have_text([title])


def test_one_date_holds_for_the_whole_page(page, explorer, window):
    first = window.store("Use MongoDB", type="decision", valid_from="2024-01-02")
    window.store("Use PostgreSQL", type="decision", valid_from="2025-02-03", supersedes=first)
    early = window.store("Text", title="Old title", valid_from="2024-02-29T23:30:00Z")
    window.tool("update_memory", memory_id=early, title="New title")
    plan = window.store("Planned", valid_from="2024-06-01")
    window.link(plan, "REPLACES", early, valid_from="2999-01-01")
    page.goto(explorer.url)
    expect(page.locator(".timeline li.superseded")).to_contain_text("MongoDB")
    check_accessibility(page)

    choose(page, "New title")
    expect(page.locator(".above")).to_contain_text("2024-03-01")
    expect(page.locator(".notice")).to_have_text("Will be superseded on 2999-01-01 by Planned")
    expect(page.locator("#list a", has_text="New title")).not_to_contain_text("superseded")
    window.link(plan, "IMPROVES", early, valid_from="2024-06-01")
    page.get_by_label("As of").fill("2024-06-02")
    expect(page.locator(".node a")).to_have_text(["Old title", "Planned"])
    expect(rows(page)).to_have_text(["Planned", "Old title", "Use MongoDB"])
    expect(page.get_by_label("State")).to_contain_text("current (3)")
    expect(page.get_by_role("button", name="Edit")).to_have_count(0)
    page.get_by_role("link", name="Overview").click()
    expect(page.get_by_role("region", name="Briefing")).to_contain_text(
        "Standing decisions (1)Use MongoDB"
    )
    expect(page.locator(".timeline a")).to_have_text(["Use MongoDB"])

    press(page, "Now")
    page.clock.install()
    press(page, "Replay")
    press(page, "Pause")
    page.clock.run_for(5000)
    expect(page.get_by_label("As of")).to_have_value("2024-01-02")
    press(page, "Replay")
    expect(page.get_by_role("button", name="Now")).to_be_disabled()


def test_a_hub_is_grouped_counted_and_readable(page, explorer, window):
    memories = [{"id": f"m{n}", "content": f"Memory {n}"} for n in range(63)]
    links = [(f"m{n}", "SOLVES" if n <= 58 else "CAUSES", "m0") for n in range(1, 61)]
    window.load(memories, [*links, ("m61", "CAUSES", "m60"), ("m62", "CAUSES", "m60")])
    page.goto(f"{explorer.url}&memory=m0")
    graph = page.get_by_role("region", name="Graph")
    expect(graph).to_contain_text("8 memories drawn, 53 more in groups")
    check_accessibility(page)
    press(graph, "Expand Memory 60: 2 more links")
    press(graph, "53 more: solves")
    expect(graph).to_contain_text("25 memories drawn, 38 more in groups")
    page.reload()
    expect(graph.locator(".node")).to_have_count(25)

    sizes = """labels => labels.filter(label => label.checkVisibility({visibilityProperty: true}))
        .map(label => parseFloat(getComputedStyle(label).fontSize) * label.currentCSSZoom)"""
    assert 11 <= min(graph.locator(".picture span").evaluate_all(sizes)) <= 13
    frame = page.locator("#graph")
    frame.hover(position={"x": 5, "y": 200})
    before, box = frame.evaluate("frame => frame.scrollTop"), frame.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + 5, box["y"] + 300)
    page.mouse.up()
    assert frame.evaluate("frame => frame.scrollTop") < before - 90
    page.set_viewport_size({"width": 1000, "height": 800})
    expect(graph.locator(".picture")).to_have_css("zoom", "0.85")
    press(graph, "Zoom out")
    assert min(graph.locator(".picture span").evaluate_all(sizes)) >= 11
    press(graph, "Zoom out")
    assert graph.locator(".picture span").evaluate_all(sizes) == []


def test_text_stays_text_in_any_window_and_by_keyboard(page, explorer, window):
    content = f"**Bold** {MARKUP} src/**/*.ts\n\n{TRACE}\n\n" + "Long\n\n" * 80 + "End"
    problem = window.store(content, title=MARKUP, type="problem")
    fix = window.store("Filler\n\n" * 80, title="The fix", type="fix")
    window.link(fix, "SOLVES", problem, context="only on Linux")
    page.goto(explorer.url)
    expect(rows(page)).to_have_count(2)
    for key in ("/", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(heading(page)).to_have_text(MARKUP)
    expect(heading(page)).to_be_focused()
    expect(page.locator(".markdown strong")).to_have_text("Bold")
    assert f"{MARKUP} src/**/*.ts\n\n{TRACE}" in page.locator(".markdown").inner_text()
    assert page.locator("main img, #list img").count() == 0
    expect(page.locator(".markdown a")).to_have_attribute("href", "http://127.0.0.1:9/x")
    expect(page.get_by_text("only on Linux")).to_be_visible()
    for key in ("Tab", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(heading(page)).to_have_text("The fix")

    page.locator("#graph").get_by_role("link", name="<img").click()
    expect(heading(page)).to_have_text(MARKUP)
    expect(heading(page)).to_be_in_viewport()
    press(page, "Raw text")
    assert page.locator(".text").inner_text() == content
    press(page, "Copy text")
    expect(page.locator("#toast")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == content

    for width, title in [(960, "The fix"), (720, MARKUP), (390, "The fix")]:
        page.set_viewport_size({"width": width, "height": 700})
        page.keyboard.press("/")
        choose(page, title)
        expect(heading(page)).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") == width
    page.emulate_media(color_scheme="dark")
    check_accessibility(page)


def test_an_imported_history_is_browsed_by_its_source_and_its_dates(page, explorer, home):
    repo = repository(home.project)
    for n in range(40):
        change(repo, f"Fix the leak in worker {n}", [f"worker_{n}.py"], "2024-01-01")
    change(repo, "Share one socket between workers", ["shop/__init__.py"], "2024-02-01")
    git(repo, "revert", "--no-edit", "HEAD", date="2024-03-01", landed="2024-03-01")
    home.run("import", "--git")
    page.goto(explorer.url)
    page.get_by_label("Source").select_option(label="commits (42)")
    expect(page.locator("#pager")).to_contain_text("1–30 of 42")

    choose(page, "Share one socket between workers")
    expect(page.locator(".about")).to_contain_text("shop/__init__.py")
    expect(page.locator("[data-key=notices]")).to_contain_text("Superseded on 2024-03-01 by Revert")
    check_accessibility(page)
    page.locator("input[type=date]").fill("2024-02-15")
    expect(page.locator("#pager")).to_contain_text("of 41")
    expect(page.locator("[data-key=notices]")).not_to_contain_text("Superseded")


def test_addresses_tables_and_bold_in_any_script_are_rendered(page, explorer, window):
    table = "| Flag | Effect |\n|---|---|\n| `a \\| b` | Either |"
    key = window.store(f"See https://example.org/a_b.\n\n这是**重要**的\n\n{table}", title="Notes")
    page.goto(f"{explorer.url}&memory={key}")
    expect(page.locator(".markdown a")).to_have_attribute("href", "https://example.org/a_b")
    expect(page.locator(".markdown strong")).to_have_text("重要")
    expect(page.locator(".markdown td")).to_have_text(["a | b", "Either"])
