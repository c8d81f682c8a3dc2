"""Reads notes, one memory a file: Basic Memory's, Claude Code's auto-memory, and plain Markdown."""

import re
from collections.abc import Iterator
from pathlib import Path

from memorygraph import projects
from memorygraph.formats.foreign.common import key_of, link, memory, when
from memorygraph.formats.foreign.documents import Document, front_matter
from memorygraph.formats.records import Record
from memorygraph.models import fields

_WIKILINK = re.compile(r"\[\[([^\[\]|#\n]+)[^\[\]\n]*\]\]")
_RELATION = re.compile(
    rf"""^[ \t]*[-*+] +(?:["']([^"'\n]+)["']|([\w-]+)) +{_WIKILINK.pattern}"""
    r"""(?: *\((.*)\))?[ \t]*$""",
    re.MULTILINE,
)
_CATEGORY = re.compile(r"^[ \t]*[-*+] +\[([^\W\d][\w -]+)\](?![(\[])", re.MULTILINE)
_HASHTAG = re.compile(r"(?<!\S)#([^\W\d][\w/-]*)")
_MEM0_HEADER = re.compile(r"^---\n(id:.*\n(?:.+\n)*?)---$", re.MULTILINE)


def is_marked(document: Document) -> bool:
    """Tell a note of one of these tools from any other Markdown."""
    if document.path.name == "MEMORY.md" or document.front.keys() & {"permalink", "name", "id"}:
        return True
    return bool(_WIKILINK.search(document.prose) or _CATEGORY.search(document.prose))


def is_mem0_export(document: Document) -> bool:
    return "created_at" in document.front and bool(_MEM0_HEADER.match(document.text.lstrip()))


def mem0_export(document: Document) -> Iterator[Record]:
    _, *parts = _MEM0_HEADER.split(document.text)
    for header, text in zip(parts[::2], parts[1::2], strict=True):
        front = front_matter(header)
        context = {"git_branch": front.get("branch"), "files_involved": front.get("files")}
        yield from memory(
            key_of("list", front["id"]),
            None,
            text,
            kind=front.get("type"),
            tags=front.get("categories"),
            created=front.get("created_at"),
            context={name: value for name, value in context.items() if value} or None,
        )


def read(documents: list[Document]) -> Iterator[Record]:
    # MEMORY.md is an index, unless it is all there is.
    documents = [d for d in documents if d.path.name != "MEMORY.md"] or documents
    keys = {d.path: key_of("note", d.front.get("permalink") or _place(d)) for d in documents}
    by_name = {
        _slug(name): keys[d.path]
        for d in documents
        for name in (d.path.stem, d.front.get("name"), _title(d), d.front.get("permalink"))
        if name
    }
    links: list[Record] = []
    for document in documents:
        front, prose, key = document.front, document.prose, keys[document.path]
        front = front | (front["metadata"] if isinstance(front.get("metadata"), dict) else {})
        tags = front.get("tags") or []
        tags = [*(tags.split(",") if isinstance(tags, str) else tags), *_CATEGORY.findall(prose)]
        created = front.get("created") or front.get("date") or front.get("modified")
        created = when(created) or when(document.path.stat().st_mtime)
        if not document.body.strip() and not front:
            yield f"Skipped {document.path}: it is empty."
            continue
        yield from memory(
            key,
            _title(document),
            document.body,
            kind=None if front.get("type") == "note" else front.get("type"),
            tags=[*tags, *_HASHTAG.findall(prose)],
            created=created,
            updated=front.get("modified"),
            summary=str(front.get("description") or "")[: fields.MAX_SUMMARY] or None,
            context=_auto_memory_context(document.path) or document.context or None,
        )
        named = [(quoted or bare, to, why) for quoted, bare, to, why in _RELATION.findall(prose)]
        named += [("links_to", to, "") for to in _WIKILINK.findall(_RELATION.sub("", prose))]
        for name, to, why in named:
            target = by_name.get(_slug(to))
            if target and target != key:
                links.append(link(key, name, target, why, created))
            elif not target:
                links.append(f"Skipped a link of {document.path.name}: there is no note {to!r}.")
    yield from links


def _title(document: Document) -> str:
    return str(document.front.get("title") or document.front.get("name") or document.path.stem)


def _place(document: Document) -> tuple[str, str]:
    names = projects.identify(str(document.path.parent))
    return names[0], document.path.relative_to(names[-1]).as_posix()


def _slug(name: object) -> str:
    return re.sub(r"[\s_-]+", "-", str(name).strip().casefold()).removesuffix(".md")


def _auto_memory_context(path: Path) -> dict[str, str]:
    """Claude Code names the folder after the project's path, with hyphens for all punctuation."""
    if [folder.name for folder in path.parents][:3:2] != ["memory", "projects"]:
        return {}

    def find(folder: Path, rest: str) -> Iterator[Path]:
        if not rest:
            yield folder
        for child in folder.glob("*/") if rest else ():
            name = "-" + re.sub("[^A-Za-z0-9]", "-", child.name)
            if f"{rest}-".startswith(f"{name}-"):
                yield from find(child, rest.removeprefix(name))

    without_drive = re.sub("^[A-Za-z]-", "", path.parents[1].name)
    found = next(find(Path(path.anchor), without_drive), None)
    return {"project_path": str(found)} if found else {}
