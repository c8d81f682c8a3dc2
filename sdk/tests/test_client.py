import asyncio
import inspect
from datetime import date

import httpx
import pytest
from conftest import run

import memorygraphsdk as sdk
from memorygraphsdk.integrations import (
    MemoryGraphAutoGenHistory,
    MemoryGraphCrewMemory,
    MemoryGraphMemory,
    MemoryGraphRetriever,
)


def test_memories_links_and_time(client):
    old = client.create_memory(
        "problem", "Leak", "Heap grows", context={"ticket": 7}, valid_from=date(2020, 1, 1)
    )
    fix = client.create_memory(
        sdk.MemoryType.FIX, "Pool", "Reuse sockets", ["Net"], valid_from="2020-01-01"
    )
    link = client.create_relationship(
        fix.id, old.id, sdk.RelationshipType.SOLVES, valid_from="2021-01-01"
    )
    assert (client.get_memory(old.id).context["ticket"], fix.tags) == (7, ["net"])
    assert [m.id for m in client.recall_memories("heap " * 200)] == [old.id, fix.id]
    assert client.update_memory(old.id, title="Big leak").version == 2
    client.end_relationship(link.id, "2022-01-01")
    assert client.get_related_memories(fix.id) == []
    (near,) = client.get_related_memories(fix.id, ["SOLVES"], as_of="2021-06-01")
    assert (near.memory.title, near.relationship_type, near.depth) == ("Leak", "SOLVES", 1)
    assert [m.title for m in client.get_history(old.id).versions] == ["Leak"]
    assert client.delete_memory(old.id)
    assert [m.id for m in client.search_memories()] == [fix.id]


def test_errors(client, url, monkeypatch):
    with pytest.raises(sdk.NotFoundError, match=r"Memory not found: a/\.\./b"):
        client.get_memory("a/../b")
    with pytest.raises(sdk.ValidationError, match="Did you mean"):
        client.create_memory("soluton", "T", "C")
    with pytest.raises(sdk.AuthenticationError):
        sdk.MemoryGraphClient("mg_wrong", url).search_memories()
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr("memorygraphsdk.transport.find_spec", lambda _: None)
    with pytest.raises(sdk.AuthenticationError, match="install memorygraph"):
        sdk.MemoryGraphClient()


def test_a_lost_answer_is_retried_and_written_once(client):
    losses = [httpx.ReadError("lost")] * 2

    def lose(_):
        if losses:
            raise losses.pop()

    client._transport._http.event_hooks["response"] = [lose]
    client.create_memory("conversation", "Hi", "Hi")
    assert (losses, client.search_page().total) == ([], 1)


def test_the_asynchronous_client_has_every_method(access, monkeypatch):
    monkeypatch.setattr("memorygraphsdk.client.PAGE", 2)
    for name, method in vars(sdk.MemoryGraphClient).items():
        if not name.startswith("_"):
            twin = getattr(sdk.AsyncMemoryGraphClient, name)
            assert inspect.signature(twin).parameters == inspect.signature(method).parameters

    async def work():
        async with sdk.AsyncMemoryGraphClient(**access) as client:
            made = await asyncio.gather(
                *(client.create_memory("fix", "T", f"C{n}") for n in range(5))
            )
            assert {m.id async for m in client.iter_memories()} == {m.id for m in made}

    asyncio.run(work())


def test_with_no_address_it_shares_the_local_store():
    run("store", "From the coding agent")
    with sdk.MemoryGraphClient() as client:
        assert client.recall_memories("coding agent")[0].title == "From the coding agent"
        client.create_memory("decision", "From a script", "Because")
    assert "From a script" in run("briefing")


def test_chat_history_is_complete_in_order_and_clears_only_itself(access):
    texts = [" padded\n", "", "long " * 20_000, *["again"] * 110]
    mine, other = (
        MemoryGraphAutoGenHistory(conversation_id=name, **access) for name in ("a,B", "a,b")
    )
    other.add_message("user", "Kept", {"n": 1})
    for text in texts:
        mine.add_message("Planner", text)
    assert mine.get_messages(999) == [{"role": "Planner", "content": text} for text in texts]
    mine.clear()
    assert mine.get_messages() == []
    assert other.get_messages() == [{"role": "user", "content": "Kept", "metadata": {"n": 1}}]


def test_the_first_sdks_other_classes(access):
    chat, crew = MemoryGraphMemory(**access), MemoryGraphCrewMemory(**access)
    chat.save_context({"input": "Hello"}, {"output": "Hi"})
    assert chat.load_memory_variables({}) == {"history": "Human: Hello\nAI: Hi"}
    for value in ("Lisbon", "Porto"):
        crew.save("city", value)
    assert (crew.get("city"), [hit["value"] for hit in crew.search("city")]) == ("Porto", ["Porto"])
    assert MemoryGraphRetriever(**access).retrieve_with_relationships("porto")[0]["related"] == []
    crew.reset()
    assert (crew.get("city"), len(chat.client.search_memories())) == (None, 2)
