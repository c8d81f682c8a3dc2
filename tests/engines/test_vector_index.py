"""A large store's search by meaning, through the engine's index, agrees with the exact one."""

import numpy as np
import pytest

from memorygraph.store import search
from memorygraph.store.search import Filter
from memorygraph.store.session import Session
from tests.support import NEO4J

pytestmark = pytest.mark.engines

CROWD, FEW = 1200, 12


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


@pytest.mark.parametrize("engine_name", ["falkordb", NEO4J])
def test_the_nearest_are_found_however_few_memories_pass(agent, monkeypatch):
    chance = np.random.default_rng(0)
    topics = chance.standard_normal((20, 384))
    vectors = unit(topics[np.arange(CROWD) % 20] + chance.standard_normal((CROWD, 384)))
    agent.load(
        {
            "id": f"m{n}",
            "content": "Note",
            "tags": ["tenth"] * (n % 10 == 3) + ["rare"] * (n % 100 == 7),
            "context": {"tenant_id": "small" if n < FEW else "large", "visibility": "public"},
        }
        for n in range(CROWD)
    )
    agent.kept.passages.save(
        {f"m{n}": [(0.0, vector.tolist())] for n, vector in enumerate(vectors)}, lambda _: set()
    )
    monkeypatch.setattr(search, "INDEXED_FROM", 100)
    monkeypatch.setattr(search, "MAX_REACH", 600)
    used, run = [], Session.run
    monkeypatch.setattr(Session, "run", lambda s, name, **a: used.append(name) or run(s, name, **a))
    cases = [
        (None, Filter(), range(CROWD), "indexed"),
        (["large/public"], Filter(), range(FEW, CROWD), "indexed"),
        (None, Filter(tags=["tenth"]), range(3, CROWD, 10), None),
        (None, Filter(tags=["rare"]), range(7, CROWD, 100), "among"),
        (["small/public"], Filter(), range(FEW), "among"),
    ]
    for sees, among, passing, last_query in cases:
        agreed = 0
        for query in unit(topics + chance.standard_normal((20, 384))):
            exact = sorted(passing, key=lambda n: -vectors[n] @ query)[:10]
            found = agent.kept.read(
                lambda reader: search.by_meaning(reader, query.tolist(), among, 30),
                sees,
            )
            agreed += len({f"m{n}" for n in exact} & {near.id for near in found[:10]})
        assert agreed >= 0.98 * 200, (sees, among)
        searches = [name for name in used if name.startswith("search/vectors")]
        assert not last_query or searches[-1] == f"search/vectors_{last_query}"
