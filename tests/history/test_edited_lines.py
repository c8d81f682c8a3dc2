"""Which lines an edit changes."""

import pytest

from memorygraph.agents import tool_events
from memorygraph.agents.events import Event
from memorygraph.history import edits
from memorygraph.history.edits import Edit

TEXT = """def take():
    # Wait for one.
    size = 10
    return wait(size)

def give():
    size = 10
    return put(size)
"""


def lines(edit, on_disk=TEXT):
    before = edits.text_before([edit], on_disk, TEXT)
    return edits.changed_lines([edit], before, on_disk)


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (Edit("a", "wait(size)", "wait(size + 1)"), {4}),
        (Edit("a", "10\n    return wait(size)\n", "10\n    return wait()\n"), {4}),
        (Edit("a", "size = 10", "size = 20", is_everywhere=True), {3, 7}),
        (Edit("a", "size = 10", "size = 20", anchor="def give"), {7}),
        (Edit("a", "    return put(size)\n", ""), {8}),
        (Edit("a", "    return put", "    check(size)\n    return put"), {7, 8}),
        (Edit("a", new=TEXT.replace("put", "push")), {8}),
        (Edit("a", "Wait for one", "Wait for a connection"), set()),
        (Edit("a", "    return put", "    # Never blocks.\n    return put"), set()),
        (Edit("a", "    return put", "\treturn  put"), set()),
    ],
)
def test_the_lines_are_the_same_before_the_edit_and_after(edit, expected):
    assert lines(edit._replace(is_made=False)) == expected
    assert lines(edit, edits._applied(edit, TEXT) if edit.old else edit.new) == expected


def test_an_edit_that_will_fail_changes_nothing():
    assert lines(Edit("a", "not there", "anything")) == set()


def test_an_edit_of_unknown_text_is_what_differs_from_the_commit():
    assert lines(Edit("a"), TEXT.replace("wait(", "pause(")) == {4}


def test_a_patch_is_read_by_file_and_hunk():
    patch = (
        "*** Begin Patch\n*** Add File: new.py\n+x = 1\n*** Update File: a.py\n*** Move to: b.py\n"
        "@@ def give():\n-    size = 10\n+    size = 20\n     return put(size)\n"
        "@@\n-old\r\n*** End of File\n*** End Patch"
    )
    event = tool_events.patched(Event("start", "", "/shop"), patch)
    assert event.files == ("/shop/new.py", "/shop/a.py", "/shop/b.py")
    after = "\n    return put(size)"
    assert event.edits == (
        Edit("/shop/a.py", f"    size = 10{after}", f"    size = 20{after}", anchor="def give():"),
        Edit("/shop/a.py", "old", ""),
    )
