"""Lists, counts, the briefing and a memory's surroundings, now and at another time."""

import pytest


@pytest.fixture
def ids(agent):
    """A decision that was replaced in 2023, and a problem that was solved and retired in 2024."""
    new = agent.store("Use PostgreSQL", type="decision", valid_from="2023-01-01")
    old = agent.store("Use MongoDB", type="decision", valid_from="2021-01-01")
    period = {"valid_from": "2021-06-01", "valid_until": "2024-01-01"}
    problem = agent.store("Slow joins", type="problem", **period)
    agent.link(new, "REPLACES", old, valid_from="2023-01-01")
    agent.link(old, "CAUSES", problem, valid_from="2021-06-01")
    agent.tool("update_memory", memory_id=old, title="MongoDB, renamed")
    return {"new": new, "old": old, "problem": problem}


@pytest.mark.parametrize(
    ("as_of", "titles", "states"),
    [
        ("2020-01-01", [], {}),
        ("2022-01-01", ["Slow joins", "Use MongoDB"], {"current": 2}),
        (
            None,
            ["Use PostgreSQL", "Slow joins", "MongoDB, renamed"],
            {"current": 1, "retired": 1, "superseded": 1},
        ),
    ],
)
def test_lists_and_counts_follow_the_date(agent, ids, as_of, titles, states):
    listing = agent.data("list_memories", as_of=as_of, sort="valid_from")
    assert [memory["title"] for memory in listing["memories"]] == titles
    assert listing["total"] == len(titles)
    assert set(listing["states"].values()) == states.keys()
    assert agent.data("count_memories", as_of=as_of)["states"] == states


def test_the_briefing_follows_the_date(agent, ids):
    then = agent.data("briefing", as_of="2022-01-01")
    assert [memory["title"] for memory in then["decisions"]] == ["Use MongoDB"]
    assert (then["counts"]["decisions"], then["counts"]["problems"]) == (1, 1)


def test_an_empty_name_selects_the_memories_without_a_project(agent, ids):
    agent.load([{"id": "loose", "content": "Belongs nowhere"}])
    assert list(agent.data("list_memories", projects=[""])["states"]) == ["loose"]


def test_surroundings_follow_the_date(agent, ids):
    def nodes(**when):
        found = agent.data("surroundings", memory_id=ids["problem"], **when)["memories"]
        return [(node["title"], node["state"], node["links"]) for node in found]

    assert nodes() == [("Slow joins", "retired", 1), ("MongoDB, renamed", "superseded", 2)]
    assert nodes(as_of="2022-01-01") == [
        ("Slow joins", "current", 1),
        ("Use MongoDB", "current", 1),
    ]


def test_surroundings_list_every_link_and_describe_a_few_of_each_kind(agent):
    links = [*((f"m{n}", "SOLVES", "m0") for n in range(1, 9)), ("m0", "CAUSES", "m9")]
    agent.load([{"id": f"m{n}", "content": f"Memory {n}"} for n in range(10)], links)
    found = agent.data("surroundings", memory_id="m0", limit=2)
    assert (len(found["links"]), len(found["memories"])) == (9, 4)
    assert "m9" in {node["id"] for node in found["memories"]}
