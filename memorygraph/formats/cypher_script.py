"""The Cypher export: a script that cypher-shell or mgconsole loads into an empty database."""

import itertools
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from memorygraph import catalogue
from memorygraph.catalogue import Query
from memorygraph.models.records import Change
from memorygraph.store import rows

STATEMENT_CHARACTERS = 50_000
_ESCAPES = {"\\": r"\\", "'": r"\'", "\n": r"\n", "\r": r"\r", "\t": r"\t"}
# Neo4j may read \u as an escape even after a backslash, so a string is cut in two there.
_UNSAFE = re.compile(r"(?P<cut>\\(?=[uU]))|[\\'\x00-\x1f\x7f-\x9f\u2028\u2029]")


def write(pages: Iterable[Change], out: TextIO, dialect: str) -> tuple[int, int]:
    """Write one statement a line, and give the numbers of memories and of links."""
    queries = catalogue.load(dialect)
    out.writelines(f"{statement};\n" for statement in queries["migrations/0001_graph"].statements)
    memories = links = 0
    with tempfile.TemporaryFile("w+", encoding="utf-8") as later:
        for page in pages:
            out.writelines(
                _filled(queries["memories/create"], map(rows.from_memory, page.memories))
            )
            out.writelines(_filled(queries["versions/save"], map(rows.from_version, page.versions)))
            by_type = sorted(page.links, key=lambda link: link.type)
            for kind, group in itertools.groupby(by_type, key=lambda link: link.type):
                later.writelines(
                    _filled(queries["links/create"], map(rows.from_link, group), TYPE=kind)
                )
            memories, links = memories + len(page.memories), links + len(page.links)
        later.seek(0)
        shutil.copyfileobj(later, out)
    return memories, links


def literal(value: Any) -> str:
    """Write plain data as Cypher, on one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, str):
        return f"'{_UNSAFE.sub(_escaped, value)}'"
    return "null" if value is None else repr(value).lower().replace("e+", "e")


def _escaped(found: re.Match[str]) -> str:
    return r"\\' + '" if found["cut"] else _ESCAPES.get(found[0], f"\\u{ord(found[0]):04X}")


def _filled(query: Query, records: Iterable[dict[str, Any]], **slots: str) -> Iterator[str]:
    arguments = query.bind({"rows": list(records), **slots})
    (statement,) = catalogue.statements(query, arguments)
    before, _, after = " ".join(statement.text.split()).partition("$rows")
    batch: list[str] = []
    for row in arguments["rows"]:
        batch.append(literal(row))
        if sum(map(len, batch)) > STATEMENT_CHARACTERS:
            yield f"{before}[{', '.join(batch)}]{after};\n"
            batch = []
    if batch:
        yield f"{before}[{', '.join(batch)}]{after};\n"
