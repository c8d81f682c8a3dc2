from datetime import UTC, datetime

import pytest

from memorygraph import MemoryGraph
from memorygraph.backends.factory import BackendFactory
from memorygraph.models import (
    Memory,
    MemoryContext,
    MemoryType,
    RelationshipError,
    RelationshipProperties,
    RelationshipType,
    SearchQuery,
    ValidationError,
)
from memorygraph.sqlite_database import SQLiteMemoryDatabase

pytestmark = pytest.mark.anyio


@pytest.fixture
async def graph(home):
    async with MemoryGraph() as graph:
        yield graph


def note(title, **fields):
    return Memory(type=MemoryType.SOLUTION, title=title, content=f"About {title}", **fields)


async def test_memories(graph):
    context = MemoryContext(project_path="/srv/x", additional_metadata={"k": [1, None]})
    key = await graph.store_memory(note("pools", tags=["DB"], effectiveness=0.3, context=context))
    memory = await graph.get_memory(key)
    assert (memory.tags, memory.effectiveness, memory.context) == (["db"], 0.3, context)
    memory.content = "About sockets"
    assert await graph.update_memory(memory)
    assert [m.id for m in await graph.recall_memories("sockets")] == [key]
    assert [v.memory.content for v in await graph.get_memory_versions(key)] == ["About pools"]
    with pytest.raises(ValidationError, match="the limit is 500"):
        await graph.store_memory(note("t" * 501))
    assert await graph.store_memory(note("sockets too", id="chosen")) == "chosen"
    page = await graph.search_memories_paginated(SearchQuery(query="sockets", limit=1))
    assert (len(page.results), page.total_count, page.next_offset) == (1, 2, 1)
    assert (await graph.get_recent_activity())["total_count"] == 2
    assert (await graph.delete_memory(key), await graph.delete_memory(key)) == (True, False)
    assert (await graph.get_memory(key), await graph.update_memory(memory)) == (None, False)
    assert (await graph.get_memory_statistics())["total_memories"] == {"count": 1}


async def test_links_through_time(graph):
    a, b, c = [await graph.store_memory(note(title)) for title in "abc"]
    then = datetime(2024, 1, 1, tzinfo=UTC)
    facts = RelationshipProperties(strength=0.9, success_rate=0.5, context="only in tests")
    old = await graph.create_relationship(a, b, RelationshipType.SOLVES, facts, valid_from=then)
    since = datetime.now(UTC)
    new = await graph.create_relationship(c, b, "SOLVES")
    assert [k.id for k in await graph.search_relationships_by_context("conditional")] == [old]
    await graph.invalidate_relationship(old, invalidated_by=new)
    assert [(m.id, k.id) for m, k in await graph.get_related_memories(b)] == [(c, new)]
    ((memory, link),) = await graph.get_related_memories(b, as_of=then)
    assert (memory.id, link.properties.success_rate, link.properties.invalidated_by) == (
        a,
        0.5,
        new,
    )
    assert [k.id for k in await graph.get_relationship_history(b)] == [old, new]
    changed = {
        name: [k.id for k in links] for name, links in (await graph.what_changed(since)).items()
    }
    assert changed == {"new_relationships": [new], "invalidated_relationships": [old]}
    with pytest.raises(RelationshipError):
        await graph.invalidate_relationship("unknown")


async def test_the_originals_way_to_open_a_store_reaches_the_agents_memory(home):
    key = home.json("store", "From the terminal")["id"]
    backend = await BackendFactory.create_backend()
    assert (await SQLiteMemoryDatabase(backend).get_memory(key)).title == "From the terminal"
    await backend.disconnect()


async def test_the_class_keeps_no_secret(graph):
    key = await graph.store_memory(note("DB_PASSWORD=swordfish"))
    stored = await graph.get_memory(key)
    assert stored.title.startswith("DB_PASSWORD=")
    assert "swordfish" not in stored.model_dump_json()


async def test_tending(graph):
    a, b, c = [await graph.store_memory(note(title)) for title in ("pools", "pool", "retries")]
    (twins,) = await graph.review()
    assert {*twins.ids} == {a, b}
    await graph.dismiss_finding(twins.ids)
    assert await graph.review() == []
    assert await graph.edit_memories({"add_tags": ["db"]}, words="pool") == 2
    assert await graph.edit_memories({"add_tags": ["net"]}, words="retries") == 1
    assert await graph.undo() == []
    assert (await graph.count_memories()).tags == {"db": 2}
    assert (await graph.merge_memories(a, [b])).merged_ids == [b]
    await graph.delete_relationship(await graph.create_relationship(a, c, "CAUSES"))
    assert await graph.get_relationship_history(a) == []
    assert await graph.delete_memories(tags=["db"]) == 1
    assert [memory.id for memory in (await graph.list_memories()).memories] == [c]
    assert (await graph.list_changes(limit=1))[0].subject.title == "pools"


async def test_projects(graph):
    await graph.store_memory(note("pools", context=MemoryContext(project_path="shop")))
    assert await graph.rename_project("shop", "store") == 1
    await graph.switch_project("store", off=True)
    assert [(each.name, each.off) for each in await graph.list_projects()] == [("store", True)]


async def test_a_misspelt_filter_is_refused_and_changes_nothing(graph):
    await graph.store_memory(note("pools", tags=["keep"]))
    for call in (
        graph.delete_memories(memory_types=["solution"], tag=["junk"]),
        graph.edit_memories({"add_tag": ["x"]}, tags=["keep"]),
        graph.list_memories(tag=["junk"]),
        graph.undo(id="1234"),
    ):
        with pytest.raises(ValidationError, match="is unknown"):
            await call
    assert (await graph.count_memories()).tags == {"keep": 1}
