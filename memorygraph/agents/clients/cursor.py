"""Cursor, as its documentation describes it."""

import re
from dataclasses import replace
from pathlib import Path

from memorygraph.agents import jsonc, tool_events
from memorygraph.agents.base import AgentClient, Places, Tools
from memorygraph.agents.events import (
    Event,
    Json,
    clean,
    joined,
    number_in,
    object_in,
    prompted,
    text_in,
)
from memorygraph.agents.jsonc import JsonDocument
from memorygraph.agents.launch import NAME, Launch

_ALLOWED = ("mcpAllowlist",)
# The agent's last message comes in an event of its own, and is kept here for the `stop` after it.
_last_messages: dict[str, str] = {}


class Cursor(AgentClient):
    events = {
        "sessionStart": "",
        "beforeSubmitPrompt": "",
        "beforeShellExecution": "",
        "postToolUse": "Shell|Read|Write",
        "postToolUseFailure": "Shell",
        "afterAgentResponse": "",
        "preCompact": "",
        "stop": "",
        "sessionEnd": "",
    }
    loads = ("cursor", "agents")
    steps = {
        "project": "enable the project's server in the MCP settings.",
        "allow": "if it asks before a tool, add that tool to its allowlist.",
    }

    def user_places(self) -> Places:
        folder = Path.home() / ".cursor"
        return Places(folder / "mcp.json", None, folder / "hooks.json", folder / "permissions.json")

    def project_places(self, project: Path) -> Places:
        folder = project / ".cursor"
        return Places(folder / "mcp.json", project / "AGENTS.md", folder / "hooks.json")

    def add_permissions(self, text: str, tools: Tools) -> str:
        # A new list would replace the one that the person made in Cursor's own settings.
        if JsonDocument(text).get(*_ALLOWED) is None:
            return text
        return jsonc.with_items(text, _ALLOWED, [f"{NAME}:{tool}" for tool in tools.allowed])

    def remove_permissions(self, text: str, tools: Tools) -> str:
        return jsonc.without_items(text, _ALLOWED, [f"{NAME}:{tool}" for tool in tools.allowed])

    def add_hooks(self, text: str, launch: Launch) -> str:
        document = JsonDocument(text)
        if document.get("version") is None:
            document.set(["version"], 1)
        return super().add_hooks(document.text, launch)

    def remove_hooks(self, text: str) -> str:
        rest = super().remove_hooks(text)
        return "" if rest != text and JsonDocument(rest).get() == {"version": 1} else rest

    def hook_entry(self, event: str, launch: Launch) -> Json:
        return self.hook(event, launch)

    def has_sent(self, said: Json) -> bool:
        return "workspace_roots" in said

    def read(self, said: Json, base: Event) -> Event | None:
        roots = said.get("workspace_roots")
        if isinstance(roots, list) and roots and isinstance(roots[0], str):
            # On Windows a root is spelled /c:/folder.
            base = replace(base, folder=re.sub(r"^/(?=\w:)", "", clean(roots[0])))
        match text_in(said, "hook_event_name"):
            case "sessionStart":
                return replace(base, kind="start")
            case "beforeSubmitPrompt":
                return prompted(base, text_in(said, "prompt"))
            case "beforeShellExecution":
                return tool_events.intended(base, text_in(said, "command"))
            case "postToolUse" | "postToolUseFailure" if not said.get("is_interrupt"):
                return _tool(said, base)
            case "afterAgentResponse":
                _last_messages[base.conversation] = text_in(said, "text")
            case "stop":
                message = _last_messages.pop(base.conversation, "")
                # A turn that the person stopped must not be started again.
                is_over = bool(said.get("loop_count")) or said.get("status") == "aborted"
                return replace(base, kind="stop", text=message, is_extra_turn=is_over)
            case "preCompact":
                return replace(base, kind="compact")
            case "sessionEnd":
                return replace(base, kind="end")
        return None

    def reply(self, said: Json, event: Event, text: str) -> Json:
        if event.kind == "stop":
            return {"followup_message": text}
        if event.kind == "prompt":
            return {"continue": True, "additional_context": text}
        return {"additional_context": text}

    def deny(self, text: str) -> Json:
        return {"permission": "deny", "agent_message": text, "user_message": text}


def _tool(said: Json, base: Event) -> Event | None:
    tool, given = text_in(said, "tool_name"), object_in(said, "tool_input")
    command, error = text_in(given, "command"), text_in(said, "error_message")
    if tool == "Shell" and error:
        return tool_events.ran(base, command, error, exit_code=1)
    if tool == "Shell":
        result = object_in(said, "tool_output")
        output = joined(text_in(result, "output", "stdout"), text_in(result, "stderr"))
        if not result:
            output = text_in(said, "tool_output")
        return tool_events.ran(base, command, output, number_in(result, "exitCode", "exit_code"))
    path = text_in(given, "file_path", "path")
    if tool == "Read" and not error:
        return tool_events.touched(base, path, is_edit=False)
    if tool == "Write" and not error:
        return tool_events.edited(base, path, given)
    return None


CLIENT = Cursor
