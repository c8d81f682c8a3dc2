"""Reads a client's event, and words the answer as that client expects it."""

import json
import os
from collections.abc import Callable, Mapping
from typing import Any

from memorygraph.formats.decoding import decode
from memorygraph.hooks.events import Event
from memorygraph.models.fields import UNSTORABLE


def answer(arguments: Mapping[str, Any], tell: Callable[[Event], str]) -> bytes:
    """Give what the hook prints. Its `event` and its `folder` come as bytes in hexadecimal."""
    try:
        said = json.loads(decode(bytes.fromhex(arguments["event"])))
    except (ValueError, RecursionError):
        return b""
    folder = os.fsdecode(bytes.fromhex(arguments["folder"]))
    event = _read(said, folder) if isinstance(said, dict) else None
    if not event or not (text := tell(event)):
        return b""
    output = {"hookEventName": said["hook_event_name"], "additionalContext": text}
    return json.dumps({"hookSpecificOutput": output}).encode() + b"\n"


def _read(said: dict[str, Any], folder: str) -> Event | None:
    name = said.get("hook_event_name")
    given, response = (said.get(key) for key in ("tool_input", "tool_response"))
    given, response = (part if isinstance(part, dict) else {} for part in (given, response))
    common: dict[str, Any] = {
        "client": "claude-code",
        "folder": _text(said.get("cwd")) or _text(folder),
        "conversation": str(said.get("session_id") or ""),
        "agent": _text(said.get("agent_id")),
    }
    if name == "SessionStart":
        return Event("start", is_after_compaction=said.get("source") == "compact", **common)
    if name == "UserPromptSubmit":
        return Event("prompt", text=_text(said.get("prompt")), **common)
    code = response.get("exit_code") or response.get("exitCode")
    if name == "PostToolUseFailure" or (name == "PostToolUse" and code):
        parts = (said.get("error"), response.get("stdout"), response.get("stderr"))
        output = "\n".join(map(_text, parts))
        return Event("command", text=output, has_failed=not said.get("is_interrupt"), **common)
    path = _text(given.get("file_path") or given.get("notebook_path"))
    if path and name in ("PreToolUse", "PostToolUse"):
        return Event("file", files=(path,), is_edit=said.get("tool_name") != "Read", **common)
    return None


def _text(value: object) -> str:
    return UNSTORABLE.sub(" ", value) if isinstance(value, str) else ""
