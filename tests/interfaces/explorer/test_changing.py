"""Writing, editing, linking, reviewing and undoing."""

import re

import pytest
from playwright.sync_api import expect

from tests.interfaces.explorer.steps import (
    check_accessibility,
    choose,
    field,
    heading,
    press,
    rows,
    submit,
)
from tests.repositories import commit, git, repository, write
from tests.support import serving

pytestmark = pytest.mark.engines

SECRET = "ghp_" + "a1B2" * 9


def test_a_memory_from_its_writing_to_its_deletion_and_back(page, explorer, window):
    page.goto(explorer.url)
    press(page, "New memory")
    field(page, "Title").fill("Deploy on Fridays")
    field(page, "Content").fill(f"With {SECRET}")
    check_accessibility(page)
    page.keyboard.press("Escape")
    page.reload()
    press(page, "New memory (draft)")
    submit(page, "Save")
    expect(page.locator("#toast")).to_contain_text("was stored as [REDACTED]")
    expect(page.locator(".text")).to_have_text("With [REDACTED]")
    (key,) = window.search()

    press(page, "Edit")
    field(page, "Type").select_option("decision")
    page.locator("dialog [name=project]").fill("shop")
    field(page, "Tags").fill("ops, release")
    field(page, "Files").fill("a,b.py\nc.py")
    submit(page, "Save")
    stored = window.memory(key)
    assert (stored["type"], stored["project"], stored["tags"]) == (
        "decision",
        "shop",
        ["ops", "release"],
    )
    assert stored["context"]["files_involved"] == ["a,b.py", "c.py"]
    for verb, badge in [("Pin", "pinned"), ("Retire", "retired")]:
        press(page, verb)
        expect(page.locator(".above")).to_contain_text(badge)
    press(page, "Reopen")
    expect(page.locator(".above")).not_to_contain_text("retired")

    press(page, "Replace")
    field(page, "Content").fill("Deploy on Mondays")
    submit(page, "Save")
    expect(heading(page)).to_have_text("Deploy on Mondays")
    expect(page.locator("#list a", has_text="Fridays")).to_contain_text("superseded")
    press(page, "Delete")
    expect(rows(page)).to_have_text(["Deploy on Fridays"])
    expect(page.locator("#toast")).to_contain_text("Undo")
    page.keyboard.press("Control+z")
    expect(heading(page)).to_have_text("Deploy on Mondays")
    expect(page.locator(".links")).to_contain_text("This replacesDeploy on Fridays")

    press(page, "Unpin")
    expect(page.locator("#toast")).to_contain_text("Undo")
    page.locator("input[type=date]").fill("2020-01-01")
    expect(page.locator("#toast")).not_to_contain_text("Undo")
    press(page, "Now")
    page.get_by_role("link", name="Changes").click()
    expect(page.locator(".log li").first).to_contain_text('Unpinned "Deploy on Mondays".')


def test_no_edit_is_lost(page, explorer, window):
    key = window.store("Wait 5 seconds", title="Timeout", summary="Be patient")
    page.goto(f"{explorer.url}&memory={key}")
    press(page, "Edit")
    field(page, "Content").fill("Wait 10 seconds")
    window.tool("update_memory", memory_id=key, tags=["net"])
    submit(page, "Save")
    stored = window.memory(key)
    assert (stored["content"], stored["tags"], stored["summary"]) == (
        "Wait 10 seconds",
        ["net"],
        "Be patient",
    )

    expect(page.locator("#toast")).to_contain_text("Check that the summary still fits")
    expect(page.locator(".text")).to_have_text("Wait 10 seconds")
    page.get_by_text("changed content").click()
    press(page, "Edit")
    field(page, "Content").fill("Wait 20 seconds")
    window.tool("update_memory", memory_id=key, content="Wait 30 seconds")
    expect(page.locator("details")).to_have_count(3)
    expect(page.locator("details[open] del")).to_have_text("5")
    page.reload()
    press(page, "Edit (draft)")
    press(page, "Save")
    expect(page.locator(".conflict")).to_contain_text("Wait 30 seconds")
    expect(field(page, "Content")).to_have_value("Wait 20 seconds")
    assert window.memory(key)["content"] == "Wait 30 seconds"

    # What is typed while a reply is on its way stays.
    held = []
    page.route("**/update_memory", lambda route: held.append(route), times=1)
    with page.expect_request("**/update_memory"):
        press(page, "Save")
    page.keyboard.press("Escape")
    press(page, "Edit (draft)")
    field(page, "Title").fill("Patience")
    held[0].continue_()
    expect(page.locator(".text")).to_have_text("Wait 20 seconds")
    submit(page, "Save")
    expect(heading(page)).to_have_text("Patience")

    page.locator("summary").last.click()
    press(page.locator("details").last, "Bring back the version before this")
    expect(page.locator(".text")).to_have_text("Wait 5 seconds")


def test_linking_reads_as_a_sentence_and_links_only_what_was_chosen(page, explorer, window):
    problem = window.store("Connections leak", type="problem")
    fix = window.store("It frees the connection", title="Close the cursor", type="fix")
    window.store("Close the cursor, close the cursor", title="Close the cursor again")
    page.goto(explorer.url)
    choose(page, "Connections leak")
    press(page, "Link")
    field(page, "Find a memory").fill("close the cursor")
    page.keyboard.press("Escape")
    press(page, "Link (draft)")
    field(page, "Find a memory").focus()
    expect(page.locator(".choices .title")).to_have_text(
        ["Close the cursor", "Close the cursor again"]
    )
    page.keyboard.press("Enter")
    expect(page.locator(".choices :checked")).to_have_count(0)
    page.keyboard.press("Space")
    expect(page.locator(".sentence")).to_have_text(
        "“Connections leak” is solved by “Close the cursor”"
    )
    check_accessibility(page)
    page.get_by_role("dialog").get_by_role("button", name="Link").dblclick()
    expect(page.locator(".links")).to_contain_text("This is solved byClose the cursor")
    (link,) = window.data("get_memory", memory_id=problem)["links"]
    assert (link["from_memory_id"], link["type"]) == (fix, "SOLVES")
    press(page, "End the link to Close the cursor")
    expect(page.locator(".links")).to_contain_text("Ended")

    choose(page, "Close the cursor")
    press(page, "Merge")
    field(page, "Find a memory").fill("again")
    page.get_by_role("radio", name="Close the cursor again").check()
    submit(page, "Merge")
    expect(rows(page)).to_have_text(["Close the cursor", "Connections leak"])
    expect(page.locator("summary")).to_have_text([re.compile("merged in “Close the cursor again”")])


def test_findings_are_settled_and_changes_undone(page, explorer, window):
    text = "Run the database migrations before starting the web server"
    window.store(text, title="Migrate first")
    window.store(f"{text}.", title="Migrate first!")
    page.goto(explorer.url)
    page.get_by_role("link", name="Review").click()
    expect(page.locator(".finding h2")).to_have_text("Twins")
    check_accessibility(page)
    page.get_by_role("button", name="Merge the other into this").last.click()
    expect(page.locator("main")).to_contain_text("0 findings")
    expect(rows(page)).to_have_text(["Migrate first"])

    page.get_by_role("link", name="Changes").click()
    press(page.locator(".log li").first, "Undo")
    expect(page.get_by_role("dialog")).to_contain_text("Brings back 1 memoryMigrate first!")
    submit(page, "Undo")
    expect(rows(page)).to_have_count(2)
    check_accessibility(page)


def test_a_secret_from_before_is_redacted_in_the_review(page, explorer, home):
    window = home.window(MEMORY_REDACT="off")
    key = window.store("Start it with DB_PASSWORD=swordfish", title="Staging")
    page.goto(explorer.url)
    page.get_by_role("link", name="Review").click()
    expect(page.locator(".finding h2")).to_have_text("A secret")
    press(page, "Redact and purge it")
    expect(page.locator("main")).to_contain_text("0 findings")
    assert window.memory(key)["content"] == "Start it with DB_PASSWORD=[REDACTED]"


def test_ctrl_z_undoes_only_while_the_offer_is_shown(page, explorer, window):
    first, second = window.store("First"), window.store("Second")
    page.clock.install()
    page.goto(explorer.url)
    for title, leave in [
        ("First", lambda: page.clock.run_for(16_000)),
        ("Second", page.get_by_role("link", name="Overview").click),
    ]:
        choose(page, title)
        press(page, "Pin")
        expect(page.locator("#toast")).to_contain_text("Undo")
        leave()
        expect(page.locator("#toast")).to_be_empty()
        page.keyboard.press("Control+z")
    page.get_by_role("link", name="Changes").click()
    expect(page.locator(".log li")).to_have_count(4)
    assert [window.memory(key)["pinned"] for key in (first, second)] == [True, True]


def test_a_memory_from_the_form_is_in_the_project_meant_and_knows_its_code(
    page, explorer, window, home
):
    shop = repository(home.path / "shop", {"pool.py": "def take_one():\n    return 1\n"})
    git(shop, "remote", "add", "origin", "https://example.invalid/team/shop.git")
    commit(shop)
    window.store("An earlier one", context={"project_path": str(shop)})
    page.goto(explorer.url)
    press(page, "New memory")
    field(page, "Content").fill("take_one never blocks")
    page.locator("dialog [name=project]").fill("shop")
    field(page, "Files").fill("pool.py\nnever.py")
    field(page, "Confidence").fill("0.3")
    submit(page, "Save")
    (key,) = window.search("never blocks", search_tolerance="strict")
    stored = window.memory(key)
    assert (stored["project"], stored["confidence"]) == ("example.invalid/team/shop", 0.3)
    assert stored["context"]["git_branch"] == "main"

    write(shop, {"pool.py": "def take_one():\n    return 2\n"})
    stale = "May be stale: take_one has changed in pool.py."
    assert stale in home.run("show", key, cwd=shop).stdout
    press(page, "Edit")
    field(page, "Content").fill("take_one gives two")
    submit(page, "Save")
    assert "stale" not in home.run("show", key, cwd=shop).stdout

    press(page, "Edit")
    page.locator("dialog [name=project]").fill("")
    field(page, "Confidence").fill("0.9")
    submit(page, "Save")
    assert (window.memory(key)["project"], window.memory(key)["confidence"]) == (None, 0.9)
    press(page, "New memory")
    field(page, "Content").fill("Everywhere")
    page.locator("dialog [name=project]").fill("")
    submit(page, "Save")
    assert window.memory(*window.search("Everywhere"))["project"] is None


def test_a_memory_of_the_explorers_own_project_goes_stale(page, explorer, window, home):
    commit(repository(home.project, {"pool.py": "POOL_SIZE = 10\n"}))
    page.goto(explorer.url)
    press(page, "New memory")
    field(page, "Content").fill("POOL_SIZE is enough")
    field(page, "Files").fill("pool.py")
    submit(page, "Save")
    expect(page.locator(".about")).to_contain_text("Branchmain")
    write(home.project, {"pool.py": "POOL_SIZE = 20\n"})
    page.reload()
    expect(page.locator(".notice")).to_have_text("May be stale: POOL_SIZE has changed in pool.py.")
    press(page, "Still true")
    expect(page.locator(".notice")).to_have_count(0)


def test_a_draft_outlasts_the_explorer(page, home):
    with serving(home, "ui", "--no-browser") as first:
        page.goto(first.url)
        press(page, "New memory")
        field(page, "Content").fill("Half a thought")
    with serving(home, "ui", "--no-browser") as second:
        page.goto("about:blank")
        page.goto(second.url)
        press(page, "New memory (draft)")
        expect(field(page, "Content")).to_have_value("Half a thought")


def test_a_dismissal_is_taken_back_at_once_or_later(page, explorer, window):
    window.store("Uploads may be at most 10 MB")
    window.store("Uploads may be at most 50 MB")
    page.goto(f"{explorer.url}&screen=review")
    press(page, "Dismiss")
    expect(page.locator("main")).to_contain_text("0 findings")
    press(page.locator("#toast"), "Undo")
    expect(page.locator(".finding h2")).to_have_text("Rivals")
    press(page, "Dismiss")
    expect(page.locator("main")).to_contain_text("0 findings")
    press(page, "Show dismissed findings")
    expect(page.locator(".finding h2")).to_have_text("Rivals (dismissed)")
    press(page, "Bring back")
    expect(page.locator(".finding h2")).to_have_text("Rivals")
    assert window.data("review")["total"] == 1
