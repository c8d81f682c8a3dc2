"""Claude Code's transcripts."""

from dataclasses import replace
from pathlib import Path

from memorygraph.agents import tool_events
from memorygraph.agents.clients import claude_code
from memorygraph.agents.events import Event, Json, object_in, prompted, text_in
from memorygraph.agents.transcripts.base import Events, Transcript, edited, objects_in, text_of

_BOOKKEEPING = """system summary progress queue-operation last-prompt file-history-snapshot
custom-title ai-title agent-name permission-mode pr-link tools-used call-started cost-state
atis-latch api-request api-request-route api-request-shape api-request-blob""".split()
# What a person types when they refuse a tool follows these words.
_REFUSAL = "the user said:"


class ClaudeCodeTranscript(Transcript):
    @staticmethod
    def files() -> list[Path]:
        return list(claude_code.own_folder().glob("projects/*/*.jsonl"))

    @staticmethod
    def opening(file: Path, row: Json) -> Event | None:
        folder, conversation = text_in(row, "cwd"), text_in(row, "sessionId")
        is_ours = folder and conversation and "type" in row
        return Event("start", "claude-code", folder, conversation) if is_ours else None

    def read(self, row: Json) -> Events | None:
        kind, content = row.get("type"), object_in(row, "message").get("content")
        named = text_in(row, "gitBranch")
        branch = self.base.branch if named in ("", "HEAD") else named
        self.base = replace(self._dated(row), branch=branch)
        base = replace(self.base, agent="subagent" if row.get("isSidechain") else "")
        if kind == "assistant":
            self._calls |= {text_in(part, "id"): part for part in objects_in(content)}
            return [replace(base, kind="stop", text=text_of(content))]
        if kind == "attachment":
            return [_attached(base, object_in(row, "attachment"))]
        if kind != "user":
            return [] if kind in _BOOKKEEPING else None
        if row.get("isCompactSummary"):
            return [replace(base, kind="compact", text=text_of(content))]
        if results := [part for part in objects_in(content) if "tool_use_id" in part]:
            return [self._result(base, result) for result in results]
        return [] if row.get("isMeta") else [prompted(base, text_of(content))]

    def _result(self, base: Event, result: Json) -> Event | None:
        call = self._calls.pop(text_in(result, "tool_use_id"), {})
        given, output = object_in(call, "input"), text_of(result.get("content"))
        is_error = bool(result.get("is_error"))
        if is_error and not output.startswith("Exit code"):
            is_refusal = output.startswith("The user") and _REFUSAL in output
            return prompted(base, output.partition(_REFUSAL)[2]) if is_refusal else None
        if call.get("name") in ("Bash", "PowerShell") and not given.get("run_in_background"):
            return tool_events.ran(base, text_in(given, "command"), output, int(is_error))
        if call.get("name") in ("Edit", "MultiEdit", "Write", "NotebookEdit"):
            return edited(base, text_in(given, "file_path", "notebook_path"), given)
        return None


def _attached(base: Event, attachment: Json) -> Event | None:
    # The person typed this while the agent was at work.
    if attachment.get("type") == "queued_command":
        return prompted(base, text_of(attachment.get("prompt")))
    if attachment.get("type") == "hook_additional_context":
        content = attachment.get("content")
        texts = content if isinstance(content, list) else [content]
        return replace(base, kind="start", text="\n".join(map(text_of, texts)))
    return None
