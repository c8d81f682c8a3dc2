"""What has happened in an agent's client, told in the same way for every client."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from memorygraph.history.edits import Edit
from memorygraph.models.fields import UNSTORABLE

Kind = Literal["start", "prompt", "file", "intent", "command", "call", "compact", "stop", "end"]

Json = dict[str, Any]
TRANSCRIPT_TAIL_BYTES = 2**18
# A prompt with more is pasted markup, and is taken as it is.
MAX_TAGS = 500

_FROM_THE_CLIENT = re.compile(
    r"""\s*(?:<(?:[\w-]+[-_]notification|teammate-message|agent-message|local-command-\w+
        |bash-(?:input|stdout|stderr)|hook_prompt|turn_aborted|user_shell_command)\b
    | \[Request\ interrupted | \[SYSTEM\ NOTIFICATION | Stop\ hook\ feedback:
    | This\ session\ is\ being\ continued\ from)""",
    re.VERBOSE,
)
# A slash command's arguments are the person's.
_ADDED = re.compile(
    r"</?command-args>|^[ \t]*<([a-z]+[-_][\w-]+)(?<!command-args)>.{0,20000}?</\1>",
    re.DOTALL | re.MULTILINE,
)


@dataclass(frozen=True)
class Event:
    """`start` opens a conversation, `stop` ends one of its turns, and `end` closes it.

    An `intent` comes before a command runs, and a `command` after it. A `call` comes before the
    agent calls one of our tools.
    """

    kind: Kind
    client: str
    folder: str
    conversation: str = ""
    # The subagent that it happened in, if any.
    agent: str = ""
    # On a `start`: the client has dropped what the conversation was told before.
    is_after_compaction: bool = False
    # On a `start`: the conversation still has what it was told before.
    is_resumed: bool = False
    # The prompt, the command's output, the compaction's summary or the agent's last message.
    # On a `call`, the tool's arguments as JSON, and the `command` is the tool's name.
    text: str = ""
    command: str = ""
    has_failed: bool = False
    files: tuple[str, ...] = ()
    is_edit: bool = False
    # What an edit replaces, as far as the client tells.
    edits: tuple[Edit, ...] = ()
    # On a `stop`: a hook asked for the turn that ends here, so no further one can be asked for.
    is_extra_turn: bool = False
    # Only in a transcript: when it happened, and on which branch. An edit's `text` is its diff.
    at: datetime | None = None
    branch: str = ""


# A field of an event that is missing, or has another type, reads as empty.


def clean(text: str) -> str:
    return UNSTORABLE.sub(" ", text)


def text_in(said: Json, *names: str) -> str:
    """The first of the named fields that holds a text."""
    for name in names:
        if said.get(name) and isinstance(said[name], str):
            return clean(said[name])
    return ""


def number_in(said: Json, *names: str) -> int | None:
    return next((said[name] for name in names if isinstance(said.get(name), int)), None)


def object_in(said: Json, *names: str) -> Json:
    """The first of the named fields that holds an object, which some clients send as text."""
    for name in names:
        value = said.get(name)
        if isinstance(value, str):
            with suppress(ValueError, RecursionError):
                value = json.loads(value)
        if isinstance(value, dict):
            return value
    return {}


def joined(*texts: str) -> str:
    return "\n".join(text for text in texts if text)


def prompted(base: Event, prompt: str) -> Event | None:
    """The event for what a person typed. Clients add to that, and send prompts of their own."""
    # In a headless Gemini CLI, what the start hook said comes back in front of the prompt.
    prompt = prompt.rpartition("</hook_context>")[2]
    if _FROM_THE_CLIENT.match(prompt):
        return None
    if prompt.count("<") <= MAX_TAGS:
        prompt = _ADDED.sub("", prompt)
    return replace(base, kind="prompt", text=prompt.strip())


def conversation_event(name: str, said: Json, base: Event) -> Event | None:
    """Read an event that is not about a tool, in Claude Code's layout, which most follow."""
    match name:
        case "SessionStart":
            source = said.get("source")
            has_forgotten, is_resumed = source in ("compact", "clear"), source == "resume"
            return replace(
                base, kind="start", is_after_compaction=has_forgotten, is_resumed=is_resumed
            )
        case "UserPromptSubmit":
            return prompted(base, text_in(said, "prompt"))
        case "PreCompact" | "PostCompact":
            return replace(base, kind="compact", text=text_in(said, "compact_summary"))
        case "Stop":
            message = text_in(said, "last_assistant_message")
            is_extra_turn = bool(said.get("stop_hook_active"))
            return replace(base, kind="stop", text=message, is_extra_turn=is_extra_turn)
        case "SessionEnd":
            return replace(base, kind="end")
    return None


def added_context(said: Json, text: str) -> Json:
    """The answer that adds a text to the conversation, in that same layout."""
    name = text_in(said, "hook_event_name", "hookEventName")
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}


def denial(text: str) -> Json:
    """The answer that stops a tool, in that same layout."""
    decision = {"permissionDecision": "deny", "permissionDecisionReason": text}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}


def transcript_end(said: Json) -> Iterator[Json]:
    """The latest rows of the transcript that an event names, the last first."""
    transcript, rows = Path(text_in(said, "transcript_path")), []
    with suppress(OSError, ValueError):
        if transcript.is_file():
            with transcript.open("rb") as file:
                file.seek(max(0, transcript.stat().st_size - TRANSCRIPT_TAIL_BYTES))
                rows = file.read(TRANSCRIPT_TAIL_BYTES).splitlines()
    for row in reversed(rows):
        yield object_in({"row": row.decode(errors="replace")}, "row")
