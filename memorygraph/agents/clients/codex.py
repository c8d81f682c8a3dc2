"""Codex. Its settings are TOML. It reads files through the shell, and edits them by patches."""

from pathlib import Path
from typing import Any

import tomlkit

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
    number_in,
    object_in,
    text_in,
    transcript_end,
)
from memorygraph.agents.launch import NAME, Launch

# On a busy machine even a quick start can be slow.
START_SECONDS = 60
# Codex allows no more than this at the end of a conversation.
END_SECONDS = 3
# Codex gives a server only the variables that its entry names.
PASSED_ON = """MEMORYGRAPH_HOME MEMORYGRAPH_PROJECT
MEMORYGRAPH_HOOKS MEMORYGRAPH_RULES MEMORYGRAPH_BRIEFING_BYTES
MEMORY_BACKEND MEMORY_SQLITE_PATH MEMORY_LADYBUGDB_PATH
MEMORY_TOOL_PROFILE MEMORY_EMBEDDINGS MEMORY_EMBEDDING_MODEL MEMORY_ALLOW_CYCLES MEMORY_REDACT
MEMORY_LOG_LEVEL MEMORY_MULTI_TENANT_MODE MEMORYGRAPH_IDLE_SECONDS
MEMORYGRAPH_API_URL MEMORYGRAPH_API_KEY MEMORYGRAPH_TIMEOUT MEMORYGRAPH_MAX_RETRIES
MEMORYGRAPH_RETRY_BACKOFF MEMORYGRAPH_CB_THRESHOLD MEMORYGRAPH_CB_TIMEOUT
MEMORY_NEO4J_URI MEMORY_NEO4J_USER MEMORY_NEO4J_PASSWORD MEMORY_NEO4J_DATABASE
MEMORY_MEMGRAPH_URI MEMORY_MEMGRAPH_USER MEMORY_MEMGRAPH_PASSWORD MEMORY_MEMGRAPH_DATABASE
MEMORY_FALKORDB_URI MEMORY_FALKORDB_HOST MEMORY_FALKORDB_PORT MEMORY_FALKORDB_PASSWORD
MEMORY_FALKORDB_GRAPH MEMORY_FALKORDBLITE_PATH NEO4J_URI NEO4J_USER NEO4J_USERNAME NEO4J_PASSWORD
NEO4J_DATABASE TURSO_DATABASE_URL TURSO_AUTH_TOKEN
HF_HOME HF_HUB_OFFLINE HF_ENDPOINT HTTPS_PROXY NO_PROXY SSL_CERT_FILE TZ""".split()


class Codex(AgentClient):
    servers_key = "mcp_servers"
    events = {
        "SessionStart": "",
        "UserPromptSubmit": "",
        "PreToolUse": "Bash|apply_patch",
        "PostToolUse": "Bash",
        "PreCompact": "",
        "Stop": "",
        "SessionEnd": "",
    }
    loads = ("agents",)
    steps = {
        "project": "trust this folder, or its .codex settings are ignored.",
        "hooks": "approve the hooks with /hooks. Until then they are skipped.",
    }

    def user_places(self) -> Places:
        folder = own_folder()
        config = folder / "config.toml"
        return Places(config, folder / "AGENTS.md", folder / "hooks.json", config)

    def project_places(self, project: Path) -> Places:
        config = project / ".codex/config.toml"
        return Places(config, project / "AGENTS.md", project / ".codex/hooks.json", config)

    def memories(self, project: Path) -> list[Path]:
        """One file holds those of all projects."""
        return list(own_folder().glob("memories/MEMORY.md"))

    def wanted_fields(self, command: list[str], known: Json) -> Json:
        names = [*known.get("env_vars", []), *sorted({*PASSED_ON, *our_variables()})]
        wanted = super().wanted_fields(command, known) | {"env_vars": list(dict.fromkeys(names))}
        # Codex refuses to start if a required server fails.
        return wanted | ({"required": False} if known.get("required") else {})

    def default_fields(self) -> Json:
        return {"startup_timeout_sec": START_SECONDS, "omit_tools_from": ["deferred"]}

    def servers_in(self, text: str) -> object:
        return tomlkit.parse(text).unwrap().get(self.servers_key)

    def set_fields(self, text: str, fields: Json) -> str:
        toml = tomlkit.parse(text)
        servers = toml.setdefault(self.servers_key, tomlkit.table(is_super_table=True))
        servers.setdefault(NAME, {}).update(fields)
        return tomlkit.dumps(toml)

    def remove_server(self, text: str) -> str:
        if self.entry_fields(text) is None:
            return text
        toml: Any = tomlkit.parse(text)
        del toml[self.servers_key][NAME]
        return tomlkit.dumps(toml).rstrip("\n") + "\n"

    def add_permissions(self, text: str, tools: Tools) -> str:
        """They are a part of the server's entry, and are removed with that."""
        toml: Any = tomlkit.parse(text)
        entry = toml[self.servers_key][NAME]
        if "default_tools_approval_mode" not in entry:
            entry["default_tools_approval_mode"] = "approve"
            rules = entry.setdefault("tools", tomlkit.inline_table())
            for tool in tools.asked_first:
                rules.setdefault(tool, {"approval_mode": "prompt"})
        return tomlkit.dumps(toml)

    def hook(self, event: str, launch: Launch) -> Json:
        seconds = END_SECONDS if event == "SessionEnd" else HOOK_SECONDS
        return super().hook(event, launch) | {"timeout": seconds}

    def read(self, said: Json, base: Event) -> Event | None:
        name = text_in(said, "hook_event_name")
        command = text_in(object_in(said, "tool_input"), "command")
        if said.get("tool_name") == "apply_patch" or command.startswith("apply_patch <<"):
            return tool_events.patched(base, command, is_made=name == "PostToolUse")
        if name == "PreToolUse" and said.get("tool_name") == "Bash":
            return tool_events.intended(base, command)
        if name != "PostToolUse":
            return conversation_event(name, said, base)
        if said.get("tool_name") == "Bash":
            return tool_events.ran(base, command, text_in(said, "tool_response"), _exit_code(said))
        return None

    def reply(self, said: Json, event: Event, text: str) -> Json:
        if event.kind == "stop":
            return {"decision": "block", "reason": text}
        return added_context(said, text)


def own_folder() -> Path:
    return folder_in("CODEX_HOME", Path.home() / ".codex")


def _exit_code(said: Json) -> int | None:
    """The event has no exit code, but the transcript does once Codex has written that far."""
    if call := text_in(said, "tool_use_id"):
        for row in transcript_end(said):
            item = object_in(object_in(row, "payload"), "item")
            if item.get("id") == call:
                return number_in(item, "exit_code")
    return None


CLIENT = Codex
