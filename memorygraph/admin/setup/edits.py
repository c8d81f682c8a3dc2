"""Each function turns a file's text into what it should be. With None, it takes our part out."""

import re
import shlex

import tomlkit

from memorygraph.admin.setup.jsonc import Document

NAME = "memorygraph"
WEB_SCRIPT = ".claude/hooks/install-memorygraph.sh"
HOOK_SECONDS = 10
# Each event that the hook answers, with the tools or sources that it is wanted for.
EVENTS = {
    "SessionStart": "",
    "UserPromptSubmit": "",
    "PreToolUse": "Read|Edit|MultiEdit|Write|NotebookEdit",
    "PostToolUseFailure": "Bash",
}
TIMINGS = {
    "immediate": "As soon as you solve a problem, make a decision or learn a convention",
    "on-commit": "At each commit, for every problem solved, decision made or convention learned",
    "session-end": "Before you finish, for every problem solved, decision made or lesson learned",
}
_PROTOCOL = """<!-- memorygraph:begin -->
## Memory

- Before you debug, design or decide, call `recall_memories` with the question or the error.
- {when}, call `store_memory`: one fact each, with the reason and the files involved.
- Link a fix to its problem (`SOLVES`). When advice changes, store the new with `supersedes`.
<!-- memorygraph:end -->
"""
_OUR_PROTOCOL = re.compile(r"(\n?)<!-- memorygraph:begin -->.*?<!-- memorygraph:end -->\n?", re.S)
_OUR_HOOK = re.compile(r"memorygraph(\.exe)?['\"]? hook$")
_OUR_INSTALLER = re.compile(re.escape(WEB_SCRIPT))


def json_server(text: str, key: str, command: list[str] | None) -> str:
    """An entry that is there already keeps its environment and its flags."""
    document = Document(text)
    if not command:
        document.remove([key, NAME])
        return document.text
    known = document.get(key, NAME)
    entry = _entry(command, known if isinstance(known, dict) else {})
    for name, value in (entry | ({"type": "stdio"} if key == "servers" else {})).items():
        document.set([key, NAME, name], value)
    return document.text


def toml_server(text: str, command: list[str] | None) -> str:
    document = tomlkit.parse(text)
    servers = document.get("mcp_servers", {})
    if not isinstance(servers, dict) or not isinstance(servers.get(NAME, {}), dict):
        raise ValueError("mcp_servers has an unexpected type")
    if not command:
        if servers.pop(NAME, None) is None:
            return text
        return tomlkit.dumps(document).rstrip("\n") + "\n" * bool(document)
    servers = document.setdefault("mcp_servers", tomlkit.table(is_super_table=True))
    entry = servers.setdefault(NAME, {})
    entry.update({k: v for k, v in _entry(command, entry).items() if entry.get(k) != v})
    return tomlkit.dumps(document)


def hooks(text: str, command: list[str] | None) -> str:
    line = command and f"{shlex.join(command)} hook"
    return _with_hooks(text, EVENTS, _OUR_HOOK, line or None, HOOK_SECONDS)


def web_hook(text: str, is_wanted: bool) -> str:
    line = f'sh "$CLAUDE_PROJECT_DIR"/{WEB_SCRIPT}' if is_wanted else None
    return _with_hooks(text, {"SessionStart": ""}, _OUR_INSTALLER, line, 600)


def web_script(source: str | None) -> str:
    return f"""#!/bin/sh
# Installs MemoryGraph in a remote Claude Code environment, and does nothing anywhere else.
# Its store there is lost with the environment, unless MEMORY_BACKEND is cloud or turso.
[ "$CLAUDE_CODE_REMOTE" = true ] || exit 0
place="$HOME/.memorygraph-install"
if [ ! -x "$place/bin/memorygraph" ]; then
    python3 -m venv "$place" >&2 || exit 0
    "$place/bin/pip" install --quiet -- {shlex.quote(source or "")} >&2 || exit 0
fi
"$place/bin/memorygraph" setup claude-code --yes --protocol none >&2
exec "$place/bin/memorygraph" hook
""" * bool(source)


def protocol(text: str, timing: str | None, remove: bool) -> str:
    """Without a timing, one that was chosen earlier stays."""
    block = "" if remove else _PROTOCOL.format(when=TIMINGS[timing or "immediate"])
    if remove or (timing and _OUR_PROTOCOL.search(text)):
        return _OUR_PROTOCOL.sub(lambda found: block and found[1] + block, text)
    if _OUR_PROTOCOL.search(text):
        return text
    return f"{text}\n{block}" if text else block


def _entry(command: list[str], known: dict[str, object]) -> dict[str, object]:
    if "url" in known or "httpUrl" in known or "serverUrl" in known:
        raise ValueError(f"its {NAME} entry is a remote server")
    # What comes before the first flag of ours belongs to the old way of starting it.
    given = known.get("args")
    old = [str(argument) for argument in given] if isinstance(given, list) else []
    flags = (
        n for n, word in enumerate(old) if word.startswith(("--backend", "--profile", "--log"))
    )
    return {"command": command[0], "args": [*command[1:], *old[next(flags, len(old)) :]]}


def _with_hooks(
    text: str, events: dict[str, str], ours: re.Pattern[str], line: str | None, seconds: int
) -> str:
    document = Document(text)
    for event, matcher in events.items():
        groups = document.get("hooks", event) or []
        found = [
            ("hooks", event, n, "hooks", m)
            for n, group in enumerate(groups if isinstance(groups, list) else [])
            for m, _ in enumerate(document.get("hooks", event, n, "hooks") or [])
            if ours.search(str(document.get("hooks", event, n, "hooks", m, "command")))
        ]
        if line and found:
            document.set([*found[0], "command"], line)
        elif line:
            hook = {"type": "command", "command": line, "timeout": seconds}
            group = ({"matcher": matcher} if matcher else {}) | {"hooks": [hook]}
            document.set(["hooks", event, len(groups)], group)
        for place in [] if line else reversed(found):
            is_alone = len(document.get(*place[:4])) == 1
            document.remove(place[:3] if is_alone else place)
    return document.text
