"""Tells LadybugDB the types that it cannot infer from nulls, empty lists and plain floats."""

from collections.abc import Mapping
from typing import Any

from memorygraph import catalogue
from memorygraph.catalogue import Query, Type

SEPARATOR = "\x1f"
_TYPES = {
    "string": "STRING",
    "time": "STRING",
    "int": "INT64",
    "count": "INT64",
    "float": "DOUBLE",
    "bool": "BOOL",
    "vector": f"FLOAT[{catalogue.VECTOR_SIZE}]",
}
_EXAMPLES = {"int": 2**62, "float": 0.0, "bool": False, "vector": [0.0] * catalogue.VECTOR_SIZE}


def prepared(query: Query, arguments: Mapping[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    """Give each statement of a query with the values to bind."""
    spellings: dict[str, str] = {}
    values = {}
    for name, kind in query.parameters.items():
        if name.isupper():
            continue
        value = arguments[name]
        if name == "rows" and value and kind.item and kind.item.fields:
            # Binding a field is slow, so one that is blank in every row is written out.
            blanks = _blank_fields(kind.item, value)
            spellings |= {f"row.{field}": literal for field, literal in blanks.items()}
            kept = {field: t for field, t in kind.item.fields.items() if field not in blanks}
            kind = Type("list", item=Type("map", fields=kept))
            value = [{field: row[field] for field in kept} for row in value]
        spellings[f"${name}"], values[name] = _typed(name, kind, value)
    return [
        (text, {name: values[name] for name in used if values[name] is not None})
        for text, used in catalogue.statements(query, arguments, spellings)
    ]


def _typed(name: str, kind: Type, value: Any) -> tuple[str, Any]:
    """How to write a parameter, and what to bind to it. None binds nothing."""
    if value is None:
        return f"CAST(NULL AS {_type_name(kind)})", None
    if kind.kind == "count":
        # A parameter after LIMIT makes the engine plan the statement again on every call.
        return f"{value:d}", None
    if kind.item and kind.item.fields:
        # A field that is null in the first row has no type, so an example row goes first.
        return f"CAST(${name} AS {_type_name(kind)})[2:]", [_example(kind.item), *value]
    if kind.item and kind.item.kind == "string" and len(value) > 5 and all(value):
        joined = SEPARATOR.join(value)
        if joined.count(SEPARATOR) == len(value) - 1:
            # The binding takes ten times as long to hand over a list as one string.
            return f"string_split(${name}, '{SEPARATOR}')", joined
    if kind.item or kind.kind == "vector":
        return f"CAST(${name} AS {_type_name(kind)})", value
    return f"${name}", value


def _blank_fields(row: Type, rows: list[dict[str, Any]]) -> dict[str, str]:
    """The fields that are null in every row, or empty in every row, each with its literal."""
    blanks = {}
    for name, kind in row.fields.items():
        blank = rows[0][name]
        if blank in (None, []) and all(other[name] == blank for other in rows):
            blanks[name] = f"CAST({'NULL' if blank is None else '[]'} AS {_type_name(kind)})"
    return blanks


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
