"""Turns a portable statement into one that LadybugDB can type and plan well."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from memorygraph import catalogue
from memorygraph.catalogue import Type

SEPARATOR = "\x1f"
_TYPES = {
    "string": "STRING",
    "time": "STRING",
    "int": "INT64",
    "float": "DOUBLE",
    "bool": "BOOL",
    "vector": f"FLOAT[{catalogue.VECTOR_SIZE}]",
}
_EXAMPLES = {"int": 2**62, "float": 0.0, "bool": False, "vector": [0.0] * catalogue.VECTOR_SIZE}


def prepared(
    statement: str, types: Mapping[str, Type], arguments: Mapping[str, Any]
) -> tuple[str, dict[str, Any]]:
    """Tell the engine the types that it cannot infer from nulls, empty lists and plain floats."""
    values: dict[str, Any] = {}
    if arguments.get("rows") and (row := types["rows"].item) and row.fields:
        statement, row, rows = _without_blank_fields(statement, row, arguments["rows"])
        types, arguments = {**types, "rows": Type("list", item=row)}, {**arguments, "rows": rows}

    def typed(name: str) -> str:
        kind, value = types[name], arguments[name]
        if value is None:
            return f"CAST(NULL AS {_type_name(kind)})"
        if kind.item and kind.item.fields:
            # A field that is null in the first row has no type, so an example row goes first.
            values[name] = [_example(kind.item), *value]
            return f"CAST(${name} AS {_type_name(kind)})[2:]"
        if kind.item == Type("string") and len(value) > 5 and all(value):
            joined = SEPARATOR.join(value)
            if joined.count(SEPARATOR) == len(value) - 1:
                # The binding takes ten times as long to hand over a list as one string.
                values[name] = joined
                return f"string_split(${name}, '{SEPARATOR}')"
        values[name] = value
        needs_cast = kind.item or kind.kind == "vector"
        return f"CAST(${name} AS {_type_name(kind)})" if needs_cast else f"${name}"

    statement = _without_idle_filters(statement, tuple(n for n in types if arguments[n] is None))
    # A parameter after LIMIT makes the engine plan the statement again on every call.
    statement = re.sub(r"(?<=LIMIT )\$(\w+)", lambda found: f"{arguments[found[1]]:d}", statement)
    return catalogue.PARAMETER.sub(lambda found: typed(found[1]), statement), values


def _without_blank_fields(
    statement: str, row: Type, rows: list[dict[str, Any]]
) -> tuple[str, Type, list[dict[str, Any]]]:
    """Write out the fields that are null in every row, or empty. Binding them is slow."""
    kept = {}
    for name, kind in row.fields.items():
        blank = rows[0][name]
        if blank in (None, []) and all(other[name] == blank for other in rows):
            literal = f"CAST({'NULL' if blank is None else '[]'} AS {_type_name(kind)})"
            statement = re.sub(rf"\brow\.{name}\b", literal, statement)
        else:
            kept[name] = kind
    return statement, Type("map", fields=kept), [{k: other[k] for k in kept} for other in rows]


@lru_cache(maxsize=1000)
def _without_idle_filters(statement: str, nulls: tuple[str, ...]) -> str:
    """Make `($name IS NULL OR ...)` plain truth. The engine would still read what it names."""
    for name in nulls:
        while (start := statement.find(f"(${name} IS NULL OR ")) >= 0:
            end, depth = start + 1, 1
            while depth:
                depth += {"(": 1, ")": -1}.get(statement[end], 0)
                end += 1
            statement = f"{statement[:start]}true{statement[end:]}"
    return statement


def _type_name(kind: Type) -> str:
    if kind.item:
        return f"{_type_name(kind.item)}[]"
    if kind.fields:
        return f"STRUCT({', '.join(f'{k} {_type_name(t)}' for k, t in kind.fields.items())})"
    return _TYPES[kind.kind]


def _example(kind: Type) -> Any:
    if kind.item:
        return [_example(kind.item)]
    if kind.fields:
        return {name: _example(field) for name, field in kind.fields.items()}
    return _EXAMPLES.get(kind.kind, "")
