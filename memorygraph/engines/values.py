"""How the values in a person's query result are written as JSON, the same on every engine."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

# Past this many characters in all, the remaining rows are left out.
MAX_RESULT_CHARACTERS = 32 * 2**20


def node(labels: Iterable[str], properties: Mapping[str, Any]) -> dict[str, Any]:
    return {"_label": ":".join(sorted(labels))} | _present(properties)


def relationship(kind: str, properties: Mapping[str, Any]) -> dict[str, Any]:
    return {"_type": kind} | _present(properties)


def path(nodes: Iterable[Any], relationships: Iterable[Any]) -> dict[str, Any]:
    return {"_nodes": list(nodes), "_relationships": list(relationships)}


def table(
    columns: Iterable[str], rows: Iterable[Any], max_rows: int, convert: Callable[[Any], Any]
) -> dict[str, Any]:
    """Give the fields of a `Table`. `convert` turns an engine's own classes into the above."""

    def plain(value: Any) -> Any:
        value = convert(value)
        if isinstance(value, Mapping):
            return {str(key): plain(item) for key, item in value.items()}
        if type(value) in (list, tuple):
            return [plain(item) for item in value]
        is_finite = isinstance(value, float) and math.isfinite(value)
        return value if is_finite or isinstance(value, str | int | None) else str(value)

    kept: list[Any] = []
    size = 0
    for row in rows:
        values = [plain(value) for value in row]
        size += len(repr(values))
        if len(kept) == max_rows or size > MAX_RESULT_CHARACTERS:
            return {"columns": list(columns), "rows": kept, "is_cut": True}
        kept.append(values)
    return {"columns": list(columns), "rows": kept}


def _present(properties: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in properties.items() if value is not None}
