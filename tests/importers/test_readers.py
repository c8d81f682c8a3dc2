"""Other tools' memories. The samples are invented."""

import json
import re

import pytest

from memorygraph.errors import ValidationError
from memorygraph.importers import files
from tests.repositories import repository, write
from tests.support import FIXTURES


def write_decisions(project, **options):
    def nygard(number, title, date, status):
        return (
            f"# {number}. {title}\n\nDate: {date}\n\n## Status\n\n{status}\n\n## Context\n\nWhy.\n"
        )

    def madr(title, date, status):
        return (
            f'---\nstatus: "{status}"\ndate: {date}\n---\n# {title}\n\n## Decision Outcome\n\nSo.\n'
        )

    later, earlier = "[2. Use PostgreSQL](0002-pg.md)", "[1. Use MongoDB](0001-mongo.md)"
    texts = {
        "doc/adr/0001-mongo.md": nygard(1, "Use MongoDB", "2024-01-02", f"Superceded by {later}"),
        "doc/adr/0002-pg.md": nygard(
            2, "Use PostgreSQL", "2025-02-03", f"Accepted\n\nSupersedes {earlier}"
        ),
        "doc/adr/README.md": "# Index\n",
        "docs/decisions/0001-rest.md": madr("Use REST", "2024-03-01", "superseded by ADR-0003"),
        "docs/decisions/0002-soap.md": madr("Use SOAP", "2024-04-01", "rejected"),
        "docs/decisions/0003-grpc.md": madr("Use gRPC", "2025-05-01", "accepted"),
        "docs/guide.md": "# A guide, and no memory\n",
    }
    return write(project, texts, **options)


@pytest.fixture(params=[{}, {"encoding": "utf-16", "newline": "\r\n"}], ids=["plain", "windows"])
def saved(request):
    return request.param


@pytest.fixture
def bring(agent):
    """Imports a path: as a dry run, for real, and again. Gives memories by title, links and notes."""

    def run(path):
        before = agent.everything()
        preview = files.import_file(agent, path, dry_run=True)
        assert agent.everything() == before
        report = files.import_file(agent, path)
        assert report == preview
        stored = agent.everything()
        files.import_file(agent, path)
        assert agent.everything() == stored
        titles = {memory["id"]: memory["title"] for memory in stored["memories"]}
        links = {
            (titles[k["from_memory_id"]], k["type"], titles[k["to_memory_id"]]): k["properties"]
            for k in stored["links"]
        }
        assert len(links) == len(stored["links"])
        return {m["title"]: m for m in stored["memories"]}, links, report.skipped

    return run


def test_decision_records(bring, home, saved):
    memories, links, notes = bring(write_decisions(home.project, **saved))
    assert {title: memory["type"] for title, memory in memories.items()} == {
        **dict.fromkeys(["Use MongoDB", "Use PostgreSQL", "Use REST", "Use gRPC"], "decision"),
        "Use SOAP (rejected)": "general",
    }
    assert {link: facts["valid_from"][:10] for link, facts in links.items()} == {
        ("Use PostgreSQL", "REPLACES", "Use MongoDB"): "2025-02-03",
        ("Use gRPC", "REPLACES", "Use REST"): "2025-05-01",
    }
    assert (memories["Use MongoDB"]["valid_from"][:10], notes) == ("2024-01-02", [])


def test_the_memory_servers_lines(bring, tmp_path, saved):
    def entity(name):
        return {"type": "entity", "name": name, "entityType": "service", "observations": ["Zoë's"]}

    def relation(kind, to):
        return {"type": "relation", "from": "Billing", "to": to, "relationType": kind}

    lines = [entity("Billing"), relation("depends_on", "Auth"), relation("pages", "Auth")]
    text = "\n".join(map(json.dumps, [*lines, relation("uses", "Gone"), entity("Auth")]))
    memories, links, notes = bring(
        write(tmp_path, {"memory.json": '{"type":"ent\n' + text}, **saved) / "memory.json"
    )
    assert (memories["Auth"]["content"], memories["Auth"]["tags"]) == ("- Zoë's", ["service"])
    assert {kind: facts["context"] for (_, kind, _), facts in links.items()} == {
        "DEPENDS_ON": None,
        "RELATED_TO": "pages",
    }
    assert ["line 1" in notes[0], "'Gone'" in notes[1]] == [True, True]


SERVICE = {
    "content": "Pin httpx",
    "tags": ["deps"],
    "memory_type": None,
    "created_at": 1772355600.5,
}
MEM0 = {
    "id": "7b",
    "memory": "Pin httpx",
    "categories": ["deps"],
    "created_at": "2026-03-01T09:00:00Z",
}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", json.dumps({"export_metadata": {}, "memories": [SERVICE]})),
        ("a.json", json.dumps({"results": [MEM0 | {"metadata": None, "updated_at": None}]})),
        ("a.json", json.dumps({"status": "ok", "data": {"results": [MEM0]}})),
        ("a.json", json.dumps([MEM0])),
        (
            "a.md",
            "---\nid: 7b\ncreated_at: 2026-03-01T09:00:00Z\ncategories: deps\n---\nPin httpx\n",
        ),
    ],
    ids=range(5),
)
def test_lists_of_memories(bring, tmp_path, name, text):
    ((title, memory),) = bring(write(tmp_path, {name: text}) / name)[0].items()
    assert (title, memory["tags"], memory["created_at"][:19]) == (
        "Pin httpx",
        ["deps"],
        "2026-03-01T09:00:00",
    )


def test_basic_memory_notes(bring, tmp_path, saved):
    policy = """---\ntitle: Retry: policy\ntags: http, billing\ncreated: 2026-03-01T09:00:00Z\n---
- [decision] Stop after three #limits\n- [x] A checkbox\n- depends_on [[job-queue]] (for order)
- "grew out of" [[Outage]]\n\nSee [[Nowhere]].\n```\n[[Code]]\n```\n"""
    notes = {
        "policy.md": policy,
        "a/q.md": "---\npermalink: job-queue\n---\nQ [[Outage]]",
        "Outage.md": "x" * 60_000,
    }
    memories, links, skipped = bring(write(tmp_path / "notes", notes, **saved))
    assert memories["Retry: policy"]["tags"] == ["http", "billing", "decision", "limits"]
    assert {link: facts["context"] for link, facts in links.items()} == {
        ("Retry: policy", "DEPENDS_ON", "q"): "for order",
        ("Retry: policy", "RELATED_TO", "Outage"): "grew out of",
        ("q", "RELATED_TO", "Outage"): "links_to",
        ("Outage (part 2)", "FOLLOWS", "Outage"): None,
    }
    assert skipped == ["Skipped a link of policy.md: there is no note 'Nowhere'."]


def test_agent_instructions(bring, home, saved):
    shared = "# Shop\n<!-- private -->\n## Tests\nRun make.\n```sh\n# no heading\n```\n"
    own = f"@docs/style.md\n@../secret.md\n\n{shared}"
    texts = {
        "AGENTS.md": shared,
        "CLAUDE.md": own,
        "docs/style.md": "# Style\nTabs.",
        "../secret.md": "Hush",
    }
    memories, _, notes = bring(write(home.project, texts, **saved) / "CLAUDE.md")
    assert {title: memory["content"] for title, memory in memories.items()} == {
        "Shop: Tests": "Run make.\n```sh\n# no heading\n```",
        "Style": "Tabs.",
    }
    assert "left out @../secret.md" in notes[0]
    assert bring(home.project / "AGENTS.md")[0] == memories


def test_claude_codes_auto_memory(bring, home):
    folder = home.path / ".claude/projects" / re.sub(r"\W|_", "-", str(home.project)) / "memory"
    note = (
        "---\nname: real-db\ndescription: No mocks: ever\nmetadata:\n  type: feedback\n---\nBody."
    )
    memories, *_ = bring(write(folder, {"MEMORY.md": "- [a](a.md)", "a.md": note, "b.md": "Bare"}))
    assert memories.keys() == {"real-db", "b"}
    found = memories["real-db"]
    assert (found["summary"], found["tags"]) == ("No mocks: ever", ["feedback"])
    assert found["project"] == str(home.project)


def test_claude_codes_note_about_the_user_is_personal(bring, agent, home, tmp_path):
    folder = home.path / ".claude/projects" / re.sub(r"\W|_", "-", str(home.project)) / "memory"
    note = "---\nname: {0}\ndescription: Said once\ntype: {0}\n---\nAbout the {0}."
    memories, *_ = bring(write(folder, {f"{k}.md": note.format(k) for k in ("user", "project")}))
    assert {title: m["scope"] for title, m in memories.items()} == {
        "user": "user",
        "project": "project",
    }
    assert files.export(agent, tmp_path / "team.json", "json", project_path=str(home.project)) == (
        1,
        0,
    )


def test_our_markdown_export_comes_back(bring, homes, agents, agent, tmp_path):
    source = agents(homes("source").settings())
    files.import_file(source, FIXTURES / "original/memory.db")
    files.export(source, tmp_path / "out", "markdown")
    assert bring(tmp_path / "out")[2] == []
    assert agent.everything() == source.everything()


def test_entities_in_an_array_and_an_ambiguous_date(bring, tmp_path):
    entities = json.dumps([{"type": "Entity ", "name": "Auth"}])
    write(tmp_path, {"a.json": entities, "adr/0001-a.md": "# 1. A\n\nDate: 01/02/2024\n"})
    assert bring(tmp_path / "a.json")[0].keys() == {"Auth"}
    assert "'01/02/2024' is unclear" in bring(tmp_path / "adr")[2][0]


def test_the_rules_of_each_client(bring, home, saved):
    texts = {
        ".cursor/rules/sql.mdc": "---\ndescription: SQL\nglobs: **/*.sql, db/*.{a,b}\n---\nName keys.",
        ".cursorrules": "# Cursor\nOne.",
        ".github/copilot-instructions.md": "# Copilot\nTwo.",
        ".github/instructions/go.instructions.md": "---\napplyTo: '**/*.go'\n---\n# Go\nThree.",
        ".github/PULL_REQUEST.md": "# No rule",
        ".windsurf/rules/a.md": "---\nglobs:\n  - *.ts\n---\n# Windsurf\nFour.",
        ".clinerules/a.md": "# Cline\nFive.",
        "CHANGELOG.md": "# Changes\n- [fix] One [[thing]]",
        "docs/page.md": "---\nid: page\npermalink: /page/\n---\nA page.",
    }
    memories, *_ = bring(repository(home.project, texts, **saved))
    assert {title: m["context"]["files_involved"] for title, m in memories.items()} == {
        "SQL": ["**/*.sql", "db/*.{a,b}"],
        "Go": ["**/*.go"],
        "Windsurf": ["*.ts"],
        **{title: [] for title in ("Cursor", "Copilot", "Cline")},
    }
    assert "page" in bring(home.project / "docs/page.md")[0]


def test_obsidians_properties_aliases_and_paths(bring, home, saved):
    glaze = '---\ntype:\n  - "[[Recipes]]"\nmaker: "[[The docks]]"\ncone: 6\n---\n'
    texts = {
        "Blue.md": f"{glaze}[[b/Kiln|it]] ![[a.png]] [more](a/Kiln%20log.md)",
        "Recipes.md": "",
        "Studio.md": "---\naliases: [The docks]\n---\nShared.",
        "a/Kiln.md": "---\ntitle: Gas\n---\nHot.",
        "b/Kiln.md": "---\ntitle: Electric\n---\nHot.",
        "a/Kiln log.md": "Fired.",
        "Forms/Day.md": "{{date}}",
        ".obsidian/templates.json": '{"folder": "Forms"}',
    }
    memories, links, notes = bring(repository(home.project, texts, **saved))
    assert {to: facts["context"] for (_, _, to), facts in links.items()} == {
        "Recipes": "type",
        "Studio": "maker",
        "Electric": "links_to",
        "Kiln log": "links_to",
    }
    blue = memories["Blue"]
    assert (blue["context"]["additional_metadata"]["cone"], blue["tags"]) == ("6", ["recipes"])
    assert (len(memories), notes) == (6, [])


def test_a_decision_record_that_is_also_a_note(bring, home):
    texts = {
        "decisions/ADR-001-kiln.md": "---\ntags: [gear]\n---\n# ADR-001 Kiln\n- depends_on [[Gas]]",
        "notes/Gas.md": "- causes [[ADR-001-kiln]]",
    }
    memories, links, _ = bring(repository(home.project, texts))
    assert links.keys() == {("Kiln", "DEPENDS_ON", "Gas"), ("Gas", "CAUSES", "Kiln")}
    assert "gear" in memories["Kiln"]["tags"]


def test_forks_of_the_memory_server(bring, tmp_path):
    lines = [
        {"name": "Kiln", "entityType": "tool", "observations": ["Hot"]},
        {"name": "Shed", "entity_type": "place", "observations": [{"content": "Dry"}]},
        {"from_entity": "Kiln", "to_entity": "Shed", "relationType": "requires"},
    ]
    write(tmp_path, {"a.jsonl": "\n".join(map(json.dumps, lines))})
    memories, links, _ = bring(tmp_path / "a.jsonl")
    assert (memories["Shed"]["content"], list(links)) == ("- Dry", [("Kiln", "REQUIRES", "Shed")])


def test_other_tools_folders_are_read_or_named(bring, agent, home):
    texts = {
        ".serena/memories/build.md": "# Build\n\nBuild with make kiln.\n",
        ".kiro/steering/api.md": "---\nfileMatchPattern: 'api/*.ts'\n---\n# API\n\nAnswer in JSON.\n",
        "memory-bank/progress.md": "# Progress\n\nThe door is done.\n",
        ".unheard-of/notes/a.md": "Something.\n",
        ".beads/issues.jsonl": "{}\n",
    }
    memories, *_ = bring(repository(home.project, texts))
    assert memories.keys() == {"Build", "API", "Progress"}
    assert memories["API"]["context"]["files_involved"] == ["api/*.ts"]
    (named,) = files.import_file(agent, home.project).passed_over.values()
    assert named == [".beads/issues.jsonl", ".unheard-of/notes/a.md"]


def test_the_issues_of_beads(bring, home, saved):
    issues = [
        {"id": "k-1", "title": "It flickers", "description": "Above 900.", "issue_type": "bug"},
        {"id": "k-2", "title": "Add a chart", "status": "closed", "issue_type": "feature"},
    ]
    issues[1]["dependencies"] = [{"depends_on_id": "k-1", "type": "blocks"}]
    text = "".join(json.dumps(issue) + "\n" for issue in issues)
    memories, links, _ = bring(write(home.project, {"a.jsonl": text}, **saved) / "a.jsonl")
    assert list(links) == [("Add a chart", "DEPENDS_ON", "It flickers")]
    found = {title: (m["type"], bool(m["valid_until"])) for title, m in memories.items()}
    assert found == {"It flickers": ("problem", False), "Add a chart": ("task", True)}


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.jsonl", '{"a": 1}\n{"a": 2}\n'), ("a.csv", "a,b\n1,2\n"), ("a.json", "{}")],
)
def test_a_sound_file_in_another_format_is_not_called_invalid(agent, home, name, text):
    with pytest.raises(ValidationError, match="is in no format that can be imported"):
        files.import_file(agent, write(home.project, {name: text}) / name)


def test_requests_for_comments(bring, home):
    texts = {
        "text/0007-store.md": "---\nstage: discontinued\nstart-date: 2019-02-11T00:00:00.000Z\n---\n# A store\n\n## Motivation\n\nWhy.\n",
        "text/0008-pins.md": "- Start Date: 2020-03-04\n\n# Summary\n\nPin them.\n\n# Motivation\n\nWhy.\n",
    }  # fmt: skip
    memories, *_ = bring(repository(home.project, texts) / "text")
    found = {
        t: (m["type"], m["valid_from"][:10], bool(m["valid_until"])) for t, m in memories.items()
    }
    assert found == {
        "A store (deprecated)": ("general", "2019-02-11", True),
        "0008-pins": ("decision", "2020-03-04", False),
    }


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("This record is superseded by [Snapshots][new].\n\n[new]: ./0002-new.md", ""),
        ("", "Tapes are slow. This decision\nsupersedes [the old one](0001-old.md)."),
    ],
)
def test_a_record_that_is_superseded_in_prose(bring, home, old, new):
    texts = {
        f"decisions/{name}.md": f"# {name[5:]}\n\n## Context\n\n{text}\n\n## Decision\n\nSo.\n"
        for name, text in (("0001-old", old), ("0002-new", new))
    }
    _, links, _ = bring(repository(home.project, texts))
    assert list(links) == [("new", "REPLACES", "old")]


def test_codex_keeps_the_memories_of_all_projects_in_one_file(bring, home):
    shop = repository(home.path / "shop")
    text = (
        f"# Task Group: Billing\nscope: invoices\napplies_to: cwd={shop}; reuse_rule=here\n\n"
        "## Task 1\n\n### keywords\n\n- a, b\n\n## User preferences\n\n- Amounts are in cents.\n"
    )
    folder = write(home.path / ".codex/memories", {"MEMORY.md": text, "raw_memories.md": "All."})
    memories, *_ = bring(folder)
    assert {title: m["context"]["project_path"] for title, m in memories.items()} == {
        "Billing: User preferences": str(shop)
    }


def test_a_section_that_another_file_only_begins_with_stays_its_own_files(home):
    (home.project / "CLAUDE.md").write_text("# Tests\n\nRun make.\n")
    (home.project / "AGENTS.md").write_text("# Tests\n\nRun make. Never skip lint.\n")
    read = home.json("import", ".")["read"]
    assert sorted(line["file"] for line in read) == ["AGENTS.md", "CLAUDE.md"]
