"""Reads the instruction and rule files of agents' clients: one memory for each section."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from memorygraph import upgrade
from memorygraph.errors import ValidationError
from memorygraph.formats.documents import Document, Section
from memorygraph.importers.building import memory
from memorygraph.importers.reading import Item, Reading
from memorygraph.models import fields
from memorygraph.repository import checkouts, projects
from memorygraph.text.digests import key_of

MAX_HOPS = 4
# The files of each tool, as the end of a path in lower case.
FILES = {
    "agents": ("agents.md", "agents.override.md"),
    "claude": ("claude.md", "claude.local.md", ".claude/rules/*.md"),
    "gemini": ("gemini.md",),
    "cursor": (".cursorrules", ".cursor/rules/*.mdc", ".cursor/rules/*.md"),
    "copilot": (".github/copilot-instructions.md", ".github/instructions/*.instructions.md"),
    "windsurf": (".windsurfrules", ".windsurf/rules/*.md"),
    "cline": (".clinerules", ".clinerules/*.md", ".clinerules/*.txt", "memory-bank/*.md"),
    "kiro": (".kiro/steering/*.md",),
    "serena": (".serena/memories/*.md",),
}
FOLDERS = (".claude", ".cursor", ".github", ".windsurf", ".clinerules", ".kiro", ".serena")

_INCLUDE = re.compile(r"(?:^|\s)@([\w~./-]*[\w])", re.MULTILINE)
# `memorygraph setup` wrote this part, and it is no knowledge.
_OUR_PROTOCOL = re.compile(r"<!-- memorygraph:begin -->.*?<!-- memorygraph:end -->", re.DOTALL)


def tool_of(path: Path) -> str | None:
    """The tool whose instruction file this is, if it is one."""
    name = f"/{path.as_posix().lower()}"
    for tool, patterns in FILES.items():
        if any(fnmatchcase(name, f"*/{pattern}") for pattern in patterns):
            return tool
    return None


def read(documents: list[Document], reading: Reading) -> None:
    """A text that several of the files have, by link, import or copy, is stored once."""
    seen: set[tuple[str, str, str]] = set()
    ordered = sorted(documents, key=lambda d: (d.path.name.lower() != "agents.md", d.path.name))
    for document in with_includes(ordered, reading):
        reading.files.add(document.path)
        parts = list(sections(document))
        if not parts:
            reading.pass_over(document.path, "no text of its own")
        project, globs = _project(document.path).name, str(_globs(document))
        for item in _items(document, parts, reading):
            text = (project, globs, item.memory.content)
            if text not in seen:
                seen.add(text)
                reading.add(item)


def with_includes(documents: list[Document], reading: Reading) -> Iterator[Document]:
    """Yield the documents, and then those that they include as `@path`."""
    waiting = [(document, 0) for document in documents]
    seen = {document.path for document in documents}
    for document, hops in waiting:
        yield document
        root = _project(document.path).root
        for name in _INCLUDE.findall(document.prose) if hops < MAX_HOPS else ():
            given = Path.home() / name[2:] if name.startswith("~/") else Path(name)
            try:
                path = (document.path.parent / given).resolve()
                if path in seen or not path.is_file():
                    continue
                seen.add(path)
                if path.is_relative_to(root) and path.suffix.lower() in (
                    ".md",
                    ".txt",
                    ".markdown",
                ):
                    waiting.append((Document.read(path), hops + 1))
                    reading.included.add(path)
                else:
                    reading.notes.append(
                        f"{document.path}: left out @{name}, which is no text of this project."
                    )
            except (OSError, ValidationError) as error:
                reading.notes.append(f"{document.path}: left out @{name[:200]}: {error}")


def sections(document: Document) -> Iterator[Section]:
    """The sections that say something."""
    own = replace(document, body=_OUR_PROTOCOL.sub("", document.body))
    return (section for section in own.sections() if _INCLUDE.sub("", section.text).strip())


def _project(path: Path) -> projects.Project:
    """Outside a repository, the project is the folder that holds the file or its tool's folder."""
    own = next((folder for folder in path.parents[:3] if folder.name in FOLDERS), None)
    folder = own.parent if own and not checkouts.root_of(path) else path.parent
    return projects.identify(str(folder)).whole


def _items(document: Document, parts: list[Section], reading: Reading) -> Iterator[Item]:
    project = _project(document.path)
    root = project.root
    twin = document.path.with_name("AGENTS.md")
    shared: set[str] = set()
    with suppress(OSError, ValidationError):
        shared = {text for _, text in sections(Document.read(twin))} if twin.is_file() else set()
    description = str(document.front.get("description") or "")[: fields.MAX_SUMMARY]
    titles = Counter[str]()
    for headings, text in parts:
        title = ": ".join(headings[-2:])
        titles[title] += 1
        path = twin if text in shared else document.path
        place = project.name_of(path)
        read = memory(
            key_of("instructions", project.name, place, title, titles[title]),
            title or description,
            text,
            kind="project",
            tags=["instructions"],
            created=reading.last_changed(document.path),
            context=_context(document, root),
            scope="user" if root == Path.home() else None,
        )
        section = read.title if title else ""
        if titles[title] > 1:
            section += f" ({titles[title]})"
        former = (upgrade.former_id(document, "instruction"),)
        yield Item(read, path, "instruction", section or None, former_ids=former)


def _context(document: Document, root: Path) -> dict[str, Any]:
    globs = _globs(document)
    # A pattern has no digest, and so is never reported as a file that was removed.
    context: dict[str, Any] = {"files_involved": globs, "file_digests": dict.fromkeys(globs, "")}
    # What lies in the home folder is about the user, whatever the project.
    if root != Path.home():
        context["project_path"] = str(root)
    if document.path.name.lower() == "claude.local.md":
        context["visibility"] = "private"
    return context


def _globs(document: Document) -> list[str]:
    """The files that a rule is about. A comma inside braces belongs to its pattern."""
    front = document.front
    names = ("globs", "paths", "applyto", "filematchpattern")
    given: object = next((front[name] for name in names if front.get(name)), [])
    if not isinstance(given, list):
        given = re.findall(r"(?:\{[^{}]*\}|[^,])+", str(given))
    globs = [str(glob).strip(" \"'") for glob in given]
    return [glob for glob in globs if glob][: fields.MAX_LIST]
