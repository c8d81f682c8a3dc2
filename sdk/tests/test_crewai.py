from crewai import Agent, BaseLLM, Crew, Memory, Task
from crewai.memory.storage.backend import StorageBackend
from crewai.memory.types import MemoryRecord

from memorygraphsdk.frameworks.crewai import MemoryGraphStorage

FACT = "The staging password rotates on Fridays"
PROMPTS = []


class Scripted(BaseLLM):
    def call(self, messages, *_, **__):
        PROMPTS.append(str(messages))
        return "Final Answer: Noted"


def test_a_new_crew_knows_what_an_earlier_one_learned(client):
    def memory():
        storage = MemoryGraphStorage(client)
        return Memory(storage=storage, embedder=storage.embedder, llm=Scripted(model="scripted"))

    memory().remember(FACT, scope="/crew/crew", categories=["ops"], importance=0.9)
    agent = Agent(role="Helper", goal="Answer", backstory="None", llm=Scripted(model="scripted"))
    task = Task(
        description="When does the staging password rotate?", expected_output="A day", agent=agent
    )
    Crew(agents=[agent], tasks=[task], memory=memory()).kickoff()
    assert any(FACT in prompt and "You are Helper" in prompt for prompt in PROMPTS)


def test_scopes_vectors_and_reset(client):
    storage = MemoryGraphStorage(client)
    assert isinstance(storage, StorageBackend)
    places = {"/a": [1.0, 0.0], "/a/b": [0.0, 1.0], "/ab": [0.6, 0.8]}
    storage.save(
        [MemoryRecord(id=s, content=f"In {s}", scope=s, embedding=v) for s, v in places.items()]
    )
    storage.update(MemoryRecord(id="/a/b", content="Edited", scope="/a/b"))
    assert [record.content for record, _ in storage.search([0.0, 1.0], "/a")] == ["Edited", "In /a"]
    assert (storage.list_scopes(), storage.get_scope_info("/a").child_scopes) == (
        ["/a", "/ab"],
        ["/a/b"],
    )
    storage.reset("/a")
    assert [record.id for record in storage.list_records()] == ["/ab"]
