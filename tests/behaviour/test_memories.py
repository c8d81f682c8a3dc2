import re

import pytest

from memorygraph.errors import ConfigurationError
from memorygraph.models import MemoryNotFoundError, MemoryType, RelationshipError, ValidationError
from tests.support import id_in


def test_a_memory_reads_back_with_the_original_markers(agent):
    context = {"project_path": "/srv/shop", "files_involved": ["a.py"], "git_branch": "main"}
    reply = agent.tool(
        "store_memory",
        type="solution",
        title=" Pool it ",
        content="Use a pool.",
        summary="Short",
        tags=[" Redis", "", "DB"],
        importance=0.9,
        context=context,
    )
    assert re.fullmatch(r"Memory stored successfully with ID: [0-9a-f-]{36}", reply)
    lines = agent.tool("get_memory", memory_id=id_in(reply)).splitlines()
    expected = """**Summary:** Short|**Memory: Pool it**|Type: solution|Importance: 0.9|\
Tags: redis, db|**Content:**|Use a pool.|**Context:**|Project: /srv/shop|Files: a.py|Branch: main"""
    assert [line for line in lines if line in expected.split("|")] == expected.split("|")


def test_every_type_and_its_spellings(agent):
    spellings = {kind.value: kind.value for kind in MemoryType}
    spellings |= dict.fromkeys(("CodePattern", "pattern", "code-pattern"), "code_pattern")
    for spelling, kind in spellings.items():
        assert agent.memory(agent.store(f"As {spelling}", memory_type=spelling))["type"] == kind
    untyped = agent.memory(agent.store("# First line\nSecond line"))
    assert (untyped["type"], untyped["title"]) == ("general", "First line")


@pytest.mark.parametrize(
    "text",
    [
        '{"a": 1}',
        "[1,  2]",
        "'); MATCH (n) DETACH DELETE n; //",
        'back\\slash \\n \\u0041 "quoted" `tick` $ids __TYPE__',
        "line one\r\n\tline two\x1b[31m\x7f\u2028end",
        "Zoë 修复 🧠 עברית",
        "null",
        "2026-03-01T09:30:00Z",
        "x" * 50_000,
    ],
    ids=range(9),
)
def test_text_comes_back_exactly(agent, text):
    memory = agent.memory(agent.store(text, title=text[:500], summary=text[:500], tags=[text[:9]]))
    assert (memory["content"], memory["title"], memory["summary"]) == (text, text[:500], text[:500])
    assert memory["tags"] == [text[:9].lower().strip()]


def test_loosely_typed_arguments_are_understood(agent):
    first = agent.store("one thing", tags='["a","b"]', summary=None, importance="0.7")
    second = agent.store("another thing", tags="a,b", context='{"languages": "go"}')
    assert agent.memory(first)["tags"] == agent.memory(second)["tags"] == ["a", "b"]
    assert agent.memory(first)["importance"] == 0.7
    assert agent.memory(second)["context"]["languages"] == ["go"]
    assert len(agent.recall("thing", limit="1")) == len(agent.recall("thing", limit=1.0)) == 1
    reply = agent.tool("recall_memories", query="thing", limt=1)
    assert "Ignored unknown argument 'limt'. Did you mean 'limit'?" in reply


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"title": "t" * 501}, "title: has 501 characters; the limit is 500"),
        ({"content": " \n"}, "content: is blank"),
        ({"content": ""}, "content: is blank"),
        ({"content": "c" * 50_001}, "has 50,001 characters; the limit is 50,000"),
        ({"summary": "s" * 501}, "summary: has 501 characters"),
        ({"tags": [str(n) for n in range(51)]}, "has 51 tags; the limit is 50"),
        ({"importance": 1.5}, "less than or equal to 1"),
        ({"importance": float("nan")}, "Use a finite number"),
        ({"content": "a\0b"}, r"U\+0000 at offset 1"),
        ({"title": "a\ud800"}, r"U\+D800"),
    ],
)
def test_store_and_update_refuse_alike_and_change_nothing(agent, fields, complaint):
    key = agent.store("Stays as it is")
    before = agent.everything()
    with pytest.raises(ValidationError, match=f"^Validation error: .*{complaint}"):
        agent.tool("store_memory", **{"content": "fine"} | fields)
    with pytest.raises(ValidationError, match=f"^Validation error: .*{complaint}"):
        agent.tool("update_memory", memory_id=key, **fields)
    assert agent.everything() == before


def test_a_wrong_type_names_the_nearest(agent):
    with pytest.raises(ValidationError, match="Did you mean 'solution'"):
        agent.store("text", type="soluton")


@pytest.mark.parametrize(
    "date", ["soon", "2026-13-01", "0000-01-01", "0001-01-01T00:00+14:00", 1e99]
)
def test_absurd_dates_are_refused(agent, date):
    with pytest.raises(ValidationError, match="is not a date that can be stored"):
        agent.store("text", valid_from=date)


def test_the_most_distant_dates_work(agent):
    ancient = agent.store("ancient scroll", valid_from="0001-01-03T00:00:00Z")
    future = agent.store("future scroll", valid_from="9999-12-30T00:00:00Z")
    assert agent.recall("scroll", as_of="0001-01-04T00:00:00Z") == [ancient]
    assert set(agent.recall("scroll in May", as_of="9999-12-31T00:00:00Z")) == {ancient, future}


def test_an_update_changes_only_its_fields_and_the_index(agent):
    key = agent.store("Runs on heroku", title="Hosting", tags=["ops"], summary="Old")
    reply = agent.tool("update_memory", memory_id=key, content="Runs on fly", tags=[" NEW "])
    assert reply.splitlines()[0] == f"Memory updated successfully: {key}"
    memory = agent.memory(key)
    assert (memory["title"], memory["summary"], memory["tags"]) == ("Hosting", None, ["new"])
    assert (agent.recall("fly"), agent.recall("heroku")) == ([key], [])
    agent.tool("update_memory", memory_id=key, summary="New")
    agent.tool("update_memory", memory_id=key, summary="", tags=[])
    assert (agent.memory(key)["summary"], agent.memory(key)["tags"]) == (None, [])
    assert "Nothing differed" in agent.tool("update_memory", memory_id=key, title="Hosting")
    assert agent.memory(key)["version"] == 4


def test_deleting_takes_versions_links_and_words_along(agent):
    doomed, other = agent.store("zebra crossing"), agent.store("other")
    agent.link(doomed, "CAUSES", other)
    agent.link(other, "SOLVES", doomed)
    agent.tool("update_memory", memory_id=doomed, content="zebra stripes")
    assert agent.tool("delete_memory", memory_id=doomed) == f"Memory deleted successfully: {doomed}"
    left = agent.everything()
    assert ([m["id"] for m in left["memories"]], left["links"]) == ([other], [])
    assert agent.kept.read(lambda view: view.versions([doomed])) == []
    assert agent.search("zebr", search_tolerance="fuzzy") == agent.recall("zebra") == []
    for operation in ("get_memory", "update_memory", "delete_memory"):
        with pytest.raises(MemoryNotFoundError, match=f"Memory not found: {doomed}"):
            agent.tool(operation, memory_id=doomed)


def test_saving_twice_keeps_one_copy_with_its_links(agent):
    problem = agent.store("It leaks", type="problem")
    fix = {"content": "Close it", "type": "fix", "links": [{"type": "SOLVES", "to": problem}]}
    first, again = agent.tool("store_memory", **fix), agent.tool("store_memory", **fix)
    assert id_in(first) == id_in(again)
    assert "already stored" in again
    assert (agent.count(), len(agent.everything()["links"])) == (2, 1)


def test_what_differs_in_any_field_or_project_is_no_copy(agent):
    variants = [{}, {"importance": 0.9}, {"type": "fix"}, {"context": {"project_path": "/other"}}]
    variants += [{"type": "conversation"}] * 2
    assert len({agent.store("The same words", **fields) for fields in variants}) == 6


def test_saying_again_what_was_replaced_is_news(agent):
    first = agent.store("Port is 8080")
    second = agent.store("Port is 9090", supersedes=first)
    third = agent.store("Port is 8080", supersedes=second)
    assert agent.recall("port") == [third, second, first]


def test_a_store_with_links_is_all_or_nothing(agent):
    problem = agent.store("It leaks")
    before = agent.everything()
    with pytest.raises(RelationshipError, match="Memory not found: nowhere"):
        agent.store("Fix", links=[{"type": "SOLVES", "to": to} for to in (problem, "nowhere")])
    assert agent.everything() == before


def test_a_retried_request_writes_once(agent):
    turn = {"type": "conversation", "content": "Hello"}
    assert agent.raw("store_memory", turn, "same") == agent.raw("store_memory", turn, "same")
    agent.restart()
    agent.raw("store_memory", turn, "same")
    assert agent.count() == 1


def test_statistics(agent):
    assert "Total Memories: 0" in agent.tool("get_memory_statistics")
    agent.link(agent.store("a", type="fix", importance=1), "SOLVES", agent.store("b", type="error"))
    lines = agent.tool("get_memory_statistics").splitlines()
    expected = {"Total Memories: 2", "- fix: 1", "- error: 1", "Total Relationships: 1"}
    assert expected | {"Average Importance: 0.75", "Average Confidence: 0.80"} <= set(lines)


@pytest.mark.parametrize(
    ("content", "title"),
    [("Use C#", "Use C#"), ("## Use List<T>\nMore", "Use List<T>"), ("> **Use tabs**", "Use tabs")],
)
def test_a_title_is_the_first_line_without_its_markup(agent, content, title):
    assert agent.memory(agent.store(content))["title"] == title


def test_a_process_whose_messages_no_longer_fit_is_told_to_restart(agent):
    # The team server of an earlier release sends a project as a list of names.
    who = {"tenant": "acme", "user": "ana", "role": "writer"}
    with pytest.raises(ConfigurationError, match="Restart it"):
        agent.raw("store_memory", {"content": "One"}, identity=who, project=["shop", "/shop"])
    assert agent.count() == 0


def test_what_still_waits_for_the_index_is_a_twin_and_is_found_after_a_restart(agent):
    key = agent.store("The pool of connections hangs after a failover")
    assert agent.store("The pool of connections hangs after a failover") == key
    again = agent.data("store_memory", content="After a failover the connection pool hangs again")
    assert [near["id"] for near in again["similar"]] == [key]
    agent.restart()
    assert set(agent.recall("failover")) == {key, again["id"]}
