"""Writes the files that are made from the code: references, the SDK's models, MCP's answers."""

import inspect
import json
import re
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path

import click

from memorygraph.catalogue.dialect_hints import DIFFERENCES
from memorygraph.interfaces import cli
from memorygraph.interfaces.http import rest as routes
from memorygraph.interfaces.mcp import quick, tools
from memorygraph.interfaces.mcp.listing import listing
from memorygraph.models import MemoryType, RelationshipType, rest
from scripts import headlines, mcp_answers
from scripts.pages import DOCS, rewrite, table


def commands(
    command: click.Command = cli.command, parent: click.Context | None = None
) -> Iterator[click.Context]:
    context = click.Context(
        command, parent, command.name, terminal_width=100, **command.context_settings
    )
    yield context
    for inner in getattr(command, "commands", {}).values():
        yield from commands(inner, context)


def files() -> dict[Path, str]:
    helps = map(_help, commands())
    views = ([v.method, f"`{v.path}`", v.summary, f"`{v.operation}`"] for v in routes.VIEWS)
    sections = {
        "cli": "\n\n".join(helps),
        "tools": "\n\n".join(map(_tool, listing("cypher"))),
        "routes": table(["Method", "Path", "Purpose", "Arguments as for"], views),
        "differences": table(
            ["Subject", "Neo4j", "LadybugDB"],
            ([d.subject, f"`{d.neo4j}`", f"`{d.ladybug}`"] for d in DIFFERENCES),
        ),
    }
    sections |= headlines.sections()
    names = ("reference/cli.md", "reference/tools.md", "guides/server.md", "guides/shell.md")
    pages = [DOCS.parent / "README.md", *(DOCS / name for name in names)]
    made = {page: rewrite(page.read_text(encoding="utf-8"), sections) for page in pages}
    _, imports, models = inspect.getsource(rest).split("\n\n", 2)
    head = '"""The wire models. `make docs` generates this file from the server\'s."""'
    imports = imports.replace("\n", "\nfrom enum import StrEnum\n", 1)
    source = "\n\n".join([head, imports, models, _enum(MemoryType), _enum(RelationshipType)])
    return made | {
        DOCS.parent / "sdk/memorygraphsdk/models.py": source,
        quick.ANSWERS: mcp_answers.recorded(),
    }


def _help(context: click.Context) -> str:
    """A command's help, without the lines that every command has, and with its filters in short."""
    text = re.sub(r"\n  -h, --help .*|Options:(?=\n  -h)", "", context.get_help())
    text = re.sub(r"\n  --json +Print the result as JSON.", "\n  --json", text)
    if not context.parent:
        # Each of the commands that it lists has a section of its own.
        text = "\n\n".join(text.split("\n\n")[:3])
    if context.command.name != "list":
        filters = r"\n  --(where-)?project NAME +Only this.*?stored before this time\."
        text = re.sub(
            filters, r"\n  --\1project, --\1type and the other filters of `list`", text, flags=re.S
        )
    return f"## {context.command_path}\n\n```text\n{text.strip()}\n```"


def _tool(tool: dict) -> str:
    profile = next(name for name, listed in tools.PROFILES.items() if tool["name"] in listed)
    schema = tool["inputSchema"]
    rows = [
        [
            f"`{name}`",
            " ".join(field.get("enum", [])) or field["type"],
            "required"
            if name in schema.get("required", [])
            else json.dumps(field.get("default", "")).strip('"'),
            field.get("description", ""),
        ]
        for name, field in schema["properties"].items()
    ]
    arguments = table(["Argument", "Type", "Default", "Meaning"], rows) if rows else "No arguments."
    return f"### {tool['name']} ({profile})\n\n{tool['description']}\n\n{arguments}"


def _enum(kind: type[StrEnum]) -> str:
    members = "".join(f'    {member.name} = "{member.value}"\n' for member in kind)
    return f'class {kind.__name__}(StrEnum):\n    """{kind.__doc__}"""\n\n{members}'


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, encoding="utf-8")
