"""Decides what an event should be told: often nothing, and never a memory twice."""

import hashlib
import re
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from memorygraph import projects
from memorygraph.disk import make_private_dir
from memorygraph.hooks import switch
from memorygraph.hooks.events import Event
from memorygraph.models.kinds import SOLVING
from memorygraph.replies.wording import FACTS, line

SHOWN = 3
QUERY_CHARACTERS = 6000
CONVERSATION_SECONDS = 30 * 86400

# Given an operation, its arguments, the caller, and whether the answer is wanted as text.
Ask = Callable[[str, Mapping[str, Any], Mapping[str, Any], bool], Any]
Json = dict[str, Any]

# Tools run in parallel, and so do their hooks.
_one_at_a_time = threading.Lock()


class Notes:
    """What one event is told."""

    def __init__(self, ask: Ask, caller: Mapping[str, Any], home: Path, event: Event) -> None:
        self._event, self._folder = event, event.folder
        self._project = projects.working_in(self._folder)
        self._ask, self._caller = ask, {**caller, "project": self._project, "folder": self._folder}
        conversation = hashlib.sha256(ascii(event.conversation).encode()).hexdigest()
        self._file = home / "conversations" / conversation[:32]
        self._stale: dict[str, str] = {}

    def text(self) -> str:
        with _one_at_a_time:
            self._told = self._file.read_text("utf-8").split("\n") if self._file.exists() else []
            if (text := self._context()) and self._event.conversation:
                make_private_dir(self._file.parent)
                with self._file.open("a", encoding="utf-8") as told:
                    told.writelines(f"{key}\n" for key in re.findall(r"\(ID: (.*)\)$", text, re.M))
        return text

    def _context(self) -> str:
        event = self._event
        if switch.is_off(self._call):
            return ""
        if event.kind == "start":
            for old in self._file.parent.glob("*"):
                if time.time() - old.stat().st_mtime > CONVERSATION_SECONDS:
                    old.unlink()
            briefing = self._ask("briefing", {}, self._caller, True)
            return f"{briefing}\n{switch.renamed(self._call, self._project)}".strip()
        if event.kind == "prompt":
            hits = self._recall(event.text, ("high",))
            standing = [hit["memory"] for hit in hits if not hit["replaced_by"]]
            return self._listed("that match this prompt", standing)
        if event.has_failed:
            return self._fixes(event.text)
        return self._about(event.files[0]) if event.files else ""

    def _call(self, operation: str, arguments: Mapping[str, Any]) -> Any:
        return self._ask(operation, arguments, self._caller, False)

    def _recall(self, text: str, matches: tuple[str, ...]) -> list[Json]:
        if len(text) > QUERY_CHARACTERS:
            text = f"{text[: QUERY_CHARACTERS // 3]}\n{text[-2 * QUERY_CHARACTERS // 3 :]}"
        # "yes" and "go on" are about the conversation, and not about any memory.
        if len(text.strip()) < 8:
            return []
        found = self._found("recall_memories", query=text, limit=2 * SHOWN)
        return [hit for hit in found["hits"] if hit["match"] in matches]

    def _fixes(self, output: str) -> str:
        error = re.sub(r"(?im)^.{0,40}(exit|status) code \d+.?$", "", output)
        fixes = []
        for hit in self._recall(error, ("high", "medium")):
            memory = hit["memory"]
            if memory["type"] in ("fix", "solution") and not hit["replaced_by"]:
                fixes.append(memory)
            solving = [k for k in hit["chain"] if k["type"] in SOLVING]
            for link in (k for k in solving if k["to_memory_id"] == memory["id"]):
                fix = self._latest(link["from_memory_id"])
                fixes.append(fix | {"title": f'{fix["title"]}, for "{line(memory["title"], 60)}"'})
        return self._listed("on what fixed such an error before", fixes)

    def _latest(self, key: str, hops: int = 10) -> Json:
        found = self._found("get_memory", memory_id=key)
        for link in found["links"] if hops else ():
            if (link["type"], link["to_memory_id"]) == ("REPLACES", key):
                return self._latest(link["from_memory_id"], hops - 1)
            if (link["type"], link["from_memory_id"]) == ("DEPRECATED_BY", key):
                return self._latest(link["to_memory_id"], hops - 1)
        return dict(found["memory"])

    def _about(self, given: str) -> str:
        path = Path(self._folder, given[:4000]).resolve()
        names = [given[:4000], str(path)]
        for base in reversed([*reversed(self._project), self._folder]):
            if path.is_relative_to(base):
                inner = path.relative_to(base).as_posix()
                names = [
                    inner,
                    f"./{inner}",
                    *(f"{root}/{inner}" for root in self._project),
                    *names,
                ]
        found = self._found("about_file", names=list(dict.fromkeys(names)))
        return self._listed(f"on {line(names[0], 100)}", [hit["memory"] for hit in found["hits"]])

    def _found(self, operation: str, **arguments: object) -> Json:
        found: Json = self._ask(operation, arguments, self._caller, False)
        self._stale |= found.get("stale", {})
        return found

    def _listed(self, subject: str, memories: list[Json]) -> str:
        fresh = {
            memory["id"]: memory
            for memory in memories
            if line(memory["id"]) not in self._told and memory["type"] != "conversation"
        }
        lines = []
        for key, memory in list(fresh.items())[:SHOWN]:
            day, title = memory["valid_from"][:10], line(memory["title"], 160)
            lines.append(f"- {day}, {memory['type']}: {title} (ID: {line(key)})")
            if (text := line(memory["summary"] or memory["content"], 400)) != title:
                lines.append(f"  {text}")
            if key in self._stale:
                lines.append(f"  May be stale: {self._stale[key]}.")
        return "\n".join([f"MemoryGraph's notes {subject}. {FACTS}", *lines]) if lines else ""
