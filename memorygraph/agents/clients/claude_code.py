"""Claude Code."""

import json
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from memorygraph.agents import jsonc, tool_events
from memorygraph.agents.base import (
    AgentClient,
    Places,
    Tools,
    folder_in,
)
from memorygraph.agents.events import (
    Event,
    Json,
    conversation_event,
    joined,
    number_in,
    object_in,
    text_in,
)
from memorygraph.agents.jsonc import JsonDocument
from memorygraph.agents.launch import NAME, Launch
from memorygraph.importers.readers import memory_files
from memorygraph.text.decoding import decode

_TOOL_PREFIX = f"mcp__{NAME}__"
_FILE_TOOLS = "Read|Edit|MultiEdit|Write|NotebookEdit"
_ALLOWED = ("permissions", "allow")


class ClaudeCode(AgentClient):
    events = {
        "SessionStart": "",
        "UserPromptSubmit": "",
        # When Claude enters a worktree, only the hooks follow it, and so they tell the server.
        "PreToolUse": f"^({_FILE_TOOLS}|Bash|PowerShell|{_TOOL_PREFIX}.*)$",
        "PostToolUse": "Bash|PowerShell",
        "PostToolUseFailure": "Bash|PowerShell",
        "PostCompact": "",
        "Stop": "",
        "SessionEnd": "",
    }
    loads = ("claude",)
    steps = {"project": "trust this folder, and approve the project's server when asked."}

    def user_places(self) -> Places:
        servers = folder_in("CLAUDE_CONFIG_DIR", Path.home()) / ".claude.json"
        settings = own_folder() / "settings.json"
        return Places(servers, own_folder() / "CLAUDE.md", settings, settings)

    def project_places(self, project: Path) -> Places:
        settings = project / ".claude/settings.json"
        return Places(project / ".mcp.json", project / "CLAUDE.md", settings, settings)

    def is_installed(self) -> bool:
        return self.user_places().servers.exists() or own_folder().exists()

    def memories(self, project: Path) -> list[Path]:
        with suppress(OSError, ValueError):
            settings = JsonDocument(decode((own_folder() / "settings.json").read_bytes()))
            if isinstance(moved := settings.get("autoMemoryDirectory"), str):
                return [folder for folder in [Path(moved).expanduser()] if folder.is_dir()]
        folders = own_folder().glob("projects/*/memory")
        return [each for each in folders if memory_files.is_claude_name(each.parent.name, project)]

    def default_fields(self) -> Json:
        """Without this, the model has to search for our tools before it can call one."""
        return {"alwaysLoad": True}

    def add_permissions(self, text: str, tools: Tools) -> str:
        return jsonc.with_items(text, _ALLOWED, [_TOOL_PREFIX + tool for tool in tools.allowed])

    def remove_permissions(self, text: str, tools: Tools) -> str:
        return jsonc.without_items(text, _ALLOWED, [_TOOL_PREFIX + tool for tool in tools.allowed])

    def hook(self, event: str, launch: Launch) -> Json:
        hook = super().hook(event, launch)
        if sys.platform == "win32" and not launch.is_shared:
            # Its shell may be Git Bash or PowerShell. With `args` it uses neither.
            program, *arguments = [*launch.command, *launch.hook_arguments(self.name)]
            hook |= {"command": program, "args": arguments}
        return hook

    def read(self, said: Json, base: Event) -> Event | None:
        name, given = text_in(said, "hook_event_name"), object_in(said, "tool_input")
        if name == "PostToolUseFailure":
            if said.get("is_interrupt"):
                return None
            return tool_events.ran(
                base, text_in(given, "command"), text_in(said, "error"), exit_code=1
            )
        if (tool := text_in(said, "tool_name")).startswith(_TOOL_PREFIX):
            tool = tool.removeprefix(_TOOL_PREFIX)
            return replace(base, kind="call", command=tool, text=json.dumps(given))
        path = text_in(given, "file_path", "notebook_path")
        if path and name in ("PreToolUse", "PostToolUse"):
            if tool == "Read":
                return tool_events.touched(base, path, is_edit=False)
            return tool_events.edited(base, path, given, is_made=name == "PostToolUse")
        if name == "PreToolUse":
            return tool_events.intended(base, text_in(given, "command"))
        if name == "PostToolUse":
            return _command(base, text_in(given, "command"), object_in(said, "tool_response"))
        return conversation_event(name, said, base)


def own_folder() -> Path:
    return folder_in("CLAUDE_CONFIG_DIR", Path.home() / ".claude")


def _command(base: Event, command: str, response: Json) -> Event | None:
    exit_code = number_in(response, "exit_code", "exitCode") or 0
    has_ended = not response.get("interrupted") and not response.get("backgroundTaskId")
    if not has_ended or not (command or exit_code):
        return None
    output = joined(text_in(response, "stdout"), text_in(response, "stderr"))
    return tool_events.ran(base, command, output, exit_code)


CLIENT = ClaudeCode
