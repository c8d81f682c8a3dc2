"""Where each client keeps its servers, its hooks and its instructions."""

import os
import sys
from pathlib import Path
from typing import NamedTuple


class Places(NamedTuple):
    """The files of one client in one scope. None is a file that it does not have."""

    servers: Path | None
    instructions: Path | None = None
    hooks: Path | None = None
    key: str = "mcpServers"


def places(client: str, project: Path | None) -> Places:
    """With a project, the files in it; otherwise the user's."""
    home, apps = Path.home(), _applications()
    claude, codex = (os.environ.get(name) for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME"))
    claude_dir, codex_dir = Path(claude or home / ".claude"), Path(codex or home / ".codex")
    if project:
        agents = project / "AGENTS.md"
        return {
            "claude-code": Places(
                project / ".mcp.json", project / "CLAUDE.md", project / ".claude/settings.json"
            ),
            "cursor": Places(project / ".cursor/mcp.json", agents),
            "vscode": Places(project / ".vscode/mcp.json", agents, key="servers"),
            "codex": Places(project / ".codex/config.toml", agents),
            "gemini": Places(project / ".gemini/settings.json", project / "GEMINI.md"),
        }.get(client, Places(None))
    windsurf = home / ".codeium/windsurf"
    return {
        "claude-code": Places(
            Path(claude or home, ".claude.json"),
            claude_dir / "CLAUDE.md",
            claude_dir / "settings.json",
        ),
        "claude-desktop": Places(apps / "Claude/claude_desktop_config.json"),
        "cursor": Places(home / ".cursor/mcp.json"),
        "vscode": Places(apps / "Code/User/mcp.json", key="servers"),
        "codex": Places(codex_dir / "config.toml", codex_dir / "AGENTS.md"),
        "gemini": Places(home / ".gemini/settings.json", home / ".gemini/GEMINI.md"),
        "windsurf": Places(windsurf / "mcp_config.json", windsurf / "memories/global_rules.md"),
    }[client]


def is_installed(client: str) -> bool:
    """A client that has run has made its folder."""
    found = places(client, None)
    signs = [found.servers, (found.hooks or found.servers or Path()).parent]
    return any(path and path.exists() for path in signs)


def _applications() -> Path:
    if sys.platform == "win32":
        return Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming")
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
