"""Describes the tools as `tools/list` does, with schemas that every client accepts."""

from typing import Any

from memorygraph.interfaces.mcp.tools import PROFILES, Tool

_KEPT = ("type", "enum", "minimum", "maximum", "default", "description")


def listing(profile: str) -> list[dict[str, Any]]:
    """Describe a profile's tools as `tools/list` does."""
    return [
        {
            "name": name,
            "description": tool.description,
            "inputSchema": _schema(tool),
            "annotations": {"readOnlyHint": tool.effect == "reads", "openWorldHint": False}
            | ({} if tool.effect == "reads" else {"destructiveHint": tool.effect == "destroys"}),
        }
        for name, tool in PROFILES[profile].items()
    ]


def _schema(tool: Tool) -> dict[str, Any]:
    schema = tool.request.model_json_schema()
    schema.pop("description", None)
    schema["properties"] = {k: v for k, v in schema["properties"].items() if k not in tool.unlisted}
    return _flat(schema, schema.get("$defs", {}))


def _flat(
    node: dict[str, Any], definitions: dict[str, Any], *, in_list: bool = False
) -> dict[str, Any]:
    """Inline references and drop null alternatives, both of which some clients refuse."""
    node = {**next((a for a in node.get("anyOf", []) if a.get("type") != "null"), {}), **node}
    if "$ref" in node:
        target = definitions[node["$ref"].rpartition("/")[2]]
        node = {**target, "description": None, **node}
        # A context is described in words, and a list of types points to the one full enum.
        dropped = ("enum",) if in_list else ("properties", "required")
        node = {key: value for key, value in node.items() if key not in dropped}
    flat = {key: node[key] for key in _KEPT if node.get(key) not in (None, "", [])}
    if flat.get("maximum", 0) > 2**31:
        del flat["maximum"]
    if "items" in node:
        flat["items"] = _flat(node["items"], definitions, in_list=True)
    if "properties" in node:
        flat["properties"] = {k: _flat(v, definitions) for k, v in node["properties"].items()}
    if "required" in node:
        flat["required"] = node["required"]
    return flat
