from datetime import UTC, datetime

import pytest

from memorygraph.models import MemoryNotFoundError, RelationshipError, ValidationError


def moment(agent):
    return agent.kept.now().isoformat()


@pytest.fixture
def abc(agent):
    return [agent.store(f"Memory {letter}", valid_from="2020-01-01") for letter in "ABC"]


def test_a_link_holds_from_its_start_up_to_its_end(agent, abc):
    a, b, _ = abc
    agent.link(a, "REQUIRES", b, valid_from="2021-01-01", valid_until="2022-01-01")
    agent.link(a, "REQUIRES", b, valid_from="2023-01-01", valid_until="2024-01-01")
    holds = {
        "2020-12-31T23:59:59.999999Z": False,
        "2021-01-01T00:00:00Z": True,
        "2021-01-01T09:00:00+09:00": True,
        "2021-01-01T08:59:59+09:00": False,
        "2022-01-01": False,
        "2023-06-01": True,
        None: False,
    }
    assert {time: agent.related(a, as_of=time) == [b] for time in holds} == holds


def test_every_hop_passes_the_filter(agent, abc):
    a, b, c = abc
    agent.link(a, "CAUSES", b, valid_from="2021-01-01", valid_until="2022-01-01")
    agent.link(b, "CAUSES", c, valid_from="2021-06-01")
    reached = [agent.related(a, max_depth=2, as_of=t) for t in ("2021-02-01", "2021-07-01", None)]
    assert reached == [[b], [b, c], []]


def test_back_dating_shows_under_as_of_and_not_under_known_at(agent, abc):
    a, b, _ = abc
    before = moment(agent)
    agent.link(a, "CAUSES", b, valid_from="2021-01-01")
    assert agent.related(a, as_of=before) == [b]
    assert agent.related(a, known_at=before) == []


def test_an_end_is_known_only_once_it_is_recorded(agent, abc):
    a, b, _ = abc
    link = agent.link(a, "CAUSES", b, valid_from="2021-01-01")
    before = moment(agent)
    agent.tool("update_memory", memory_id=a, end_relationships=[link], valid_until="2022-01-01")
    assert agent.related(a, as_of="2023-01-01") == agent.related(a) == []
    assert agent.related(a, as_of="2023-01-01", known_at=before) == [b]
    (as_known,) = agent.data("get_memory", memory_id=a, known_at=before)["links"]
    assert as_known["properties"]["valid_until"] is None
    assert link in agent.tool("get_memory", memory_id=a, include_history=True)
    assert link not in agent.tool("get_memory", memory_id=a)


def test_history_is_not_rewritten(agent, abc):
    a, b, c = abc
    link = agent.link(a, "CAUSES", b, valid_from="2021-01-01")
    with pytest.raises(ValidationError, match="before it began"):
        agent.data("end_relationship", relationship_id=link, valid_until="2020-01-01")
    with pytest.raises(RelationshipError, match="has no relationship"):
        agent.tool("update_memory", memory_id=c, end_relationships=[link], title="Not applied")
    with pytest.raises(ValidationError, match="must be after"):
        agent.link(a, "CAUSES", c, valid_from="2022-01-01", valid_until="2021-01-01")
    agent.data("end_relationship", relationship_id=link, valid_until="2022-01-01")
    assert not agent.data("end_relationship", relationship_id=link)["changed"]
    with pytest.raises(RelationshipError, match="already ended"):
        agent.data("end_relationship", relationship_id=link, valid_until="2023-01-01")
    assert agent.memory(c)["version"] == 1


def test_a_link_that_supersedes_another_ends_it(agent, abc):
    a, b, c = abc
    old = agent.link(b, "SOLVES", a, valid_from="2021-01-01")
    new = agent.link(c, "SOLVES", a, valid_from="2022-01-01", supersedes=old)
    history = agent.data("get_relationship_history", memory_id=a)["links"]
    assert [link["id"] for link in history] == [old, new]
    assert history[0]["properties"]["invalidated_by"] == new
    assert history[0]["properties"]["valid_until"] == "2022-01-01T00:00:00.000000+00:00"
    assert (agent.related(a), agent.related(a, as_of="2021-06-01")) == ([c], [b])


def test_a_memory_reads_as_it_did(agent):
    before_it = moment(agent)
    key = agent.store("Port is 8080", title="First", valid_from="2020-01-01")
    first = moment(agent)
    agent.tool("update_memory", memory_id=key, content="Port is 9090", title="Second")
    second = moment(agent)
    agent.tool("update_memory", memory_id=key, title="Third")
    titles = [agent.memory(key, as_of=t)["title"] for t in ("2021-01-01", first, second, None)]
    assert titles == ["First", "First", "Second", "Third"]
    assert "Port is 8080" in agent.tool("recall_memories", query="port", known_at=first)
    assert "Port is 8080" in agent.tool("search_memories", query="port", as_of=first)
    history = agent.data("get_memory", memory_id=key, include_history=True)["versions"]
    assert [version["memory"]["title"] for version in history] == ["First", "Second"]
    for when in ({"known_at": before_it}, {"as_of": "2019-01-01"}):
        assert agent.recall("port", **when) == agent.search("port", **when) == []
        with pytest.raises(MemoryNotFoundError):
            agent.memory(key, **when)


def test_replaced_advice_stood_until_it_was_replaced(agent):
    old = agent.store("Deploy with heroku", valid_from="2020-01-01")
    new = agent.store("Deploy with fly", valid_from="2024-01-01", supersedes=old)
    assert agent.recall("deploy") == [new, old]
    then = agent.tool("recall_memories", query="deploy", as_of="2022-01-01")
    assert old in then
    assert new not in then
    assert "Superseded" not in then


def test_what_changed(agent, abc):
    a, b, c = abc
    old = agent.link(a, "CAUSES", b)
    since = moment(agent)
    new = agent.link(a, "CAUSES", c, supersedes=old)
    changed = agent.data("what_changed", since=since)
    assert [link["id"] for link in changed["new_relationships"]] == [new]
    assert [link["id"] for link in changed["invalidated_relationships"]] == [old]


def test_a_clock_set_back_keeps_the_order_of_events(agent, monkeypatch):
    key = agent.store("First text")
    monkeypatch.setattr("memorygraph.models.fields.now", lambda: datetime(2001, 1, 1, tzinfo=UTC))
    agent.restart()
    other = agent.store("Another")
    agent.link(key, "CAUSES", other)
    agent.tool("update_memory", memory_id=key, content="Second text")
    assert agent.memory(key)["updated_at"] > agent.memory(key)["created_at"]
    assert agent.related(key) == [other]
