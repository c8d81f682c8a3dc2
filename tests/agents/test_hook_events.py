"""Each client's event becomes the same neutral one, and is answered in that client's words."""

import json
import uuid
from dataclasses import replace
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memorygraph.agents import clients, launch, tool_events
from memorygraph.agents.events import Event
from memorygraph.history.edits import Edit
from memorygraph.hooks import handling
from memorygraph.settings import HookSettings

BASE = Event("start", "", "/shop", "one")
START = BASE
AGAIN = replace(BASE, is_after_compaction=True)
PROMPT = replace(BASE, kind="prompt", text="why")
READ = replace(BASE, kind="file", files=("/shop/a.py",))
EDIT = replace(READ, is_edit=True, edits=(Edit("/shop/a.py", "a", "b"),))
EDIT_AHEAD = replace(EDIT, edits=(Edit("/shop/a.py", "a", "b", is_made=False),))
WRITE_AHEAD = replace(EDIT, edits=(Edit("/shop/a.py", new="b", is_made=False),))
WRITE = replace(EDIT, edits=(Edit("/shop/a.py", new="b"),))
PASSED = replace(BASE, kind="command", command="make", text="out")
FAILED = replace(PASSED, has_failed=True)
COMPACT = replace(BASE, kind="compact")
STOP = replace(BASE, kind="stop", text="bye")
INTENT = replace(BASE, kind="intent", command="make")
END = replace(BASE, kind="end")
MAKE = {"command": "make"}
PATCH = "*** Begin Patch\n*** Update File: a.py\n@@\n-a\n+b\n*** End Patch"
SNAKE = {"file_path": "/shop/a.py", "old_string": "a", "new_string": "b"}
CAMEL = {"filePath": "/shop/a.py", "oldString": "a", "newString": "b"}


def tool(name, given, **more):
    return {"tool_name": name, "tool_input": given, **more}


# fmt: off
SAMPLES = [
    ("claude-code", "SessionStart", {"source": "compact"}, AGAIN),
    ("claude-code", "PreToolUse", tool("Read", {"file_path": "/shop/a.py"}, agent_id="x"), replace(READ, agent="x")),
    ("claude-code", "PreToolUse", tool("Edit", SNAKE), EDIT_AHEAD),
    ("claude-code", "PreToolUse", tool("MultiEdit", {"file_path": "a.py", "edits": [SNAKE]}), EDIT_AHEAD),
    ("claude-code", "PreToolUse", tool("Write", {"file_path": "a.py", "content": "b"}), WRITE_AHEAD),
    ("gemini", "AfterTool", tool("replace", SNAKE), EDIT),
    ("gemini", "AfterTool", tool("write_file", {"file_path": "a.py", "content": "b"}), WRITE),
    ("opencode", "PostToolUse", tool("edit", CAMEL), EDIT),
    ("codex", "PreToolUse", tool("apply_patch", {"command": PATCH}), EDIT_AHEAD),
    ("codex", "PreToolUse", tool("Bash", {"command": f"apply_patch <<E\n{PATCH}"}), EDIT_AHEAD),
    ("copilot", "PostToolUse", tool("edit", {"path": "a.py", "old_str": "a", "new_str": "b"}), EDIT),
    ("copilot", "PostToolUse", tool("multi_replace_string_in_file", {"replacements": [CAMEL]}), EDIT),
    ("claude-code", "PostToolUse", tool("Bash", MAKE, tool_response={"stdout": "out"}), PASSED),
    ("claude-code", "PreToolUse", tool("Bash", MAKE), INTENT),
    ("codex", "PreToolUse", tool("Bash", MAKE), INTENT),
    ("gemini", "BeforeTool", tool("run_shell_command", MAKE), INTENT),
    ("opencode", "PreToolUse", tool("bash", MAKE), INTENT),
    ("cursor", "beforeShellExecution", MAKE, INTENT),
    ("claude-code", "PostToolUseFailure", tool("Bash", MAKE, error="out"), FAILED),
    ("claude-code", "PostToolUseFailure", tool("Bash", MAKE, is_interrupt=True), None),
    ("claude-code", "PostCompact", {"compact_summary": "so far"}, replace(COMPACT, text="so far")),
    ("claude-code", "Stop", {"last_assistant_message": "bye"}, STOP),
    ("claude-code", "SessionEnd", {}, END),
    ("codex", "UserPromptSubmit", {"prompt": "why"}, PROMPT),
    ("codex", "PostToolUse", tool("apply_patch", {"command": PATCH}), EDIT),
    ("codex", "PostToolUse", tool("Bash", MAKE, tool_response="out"), PASSED),
    ("codex", "PreCompact", {}, COMPACT),
    ("gemini", "BeforeAgent", {"prompt": "<hook_context>notes</hook_context>\n\nwhy"}, PROMPT),
    ("gemini", "AfterTool", tool("read_file", {"file_path": "a.py"}), READ),
    ("gemini", "AfterTool", tool("run_shell_command", MAKE, tool_response={"llmContent": "Output: out\nExit Code: 2\nProcess Group PGID: 7"}), FAILED),
    ("gemini", "PreCompress", {"trigger": "auto"}, None),
    ("gemini", "AfterAgent", {"prompt_response": "bye"}, STOP),
    ("opencode", "PostToolUse", tool("apply_patch", {"patchText": PATCH}), EDIT),
    ("opencode", "PostToolUse", tool("bash", MAKE, output="out", exit_code=2), FAILED),
    ("cursor", "sessionStart", {"cwd": "/shop/src", "workspace_roots": ["/shop"]}, START),
    ("cursor", "beforeSubmitPrompt", {"prompt": "why"}, PROMPT),
    ("cursor", "postToolUse", tool("Write", SNAKE), EDIT),
    ("cursor", "postToolUse", tool("Shell", MAKE, tool_output='{"exitCode": 1, "stdout": "out"}'), FAILED),
    ("cursor", "postToolUseFailure", tool("Shell", MAKE, error_message="out"), FAILED),
    ("copilot", "", {"prompt": "why", "transformedPrompt": "today: why"}, PROMPT),
    ("copilot", "UserPromptSubmit", {"prompt": "why"}, None),
    ("copilot", "UserPromptSubmit", {"prompt": "why", "transcript_path": "/vscode/t.jsonl"}, PROMPT),
    ("copilot", "PostToolUse", tool("Read", {"path": "/shop/a.py"}), READ),
    ("copilot", "PostToolUse", tool("replace_string_in_file", CAMEL), EDIT),
    ("copilot", "PostToolUse", tool("Bash", MAKE, tool_result={"text_result_for_llm": "out"}), PASSED),
    ("copilot", "PostToolUseFailure", tool("Bash", MAKE, error="out"), FAILED),
]
# fmt: on


def answer(client, name, tell=lambda _: "TEXT", flags="", **fields):
    said = {"hook_event_name": name, "session_id": uuid.uuid4().hex} | fields
    parts = {"event": json.dumps(said), "folder": "/shop", "flags": f"--client {client} {flags}"}
    arguments = {name: text.encode().hex() for name, text in parts.items()}
    with mock.patch.multiple(handling, handle=lambda _, event, __: tell(event), told=mock.Mock()):
        printed = handling.answer(mock.Mock(), arguments, HookSettings())
    return json.loads(printed) if printed else None


@pytest.mark.parametrize(("client", "name", "fields", "event"), SAMPLES)
def test_an_event_reads_the_same_from_every_client(client, name, fields, event):
    said = {"hook_event_name": name, "session_id": "one"} | fields
    expected = event and replace(event, client=client)
    assert handling.read(said, f"--client {client}", "/shop") == expected


@pytest.mark.parametrize(
    ("client", "name", "asking"),
    [
        (
            "claude-code",
            "Stop",
            {"hookSpecificOutput": {"hookEventName": "Stop", "additionalContext": "TEXT"}},
        ),
        ("codex", "Stop", {"decision": "block", "reason": "TEXT"}),
        ("copilot", "Stop", {"decision": "block", "reason": "TEXT"}),
        ("cursor", "stop", {"followup_message": "TEXT"}),
        ("gemini", "AfterAgent", {"decision": "deny", "reason": "TEXT"}),
        ("opencode", "Stop", {"text": "TEXT"}),
    ],
)
def test_one_more_turn_is_asked_for_but_never_two(client, name, asking):
    assert answer(client, name).items() >= asking.items()
    assert answer(client, name, tell=lambda _: "") is None
    assert answer(client, name, stop_hook_active=True, loop_count=1) is None


def test_cursors_last_message_reaches_its_stop():
    assert answer("cursor", "afterAgentResponse", session_id="c", text="bye") is None
    reply = answer("cursor", "stop", tell=lambda event: event.text, session_id="c")
    assert reply == {"followup_message": "bye"}


def test_other_clients_that_run_claude_codes_hook_get_their_own_words():
    assert answer("claude-code", "sessionStart", workspace_roots=[]) == {
        "additional_context": "TEXT"
    }
    assert answer("claude-code", "SessionStart", timestamp="now")["additionalContext"] == "TEXT"


def test_an_event_that_both_scopes_bring_is_answered_once():
    same = {"session_id": uuid.uuid4().hex}
    assert answer("codex", "SessionStart", **same)
    assert not answer("codex", "SessionStart", flags="--scope project", **same)
    assert answer("codex", "SessionStart", **same)


@pytest.mark.parametrize(
    ("command", "output", "exit_code", "has_failed"),
    [
        ("pytest 2>&1 | tail", "=== 2 failed, 8 passed ===", 0, True),
        ("pytest 2>&1 | tail", "=== 0 failed, 8 passed ===", 0, False),
        ("cargo build 2>&1 | head", "\x1b[31merror[E0382]\x1b[0m: moved value", 0, True),
        ("make; echo done", "make: *** [all] Error 2\ndone", 0, True),
        ("npx tsc", "src/a.ts(3,1): error TS2304: no such name", None, True),
        ("nope", "bash: nope: command not found", None, True),
        ("./report", "KeyError: 'counted 3 times'", 0, False),
        ("grep -h Error app.log | tail", "KeyError: 'id'", 0, False),
        ("git log | head", "fatal: was the old message", None, False),
        ("python - <<E | tail\nit's\nE", "SyntaxError: unterminated string", 0, True),
    ],
)
def test_a_failure_is_noticed_without_its_exit_code(command, output, exit_code, has_failed):
    assert tool_events.ran(BASE, command, output, exit_code).has_failed == has_failed


def test_codex_keeps_the_exit_code_in_its_transcript(tmp_path):
    row = {"payload": {"item": {"id": "call-1", "exit_code": 3}}}
    (transcript := tmp_path / "rollout.jsonl").write_text(json.dumps(row) + "\n")
    said = tool("Bash", MAKE, tool_use_id="call-1", transcript_path=str(transcript))
    assert handling.read(
        said | {"hook_event_name": "PostToolUse"}, "--client codex", "/"
    ).has_failed


def test_copilot_keeps_the_last_message_in_its_transcript(tmp_path):
    rows = [
        {"type": "assistant.message", "data": {"content": "The tests are left to do."}},
        {"type": "assistant.message", "data": {"content": "Of a helper", "parentToolCallId": "1"}},
    ]
    (transcript := tmp_path / "events.jsonl").write_text("\n".join(map(json.dumps, rows)))
    said = {"hook_event_name": "Stop", "transcript_path": str(transcript)}
    assert handling.read(said, "--client copilot", "/").text == "The tests are left to do."


def test_showing_a_file_in_the_shell_is_reading_it(tmp_path):
    (tmp_path / "src").mkdir()
    (file := tmp_path / "src/a b.py").touch()
    here = replace(BASE, folder=str(tmp_path))
    assert tool_events.ran(here, "cd src && nl 'a b.py' | sed -n 1,9p", "", None).files == (
        str(file),
    )
    assert tool_events.ran(here, "sed -i s/a/b/ 'src/a b.py'", "", 0).kind == "command"


FIELDS = sorted({name for *_, fields, _ in SAMPLES for name in fields} | {"command", "file_path"})
NAMES = sorted({name for client in clients.every() for name in client.events})
JUNK = st.recursive(
    st.none() | st.integers() | st.text(max_size=8) | st.sampled_from(["Bash", "Shell", "cat \0"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(FIELDS), inner),
    max_leaves=4,
)


@given(
    st.sampled_from([client.name for client in clients.every() if client.events]),
    st.sampled_from(NAMES),
    st.dictionaries(st.sampled_from(FIELDS), JUNK, max_size=6),
)
def test_any_fields_give_an_answer_or_silence(client, name, fields):
    reply = answer(client, name, **fields)
    assert reply is None or "TEXT" in json.dumps(reply)


def test_hooks_are_old_if_they_lack_an_event_and_not_for_a_persons_own_matcher():
    client = clients.named("claude-code")
    settings = json.loads(client.add_hooks("{}", launch.for_user()))
    settings["hooks"]["SessionStart"][0]["matcher"] = "startup"
    assert not client.has_old_hooks(json.dumps(settings))
    del settings["hooks"]["PreToolUse"]
    assert client.has_old_hooks(json.dumps(settings))
    assert not client.has_old_hooks("{}")
