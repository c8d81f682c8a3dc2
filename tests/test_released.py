"""What a release has promised stays: its stores open whole, and its interface keeps its parts."""

import inspect
import json
import tarfile

from memorygraph import MemoryGraph, models
from memorygraph.backup import repairing
from memorygraph.importers import files
from memorygraph.importers.commits.importing import CommitOptions
from memorygraph.interfaces.http import original_cloud, rest
from memorygraph.interfaces.mcp.listing import listing
from scripts import generate
from tests.support import FIXTURES, ROOT, has_all

SHOP = "example.invalid/team/shop"


def interface():
    """One line for each thing that a program may rely on."""
    for tool in listing("cypher"):
        schema = tool["inputSchema"]
        yield f"tool {tool['name']} requires {schema.get('required', [])}"
        for name, field in schema["properties"].items():
            yield f"tool {tool['name']} {name}: {field['type']} = {field.get('default')}"
            yield from (
                f"tool {tool['name']} {name} takes {value}" for value in field.get("enum", [])
            )
    for context in generate.commands():
        flags = [
            flag
            for option in context.command.params
            for flag in option.opts + option.secondary_opts
        ]
        yield from (f"command {context.command_path} {flag}".strip() for flag in ["", *flags])
    yield from (f"route {v.method} {rest.PREFIX}{v.path}" for v in rest.VIEWS)
    yield from (f"route {v.method} {v.path}" for v in original_cloud.VIEWS)
    for name in models.__all__:
        fields = getattr(getattr(models, name), "model_fields", {})
        yield from (f"python models.{name} {field}".strip() for field in ["", *fields])
    for name, method in inspect.getmembers(MemoryGraph):
        if not name.startswith("_"):
            for place, parameter in enumerate(inspect.signature(method).parameters.values()):
                where = "by name" if parameter.kind is parameter.KEYWORD_ONLY else place
                yield f"python MemoryGraph.{name} {where} {parameter.name}"


def test_the_interface_is_the_pinned_one():
    """Add new lines to the file. Taking one out breaks programs."""
    assert set(interface()) == set((FIXTURES / "interface.txt").read_text().splitlines())


def unpack(home, name):
    """Put a release's store in the home folder, and give the records that it must hold."""
    with tarfile.open(FIXTURES / f"{name}.tar.xz") as archive:
        archive.extractall(home.path, filter="data")
    return json.loads((home.path / "expected.json").read_text())


def test_a_store_of_the_first_format_opens_whole_and_so_does_its_safety_copy(home, agents):
    expected = unpack(home, "format-1")
    agent = agents(home.settings())
    for _ in ("from its file", "from its safety copy"):
        assert has_all(agent.everything(), expected)
        assert agent.recall("nightly warehouse csv")[0] == "legacy-csv-import"
        assert [key["user"] for key in agent.data("list_keys")["keys"]] == ["ana"]
        agent.restart(lambda: repairing.repair(agent.settings, lambda _: None))


def test_a_store_of_release_1_1_keeps_its_sources_its_settings_and_its_log(home, agents):
    expected = unpack(home, "format-1.1")
    agent = agents(home.settings())
    for _ in ("from its file", "from its safety copy"):
        assert has_all(agent.everything(), expected)
        assert "Keep commit messages short" in agent.tool("briefing")
        assert len(agent.data("list_commits", projects=[SHOP])["commits"]) == 2
        assert agent.data("project_status", project=SHOP)["off"]
        (deleted,) = agent.data("preview_undo")["brought_back"]
        assert deleted["title"] == "Invoices round half up"
        agent.restart(lambda: repairing.repair(agent.settings, lambda _: None))


def test_a_store_of_release_1_2_keeps_its_rules_its_ledgers_and_its_shared_folder(home, agents):
    expected, shop = unpack(home, "format-1.2"), home.path / "shop"
    agent = agents(home.settings())
    for _ in ("from its file", "from its safety copy"):
        assert has_all(agent.everything(), expected)
        window = agent.beside(shop)
        assert "Only the pipeline" in window.tool("rules_on_command", command="make deploy")
        (deleted,) = window.data("preview_undo")["brought_back"]
        assert deleted["title"] == "Invoices round half up"
        agent.restart(lambda: repairing.repair(agent.settings, lambda _: None))
    # A commit and a section of AGENTS.md were deleted, and must stay so.
    window = agent.beside(shop)
    files.import_history(window, shop, CommitOptions())
    files.import_file(window, shop)
    assert has_all(agent.everything(), expected)


def test_generated_files_are_fresh():
    stale = [p.relative_to(ROOT) for p, text in generate.files().items() if p.read_text() != text]
    assert stale == [], "Run `make docs`."
