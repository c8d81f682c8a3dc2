"""Gemini CLI."""

import json
import re
from dataclasses import replace
from pathlib import Path

from memorygraph.agents import tool_events
from memorygraph.agents.base import (
    HOOK_SECONDS,
    AgentClient,
    Places,
    Tools,
    folder_in,
    our_variables,
)
from memorygraph.agents.events import (
    Event,
    Json,
    added_context,
    conversation_event,
    object_in,
    prompted,
    text_in,
)
from memorygraph.agents.launch import NAME, Launch
from memorygraph.importers.readers import memory_files

_EXIT_CODE = re.compile(r"^Exit Code: (-?\d{1,10})$", re.MULTILINE)
# What the shell tool puts around a command's own output.
_FRAME = re.compile(
    r"^(Output: |(Exit Code|Process Group PGID): .*\n?|</?untrusted_context>\n?)", re.M
)
_SECRET = re.compile("TOKEN|SECRET|PASSWORD|KEY|AUTH")
_POLICY = f"""# Written by `memorygraph setup`.
[[rule]]
mcpName = "{NAME}"
toolName = {{tools}}
decision = "allow"
priority = 200
"""


class Gemini(AgentClient):
    events = {
        "SessionStart": "",
        "BeforeAgent": "",
        "BeforeTool": "^run_shell_command$",
        "AfterTool": "^(read_file|write_file|replace|run_shell_command)$",
        "PreCompress": "manual",
        "AfterAgent": "",
        "SessionEnd": "",
    }
    loads = ("gemini",)
    steps = {"always": "trust each folder that you work in. Elsewhere it starts no server."}

    def user_places(self) -> Places:
        folder = own_folder()
        settings = folder / "settings.json"
        return Places(
            settings, folder / "GEMINI.md", settings, folder / "policies/memorygraph.toml"
        )

    def project_places(self, project: Path) -> Places:
        """Gemini CLI ignores a project's policies."""
        settings = project / ".gemini/settings.json"
        return Places(settings, project / "GEMINI.md", settings, self.user_places().permissions)

    def memories(self, project: Path) -> list[Path]:
        found = own_folder().glob("tmp/*/memory")
        return [each for each in found if memory_files.gemini_project(each.parent) == str(project)]

    def wanted_fields(self, command: list[str], known: Json) -> Json:
        """It holds back the variables that look like secrets, unless the entry names them."""
        wanted = super().wanted_fields(command, known)
        if secrets := {name: f"${name}" for name in our_variables() if _SECRET.search(name)}:
            wanted["env"] = secrets | known.get("env", {})
        return wanted

    def add_permissions(self, text: str, tools: Tools) -> str:
        """The file is ours alone."""
        return _POLICY.format(tools=json.dumps(tools.allowed))

    def remove_permissions(self, text: str, tools: Tools) -> str:
        return ""

    def hook(self, event: str, launch: Launch) -> Json:
        return super().hook(event, launch) | {"timeout": HOOK_SECONDS * 1000}

    def read(self, said: Json, base: Event) -> Event | None:
        name = text_in(said, "hook_event_name")
        match name:
            case "BeforeAgent":
                return prompted(base, text_in(said, "prompt"))
            case "BeforeTool":
                return tool_events.intended(base, text_in(object_in(said, "tool_input"), "command"))
            case "AfterTool":
                return _tool(said, base)
            case "AfterAgent":
                message = text_in(said, "prompt_response")
                is_extra_turn = bool(said.get("stop_hook_active"))
                return replace(base, kind="stop", text=message, is_extra_turn=is_extra_turn)
            case "PreCompress":
                # The automatic kind fires before every request, even if nothing is compressed.
                return replace(base, kind="compact") if said.get("trigger") == "manual" else None
        return conversation_event(name, said, base)

    def reply(self, said: Json, event: Event, text: str) -> Json:
        if event.kind == "stop":
            return self.deny(text)
        return added_context(said, text)

    def deny(self, text: str) -> Json:
        return {"decision": "deny", "reason": text}


def own_folder() -> Path:
    return folder_in("GEMINI_CLI_HOME", Path.home()) / ".gemini"


def _tool(said: Json, base: Event) -> Event | None:
    tool, given = text_in(said, "tool_name"), object_in(said, "tool_input")
    if tool == "read_file":
        return tool_events.touched(base, text_in(given, "file_path"), is_edit=False)
    if tool in ("write_file", "replace"):
        return tool_events.edited(base, text_in(given, "file_path"), given)
    content = text_in(object_in(said, "tool_response"), "llmContent")
    return command_event(base, given, content) if tool == "run_shell_command" else None


def command_event(base: Event, given: Json, content: str) -> Event | None:
    """Read the arguments and the answer of the shell tool."""
    if given.get("is_background"):
        return None
    codes = _EXIT_CODE.findall(content)
    exit_code = int(codes[-1]) if codes else 0
    return tool_events.ran(
        base, text_in(given, "command"), _FRAME.sub("", content).strip(), exit_code
    )


CLIENT = Gemini
