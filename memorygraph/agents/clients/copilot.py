"""Copilot CLI. Its file of hooks also serves VS Code, whose events are read here too."""

import json
import re
from pathlib import Path

from memorygraph.agents import tool_events
from memorygraph.agents.base import (
    HOOK_SECONDS,
    AgentClient,
    Places,
    folder_in,
)
from memorygraph.agents.events import (
    Event,
    Json,
    conversation_event,
    object_in,
    prompted,
    text_in,
    transcript_end,
)
from memorygraph.agents.jsonc import JsonDocument
from memorygraph.agents.launch import Launch

_SHELLS = ("Bash", "bash", "powershell", "run_in_terminal")
_READERS = ("Read", "view", "read_file")
_EDITORS = ("Edit", "Write", "edit", "create", "create_file", "apply_patch")
_EDITORS_OF_VS_CODE = (
    "replace_string_in_file",
    "multi_replace_string_in_file",
    "insert_edit_into_file",
)
_EXIT_CODE = re.compile(r"exited with (?:exit )?code (\d{1,10})\W*$")


class Copilot(AgentClient):
    # Nothing runs before a tool, because Copilot refuses the tool if such a hook fails.
    events = dict.fromkeys(
        """SessionStart UserPromptSubmit userPromptTransformed PostToolUse PostToolUseFailure
        PreCompact Stop SessionEnd""".split(),
        "",
    )
    loads = ("copilot", "agents")
    steps = {"project": "trust this folder.", "allow": "approve each tool when it is first used."}

    def user_places(self) -> Places:
        folder = folder_in("COPILOT_HOME", Path.home() / ".copilot")
        instructions = folder / "copilot-instructions.md"
        return Places(folder / "mcp-config.json", instructions, folder / "hooks/memorygraph.json")

    def project_places(self, project: Path) -> Places:
        hooks = project / ".github/hooks/memorygraph.json"
        return Places(project / ".github/mcp.json", project / "AGENTS.md", hooks)

    def is_installed(self) -> bool:
        """The hooks of VS Code are in Copilot's folder, and so are no sign of Copilot CLI."""
        return any(path.name != "hooks" for path in self.user_places().servers.parent.glob("*"))

    def default_fields(self) -> Json:
        return {"type": "local", "tools": ["*"]}

    def add_hooks(self, text: str, launch: Launch) -> str:
        """The file is ours alone."""
        line = launch.hook_line(self.hook_name)
        hook = {"type": "command", "bash": line, "powershell": line, "timeoutSec": HOOK_SECONDS}
        hooks = {event: [hook] for event in self.events}
        return json.dumps({"version": 1, "hooks": hooks}, indent=2) + "\n"

    def remove_hooks(self, text: str) -> str:
        return ""

    def has_old_hooks(self, text: str) -> bool:
        events = JsonDocument(text).get("hooks")
        return bool(events) and any(event not in events for event in self.events)

    def has_sent(self, said: Json) -> bool:
        return "timestamp" in said and not said.keys() & {"permission_mode", "workspace_roots"}

    def read(self, said: Json, base: Event) -> Event | None:
        if "transformedPrompt" in said:
            return prompted(base, text_in(said, "prompt"))
        name = text_in(said, "hook_event_name", "hookEventName")
        if name in ("PostToolUse", "PostToolUseFailure"):
            return _tool(said, base)
        # Copilot CLI drops the answer to this event. Only VS Code names a transcript in it.
        if name == "UserPromptSubmit" and "transcript_path" not in said:
            return None
        if name == "Stop":
            said = {"last_assistant_message": _last_message(said)} | said
        return conversation_event(name, said, base)

    def reply(self, said: Json, event: Event, text: str) -> Json:
        if "transformedPrompt" in said:
            return {"modifiedTransformedPrompt": f"{said['transformedPrompt']}\n\n{text}"}
        output = {"additionalContext": text}
        if event.kind == "stop":
            output = {"decision": "block", "reason": text}
        # Copilot CLI reads the outer fields, and VS Code the inner ones.
        name = text_in(said, "hook_event_name", "hookEventName")
        return {**output, "hookSpecificOutput": {"hookEventName": name, **output}}


def _last_message(said: Json) -> str:
    """The event lacks what the agent said last, but the transcript has it."""
    for row in transcript_end(said):
        message = object_in(row, "data")
        if row.get("type") == "user.message":
            break
        if row.get("type") == "assistant.message" and not message.get("parentToolCallId"):
            return text_in(message, "content")
    return ""


def _tool(said: Json, base: Event) -> Event | None:
    tool, given = text_in(said, "tool_name"), object_in(said, "tool_input")
    command, error = text_in(given, "command"), text_in(said, "error")
    if tool in _SHELLS and error:
        return tool_events.ran(base, command, error, exit_code=1)
    if tool in _SHELLS:
        result = object_in(said, "tool_result")
        output = text_in(result, "text_result_for_llm") or text_in(said, "tool_response")
        code = _EXIT_CODE.search(output[-100:])
        return tool_events.ran(base, command, output, int(code[1]) if code else None)
    if error or tool not in (*_READERS, *_EDITORS, *_EDITORS_OF_VS_CODE):
        return None
    path = text_in(given, "path", "file_path", "filePath")
    if tool in _READERS:
        return tool_events.touched(base, path, is_edit=False)
    if path or "replacements" in given:
        return tool_events.edited(base, path, given)
    return tool_events.patched(base, text_in(given, "input") or text_in(said, "tool_input"))


CLIENT = Copilot
