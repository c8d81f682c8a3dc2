"""Taking changes back."""

import itertools

import pytest

from memorygraph.backup import repairing
from memorygraph.errors import NotFoundError
from memorygraph.importers import files
from tests.importers.test_readers import write_decisions


def state(agent):
    """All records, but for how often each memory has been edited."""
    found = agent.everything()
    return (
        [m | {"version": 0, "updated_at": None} for m in found["memories"]],
        sorted(found["links"], key=lambda link: link["id"]),
    )


def test_the_log_says_what_an_edit_changed_and_where_a_link_begins(agent):
    cache, pool = agent.store("Cache for a minute", title="Cache"), agent.store("Pool")
    agent.tool("update_memory", memory_id=cache, content="Cache for an hour")
    agent.tool("update_memory", memory_id=cache, pinned=True)
    agent.link(pool, "DEPENDS_ON", cache)
    assert [
        (c["subject"]["title"], c["fields"]) for c in agent.data("list_changes")["changes"]
    ] == [
        ("Pool", []),
        ("Cache", ["pinned"]),
        ("Cache", ["content"]),
        ("Pool", []),
        ("Cache", []),
    ]

    agent.data("merge_memories", memory_id=cache, others=[pool])
    history = agent.tool("get_memory", memory_id=cache, include_history=True)
    assert history.count("(merged in)") == history.count("(merged in) Pool") == 1


def test_each_undo_goes_one_change_further_back(agent):
    states = [state(agent)]

    def then(result):
        states.append(state(agent))
        return result

    old = then(agent.store("Old", summary="Short", tags="a"))
    new = then(agent.store("New", supersedes=old))
    then(agent.tool("update_memory", memory_id=old, content="Older", tags="b"))
    link = then(agent.link(new, "CAUSES", old))
    then(agent.data("end_relationship", relationship_id=link))
    then(agent.tool("update_memory", memory_id=new, valid_until="now"))
    then(agent.data("rename_project", old=agent.project_of().name, new="shop"))
    for expected in reversed(states[:-1]):
        assert agent.data("undo")["conflicts"] == []
        assert state(agent) == expected
        agent.begin_conversation()
    with pytest.raises(NotFoundError, match="no such change to undo"):
        agent.data("undo")


def test_a_delete_a_merge_and_an_unlink_come_back_whole(agent):
    a, b, c = (agent.store(name, tags=name) for name in "ABC")
    agent.tool("update_memory", memory_id=b, title="Bee")
    link = agent.link(a, "CAUSES", b)
    agent.link(b, "SOLVES", c)
    before, versions = state(agent), agent.everything()["versions"]
    for operation, arguments in {
        "delete_relationship": {"relationship_id": link},
        "merge_memories": {"memory_id": a, "others": [b]},
        "delete_memory": {"memory_id": c},
    }.items():
        agent.call(operation, arguments)
        changed, preview = state(agent), agent.data("preview_undo")
        assert state(agent) == changed
        # The answer of a write is kept, and so has no sentence that a purge would miss.
        preview["changes"][0]["summary"] = ""
        assert agent.data("undo") == preview
        assert (preview["conflicts"], state(agent)) == ([], before)
        assert versions[0] in agent.everything()["versions"]


def test_one_conversation_is_undone_and_what_others_did_later_stays(agent):
    keys = [agent.store(f"Note {n}") for n in range(40)]
    careless = agent.beside()
    for key in keys:
        careless.tool("update_memory", memory_id=key, content="Overwritten")
    junk, linked = careless.store("Junk"), careless.store("Useful")
    agent.tool("update_memory", memory_id=keys[0], tags="later")
    agent.tool("update_memory", memory_id=keys[1], content="Mended by hand")
    agent.link(linked, "CAUSES", keys[2])
    done = agent.data("undo", conversation=careless.caller["conversation"][:8])
    assert (len(done["reverted"]), [m["id"] for m in done["removed"]]) == (39, [junk])
    assert "was linked later" in done["conflicts"][0]
    assert "content changed later" in done["conflicts"][1]
    assert [(m["content"], m["tags"]) for m in map(agent.memory, keys[:3])] == [
        ("Note 0", ["later"]),
        ("Mended by hand", []),
        ("Note 2", []),
    ]


def test_an_import_is_one_change_and_is_undone_in_parts(agent, monkeypatch):
    monkeypatch.setattr("memorygraph.operations.undo.PART", 1)
    agent.store("Mine")
    before, source = state(agent), {"kind": "commit", "name": "abc"}
    agent.load([{"id": "a", "content": "A", "source": source}])
    agent.load([{"id": "b", "content": "B", "source": source}], [("a", "CAUSES", "b")])
    (change,) = agent.data("list_changes", source="commit")["changes"]
    assert (change["operation"], change["stored"], change["links"]) == ("import_records", 2, 1)
    assert [agent.data("undo")["is_finished"] for _ in range(2)] == [False, True]
    assert state(agent) == before


def test_imported_files_are_undone_and_can_be_imported_again(agent, home):
    write_decisions(home.project)
    added = files.import_file(agent, home.project).added_memories
    assert agent.count() == added > 0
    assert (agent.data("undo")["conflicts"], agent.count()) == ([], 0)
    assert files.import_file(agent, home.project).added_memories == added


def test_a_span_of_time_is_undone_and_done_again(agent):
    kept, gone = agent.store("Kept"), agent.store("Gone")
    before, start = state(agent), agent.kept.now()
    agent.tool("update_memory", memory_id=gone, title="Edited")
    agent.tool("update_memory", memory_id=kept, title="Edited")
    agent.tool("delete_memory", memory_id=gone)
    after = state(agent)
    agent.data("undo", since=start)
    assert state(agent) == before
    undo, undone = agent.data("list_changes", limit=2)["changes"]
    assert (undo["operation"], undone["is_undone"]) == ("undo", True)
    agent.begin_conversation()
    assert agent.data("undo", changes=[undo["id"]])["conflicts"] == []
    assert state(agent) == after
    agent.data("undo", since=start)
    assert state(agent) == before


def test_one_memory_of_many_comes_back_after_compaction_and_repair(home, agents):
    agent = agents(home.settings())
    one, _ = agent.store("One", tags="x"), agent.store("Two", tags="x")
    agent.data("delete_memories", tags="x")
    agent.data("compact")
    agent.restart(lambda: repairing.repair(agent.settings, lambda _: None))
    assert agent.data("undo", memory=one[:8])["brought_back"] == [{"id": one, "title": "One"}]
    assert agent.count() == 1
    assert [memory["title"] for memory in agent.data("undo")["brought_back"]] == ["Two"]


def test_what_was_purged_stays_gone(agent):
    key = agent.store("walrus")
    agent.tool("delete_memory", memory_id=key)
    assert agent.data("list_changes")["changes"][0]["subject"]["title"] == "walrus"
    agent.data("purge", memory_id=key)
    assert "was purged" in agent.data("undo")["conflicts"][0]


def test_restore_finds_the_last_deletion_and_leaves_merged_memories_alone(home, agents):
    agent = agents(home.settings())
    keep, twin, key = (agent.store(name) for name in ("Keep", "Twin", "Deleted"))
    agent.data("merge_memories", memory_id=keep, others=[twin])
    assert agent.data("restore")["memories"] == []
    agent.tool("delete_memory", memory_id=key)
    assert [memory["id"] for memory in agent.data("restore")["memories"]] == [key]


def test_teammates_undo_only_their_own_changes(server):
    ana, bo = server.join("ana"), server.join("bo")
    key = ana.store("Ana's words")
    secret = ana.store("Secret", context={"visibility": "private"})
    ana.link(secret, "CAUSES", key)
    bo.tool("update_memory", memory_id=key, content="Bo's words")
    anas = ana.data("list_changes")["changes"]
    assert [change["user"] for change in anas] == ["ana"] * 3
    for who in (bo, server.join("ana", "other")):
        with pytest.raises(NotFoundError):
            who.data("undo", changes=[anas[0]["id"]])
    bo.data("undo")
    assert (ana.memory(key)["content"], ana.memory(key)["updated_by"]) == ("Ana's words", "bo")
    before = ana.everything()
    bo.tool("delete_memory", memory_id=key)
    assert bo.data("undo")["links"] == 0
    assert ana.everything() == before


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))), ids=str)
def test_deletions_are_undone_whole_in_any_order(agent, order):
    cause, problem, fix = (agent.store(text) for text in ("Cause", "Problem", "Fix"))
    agent.link(cause, "CAUSES", problem)
    agent.link(fix, "SOLVES", problem)
    before = state(agent)
    for key in (problem, fix, cause):
        agent.tool("delete_memory", memory_id=key)
    deletions = agent.data("list_changes")["changes"][:3]
    for position in order:
        assert agent.data("undo", changes=[deletions[position]["id"]])["conflicts"] == []
    assert state(agent) == before
