"""Who may see what, through a real server."""

import json
import re

import pytest

from memorygraph.importers import files
from memorygraph.interfaces.http import original_cloud, rest
from memorygraph.interfaces.mcp import tools
from memorygraph.models import AccessError, MemoryGraphError
from memorygraph.operations.runtime.registry import all_operations
from tests.support import FIXTURES

HIDDEN = "walrus"
ROLE_FOR = {name: operation.role for name, operation in all_operations().items()}


def test_each_visibility_reaches_whom_it_should(server):
    ana = server.join("ana", teams=["pay"], projects=["shop"])
    forged = {"tenant_id": "other", "created_by": "someone"}
    ids = {
        ana.store(f"Note {name}", context={"visibility": name} | forged): name
        for name in ("private", "project", "team", "public")
    }
    for who, covers, expected in [
        (("ana",), {}, "private project team public"),
        (("bo", "acme", "admin"), {}, "project team public"),
        (("bo",), {"teams": ["ops"], "projects": ["shop"]}, "project public"),
        (("bo",), {"teams": ["pay"], "projects": ["blog"]}, "team public"),
        (("ana", "other"), {}, ""),
    ]:
        visitor = server.join(*who, **covers)
        assert {ids[key] for key in visitor.recall("note")} == set(expected.split())
        assert visitor.count() == len(expected.split())
    context = ana.memory(next(iter(ids)))["context"]
    assert (context["tenant_id"], context["created_by"]) == ("acme", "ana")
    with pytest.raises(AccessError, match="could not read this memory"):
        ana.store("Elsewhere", context={"project_path": "blog"})
    with pytest.raises(AccessError, match="needs the role writer"):
        server.join("cy", "acme", "reader").store("Refused")


def arguments(own, far, hidden, link):
    """For every operation, calls that aim at a hidden memory and a hidden link."""
    one, since = {"memory_id": hidden}, {"since": "2020-01-01"}
    asked = [{"query": query} for query in (HIDDEN, "walrsu cache", "cache note", "")]
    anything = {"type": "fix", "title": "Mine", "content": "Overwritten"}
    arrow = {"from_memory_id": own, "to_memory_id": hidden}
    change = {"deleted": [hidden], "links": [arrow | {"id": link, "type": "CAUSES"}]}
    change |= {"versions": [{"memory": anything | {"id": hidden}, "replaced_at": "2030-01-01"}]}
    change["deleted_links"] = [arrow | {"id": link, "type": "CAUSES", "to_memory_id": far}]
    records = {"memories": [anything | {"id": hidden}]}

    def captured(word):
        return {"id": hidden, "type": "general", "title": word, "content": word}

    return {
        "get_memory": [one, {"memory_id": own, "include_history": True}],
        "recall_memories": asked,
        "search_memories": [
            *(a | {"search_tolerance": "fuzzy"} for a in asked),
            {"relationship_filter": "CAUSES"},
        ],
        "contextual_search": [one | asked[2], {"memory_id": own} | asked[2]],
        "notes_on_files": [{"files": ["a.py"]}],
        "notes_on_text": [{"text": each.get("query", "")} for each in asked],
        "get_related_memories": [one, {"memory_id": own, "max_depth": 5}],
        "get_relationship": [{"relationship_id": link}],
        "get_relationship_history": [one, {"memory_id": own}],
        "search_relationships_by_context": [{}],
        "surroundings": [one, {"memory_id": own}],
        "get_recent_activity": [since | {"project": "*"}],
        "briefing": [{"project": "*"}],
        "list_rules": [{"project": "*"}],
        "what_changed": [since],
        "get_memory_statistics": [{}],
        "health": [{}],
        "export_page": [{"with_vectors": True}],
        "changes": [{"after": "0"}],
        "audit": [{"actor": "ana"}],
        "catch_up": [{}],
        "read_ledger": [{"projects": []}],
        "list_sources": [{"projects": [], "everything": True}],
        "list_commits": [{"projects": []}, {"projects": [], "keys": ["a"], "files": ["a.py"]}],
        "story_of_file": [{"files": ["a.py"]}, {"files": [], "commit_keys": ["a"]}],
        "read_sources": [{"ids": [hidden, own]}],
        "preview_import": [{"records": records}],
        "as_stored": [{"change": records}],
        "update_memory": [one | {"title": "Mine"}, {"memory_id": own, "end_relationships": [link]}],
        "end_relationship": [{"relationship_id": link}],
        "delete_memory": [one],
        "apply_change": [{"change": change}, {"change": {"settings": {"kept:audited": ""}}}],
        "create_relationship": [
            arrow | {"relationship_type": "CAUSES"},
            {"from_memory_id": far, "to_memory_id": own, "relationship_type": "CAUSES"},
            {
                "from_memory_id": far,
                "to_memory_id": own,
                "relationship_type": "SOLVES",
                "supersedes": link,
            },
        ],
        "store_memory": [
            {"content": f"{HIDDEN} cache note"},
            {"content": "x", "supersedes": hidden},
        ],
        "put_memory": [{"memory": anything | {"id": hidden}}],
        "import_records": [{"records": records}],
        "write_sources": [
            {"change": {"memories": [anything | {"id": hidden, "version": version}]}}
            for version in (0, 2)
        ],
        "follow_sources": [{"change": {"memories": [anything | {"id": hidden, "version": 0}]}}],
        "list_handoffs": [{}],
        "rules_on_command": [{"command": "npm install"}],
        "rival_rules": [{"text": "Use npm"}],
        "keep_rule": [{"memory": captured("rule")}],
        "import_conversations": [{"rules": [{"memory": captured("imported")}]}],
        "preview_conversations": [{"rules": [{"memory": captured("previewed")}]}],
        "keep_handoff": [{"memory": anything | {"id": hidden}}],
        "keep_fix": [{"error": anything | {"id": hidden}, "fix": anything}],
        "list_memories": [{"sort": "title"}, {"words": HIDDEN}, {"state": "superseded"}],
        "count_memories": [{}],
        "list_projects": [{}],
        "project_status": [{"project": "shop"}],
        "switch_project": [{"project": "shop", "off": True}],
        "review": [{"limit": 1}],
        "dismiss_finding": [{"ids": [hidden]}],
        "delete_relationship": [{"relationship_id": link}],
        "merge_memories": [{"memory_id": own, "others": [hidden]}, one | {"others": [own]}],
        "edit_memories": [{"tags": [HIDDEN], "changes": {"pinned": True}}],
        "rename_project": [{"old": "secret", "new": "mine"}],
        "delete_memories": [{"projects": ["secret"]}],
        "list_changes": [{"since": "2020-01-01", "until": "2020-01-02"}, {"memory": link}],
        "preview_undo": [{"memory": link}],
        "undo": [{"memory": link}],
    }


async def walk(visitor, own, far, hidden, link):
    """Every answer that a visitor can get, with ids and times made alike."""
    calls, said = arguments(own, far, hidden, link), []
    assert calls.keys() == {name for name, role in ROLE_FOR.items() if role != "operator"}
    for name, variants in calls.items():
        for given in variants:
            try:
                said.append([name, visitor.call(name, given)])
            except MemoryGraphError as error:
                said.append([name, error.message])
    for prefix, views in ((rest.PREFIX, rest.VIEWS), ("", original_cloud.VIEWS)):
        for view in views:
            given = calls[view.operation][0]
            path = prefix + view.path.format(memory_id=hidden, relationship_id=link)
            how = {"params": given} if view.method in ("GET", "DELETE") else {"json": given}
            response = visitor.http.request(view.method, path, **how)
            said.append([path, response.status_code, response.text])
    async with visitor.mcp() as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == list(tools.EXTENDED)
        for name in tools.EXTENDED:
            said.append([name, (await client.call_tool(name, calls[name][0])).content[0].text])
    for name in ROLE_FOR.keys() - calls.keys():
        with pytest.raises(AccessError, match="needs the role operator"):
            visitor.call(name, {})
    for name in ("stop", "hook"):
        assert visitor.http.post(f"/api/v1/operations/{name}").status_code == 404
    varying = r"\d{4}-\d\d-\d\dT[\d:.]+|[0-9a-f]{8}-[0-9a-f-]{27}|zero|one"
    return [
        sorted(re.findall(r"[\w.]+", re.sub(varying, "_", json.dumps(answer)))) for answer in said
    ]


@pytest.mark.anyio
async def test_to_an_outsider_what_is_hidden_is_as_if_it_had_never_been(server):
    """Two tenants have the same memories. In one, hidden ones lie between and around them."""
    answers = []
    for tenant in ("zero", "one"):
        bo = server.join("bo", tenant, "admin", teams=["ops"])
        own, far = (bo.store(f"cache note {n}", type="problem") for n in ("near", "far away"))
        hidden = link = "00000000-0000-4000-8000-000000000000"
        if tenant == "one":
            ana = server.join("ana", tenant)
            for who, context in [
                (server.join("bo", "rival"), {"visibility": "public"}),
                (ana, {"visibility": "team", "team_id": "pay"}),
                (ana, {"visibility": "private"}),
            ]:
                hidden = who.store(
                    f"{HIDDEN} cache note",
                    context=context | {"files_involved": ["a.py"], "project_path": "secret"},
                    tags=[HIDDEN],
                )
                who.tool("update_memory", memory_id=hidden, importance=1)
            link = ana.link(own, "CAUSES", hidden, context="only sometimes")
            for kind, target in [("CAUSES", far), ("SOLVES", own), ("REPLACES", far)]:
                ana.link(hidden, kind, target)
            before = ana.data("get_memory", memory_id=hidden, include_history=True)
        answers.append(await walk(bo, own, far, hidden, link))
    for without, beside in zip(*answers, strict=True):
        assert without == beside
    assert ana.data("get_memory", memory_id=hidden, include_history=True) == before


def test_an_import_belongs_to_its_importer_and_repeats_nothing(server):
    for visitor in (server.join("ana"), server.join("ana", "other")):
        visitor.call = lambda name, given=None, call=visitor.call: call(name, given or {})
        reports = [files.import_file(visitor, FIXTURES / "original/memory.db") for _ in range(2)]
        assert (reports[0].added_relationships, reports[1].unchanged_memories) == (26, 26)
        assert [len(records) for records in visitor.everything().values()] == [26, 0, 26]


def test_existing_memories_get_a_tenant_and_lose_it_again(server, home):
    key, ana = server.operator.store("From before"), server.join()
    before = server.operator.everything()
    command = ("migrate-to-multitenant", "--tenant-id", "acme", "--visibility", "public")
    assert "Would update 1" in home.run(*command, "--dry-run").stderr
    home.run("migrate-to-multitenant", "--tenant-id", "a/b", code=1)
    assert ana.recall("before") == []
    home.run(*command)
    assert ana.recall("before") == [key]
    home.run("migrate-to-multitenant", "--rollback")
    assert (ana.recall("before"), server.operator.everything()) == ([], before)
