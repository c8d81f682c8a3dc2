"""Finds the code that a memory names, in a file of any language, by its shape and indentation."""

import hashlib
import re
from collections.abc import Iterable

MAX_SYMBOLS = 8
MAX_NAMES = 200
# A name that a file uses on more lines than this, and does not define, points to no one place.
MAX_USES = 4
SAMPLED_LINES = 12

_WORD = re.compile(r"[\w$]+")
_NAME = re.compile(r"(?<![\w$])[A-Za-z_$][\w$]{1,79}(?:(?:\.|::)[A-Za-z_$][\w$]{0,79}){0,4}")
_LOOKS_LIKE_CODE = re.compile(r"[_$.:]|[a-z][A-Z]|^[A-Z0-9]{3,}$")
_PATH = re.compile(r"(?<![\w./-])[\w.-]*(?:/[\w.-]+)+")
_QUOTED = re.compile(r"`([^`\n]{1,200})`")
_KEYWORD = "def|class|func|fn|fun|function|sub|struct|enum|trait|interface|type|module|define"
_STATEMENT = r"(?:return|if|else|while|for|switch|new|await|with|raise|assert|yield)\b"
# The first line of a function or a type: with a keyword, as in Java, or as in C.
_DECLARATION = (
    rf"\b(?:{_KEYWORD})\s+(?:\([^)]*\)\s*)?(?:self\.)?NAME(?![\w$])"
    rf"|^\s*(?!{_STATEMENT})(?:[\w<>\[\]:*&]+\s+)*[*&]*NAME\s*\([^;=]*\)[^;=()]*\{{$"
    rf"|^(?!{_STATEMENT})(?:[\w:*&]+\s+)*[*&]*NAME\s*\([^;]*$"
)
# The first line of a constant, a field or a key in a configuration file.
_ASSIGNMENT = r"""^\s*(?:\w+\s+){0,4}["']?NAME["']?\s*(?::(?!:)|=(?!=))"""
_COMMENT = re.compile(r"\s*(?:#(?!\w|\[)|//|/\*|\*(?:\s|/|$)|--\s|<!--)")
_TRAILING_COMMENT = re.compile(r"\s(?:#|//) [^'\"]*$")
# A docstring, or else a long string that is a part of a statement.
_LONG_STRING = re.compile(r'^[ \t]*r?""".*?"""|(""".*?""")', re.MULTILINE | re.DOTALL)
_IMPORT = re.compile(r"\s*(?:import|from|use|using|#include)\b")
# Formatters change quotes, commas, semicolons and round brackets, so those do not count.
_TOKEN = re.compile(r"""\w+|[^\w\s'",;()]""")


def code_lines(text: str) -> list[str]:
    """A file's lines, without blank ones, comments and docstrings."""
    lines = (line[:1000] for line in _LONG_STRING.sub(r"\1", text).splitlines())
    return [
        _TRAILING_COMMENT.sub("", line).rstrip()
        for line in lines
        if line.strip() and not _COMMENT.match(line)
    ]


def is_code(line: str) -> bool:
    """Whether a line says something to the machine: it is no comment, and more than brackets."""
    return bool(_WORD.search(line)) and not _COMMENT.match(line)


def named_in(text: str, lines: list[str]) -> list[str]:
    """List the symbols of a file that a text names.

    An ordinary word counts only if the file defines it, and the text names nothing more exactly.
    """
    present = set(_WORD.findall("\n".join(lines)))
    quoted = set(_NAME.findall(" ".join(_QUOTED.findall(text))))
    exact, plain = [], []
    text = _PATH.sub(" ", text)
    for found in _NAME.finditer(text):
        name, parts = found[0], re.split(r"\.|::", found[0])
        if parts[-1] not in present:
            continue
        if name in quoted or _LOOKS_LIKE_CODE.search(name) or text.startswith("(", found.end()):
            is_member = len(parts) > 1 and _members(parts[-2], parts[-1], lines)
            exact.append(".".join(parts[-2:]) if is_member else parts[-1])
        elif len(name) > 3:
            plain.append(name)
    names = [name for name in _distinct(exact) if _is_one_place(name, lines)]
    names = names or [name for name in _distinct(plain) if _definitions(name, lines, _DECLARATION)]
    return _innermost(names[:MAX_SYMBOLS], lines)


def digests(symbol: str, lines: list[str]) -> set[str]:
    """Digest each definition of a symbol. If the file has none, digest each line that uses it."""
    return {digest(place) for place in _places(symbol, lines)}


def line_digests(lines: list[str]) -> set[str]:
    return {digest([line]) for line in lines if re.search(r"\w", line)}


def sample(lines: list[str]) -> list[str]:
    """Digest a few lines from all over a file. They tell how much of it is left later."""
    return sorted(line_digests(lines))[:SAMPLED_LINES]


def digest(lines: list[str]) -> str:
    tokens = " ".join(_TOKEN.findall("\n".join(lines)))
    return hashlib.sha256(tokens.encode()).hexdigest()[:6]


def _distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))[:MAX_NAMES]


def _is_one_place(symbol: str, lines: list[str]) -> bool:
    return 0 < len(_places(symbol, lines)) <= MAX_USES or bool(
        _definitions(symbol, lines, _DECLARATION)
    )


def _innermost(names: list[str], lines: list[str]) -> list[str]:
    """A text that names a class and one of its methods is about the method."""
    blocks = {name: _definitions(name, lines, _DECLARATION) for name in names}

    def holds_another(name: str) -> bool:
        return any(
            other.startswith(f"{name}.") or _definitions(other, block[1:], _DECLARATION)
            for block in blocks[name]
            for other in names
            if other != name
        )

    return [name for name in names if not holds_another(name)]


def _places(symbol: str, lines: list[str]) -> list[list[str]]:
    owner, _, name = symbol.rpartition(".")
    if owner:
        return _members(owner, name, lines)
    defined = _definitions(name, lines, _DECLARATION) or _definitions(name, lines, _ASSIGNMENT)
    uses = (line for line in lines if name in line and not _IMPORT.match(line))
    return defined or [[line] for line in uses if name in _WORD.findall(line)]


def _members(owner: str, name: str, lines: list[str]) -> list[list[str]]:
    body = [line for block in _definitions(owner, lines, _DECLARATION) for line in block[1:]]
    return _definitions(name, body, _DECLARATION) or _definitions(name, body, _ASSIGNMENT)


def _definitions(name: str, lines: list[str], shape: str) -> list[list[str]]:
    starts = [at for at, line in enumerate(lines) if name in line]
    pattern = shape.replace("NAME", re.escape(name))
    return [_block(lines, at) for at in starts if re.search(pattern, lines[at])]


def _block(lines: list[str], start: int) -> list[str]:
    """A line with its decorators, what is indented below it, and the brackets around that."""
    depth, end = _indent(lines[start]), start + 1
    while end < len(lines):
        indent = _indent(lines[end])
        if indent < depth or (indent == depth and lines[end].lstrip()[0] not in "{})]"):
            break
        end += 1
    while start and lines[start - 1].lstrip().startswith("@"):
        start -= 1
    return lines[start:end]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
