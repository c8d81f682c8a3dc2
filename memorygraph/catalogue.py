"""Loads the `cypher/` files and binds typed arguments to them.

A file opens with `//` comments that say what it does. Among them, `// $name: type` declares a
parameter, and lines that start with `//` and several spaces continue it. A type is `string`,
`int`, `float`, `bool`, `time`, `vector`, `[type]` or `{name: type, ...}`; a final `?` allows null.
`name.<dialect>.cypher` takes the place of `name.cypher` on that engine.
"""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from memorygraph.models.fields import stamp
from memorygraph.models.kinds import RelationshipType

_PACKAGE = Path(__file__).parent
# A wheel holds the folder inside the package; a checkout has it at the top level.
ROOT = next(f / "cypher" for f in (_PACKAGE, _PACKAGE.parent) if (f / "cypher").is_dir())

VECTOR_SIZE = 384
# No engine takes a relationship type as a parameter, so this word stands for one from our enum.
TYPE_SLOT = "__TYPE__"
PARAMETER = re.compile(r"\$(\w+)")
_WRITES = re.compile(r"\b(?:CREATE|MERGE|SET|REMOVE|DELETE|COPY|DROP|ALTER)\b")

_SCALARS: dict[str, type | tuple[type, ...]] = {
    "string": str,
    "int": int,
    "float": (int, float),
    "bool": bool,
    "time": datetime,
    "vector": list,
}


class CatalogueError(Exception):
    """A query file, or a call to one, is wrong. This is a fault in the code, not in user input."""


@dataclass(frozen=True)
class Type:
    """A declared type: a scalar's name, `list` with its item, or `map` with its fields."""

    kind: str
    nullable: bool = False
    item: "Type | None" = None
    fields: Mapping[str, "Type"] = field(default_factory=dict)

    def bind(self, value: Any) -> Any:
        """Check a value, and give it as plain data with map keys in their declared order."""
        if value is None and self.nullable:
            return None
        if type(value) is str and self.kind == "string":
            return value
        if self.item and isinstance(value, list | tuple):
            return [self.item.bind(item) for item in value]
        if self.fields and isinstance(value, Mapping) and value.keys() == self.fields.keys():
            return {name: kind.bind(value[name]) for name, kind in self.fields.items()}
        is_stray_bool = isinstance(value, bool) and self.kind != "bool"
        if is_stray_bool or not isinstance(value, _SCALARS.get(self.kind, ())):
            keys = f" with the keys {', '.join(self.fields)}" if self.fields else ""
            raise CatalogueError(f"expected {self.kind}{keys}, got {type(value).__name__}")
        return self._scalar(value)

    def _scalar(self, value: Any) -> Any:
        if self.kind == "string":
            return str(value)
        if self.kind == "time":
            return stamp(value)
        if self.kind == "vector" and len(value) != VECTOR_SIZE:
            raise CatalogueError(f"expected {VECTOR_SIZE} numbers, got {len(value)}")
        if self.kind == "float" and not math.isfinite(value):
            raise CatalogueError(f"expected a finite number, got {value}")
        return float(value) if self.kind == "float" else value


@dataclass(frozen=True, eq=False)
class Query:
    """One file of the catalogue. Its statements have no comments."""

    name: str
    source: str
    description: str
    parameters: Mapping[str, Type]
    statements: tuple[str, ...]

    @cached_property
    def writes(self) -> bool:
        """Whether it can change the database."""
        return any(map(_WRITES.search, self.statements))

    def bind(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Refuse a missing, extra or wrongly typed argument."""
        if wrong := arguments.keys() ^ self.parameters.keys():
            raise CatalogueError(f"{self.name}: missing or extra: {', '.join(sorted(wrong))}")
        bound = {}
        for name, kind in self.parameters.items():
            try:
                bound[name] = kind.bind(arguments[name])
            except CatalogueError as error:
                raise CatalogueError(f"{self.name}: ${name}: {error}") from None
        return bound

    def for_types(self, *kinds: RelationshipType) -> "Query":
        """Repeat each statement that has the type slot for these relationship types."""
        statements = [
            statement.replace(TYPE_SLOT, RelationshipType(kind))
            for statement in self.statements
            for kind in (kinds if TYPE_SLOT in statement else kinds[:1])
        ]
        return replace(self, statements=tuple(statements))


@cache
def load(dialect: str, root: Path = ROOT) -> Mapping[str, Query]:
    """Give one engine's queries by name, such as `memories/get`."""
    queries = {}
    for suffix in ("", dialect):
        for file in sorted(root.glob("*/*.cypher")):
            stem, _, file_dialect = file.stem.partition(".")
            if file_dialect == suffix:
                name = f"{file.parent.name}/{stem}"
                queries[name] = parse(name, file.read_text(encoding="utf-8-sig"))
    return queries


def parse(name: str, source: str) -> Query:
    """Read one file. It must be described, and declare exactly the parameters that it uses."""
    lines = source.splitlines()
    start = next((n for n, line in enumerate(lines) if not line.startswith("//")), len(lines))
    header = re.sub(r"\n {2,}", " ", "\n".join(line[2:] for line in lines[:start]))
    parameters: dict[str, Type] = {}
    description = []
    for line in header.splitlines():
        if not (declared := re.fullmatch(r" \$(\w+): (.*)", line)):
            description.append(line.strip())
        elif declared[1] in parameters:
            raise CatalogueError(f"{name}: ${declared[1]} is declared twice")
        else:
            parameters[declared[1]] = _parse_type(f"{name}: ${declared[1]}", declared[2])
    body = "\n".join(line for line in lines if not line.lstrip().startswith("//"))
    statements = [text.strip() for text in re.split(r";\s*$", body, flags=re.MULTILINE)]
    if not any(description) or not any(statements):
        raise CatalogueError(f"{name}: needs an opening comment and a statement")
    if wrong := set(PARAMETER.findall(body)) ^ parameters.keys():
        raise CatalogueError(f"{name}: undeclared or unused: {', '.join(sorted(wrong))}")
    return Query(name, source, " ".join(description), parameters, tuple(filter(None, statements)))


def _parse_type(where: str, text: str) -> Type:
    words: list[str] = re.findall(r"\w+|\S", text)

    def skip(word: str) -> bool:
        found = words[:1] == [word]
        del words[:found]
        return found

    def take(*allowed: str) -> str:
        if not words or (words[0] not in allowed if allowed else not words[0].isidentifier()):
            raise CatalogueError(f"{where}: cannot read the type {text!r}")
        return words.pop(0)

    def read() -> Type:
        word = take("[", "{", *_SCALARS)
        if word == "[":
            item = read()
            take("]")
            return Type("list", skip("?"), item=item)
        if word == "{":
            fields: dict[str, Type] = {}
            while not fields or take(",", "}") == ",":
                key, _ = take(), take(":")
                fields[key] = read()
            return Type("map", skip("?"), fields=fields)
        return Type(word, skip("?"))

    words.append("$")
    kind = read()
    take("$")
    return kind
