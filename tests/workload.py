"""A seeded run of every kind of operation, whose answers can be compared between engines."""

import random
import re

from memorygraph.models import MemoryGraphError

WORDS = """cache timeout redis pool socket leak retry index query parser thread lock queue worker
deploy token cookie session migration schema getUserById ECONNRESET 用户验证 café""".split()
LINKS = ["SOLVES", "CAUSES", "REPLACES", "RELATED_TO", "FOLLOWS", "DEPRECATED_BY"]
TYPES = ["problem", "fix", "decision", "conversation", "general"]


def answers(agent, seed=0, steps=150):
    """Yield each call with its answer. Clock and ids must be fixed by the caller."""
    chance, memories, links = random.Random(seed), [], []

    def words(most):
        return " ".join(chance.choices(WORDS, k=chance.randint(1, most)))

    def day():
        return f"202{chance.randint(0, 5)}-0{chance.randint(1, 9)}-01"

    def pick(ids):
        return chance.choice(ids) if ids else "none"

    def when():
        return chance.choice([{}, {}, {"as_of": day()}, {"known_at": "2026-01-01T00:01:00Z"}])

    makers = {
        "store_memory": lambda: {
            "type": chance.choice(TYPES),
            "title": words(3),
            "content": words(40),
            "tags": words(2).split(),
            "importance": chance.random(),
            "valid_from": day(),
        },
        "create_relationship": lambda: {
            "from_memory_id": pick(memories),
            "to_memory_id": pick(memories),
            "relationship_type": chance.choice(LINKS),
            "strength": chance.random(),
            "context": f"only when {words(2)}, verified by {words(1)}",
            "valid_from": day(),
        },
        "update_memory": lambda: {"memory_id": pick(memories), "content": words(20)},
        "end_relationship": lambda: {"relationship_id": pick(links), "valid_until": day()},
        "delete_memory": lambda: {"memory_id": pick(memories)},
        "recall_memories": lambda: {"query": words(3).replace("ck", "kc"), **when()},
        "search_memories": lambda: {"query": words(2), "tags": words(3).split(), **when()},
        "get_memory": lambda: {"memory_id": pick(memories), "include_history": True, **when()},
        "get_related_memories": lambda: {"memory_id": pick(memories), "max_depth": 3, **when()},
        "search_relationships_by_context": lambda: {"conditions": [words(1)]},
        "get_recent_activity": dict,
        "get_memory_statistics": dict,
    }
    for name in chance.choices(list(makers), [9, 7, 2, 2, 1, 6, 2, 2, 2, 1, 1, 1], k=steps):
        arguments = makers[name]()
        if name in ("store_memory", "recall_memories") and agent.settings.embeddings:
            agent.embedded()
        try:
            answer = agent.text(name, arguments)
        except MemoryGraphError as error:
            answer = error.message
        memories += re.findall(r"stored successfully with ID: (\S+)", answer)
        links += re.findall(r"created successfully: (\S+)", answer)
        yield name, arguments, answer
    yield "everything", {}, agent.everything()
