"""Tells which format a file or a folder is in, and reads it."""

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from memorygraph.errors import ValidationError
from memorygraph.formats import json_format, markdown, original_sqlite
from memorygraph.formats.decoding import decode
from memorygraph.formats.foreign import decisions, instructions, lists, notes
from memorygraph.formats.foreign.documents import Document
from memorygraph.formats.records import Record

MAX_FILE_BYTES = 2**30
_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_MARKDOWN = (".md", ".markdown", ".mdx", ".mdc")
_PASSED_OVER = ("node_modules", "vendor", "venv", "site-packages", "target", "dist", "build")

# The first reader that knows a file takes it.
_READERS: dict[
    str, tuple[Callable[[Document], bool], Callable[[list[Document]], Iterator[Record]]]
] = {
    "MemoryGraph Markdown": (markdown.is_ours, markdown.read),
    "agent instructions": (lambda d: instructions.is_instructions(d.path), instructions.read),
    "decision records": (decisions.is_decision, decisions.read),
    "mem0 Markdown": (
        notes.is_mem0_export,
        lambda ds: (r for d in ds for r in notes.mem0_export(d)),
    ),
    "notes": (lambda _: True, notes.read),
}


def read(path: Path) -> tuple[str, Iterator[Record]]:
    """Give the name of the format, and the records."""
    try:
        if path.is_dir() or path.suffix.lower() in _MARKDOWN:
            return _documents(path)
        with path.open("rb") as file:
            if file.read(len(original_sqlite.SIGNATURE)) == original_sqlite.SIGNATURE:
                return "memorygraphMCP's SQLite", original_sqlite.read(path)
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            raise ValidationError(
                f"{path} has {size:,} bytes; the limit is {MAX_FILE_BYTES:,}. Split it."
            )
        return _json(path, decode(path.read_bytes()))
    except OSError as error:
        raise ValidationError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def _json(path: Path, text: str) -> tuple[str, Iterator[Record]]:
    try:
        data, fault = _parsed(text), "is in no format that can be imported"
    except (ValueError, RecursionError) as error:
        data, fault = None, f"is not valid JSON ({error})"
    if json_format.is_ours(data):
        return "MemoryGraph JSON", json_format.read(path, data)
    if (items := lists.items_in(data)) is not None:
        if items and all(map(lists.is_graph_item, items)):
            return "the memory server's records", lists.graph(items)
        return "a list of memories", lists.flat_memories(items)
    entities, faults = lists.graph_items(text)
    if not entities:
        raise ValidationError(f"{path} {fault}. Nothing was imported. Mend it, or export again.")
    return "the memory server's JSON lines", iter([*faults, *lists.graph(entities)])


def _parsed(text: str) -> object:
    """A file that someone has edited may have comments, or a comma before a closing bracket."""
    with suppress(ValueError):
        return json.loads(text, strict=False)
    for surplus in (r"//.*|/\*(?s:.*?)(?:\*/|\Z)", r",(?=\s*[\]}])"):
        # Line ends stay, so that an error names the right line.
        text = re.sub(f"({_STRING})|{surplus}", lambda m: m[1] or "\n" * m[0].count("\n"), text)
    return json.loads(text, strict=False)


def _documents(path: Path) -> tuple[str, Iterator[Record]]:
    groups: dict[str, list[Document]] = {}
    skipped: list[Record] = []
    root = path.resolve() if path.is_dir() else path.parent.resolve()
    for file in _files(root) if path.is_dir() else [root / path.name]:
        try:
            document = Document.read(file)
        except (OSError, ValidationError) as error:
            if not path.is_dir():
                raise
            skipped.append(f"Skipped {file}: {error}")
            continue
        kind = next(name for name, (knows, _) in _READERS.items() if knows(document))
        groups.setdefault(kind, []).append(document)
    if groups.keys() - {"notes"} and "notes" in groups:
        # In a repository, most Markdown is documentation, and no memory.
        groups["notes"] = list(filter(notes.is_marked, groups["notes"]))
    if not (names := [name for name, documents in groups.items() if documents]):
        raise ValidationError(f"{path} has no Markdown files. Name the file to import.")
    records = (record for name in names for record in _READERS[name][1](groups[name]))
    return " and ".join(names), iter([*skipped, *records])


def _files(root: Path) -> Iterator[Path]:
    for folder, inner, names in os.walk(root):
        inner[:] = sorted(
            n for n in inner if n == ".claude" or (n[0] != "." and n not in _PASSED_OVER)
        )
        for name in sorted(names):
            file = Path(folder, name)
            is_inside = file.is_file() and file.resolve().is_relative_to(root)
            if file.suffix.lower() in _MARKDOWN and name[0] != "." and is_inside:
                yield file
