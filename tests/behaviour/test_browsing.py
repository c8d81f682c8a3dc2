"""Lists, counts, the briefing and a memory's surroundings, now and at another time."""

import pytest

from memorygraph.errors import ValidationError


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


def listed(agent, **filters):
    return sorted(memory["id"] for memory in agent.data("list_memories", **filters)["memories"])


def test_words_find_paths_and_the_beginnings_of_hashes(agent):
    commit = {"kind": "commit", "name": "37042a5bca" + "0" * 30}
    agent.load(
        [
            {
                "id": "a",
                "content": "One",
                "context": {"files_involved": ["src/Pool.py", "Makefile"]},
            },
            {"id": "b", "content": "Two", "source": commit},
            {"id": "c", "content": "Three", "source": {"kind": "file", "name": "docs/adr/2.md"}},
            {"id": "d", "content": "The pool (a+b) is at Éze", "tags": ["c++", "C++"]},
        ]
    )
    expected = {
        "pool.py": ["a"],
        "src/ one": ["a"],
        "makefile": ["a"],
        "pool": ["d"],
        "37042a5": ["b"],
        "370": [],
        "docs/adr": ["c"],
        "(a+b) éze": ["d"],
        "c++": ["d"],
        "+": ["d"],
    }
    assert {words: listed(agent, words=words) for words in expected} == expected
    counts = agent.data("count_memories", words="o")
    assert (counts["total"], counts["tags"]) == (3, {"c++": 1})


def test_tasks_and_troubles_are_open_until_something_solves_them(agent):
    kinds = {"task": "task", "problem": "problem", "error": "error", "fix": "fix"}
    memories = [{"id": key, "content": key, "type": kind} for key, kind in kinds.items()]
    agent.load(memories, [("fix", "SOLVES", "error")])
    agent.tool("end_relationship", relationship_id=agent.link("fix", "ADDRESSES", "task"))
    assert listed(agent, solved=False, state="current") == ["problem", "task"]
    assert listed(agent, solved=True, words="err") == ["error"]
    assert agent.data("list_memories")["solved"] == ["error"]
    assert listed(agent, ids=["task", "fix"], solved=False) == ["task"]


def test_the_log_says_what_each_change_did(agent):
    leak, pool, twin = (agent.store(text) for text in ("Leak", "Pool", "Twin"))
    link = agent.link(pool, "SOLVES", leak)
    agent.tool("end_relationship", relationship_id=link)
    agent.data("delete_relationship", relationship_id=link)
    for edit in [
        {"pinned": True},
        {"valid_until": "now"},
        {"reopen": True},
        {"confirm": True},
        {"project": "shop"},
        {"no_project": True},
        {"tags": ["net"], "confidence": 0.5},
    ]:
        agent.tool("update_memory", memory_id=leak, **edit)
    agent.data("merge_memories", memory_id=pool, others=[twin])
    agent.data("undo")
    agent.load([{"id": key, "content": key} for key in "ab"], [("a", "CAUSES", "b")])
    agent.tool("delete_memory", memory_id="a")
    log = agent.data("list_changes")["changes"]
    assert [change["summary"] for change in reversed(log)][2:] == [
        'Stored "Twin".',
        'Made the link: "Pool" solves "Leak".',
        'Ended the link: "Pool" solves "Leak".',
        'Removed the link: "Pool" solves "Leak".',
        'Pinned "Leak".',
        'Retired "Leak".',
        'Reopened "Leak".',
        'Confirmed "Leak".',
        'Moved "Leak" to shop.',
        'Moved "Leak" to no project.',
        'Changed the tags and confidence of "Leak".',
        'Merged "Twin" into "Pool".',
        "Undid a change, and so brought back 1 memory and reverted 1 memory.",
        "Imported 2 memories, with 1 link.",
        'Deleted "a".',
    ]


def test_an_edit_of_many_reads_times_as_one_does_and_refuses_an_unknown_field(agent):
    key = agent.store("Deploy on Fridays", tags=["ops"])
    with pytest.raises(ValidationError, match="'taggs' is unknown"):
        agent.data("edit_memories", tags=["ops"], changes={"taggs": ["x"]})
    agent.data("edit_memories", tags=["ops"], changes={"valid_until": "now"})
    assert listed(agent, state="retired") == [key]
