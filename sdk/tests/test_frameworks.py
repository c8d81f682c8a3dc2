"""An agent learns a fact in one run, and a new agent's prompt holds it in the next."""

import asyncio

from autogen_agentchat.agents import AssistantAgent
from autogen_core.memory import MemoryContent
from autogen_ext.models.replay import ReplayChatCompletionClient
from langchain.agents import create_agent
from langchain.agents.middleware import after_agent, dynamic_prompt
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langgraph.store.memory import InMemoryStore
from llama_index.core.agent.workflow import FunctionAgent
from llama_index.core.llms import ChatMessage
from llama_index.core.llms.mock import MockFunctionCallingLLM
from llama_index.core.memory import Memory

from memorygraphsdk.frameworks import autogen, langchain, llamaindex
from memorygraphsdk.integrations import MemoryGraphChatMemory

FACT, QUESTION = "The staging password rotates on Fridays", "When does the staging password rotate?"


def test_langchain(client):
    prompts = []

    class Model(GenericFakeChatModel):
        def _generate(self, messages, *arguments, **named):
            prompts.append(messages[0].content)
            return super()._generate(messages, *arguments, **named)

    @after_agent
    def learn(state, runtime):
        runtime.store.put(
            ("ana", "facts"), str(len(prompts)), {"text": state["messages"][0].content}
        )

    @dynamic_prompt
    def remind(request):
        found = request.runtime.store.search(("ana",), query=request.messages[-1].content)
        return f"You know: {[item.value for item in found]}"

    for said in (FACT, QUESTION):
        model, store = Model(messages=iter(["Noted"])), langchain.MemoryGraphStore(client)
        create_agent(model, middleware=[learn, remind], store=store).invoke({"messages": [said]})
    assert [FACT in prompt for prompt in prompts] == [False, True]
    assert FACT in langchain.MemoryGraphRetriever(client=client).invoke("Fridays")[0].page_content


def test_the_store_answers_as_langgraphs_own(client):
    def answers(store):
        for space, key, n in [
            ("ab", "x", 1),
            ("ab", "x", 2),
            ("ac", "y", 3),
            ("Ab", "x", 4),
            ("d", "z", 5),
        ]:
            store.put(tuple(space), key, {"n": n, "in": {"odd": bool(n % 2)}})
        store.delete(("d",), "z")
        filters = [None, {"n": {"$gt": 2}}, {"in": {"odd": False}}]
        return (
            [store.get(("a", "b"), "x").value, store.get(("d",), "z")],
            [[item.value for item in store.search(("a",), filter=wanted)] for wanted in filters],
            store.list_namespaces(suffix=("*", "b")),
            store.list_namespaces(prefix=("a",), max_depth=1),
        )

    assert answers(langchain.MemoryGraphStore(client)) == answers(InMemoryStore())


def test_llamaindex(client, access):
    prompts = []

    def reply(messages, **_):
        prompts.append(" ".join(message.content or "" for message in messages))
        return ChatMessage(role="assistant", content="Noted")

    async def converse(*turns):
        blocks = [llamaindex.MemoryGraphBlock(client=client)]
        memory = Memory.from_defaults(
            token_limit=900,
            chat_history_token_ratio=0.02,
            token_flush_size=10,
            memory_blocks=blocks,
        )
        agent = FunctionAgent(llm=MockFunctionCallingLLM(response_generator=reply), streaming=False)
        for turn in turns:
            await agent.run(turn, memory=memory)

    asyncio.run(converse(FACT, "Now something else entirely, " * 5, "And more, " * 9))
    asyncio.run(converse(QUESTION))
    assert FACT in prompts[-1]
    assert llamaindex.MemoryGraphRetriever(client).retrieve("Fridays")[0].text == FACT
    history = MemoryGraphChatMemory(**access)
    history.set([ChatMessage(role="user", content="Only this")])
    assert history.get() == [ChatMessage(role="user", content="Only this")]


def test_autogen(client):
    async def work():
        await autogen.MemoryGraphMemory(client).add(
            MemoryContent(content=FACT, mime_type="text/plain")
        )
        model, memory = (
            ReplayChatCompletionClient(["On Fridays"]),
            autogen.MemoryGraphMemory(client),
        )
        await AssistantAgent("helper", model, memory=[memory]).run(task=QUESTION)
        assert FACT in str(model.create_calls[0]["messages"])
        client.create_memory("fix", "Other", "Not AutoGen's")
        await memory.clear()
        assert [m.title for m in client.search_memories()] == ["Other"]

    asyncio.run(work())
