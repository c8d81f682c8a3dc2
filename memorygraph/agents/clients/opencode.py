"""OpenCode. Its hooks are a plugin of ours, which sends events in Claude Code's layout."""

import json
from pathlib import Path

from memorygraph.agents import tool_events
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
    number_in,
    object_in,
    text_in,
)
from memorygraph.agents.jsonc import JsonDocument
from memorygraph.agents.launch import NAME, Launch

_PLUGIN = Path(__file__).with_name("opencode_plugin.js")


class OpenCode(AgentClient):
    servers_key = "mcp"
    loads = ("agents",)

    def user_places(self) -> Places:
        folder = folder_in("XDG_CONFIG_HOME", Path.home() / ".config") / "opencode"
        return _places(folder, folder / "plugins")

    def project_places(self, project: Path) -> Places:
        return _places(project, project / ".opencode/plugins")

    def wanted_fields(self, command: list[str], known: Json) -> Json:
        return {"type": "local", "command": command}

    def add_permissions(self, text: str, tools: Tools) -> str:
        document = JsonDocument(text)
        rules = document.get("permission") or {}
        # One word in place of the rules is the person's choice for every tool.
        if isinstance(rules, str) or f"{NAME}_*" in rules:
            return text
        # The last rule that matches a tool wins, so the person's own rules for ours must follow.
        theirs = {name: rule for name, rule in rules.items() if name.startswith(f"{NAME}_")}
        for name in theirs:
            document.remove(["permission", name])
        ours = {f"{NAME}_*": "allow"} | {f"{NAME}_{tool}": "ask" for tool in tools.asked_first}
        for name, rule in (ours | theirs).items():
            document.set(["permission", name], rule)
        return document.text

    def remove_permissions(self, text: str, tools: Tools) -> str:
        document = JsonDocument(text)
        for tool in ("*", *tools.asked_first):
            document.remove(["permission", f"{NAME}_{tool}"])
        return document.text

    def add_hooks(self, text: str, launch: Launch) -> str:
        command = json.dumps([*launch.command, *launch.hook_arguments(self.name)])
        return _PLUGIN.read_text(encoding="utf-8").replace("[/* command */]", command)

    def remove_hooks(self, text: str) -> str:
        return ""

    def has_old_hooks(self, text: str) -> bool:
        """The plugin is ours alone, and differs between installations only in its command."""
        head, _, tail = _PLUGIN.read_text(encoding="utf-8").partition("[/* command */]")
        return bool(text) and not (text.startswith(head) and text.endswith(tail))

    def read(self, said: Json, base: Event) -> Event | None:
        name = text_in(said, "hook_event_name")
        tool, given = text_in(said, "tool_name"), object_in(said, "tool_input")
        if name == "PreToolUse":
            return tool_events.intended(base, text_in(given, "command"))
        if name != "PostToolUse":
            return conversation_event(name, said, base)
        if tool == "bash":
            output, exit_code = text_in(said, "output"), number_in(said, "exit_code")
            return tool_events.ran(base, text_in(given, "command"), output, exit_code)
        if tool == "apply_patch":
            return tool_events.patched(base, text_in(given, "patchText"))
        if tool == "read":
            return tool_events.touched(base, text_in(given, "filePath"), is_edit=False)
        return tool_events.edited(base, text_in(given, "filePath"), given)

    def reply(self, said: Json, event: Event, text: str) -> Json:
        return {"text": text}

    def deny(self, text: str) -> Json:
        return {"text": text}


def _places(folder: Path, plugins: Path) -> Places:
    commented = folder / "opencode.jsonc"
    settings = commented if commented.exists() else folder / "opencode.json"
    return Places(settings, folder / "AGENTS.md", plugins / "memorygraph.js", settings)


CLIENT = OpenCode
