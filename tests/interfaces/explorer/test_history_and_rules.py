"""A file's story, the rules, and what the agents were told."""

import json
import re
import shlex

import pytest
from playwright.sync_api import expect

from memorygraph.interfaces.http.explorer import STATIC
from tests.interfaces.explorer.steps import (
    check_accessibility,
    choose,
    field,
    heading,
    press,
    rows,
    submit,
)
from tests.repositories import change, git, repository, write

pytestmark = pytest.mark.engines


def test_a_path_or_a_hash_leads_to_a_files_story(page, explorer, home):
    repo, pool = repository(home.project), ["src/pool.py"]
    cause = change(
        repo, "Keep connections\n\nOpening one for each job was slow.", pool, "2024-01-01"
    )
    report = change(repo, "Fix the crash in the report", ["src/report.py"], "2024-01-15")
    change(repo, "Share one socket between workers", pool, "2024-02-01")
    git(repo, "revert", "--no-edit", "HEAD", date="2024-03-01", landed="2024-03-01")
    change(repo, f"Fix the hang after a failover\n\nFixes: {cause[:12]}", pool, "2024-04-01")
    home.run("import", "--git")
    home.run("store", "Ten is enough", "--type", "decision", "--file", repo / "src/pool.py")
    page.goto(explorer.url)
    page.get_by_label("Search memories").fill(report[:9])
    expect(rows(page)).to_have_text(["Fix the crash in the report"])
    page.get_by_label("Search memories").fill("./src/pool.py")
    expect(rows(page)).to_have_count(5)

    expect(page.locator(".stories")).to_have_text("The story of src/pool.py")
    page.keyboard.press("Enter")
    expect(heading(page)).to_have_text("src/pool.py")
    story = ["Keep connections", "Share one", "Revert", "Fix the hang", "Ten is enough"]
    entries = page.locator(".entry")
    expect(entries.locator("h2")).to_contain_text(story)
    expect(entries.nth(1)).to_contain_text("This is reverted by Revert")
    expect(entries.nth(3)).to_contain_text("This is caused by Keep connections")
    tops = [entry.bounding_box()["y"] for entry in entries.all()]
    for name, first, last in [("cause", 0, 3), ("revert", 1, 2)]:
        arc = page.locator(f".arc.{name}").bounding_box()
        assert arc["y"] == pytest.approx(tops[first] + 10, abs=1)
        assert arc["height"] == pytest.approx(tops[last] - tops[first], abs=1)
    check_accessibility(page)

    page.get_by_label("Lines").fill("99")
    press(page, "Why these lines?")
    expect(page.locator(".notice")).to_contain_text("lines")
    page.get_by_label("Lines").fill("2")
    press(page, "Why these lines?")
    expect(heading(page)).to_have_text("src/pool.py:2")
    expect(entries.locator("h2")).to_contain_text(story[3:])
    entries.get_by_role("link", name="Fix the hang").click()
    page.locator(".about").get_by_role("link", name="src/pool.py").click()
    expect(entries).to_have_count(5)
    page.locator("input[type=date]").fill("2024-02-15")
    expect(entries.locator("h2")).to_contain_text(story[:2])
    expect(page.locator(".arc")).to_have_count(0)


def test_rules_are_shown_with_their_origin_and_are_confirmed_edited_and_retired(
    page, explorer, window, home
):
    repository(home.project, {"AGENTS.md": "# Pushing\nNever run `git push --force`.\n"})
    home.run("import", ".")
    bun = window.store("Use bun, never npm", tags=["rule"])
    window.store("Use pnpm", tags=["rule"])
    window.store("Never use `yarn`", tags=["rule"], context={"project_path": "elsewhere"})
    page.goto(explorer.url)
    page.get_by_role("link", name="Rules", exact=True).click()
    expect(page.locator(".rule h2")).to_have_text(["Use pnpm", "Use bun, never npm", "Pushing"])
    rival, own, imported = page.locator(".rule").all()
    expect(own).to_contain_text("It stops npm.It conflicts with Use pnpm")
    expect(imported).to_contain_text("Once it is confirmed, it stops git push --force.")
    expect(imported).to_contain_text("Read from AGENTS.md")
    check_accessibility(page)

    press(imported, "Confirm")
    expect(imported).to_contain_text("It stops git push --force.")
    press(own, "Edit")
    expect(field(page, "Forbids")).to_have_value("npm")
    field(page, "Forbids").fill("npm install\nnpx")
    submit(page, "Save")
    assert window.memory(bun)["forbids"] == ["npm install", "npx"]
    press(rival, "Retire")
    expect(page.locator(".rule h2")).to_have_text(["Use bun, never npm", "Pushing"])
    choose(page, "Use bun, never npm")
    expect(page.locator(".about")).to_contain_text("Forbidsnpm install, npx")


def tell(home, name, conversation, **event):
    event |= {"hook_event_name": name, "session_id": conversation, "cwd": str(home.project)}
    said = home.run("hook", stdin=json.dumps(event)).stdout
    return said and json.loads(said)["hookSpecificOutput"]["additionalContext"]


def test_a_memory_that_misleads_is_found_among_what_was_told_and_retired(
    page, explorer, window, home
):
    repository(home.project, {"pool.py": "SIZE = 10\n"})
    window.store("We deploy with Fly", type="decision")
    window.store("The pool has no limit", type="fix", context={"files_involved": ["pool.py"]})
    read = {"tool_name": "Read", "tool_input": {"file_path": str(home.project / "pool.py")}}
    said = [tell(home, "SessionStart", "one"), tell(home, "PreToolUse", "one", **read)]
    page.goto(explorer.url)
    page.get_by_role("link", name="Conversations").click()
    expect(page.locator("summary")).to_contain_text(
        f"claude-code in project: 2 memories, {len(''.join(said))} characters"
    )
    expect(page.locator("details h2")).to_contain_text(["At the start", "On reading a file"])
    entry = said[1].partition("\n")[2]
    expect(page.locator("details li").last).to_contain_text(f"{len(entry) + 1} characters")
    check_accessibility(page)
    (kept,) = home.data.glob("conversations/told-*")
    assert "pool" not in kept.read_text()

    press(page.locator("details li").last, "Retire The pool has no limit")
    expect(page.locator("details li").last).to_contain_text("retired")
    assert tell(home, "PreToolUse", "two", **read) == ""


def test_the_address_of_a_replaced_handoff_leads_to_the_latest(page, explorer, window):
    def hand_over(text):
        source = {"kind": "conversation", "name": "one"}
        memory = {"type": "task", "title": text, "content": text, "source": source}
        window.data("keep_handoff", memory=memory | {"project": window.project_of().name})
        return window.data("list_handoffs", branch="")["memories"][0]["id"]

    first, *_ = map(hand_over, ["Began", "Went on", "Nearly done"])
    page.goto(f"{explorer.url}&memory={first}")
    expect(heading(page)).to_have_text("This handoff was replaced")
    page.locator("main").get_by_role("link", name="Nearly done").click()
    expect(heading(page)).to_have_text("Nearly done")
    address = page.url
    press(page, "Delete")
    expect(rows(page)).to_have_count(0)
    page.goto(address)
    press(page, "Bring it back")
    expect(heading(page)).to_have_text("Nearly done")


def test_every_command_that_it_shows_runs(page, explorer, home):
    repo = repository(home.project)
    change(write(repo, {"CLAUDE.md": "# Tests\nRun make test.\n"}), "Fix the leak in the pool")
    page.goto(explorer.url)
    expect(heading(page)).to_have_text("Nothing is stored yet")
    scripts = "".join(file.read_text() for file in STATIC.rglob("*.js"))
    commands = {found[1] for found in re.findall(r"""(["'])(memorygraph .*?)\1""", scripts)}
    assert commands > set(page.locator(".commands code").all_inner_texts())
    # This one is running.
    commands.remove("memorygraph ui")
    for command in sorted(commands):
        home.run(*shlex.split(command)[1:], *["--yes"] * command.endswith("setup"))
    expect(rows(page)).to_have_count(3)
