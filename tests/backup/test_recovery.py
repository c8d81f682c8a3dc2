"""Heavy but ordinary use, and accidents with files, leave a store that works and has every write."""

import random
import shutil
import subprocess
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from memorygraph.backup import backups, compacting, repairing
from memorygraph.engines.ladybug_connection import LadybugConnection
from memorygraph.errors import AccessError, BackendError
from memorygraph.interfaces.http import credentials
from memorygraph.models import limits
from tests import workload
from tests.support import new_key

pytestmark = pytest.mark.slow


def log(seed):
    chance = random.Random(seed)
    return "".join(f"log{seed} req {chance.getrandbits(64):016x}\n" for _ in range(1700))


def contents(window):
    return {memory["content"] for memory in window.everything()["memories"]}


def test_long_logs_full_of_ids_are_indexed_in_bounded_steps(agent, monkeypatch):
    largest, run = [0], LadybugConnection.run

    def measured(connection, query, arguments, deadline):
        if query.name == "index/create_postings":
            largest.append(sum(len(row["terms"]) ** 2 for row in arguments["rows"]))
        return run(connection, query, arguments, deadline)

    monkeypatch.setattr(LadybugConnection, "run", measured)
    agent.load([{"id": f"m{n}", "content": log(n)} for n in range(12)])
    assert agent.recall("log7")[0] == "m7"
    key = agent.store(log(99))
    assert agent.recall("log99")[0] == key
    agent.data("compact")
    assert agent.recall("log99")[0] == key
    assert 0 < max(largest) < 600_000


def test_a_failing_index_blocks_no_read_by_id_and_no_write_and_recovers(agent, monkeypatch):
    old, run = agent.store("Walrus"), LadybugConnection.run

    def failing(connection, query, *rest):
        if query.name.startswith(("index/", "search/")):
            raise BackendError("The buffer pool is full.", {"query": query.name})
        return run(connection, query, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(LadybugConnection, "run", failing)
        new = agent.store("Otter")
        agent.tool("update_memory", memory_id=old, title="Heron", content="Heron")
        agent.restart(lambda: repairing.repair(agent.settings, lambda _: None))
        agent.tool("delete_memory", memory_id=agent.store("Passing"))
        assert agent.memory(new)["content"] == "Otter"
    assert [agent.recall(word) for word in ("otter", "heron", "walrus")] == [[new], [old], []]


def test_a_store_with_the_largest_version_that_was_once_allowed_can_be_repaired(agent, monkeypatch):
    monkeypatch.setattr(limits, "MAX_VERSION", 2**53)
    agent.load([{"id": "m", "content": "First", "version": 2**53 - 1}])
    agent.tool("update_memory", memory_id="m", content="Second")
    agent.restart(lambda: repairing.repair(agent.settings, lambda _: None))
    assert (agent.memory("m")["content"], agent.memory("m")["version"]) == ("Second", 2**53)


@pytest.mark.parametrize("accident", ["unpacked", "copied over", "no backups"])
def test_files_replaced_under_the_daemon_lose_no_later_write(home, accident):
    window = home.window()
    window.store("In the file backup")
    home.stop()
    with tarfile.open(home.path / "backup.tar", "w") as archive:
        archive.add(home.data, ".memorygraph")
    window.store("After the file backup")
    if accident == "no backups":
        shutil.rmtree(home.data / "backups")
    elif accident == "unpacked":
        assert not subprocess.call(["tar", "-xf", "backup.tar"], cwd=home.path)
    else:
        with tarfile.open(home.path / "backup.tar") as archive:
            archive.extractall(home.path, filter="tar")
    written = {"In the file backup", "One", "Two"}
    for content in ("One", "Two"):
        window.store(content)
    home.stop()
    assert contents(window) >= written
    home.stop()
    home.settings().location.file.unlink()
    home.run("repair", "--yes")
    assert contents(window) >= written


@pytest.mark.parametrize("damage", ["zeroed end", "garbled line"])
@pytest.mark.parametrize("has_old_store", [True, False], ids=["sound store", "no store"])
def test_repair_takes_the_best_of_all_and_revives_no_key(agent, damage, has_old_store):
    key = credentials.digest(new_key(agent))
    for number in range(8):
        agent.store(f"Note {number}")
    agent.data("revoke_key", key=key)
    agent.store("Last")
    before, losses = agent.everything(), []

    def damage_and_repair():
        journal = max(agent.settings.backup_dir.glob("journal-*"))
        data = journal.read_bytes()
        at = data.rindex(b"revoked_at")
        zeroed = data[:at] + bytes(len(data) - at)
        journal.write_bytes(zeroed if damage == "zeroed end" else data[:at] + b"?" + data[at + 1 :])
        if not has_old_store:
            agent.settings.location.file.unlink()
        losses.extend(repairing.repair(agent.settings, lambda _: None)[1])

    agent.restart(damage_and_repair)
    with pytest.raises(AccessError, match="revoked"):
        agent.data("authenticate", digest=key)
    if has_old_store:
        assert (losses, agent.everything()) == ([], before)
    else:
        assert ["damaged" in losses[0], "API key" in losses[1]] == [True, True]
        assert agent.count() == (8 if damage == "zeroed end" else 9)


def test_a_persons_backup_outlasts_a_script_of_raw_writes(agent, monkeypatch):
    monkeypatch.setattr(backups, "ROOM_BYTES", 0)
    monkeypatch.setattr(backups, "ROOM_FACTOR", 0)
    agent.store("Kept")
    agent.data("backup")
    for number in range(5):
        agent.data(
            "run_query", query=f"MATCH (m:Memory) SET m.importance = 0.{number}", may_write=True
        )
    assert [s.reason for s in agent.service.workspace.backups.snapshots()] == ["backup", "raw"]
    agent.restart(lambda: repairing.repair(agent.settings, lambda _: None))
    assert agent.everything()["memories"][0]["importance"] == 0.4


def test_a_store_is_compacted_while_agents_go_on(reader, monkeypatch):
    reader.data("start_log")
    steps, has_copied, may_go_on = (
        workload.answers(reader.beside(), steps=90),
        threading.Event(),
        threading.Event(),
    )
    copy = compacting._copy

    def paused(*stores):
        copy(*stores)
        has_copied.set()
        assert may_go_on.wait(120)

    monkeypatch.setattr(compacting, "_copy", paused)
    for _ in range(40):
        next(steps)
    with ThreadPoolExecutor(1) as pool:
        compaction = pool.submit(reader.data, "compact")
        assert has_copied.wait(120)
        list(steps)
        before = reader.everything(), reader.data("audit", limit=1000)
        may_go_on.set()
        compaction.result()
    assert reader.kept.setting("last_built")
    reader.embedded()
    assert (reader.everything(), reader.data("audit", limit=1000)) == before
    assert not any(finding["fix"] for finding in reader.data("check")["findings"])
