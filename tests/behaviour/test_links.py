from itertools import pairwise, permutations

import pytest

from memorygraph.models import RelationshipError, RelationshipType, ValidationError
from tests.support import numbered


@pytest.fixture
def abcd(agent):
    return [agent.store(f"Memory {letter}", title=letter) for letter in "ABCD"]


def arrows(agent):
    links = agent.everything()["links"]
    return {(k["from_memory_id"], k["type"], k["to_memory_id"]) for k in links}


def test_all_35_types(agent, abcd):
    a, b, *_ = abcd
    for kind in RelationshipType:
        agent.link(a, kind.lower(), b)
    assert arrows(agent) == {(a, kind, b) for kind in RelationshipType}
    assert len(RelationshipType) == 35


def test_passive_spellings_turn_the_link_round(agent, abcd):
    a, b, c, _ = abcd
    agent.link(a, "SOLVED_BY", b)
    agent.link(a, "superseded_by", c)
    assert arrows(agent) == {(b, "SOLVES", a), (c, "REPLACES", a)}


def test_bad_links_say_what_to_do(agent, abcd):
    with pytest.raises(ValidationError, match="Did you mean 'SOLVES'"):
        agent.link(abcd[0], "SOLVE", abcd[1])
    with pytest.raises(RelationshipError, match=r"^Relationship error: Memory not found: none"):
        agent.link(abcd[0], "SOLVES", "none")
    assert not arrows(agent)


def test_a_cycle_is_refused_and_shown(agent, abcd):
    a, b, c, d = abcd
    for source, target in pairwise(abcd):
        agent.link(source, "CAUSES", target)
    with pytest.raises(RelationshipError) as refusal:
        agent.link(d, "CAUSES", a)
    steps = [f'"{title}" ({key})' for title, key in zip("DABCD", (d, a, b, c, d), strict=True)]
    assert " -CAUSES-> ".join(steps) in refusal.value.message
    with pytest.raises(RelationshipError, match="cycle"):
        agent.link(a, "RELATED_TO", a)
    assert len(arrows(agent)) == 3


def test_what_is_no_cycle(agent, abcd):
    a, b, c, d = abcd
    agent.link(a, "SIMILAR_TO", b)
    agent.link(b, "SIMILAR_TO", a, context="In other ways too")
    agent.link(a, "CAUSES", b)
    agent.link(b, "SOLVES", a)
    agent.link(c, "BLOCKS", d, valid_from="2020-01-01", valid_until="2021-01-01")
    agent.link(d, "BLOCKS", c)
    agent.beside(allow_cycles=True).link(b, "CAUSES", a)
    assert len(arrows(agent)) == 7


def test_a_long_cycle_is_found(agent):
    ids = [f"m{n}" for n in range(120)]
    chain = [(a, "FOLLOWS", b) for a, b in pairwise(ids)]
    agent.load([{"id": key, "content": key} for key in ids], chain)
    with pytest.raises(RelationshipError, match="110 more"):
        agent.link(ids[-1], "FOLLOWS", ids[0])


def test_depth_direction_and_types(agent, abcd):
    a, b, c, d = abcd
    agent.link(a, "CAUSES", b, strength=0.9)
    agent.link(c, "SOLVES", b)
    agent.link(c, "CAUSES", d)
    assert [agent.related(a, max_depth=n) for n in (1, 2, 3)] == [[b], [b, c], [b, c, d]]
    assert agent.related(a, max_depth=3, relationship_types=["causes"]) == [b]
    assert agent.related(b) == [a, c]
    reply = agent.tool("get_related_memories", memory_id=b)
    assert reply.startswith("Found 2 related memories:")
    assert "Relationship: CAUSES (strength: 0.9)" in reply
    assert '"C" -SOLVES-> "B"' in reply
    assert agent.tool("get_related_memories", memory_id="none").startswith("No related memories")


def test_a_dense_graph_at_depth_five_lists_each_memory_once(agent):
    ids = [f"m{n:02}" for n in range(25)]
    every_pair = [(a, "RELATED_TO", b) for a, b in permutations(ids, 2)]
    agent.load([{"id": key, "content": key} for key in ids], every_pair)
    found = agent.data("get_related_memories", memory_id=ids[0], max_depth=5)
    assert sorted(near["memory"]["id"] for near in found["neighbours"]) == ids[1:]


def test_get_memory_shows_links_unless_told_not_to(agent, abcd):
    link = agent.link(abcd[0], "SOLVES", abcd[1])
    assert link in agent.tool("get_memory", memory_id=abcd[0])
    assert link not in agent.tool("get_memory", memory_id=abcd[0], include_relationships=False)


def test_search_by_context(agent, abcd):
    a, b, c, _ = abcd
    text = "Partially fixes the auth module when load is low, verified by load tests, since v2.1"
    partial = agent.link(a, "SOLVES", b, context=text, strength=0.9)
    full = agent.link(c, "SOLVES", b, context="Fully fixes it in production environment")
    bare = agent.link(a, "CAUSES", c, strength=0.1)

    def found(**filters):
        return [k["id"] for k in agent.data("search_relationships_by_context", **filters)["links"]]

    assert found() == [partial, full, bare]
    assert found(limit=1) == found(scope="partial") == found(has_evidence=True) == [partial]
    assert found(evidence=["LOAD test"]) == found(components=["auth"]) == [partial]
    assert found(temporal="2.1") == [partial]
    assert found(conditions=["production", "load is low"]) == [partial, full]
    assert found(has_evidence=False) == [full, bare]
    assert found(scope="full", has_evidence=True) == found(conditions=["conditions"]) == []
    reply = agent.tool("search_relationships_by_context", scope="full")
    assert f"1. **SOLVES**\n   - ID: {full}\n   - From: {c}\n   - To: {b}\n" in reply


def test_contextual_search_stays_near(agent):
    start, near, far, _ = (agent.store(t) for t in ("start", "cache near", "cache far", "cache"))
    agent.link(start, "CAUSES", near)
    agent.link(near, "CAUSES", far)

    def found(**arguments):
        return set(numbered(agent.tool("contextual_search", memory_id=start, **arguments)))

    assert found(query="cache") == {near, far}
    assert found(query="cache", max_depth=1) == {near}
    assert found(query="absent") == set()
