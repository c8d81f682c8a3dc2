"""What is made of one commit's message."""

from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memorygraph.history.lessons import MAX_CONTENT, MAX_TITLE, Lesson
from memorygraph.history.people import People
from memorygraph.repository.log import GitCommit

REASON = "\n\nThe old way lost orders whenever a worker died.\nThis one does not."
HASH = "1a2b3c4d5e"


def lesson(message, parents=1, author="Test <test@example.invalid>", files=("a.py",)):
    at = datetime(2024, 1, 1, tzinfo=UTC)
    return Lesson(GitCommit("f" * 40, ["e" * 40] * parents, at, at, author, message, list(files)))


def text_of(message):
    memory = lesson(message).memory(People(["First Author", "root"], [message]))
    return f"{memory.title}\n{memory.content}"


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        ("Fix deadlock", "fix"),
        ("fix(parser): accept an empty line", "fix"),
        ("net: stop leaking sockets", "fix"),
        ("Check the length first\n\nFixes #12", "fix"),
        (f"Check the length first\n\nFixes: {HASH}", "fix"),
        ('Revert "Bump version to 2.0"', "fix"),
        (f"Keep jobs in a table{REASON}", "decision"),
        (f"Bump httpx to 0.28{REASON}", "decision"),
        ("Fix comment parsing", "fix"),
        ("Fix docs and changelog for the pool", "general"),
        ("Changelog and doc fixes before the release", "general"),
        ("Add a crash reporter", "general"),
        ("Use a fixed-size buffer", "general"),
        ("Wipe the cache at logout", "general"),
        ("Format dates in local time", "general"),
        ("Release the lock before sleeping", "general"),
        ("接続プールの上限を十に下げる", "general"),
        ("🐛 Keep the basket when the session is renewed", "fix"),
        (":ambulance: Keep the basket when the session is renewed", "fix"),
        ("✨ Add a way to fix prices", "general"),
        ("修复订单导出时金额丢失小数的问题", "fix"),
        ("Исправлена ошибка при выгрузке заказов", "fix"),
        ("Merge commit from fork", "fix"),
        ("KILN-12. Allow an empty list\n\nFixes #160", "general"),
        ("Reject an empty list\n\nIt was taken for all rows, which caused a full scan.", "fix"),
        ("Show the berth\n\nThis change shows the berth on every ticket.", "general"),
        ("Limit the pool\n\nThe database refuses more than a hundred in all.", "decision"),
        ("Show the berth\n\n## Why\n\nCrews ask for it.", "decision"),
        (
            "Load reports lazily (#41)\n\n* fix the tests so they pass\n\n* address review",
            "general",
        ),
    ],
)
def test_a_commit_that_teaches_something_is_kept(message, kind):
    assert lesson(message).why_left_out() is None
    assert lesson(message).memory(People([], [])).type == kind


@pytest.mark.parametrize(
    ("message", "facts", "kind"),
    [
        ("Merge branch 'main' into topic", {"parents": 2}, "merges"),
        ("Merge pull request #1 from a/b\n\nFix the hang in the pool", {"parents": 2}, "merges"),
        (f"Fix the pool{REASON}", {"author": "renovate[bot] <a@example.invalid>"}, "by bots"),
        ("Add a new member", {"files": ["AUTHORS.rst"]}, "lists of people"),
        ("WIP: rework the whole parser", {}, "unfinished"),
        ("fixup! Keep jobs in a table", {}, "unfinished"),
        (f"Release 2.1.0{REASON}", {}, "releases"),
        ("chore: bump version to 2.1.0", {}, "releases"),
        ("v2.1.0", {}, "releases"),
        ("Bump httpx from 0.27 to 0.28", {}, "dependency updates"),
        ("Run black on all files", {}, "formatting"),
        ("docs: fix a typo", {}, "formatting"),
        ("🔖 Release version 2.4.1", {}, "releases"),
        ("📝 Update release notes", {}, "releases"),
        ("[maven-release-plugin] prepare for next development iteration", {}, "releases"),
        ("⬆️ Raise the least version of httpx", {}, "dependency updates"),
        ("升级okhttp到最新版本4.12.0", {}, "dependency updates"),
        ("Update README.md", {}, "too brief"),
        ("fix the tests", {}, "too brief"),
        ("", {}, "too brief"),
    ],
)
def test_a_routine_commit_is_left_out(message, facts, kind):
    assert lesson(message, **facts).why_left_out() == kind


@pytest.mark.parametrize(
    ("body", "kept"),
    [
        ("Change-Id: I01\nCommit-Queue: Ada Lee <ada@example.org>\nAuto-Submit: Ada Lee", ""),
        ("Bug: 12\nPresubmit-Result: Build Runner\nCloses-Bug: #7", "Bug: 12\nCloses-Bug: #7"),
        ("* Rename the helper\n\n* fmt\n\n* oops", ""),
        ("* Merge branch 'main' into helper\n\n* tidy\n\nIt was unclear.", "It was unclear."),
        (f'* Try a font\n\n* Revert "Try a font"\n\nThis reverts commit {HASH}.\n\n* tidy', ""),
        ("<!-- Thanks! -->\n\n## What changed?\n\n## Checklist\n\n- [ ] Tests\n- [x] Docs", ""),
        ("## Why\n\nIt was unclear.\n\n## Test plan\n\nRan it.", "## Why\n\nIt was unclear."),
        ("Fixes # (issue)\n\nPlease describe your change.\n\nN/A", ""),
        ("Closes #88 from adalee/KILN-204", "Closes #88 from someone/KILN-204"),
        ("Patch by adalee, from main.", "Patch by someone, from main."),
    ],
)
def test_what_tools_have_added_is_not_kept(body, kept):
    read = lesson(f"Rename the helper (#41)\n\n{body}")
    memory = read.memory(People(["adalee <main@example.org>"], []))
    assert memory.content == f"Rename the helper (#41)\n\n{kept}".strip() or memory.content == kept
    assert (memory.type, memory.tags) in (("general", []), ("decision", []))
    assert (memory.type == "decision") == ("Why" in kept)


@pytest.mark.parametrize(
    ("message", "title"),
    [
        ("Merge commit from fork", "Mend a privately reported flaw"),
        ("Merge commit from fork\n\n* fix(css): escape names\n\n* fmt", "fix(css): escape names"),
        ("Merge pull request from GHSA-aaaa-bbbb-cccc\n\nEscape names", "Escape names"),
        ("Check the length\n\nThis is CVE-2024-1234.", "Check the length"),
        (
            "Prevent path traversal in the archive reader",
            "Prevent path traversal in the archive reader",
        ),
        ("Bump httpx to 0.28 for CVE-2024-1234", None),
        ("Add a policy for reporting a vulnerability", None),
        ("Fix dependency injection in tests", None),
    ],
)
def test_a_security_fix_is_recognised(message, title):
    memory = lesson(message, parents=2).memory(People([], []))
    assert (memory.title if memory.tags == ["security"] else None) == title
    assert not title or lesson(message, parents=2).why_left_out() is None


def test_a_merge_with_a_message_of_its_own_is_kept():
    assert lesson(f"Merge branch 'queue'{REASON}", parents=2).why_left_out() is None


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [
        (f"This reverts commit {HASH}.", "reverts"),
        (f"This partially reverts commit {HASH}.", "follows"),
        (f'Fixes: {HASH} ("Keep jobs")', "fixes"),
        (f"A regression\nfrom {HASH}.", "fixes"),
        (f"The regression was introduced in https://example.invalid/a/commit/{HASH}", "fixes"),
        (f"Introduced in commit {HASH}.", "blames"),
        (f"Follow-up to {HASH}.", "follows"),
    ],
)
def test_a_phrase_names_an_earlier_commit(sentence, kind):
    first = lesson(f"Check the length\n\n{sentence}").references[0]
    assert (first.kind, first.hash) == (kind, HASH)


def test_people_and_credentials_are_not_kept():
    token = "ghp_" + "a1" * 18
    text = text_of(
        "Stop the hang that First Author saw\n\n"
        f"Second\nReviewer ran it as root in /home/second/src with {token}.\n"
        "Thanks to Third Person, cc @fourth. Write to fifth@example.invalid.\n"
        "Keep @property and git@example.invalid:a/b as they are. [second: ask @second]\n\n"
        "Reviewed-by: Second Reviewer <second@example.invalid>\nChange-Id: I123"
    )
    assert text == (
        "Stop the hang that someone saw\n"
        "someone ran it as root in ~/src with [REDACTED].\n"
        "Thanks to someone, cc someone. Write to someone.\n"
        "Keep @property and git@example.invalid:a/b as they are. [someone: ask someone]"
    )


@given(st.text(), st.integers(1, 3000))
def test_any_message_makes_a_bounded_memory(text, times):
    memory = lesson((text * times).strip()).memory(People([text], []))
    assert 0 < len(memory.title) <= MAX_TITLE
    assert 0 < len(memory.content) <= MAX_CONTENT
