from datetime import datetime

import pytest

from memorygraphsdk import ConflictError, MemoryGraphClient


def test_a_memory_is_tended(access):
    with MemoryGraphClient(**access) as client:
        shop = {"project_path": "shop"}
        one, two = (
            client.create_memory("general", title, "Backups run every night", context=shop)
            for title in ("Backups", "Nightly backups")
        )
        (finding,) = client.review()
        client.dismiss_finding(finding["ids"])
        assert client.review() == []
        client.delete_relationship(client.create_relationship(one.id, two.id, "CAUSES").id)
        assert client.merge_memories(one.id, [two.id]).merged_ids == [two.id]
        assert client.list_changes()[0]["operation"] == "merge_memories"
        assert client.undo() == []
        with pytest.raises(ConflictError):
            client.update_memory(one.id, type="fix", version=one.version)
        assert client.update_memory(one.id, pinned=True, valid_until=datetime.now()).pinned
        assert [memory.id for memory in client.list_memories(state="current").memories] == [two.id]
        assert client.rename_project("shop", "store") == 2
        client.switch_project("store", off=True)
        assert [(each["name"], each["off"]) for each in client.list_projects()] == [("store", True)]
        assert client.edit_memories({"add_tags": ["old"]}, projects=["store"]) == 2
        assert client.count_memories()["tags"] == {"old": 2}
        assert client.delete_memories(tags=["old"]) == 2
