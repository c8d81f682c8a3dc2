"""Reads CLAUDE.md, AGENTS.md and rule files: one memory for each section."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from memorygraph import projects
from memorygraph.formats.foreign.common import key_of, memory
from memorygraph.formats.foreign.documents import Document
from memorygraph.formats.records import Record

MAX_HOPS = 4
_NAMES = ("claude.md", "claude.local.md", "agents.md", "gemini.md")
_INCLUDE = re.compile(r"(?:^|\s)@([\w~./-]*[\w])", re.MULTILINE)
# `memorygraph setup` wrote this part, and it is no knowledge.
_OUR_PROTOCOL = re.compile(r"<!-- memorygraph:begin -->.*?<!-- memorygraph:end -->", re.DOTALL)


def is_instructions(path: Path) -> bool:
    return path.name.lower() in _NAMES or "/.claude/rules/" in path.as_posix()


def read(documents: list[Document]) -> Iterator[Record]:
    """A text that several of the files have, by link, import or copy, is stored once."""
    waiting = [(document, 0) for document in sorted(documents, key=lambda d: d.path.name.lower())]
    seen_files, seen_texts = {document.path for document in documents}, set()
    for document, hops in waiting:
        folder = document.path.parent
        names = projects.identify(str(folder.parent if folder.name == ".claude" else folder))
        root = Path(names[-1])
        for name in _INCLUDE.findall(document.prose) if hops < MAX_HOPS else ():
            path = (
                folder / Path(name).expanduser() if name[:2] == "~/" else folder / name
            ).resolve()
            if path in seen_files or not path.is_file():
                continue
            seen_files.add(path)
            if path.is_relative_to(root) and path.suffix.lower() in (".md", ".txt", ".markdown"):
                waiting.append((Document.read(path), hops + 1))
            else:
                yield f"{document.path}: left out @{name}, which is no text of this project."
        twin = folder / "AGENTS.md"
        shared = Document.read(twin).text if twin.is_file() else ""
        # What lies in the home folder is about the user, whatever the project.
        context = {} if root == Path.home() else {"project_path": str(root)}
        document.body, titles = _OUR_PROTOCOL.sub("", document.body), Counter[str]()
        for headings, text in document.sections():
            if not _INCLUDE.sub("", text).strip() or (names[0], text) in seen_texts:
                continue
            seen_texts.add((names[0], text))
            title = ": ".join(headings[-2:])
            titles[title] += 1
            place = (twin if text in shared else document.path).relative_to(root).as_posix()
            paths = document.front.get("paths")
            yield from memory(
                key_of("instructions", names[0], place, title, titles[title]),
                title,
                text,
                kind="project",
                tags=["instructions"],
                created=document.path.stat().st_mtime,
                context=context | ({"additional_metadata": {"paths": paths}} if paths else {})
                or None,
            )
