"""The types that a query file declares, and how values are checked against them."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from memorygraph.models.fields import stamp
from memorygraph.models.kinds import RelationshipType

VECTOR_SIZE = 384

_SCALARS: dict[str, type | tuple[type, ...]] = {
    "string": str,
    "int": int,
    "count": int,
    "float": (int, float),
    "bool": bool,
    "time": datetime,
    "vector": list,
    "link_type": str,
    "link_types": list,
    "cypher": str,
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
        if self.kind == "link_type":
            return str(RelationshipType(value))
        if self.kind == "link_types":
            return ":" + "|".join(map(RelationshipType, value))
        if self.kind == "time":
            return stamp(value)
        if self.kind == "vector" and len(value) != VECTOR_SIZE:
            raise CatalogueError(f"expected {VECTOR_SIZE} numbers, got {len(value)}")
        if self.kind == "float" and not math.isfinite(value):
            raise CatalogueError(f"expected a finite number, got {value}")
        return float(value) if self.kind == "float" else value


def parse_type(where: str, text: str) -> Type:
    """Read a declaration, such as `[{id: string, size: int?}]`."""
    words: list[str] = re.findall(r"\w+|\S", text)

    def skip(word: str) -> bool:
        if words[:1] != [word]:
            return False
        words.pop(0)
        return True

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
