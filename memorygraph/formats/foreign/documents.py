"""A Markdown file: its front matter, its body and its sections."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from markdown_it import MarkdownIt

from memorygraph import projects
from memorygraph.errors import ValidationError
from memorygraph.formats.decoding import decode

MAX_BYTES = 10 * 2**20
MAX_FRONT_MATTER = 1_000_000

_FRONT = re.compile(r"\s*---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_PARSER = MarkdownIt("commonmark")


class Section(NamedTuple):
    """`headings` lead from the outermost to this section's own."""

    headings: tuple[str, ...]
    text: str


@dataclass
class Document:
    path: Path
    front: dict[str, Any]
    body: str
    text: str

    @classmethod
    def read(cls, path: Path) -> "Document":
        if (size := path.stat().st_size) > MAX_BYTES:
            raise ValidationError(
                f"{path} has {size:,} bytes; the limit is {MAX_BYTES:,}. Split it."
            )
        text = re.sub(r"\r\n?", "\n", decode(path.read_bytes()))
        found = _FRONT.match(text)
        front = front_matter(found[1] or "") if found else {}
        return cls(path, front, text[found.end() :] if found and front else text, text)

    def typed_front(self) -> dict[str, Any]:
        """The front matter with its numbers and truth values. In `front`, all is text."""
        found = _FRONT.match(self.text)
        return front_matter(found[1] or "", typed=True) if found else {}

    @cached_property
    def context(self) -> dict[str, Any]:
        """Its project, if it lies in a repository."""
        root = Path(projects.identify(str(self.path.parent))[-1])
        return {"project_path": str(root)} if (root / ".git").exists() else {}

    @cached_property
    def prose(self) -> str:
        """The body without code, in which nothing is a link or an import."""
        lines = self.body.split("\n")
        for token in _PARSER.parse(self.body):
            if token.type in ("fence", "code_block") and token.map:
                lines[slice(*token.map)] = [""] * (token.map[1] - token.map[0])
        return re.sub(r"`[^`\n]*`", "", "\n".join(lines))

    def sections(self) -> Iterator[Section]:
        """Split the body at its headings, leaving out block comments."""
        lines, tokens = self.body.split("\n"), _PARSER.parse(self.body)
        trail: dict[str, str] = {}
        start = 0
        for token, following in zip(tokens, [*tokens[1:], None], strict=False):
            if token.type == "html_block" and token.map and token.content.lstrip()[:4] == "<!--":
                kept = re.sub(r"<!--.*?(-->|\Z)", "", token.content, flags=re.DOTALL).strip()
                lines[slice(*token.map)] = [kept] + [""] * (token.map[1] - token.map[0] - 1)
            elif token.type == "heading_open" and token.map and following and not token.level:
                yield Section(tuple(trail.values()), "\n".join(lines[start : token.map[0]]).strip())
                trail = {tag: text for tag, text in trail.items() if tag < token.tag}
                trail[token.tag], start = following.content, token.map[1]
        yield Section(tuple(trail.values()), "\n".join(lines[start:]).strip())


def front_matter(text: str, *, typed: bool = False) -> dict[str, Any]:
    """Read YAML. People leave colons unquoted, so failing that, read `key: value` lines."""
    with suppress(yaml.YAMLError, RecursionError, ValueError):
        # A few lines of aliases can fill the memory.
        events = yaml.parse(text[:MAX_FRONT_MATTER])
        if not any(isinstance(event, yaml.AliasEvent) for event in events):
            found = yaml.load(
                text[:MAX_FRONT_MATTER], yaml.SafeLoader if typed else yaml.BaseLoader
            )
            if isinstance(found, dict):
                return {str(key).lower(): value for key, value in found.items()}
    pairs = re.findall(r"^[ \t]*([\w-]+):[ \t]+(.+)$", text, re.MULTILINE)
    return {key.lower(): value.strip().strip("\"'[]") for key, value in pairs}
