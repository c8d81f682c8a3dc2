"""Lists that hold what they promise, and a page that keeps a person's place."""

import re

import pytest
from playwright.sync_api import expect

from tests.interfaces.explorer.steps import choose, heading, press, rows

pytestmark = pytest.mark.engines


def test_open_problems_are_counted_listed_and_marked_alike(page, explorer, window):
    project = window.project_of().name
    open_ones = [
        window.store(f"Trouble {n}", type="error" if n % 2 else "problem") for n in range(23)
    ]
    window.load([{"id": "everywhere", "content": "Trouble everywhere", "type": "problem"}])
    window.store("A chore", type="task")
    window.store("The cure", type="fix", links=[{"type": "SOLVES", "to": open_ones[0]}])
    page.goto(explorer.url)
    card = page.locator(".card[data-key=problems]")
    expect(card.locator("h3")).to_have_text("Open problems (23)")
    press(card, "17 more")
    expect(card.locator("li")).to_have_count(23)
    expect(card).not_to_contain_text("Trouble 0")

    expect(page.get_by_label("Project", exact=True)).to_have_value(project)
    page.get_by_label("State").select_option(label="open (23)")
    expect(rows(page).first).to_have_text("A chore")
    expect(rows(page)).to_have_count(23)
    page.get_by_label("State").select_option(label="solved (1)")
    expect(page.locator("#list a")).to_have_text([re.compile("Trouble 0.*solved")])
    choose(page, "Trouble 0")
    expect(page.locator(".above")).to_contain_text("solved")


def test_the_closest_memories_pass_the_filters_and_have_their_marks(page, explorer, window):
    old = window.store("Deploy the shop with Heroku")
    window.store("Deploy the shop with Fly", supersedes=old)
    window.store("Deploy the shop by hand", valid_from="2020-01-01", valid_until="2020-02-01")
    page.goto(explorer.url)
    page.get_by_label("Search memories").fill("deploying shops")
    expect(page.locator("#list")).to_contain_text("These come closest")
    expect(page.locator("#list a", has_text="Heroku")).to_contain_text("superseded")
    expect(page.locator("#list a", has_text="by hand")).to_contain_text("retired")
    page.goto(f"{page.url}&state=retired")
    expect(rows(page)).to_have_text(["Deploy the shop by hand"])


def scrolled(page, selector):
    return page.locator(selector).evaluate("pane => pane.scrollTop")


def test_the_scroll_positions_and_the_focus_are_kept(page, explorer, window):
    notes = [{"id": f"n{n}", "content": f"Note {n:02}\n\n" + "Long\n\n" * 60} for n in range(50)]
    window.load([note | {"title": note["content"][:7]} for note in notes])
    page.goto(f"{explorer.url}&sort=updated")
    expect(rows(page)).to_have_count(30)
    row = page.locator("#list a", has_text=rows(page).nth(25).inner_text())
    row.focus()
    page.keyboard.press("Enter")
    expect(heading(page)).to_be_focused()
    page.get_by_role("button", name="Copy id").scroll_into_view_if_needed()
    page.evaluate("new Promise(requestAnimationFrame)")
    in_list, in_page = scrolled(page, "#list"), scrolled(page, "main")
    assert min(in_list, in_page) > 300

    press(page, "Next")
    expect(rows(page)).to_have_count(20)
    page.get_by_role("link", name="Review").click()
    expect(heading(page)).to_have_text("Review")
    page.go_back()
    page.go_back()
    expect(rows(page)).to_have_count(30)
    expect(page.get_by_role("button", name="Copy id")).to_be_in_viewport()
    assert (scrolled(page, "#list"), scrolled(page, "main")) == (in_list, in_page)
    page.go_back()
    expect(row).to_be_focused()

    title = row.locator(".title").inner_text()
    window.tool("update_memory", memory_id=f"n{int(title[-2:])}", importance=0.9)
    expect(rows(page).first).to_have_text(title)
    expect(row).to_be_focused()
    assert scrolled(page, "#list") > 300

    page.set_viewport_size({"width": 390, "height": 700})
    page.get_by_role("link", name="Memories", exact=True).click()
    row = page.locator("#list a", has_text=rows(page).nth(20).inner_text())
    row.click()
    expect(heading(page)).to_contain_text("Note")
    page.get_by_role("link", name="Memories", exact=True).click()
    expect(row).to_be_in_viewport()


def test_a_memory_that_is_opened_before_the_overview_has_loaded_gets_the_focus(
    page, explorer, window
):
    window.store("The only one")
    page.route("**/briefing", lambda route: None)
    page.goto(explorer.url)
    choose(page, "The only one")
    expect(heading(page)).to_be_focused()


def test_a_tag_leads_to_a_list_with_its_memory(page, explorer, window):
    other = window.store("From the blog", tags=["seo"], context={"project_path": "blog"})
    window.store("Ours", type="fix")
    page.goto(f"{explorer.url}&type=fix&state=pinned&q=ours&memory={other}")
    page.locator(".about").get_by_role("link", name="seo").click()
    expect(rows(page)).to_have_text(["From the blog"])


@pytest.mark.parametrize("width", [1400, 1000, 390])
def test_the_graph_opens_whole(page, explorer, window, width):
    kinds = ["SOLVES", "CAUSES", "DEPENDS_ON"] * 5
    links = [(f"m{n}", kind, "m0") for n, kind in enumerate(kinds, 1)]
    memories = [{"id": f"m{n}", "content": f"Memory {n}"} for n in range(17)]
    window.load(memories, [*links, ("m0", "BLOCKS", "m16")])
    page.set_viewport_size({"width": width, "height": 700})
    page.goto(f"{explorer.url}&memory=m0")
    expect(page.locator(".node")).to_have_count(17)
    hidden = "f => [f.scrollWidth - f.clientWidth, f.scrollHeight - f.clientHeight]"
    assert page.locator("#graph").evaluate(hidden) == [0, 0]
    expect(page.locator(".node span").first).to_be_visible(visible=width > 390)
