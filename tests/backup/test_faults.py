"""Kills, torn files, a full disk. Each time, every acknowledged write is there exactly once."""

import ctypes
import json
import os
import random
import resource
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from itertools import pairwise

import psutil
import pytest

from memorygraph import disk, wire
from memorygraph.backup import repairing
from memorygraph.errors import DiskFullError
from memorygraph.models import BackendError, DatabaseConnectionError
from tests.support import eventually

pytestmark = pytest.mark.slow

# A daemon that kills itself just before, or just after, its nth run of a query.
DOOMED = """
import os, sys
from memorygraph.engines.ladybug_connection import LadybugConnection
from memorygraph.daemon import server
from memorygraph.interfaces.mcp.relay import Relay
name, left, when = sys.argv[1], int(sys.argv[2]), sys.argv[3]
run = LadybugConnection.run
def fatal(line, query, *arguments):
    global left
    left -= query.name == name
    rows = [] if (left, when) == (0, "before") else run(line, query, *arguments)
    return rows if left else os.kill(os.getpid(), 9)
LadybugConnection.run = fatal
server.main(Relay, announce=lambda: None)
"""
OPEN = """
import pathlib, sys
from memorygraph.engines.ladybug import Ladybug
Ladybug(pathlib.Path(sys.argv[1])).close()
"""


def daemon_of(window):
    return psutil.Process(window.data("health")["daemon_pid"])


def write_chain(window, count, ids=None):
    """Store turns that each link to the one before, so that a half-done write would show."""
    ids = ids if ids is not None else []
    for _ in range(count):
        links = [{"type": "FOLLOWS", "to": key} for key in ids[-1:]]
        ids.append(window.store(f"turn{len(ids)} said", type="conversation", links=links))
    return ids


def assert_whole(home, ids, agents):
    """The store has the chain once, its index is right, and its safety copy says the same."""
    window = home.window()
    stored = window.everything()
    assert Counter(memory["id"] for memory in stored["memories"]) == Counter(ids)
    ends = Counter((link["to_memory_id"], link["from_memory_id"]) for link in stored["links"])
    assert ends == Counter(pairwise(ids))
    assert window.data("search_memories", query="said")["total"] == len(ids)
    assert not any(finding["fix"] for finding in window.data("check")["findings"])
    home.stop()
    repairing.repair(home.settings(), lambda _: None)
    assert agents(home.settings()).everything() == stored


@contextmanager
def doomed(home, *point):
    home.settings().run_dir.mkdir(parents=True, exist_ok=True)
    daemon = subprocess.Popen([sys.executable, "-c", DOOMED, *map(str, point)], env=home.env)
    eventually((home.settings().run_dir / wire.ADDRESS_FILE).exists)
    yield
    assert daemon.wait(30) == -signal.SIGKILL


@pytest.mark.parametrize(
    "point",
    [
        ("migrations/0001_graph", 1, "after"),
        ("schema/record", 2, "after"),
        ("engine/checkpoint", 1, "before"),
        ("engine/checkpoint", 3, "before"),
        ("links/create", 2, "after"),
        ("receipts/create", 3, "after"),
        ("engine/commit", 9, "before"),
        ("engine/commit", 9, "after"),
    ],
    ids=str,
)
def test_killed_at_a_chosen_point(home, agents, point):
    with doomed(home, *point):
        ids = write_chain(home.window(), 8)
    assert_whole(home, ids, agents)


@pytest.mark.parametrize(
    "point",
    [("memories/create", 2), ("index/create_entries", 1), ("index/load_postings", 1)],
    ids=str,
)
def test_killed_in_an_import(home, agents, point):
    ids = [f"m{n:04}" for n in range(700)]
    memories = [{"id": key, "type": "fix", "title": key, "content": "said"} for key in ids]
    links = [{"from_memory_id": b, "to_memory_id": a, "type": "FOLLOWS"} for a, b in pairwise(ids)]
    export = {"format_version": "2.0", "memories": memories, "relationships": links}
    (home.path / "in.json").write_text(json.dumps(export))
    with doomed(home, *point, "after"):
        assert home.json("import", home.path / "in.json")["added_memories"] == 700
    assert_whole(home, ids, agents)


def test_killed_in_a_snapshot(home, agents):
    ids = write_chain(home.window(), 3)
    home.stop()
    with doomed(home, "links/leaving", 1, "after"):
        home.window().data("backup")
    kinds = {file.name.partition("-")[0] for file in home.settings().backup_dir.iterdir()}
    assert kinds == {"identity", "journal", "snapshot"}
    assert_whole(home, ids, agents)


def test_killed_or_crashed_at_random_in_writes_and_checkpoints(home, agents):
    chance, ids, done = random.Random(0), [], threading.Event()
    window, other = home.window(), home.window()

    def write():
        while not done.is_set():
            write_chain(window, 1, ids)

    writer = threading.Thread(target=write)
    writer.start()
    for number in range(10):
        daemon, before = daemon_of(other), len(ids)
        eventually(lambda before=before: len(ids) > before or not writer.is_alive())
        if number % 2:
            # Leaving checkpoints the store.
            daemon.terminate()
        time.sleep(chance.uniform(0, 0.2))
        with suppress(psutil.NoSuchProcess):
            daemon.send_signal(chance.choice([signal.SIGKILL, signal.SIGSEGV]))
    assert writer.is_alive()
    done.set()
    writer.join()
    assert_whole(home, ids, agents)


@pytest.mark.parametrize(
    "torn", ["log", "lost log", "garbled log", "journal", "journal's last line"]
)
def test_torn_files(home, agents, torn):
    window = home.window()
    ids = write_chain(window, 6)
    daemon = daemon_of(window)
    daemon.kill()
    eventually(lambda: not daemon.is_running())
    config = home.settings()
    file = (
        max(config.backup_dir.glob("journal-*"))
        if "journal" in torn
        else home.data / "graph.lbug.wal"
    )
    data = file.read_bytes()
    middle = len(data) // 2
    file.write_bytes(
        {
            "log": data[:middle],
            "lost log": b"",
            "garbled log": data[:middle] + bytes(100) + data[middle + 100 :],
            "journal": data + b'7 0badf00d {"sequence":7,"at',
            "journal's last line": data[:-20],
        }[torn]
    )
    assert_whole(home, write_chain(window, 2, ids), agents)


def test_a_log_that_is_torn_just_after_any_of_its_pages_opens(home, tmp_path):
    window = home.window()
    write_chain(window, 6)
    daemon = daemon_of(window)
    daemon.kill()
    eventually(lambda: not daemon.is_running())
    log = (home.data / "graph.lbug.wal").read_bytes()
    ends = range(4096 + 1, len(log), 4096)
    assert len(ends) > 3
    for end in ends:
        copy = tmp_path / f"{end}.lbug"
        copy.write_bytes((home.data / "graph.lbug").read_bytes())
        copy.with_suffix(".lbug.wal").write_bytes(log[:end])
        subprocess.run([sys.executable, "-c", OPEN, copy], check=True)


@pytest.mark.parametrize("room", [3000, 30_000], ids=["for the journal", "for the engine"])
def test_a_full_disk_refuses_writes_and_loses_none(home, agents, room):
    window = home.window()
    ids = write_chain(window, 1)
    daemon_of(window).rlimit(resource.RLIMIT_FSIZE, (room, room))
    with pytest.raises((BackendError, DatabaseConnectionError), match="doctor"):
        write_chain(window, 500, ids)
    assert_whole(home, write_chain(window, 2, ids), agents)


def test_a_full_disk_is_named_and_reads_go_on(home, agents, monkeypatch):
    agent = agents(home.settings())
    key = agent.store("Pools hang when the timeout is zero")
    agent.service.use_quiet_moment()
    agent.rested()
    with monkeypatch.context() as patch:
        patch.setattr(disk, "LEAST_FREE_BYTES", 2**62)
        for _ in ("as it was opened", "opened on the full disk"):
            with pytest.raises(DiskFullError, match="is full, so nothing was saved"):
                agent.store("No room")
            assert agent.recall("pool hang") == [key]
            assert not agent.service.needs_restart
            agent.restart()
    agent.restart()
    agent.store("Room again")
    assert agent.count() == 2


def test_a_write_stands_if_only_the_checkpoint_after_it_fails(home, agents):
    """The engine's log has room, but its file may not grow."""
    window = home.window()
    window.load([{"id": f"old{n}", "content": os.urandom(25_000).hex()} for n in range(400)])
    # This begins a new journal, so that the journal has room too.
    window.data("backup")
    home.stop()
    room = (home.data / "graph.lbug").stat().st_size
    daemon_of(window).rlimit(resource.RLIMIT_FSIZE, (room, room))
    acknowledged = 400
    with pytest.raises(BackendError, match="could not fold its log"):
        for n in range(400):
            window.load([{"id": f"new{n}", "content": os.urandom(25_000).hex()}])
            acknowledged += 1
    assert window.count() == acknowledged


def as_an_ordinary_user():
    """Root may write anywhere, unless it gives that capability up."""
    if os.geteuid() == 0:
        drop_from_bounding_set, override_permissions = 24, 1
        assert ctypes.CDLL(None).prctl(drop_from_bounding_set, override_permissions) == 0


@pytest.mark.parametrize("locked", ["graph.lbug", "backups/*/*", "**/*"])
def test_a_read_only_place_is_named_and_nothing_is_lost(home, agents, locked):
    ids = write_chain(home.window(), 2)
    home.stop()
    modes = {path: path.stat().st_mode for path in home.data.glob(locked)}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    said = home.run("store", "Refused", code=1, preexec_fn=as_an_ordinary_user).stderr
    assert "Permission denied" in said
    assert "repair" not in said
    for path, mode in modes.items():
        path.chmod(mode)
    assert_whole(home, write_chain(home.window(), 1, ids), agents)
