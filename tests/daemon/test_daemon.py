"""One store, many windows."""

import json
import signal
import socket
import stat
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from memorygraph import wire
from memorygraph.catalogue import Query
from memorygraph.deadline import Deadline
from memorygraph.errors import StoppedError
from memorygraph.models import DatabaseConnectionError
from tests.interfaces.test_mcp import call, greeted
from tests.support import FIXTURES, eventually, id_in

pytestmark = pytest.mark.slow


def pid_of(window):
    return window.data("health")["daemon_pid"]


def test_four_windows_start_at_once_and_one_is_killed(home):
    start, acknowledged = threading.Barrier(4), []

    def work(number):
        start.wait()
        server = greeted(home)
        for turn in range(15):
            acknowledged.append(id_in(call(server, "store_memory", content=f"w{number} t{turn}")))
            if (number, turn) == (0, 4):
                server.kill()
                break
        server.communicate()

    with ThreadPoolExecutor(5) as pool:
        imported = pool.submit(home.run, "import", FIXTURES / "original/export.json")
        list(pool.map(work, range(4)))
        imported.result()
    stored = {memory["id"] for memory in home.window().everything()["memories"]}
    assert len(set(acknowledged)) == 50
    assert set(acknowledged) <= stored
    assert len(stored) == 50 + 26


def test_edits_of_different_fields_both_stay(home):
    windows = [home.window(), home.window()]
    key = windows[0].store("Start")

    def edit(window, field):
        for number in range(15):
            window.tool("update_memory", memory_id=key, **{field: f"{field} {number}"})

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(edit, windows, ["title", "content"]))
    memory = windows[0].memory(key)
    assert (memory["title"], memory["content"], memory["version"]) == ("title 14", "content 14", 31)


def test_a_window_outlives_its_daemon(home):
    window = home.window()
    key = window.store("Committed before the reply")
    psutil.Process(pid_of(window)).kill()
    assert window.recall("committed") == [key]
    assert home.json("stop")["stopped"]
    assert not home.json("stop")["stopped"]
    assert window.recall("committed") == [key]


def test_a_newer_window_replaces_the_daemon_and_older_ones_go_on(home, monkeypatch):
    old = home.window()
    key, old_pid = old.store("Before the upgrade"), pid_of(old)
    with monkeypatch.context() as patch:
        patch.setattr(wire, "RELEASE", [99, 0, 0, 0])
        new_pid = pid_of(home.window())
    assert new_pid != old_pid
    monkeypatch.setattr(wire, "RELEASE", [0, 0, 1, 0])
    assert old.recall("upgrade") == [key]
    assert pid_of(old) == new_pid


@pytest.mark.parametrize("address", [b"", b"[]", b'{"token": "x", "pid": 1, "socket": "gone"}'])
def test_a_stale_address_socket_and_lock_are_replaced(home, address):
    folder = home.settings().run_dir
    folder.mkdir(parents=True)
    (folder / wire.ADDRESS_FILE).write_bytes(address)
    for name in ("socket", wire.DAEMON_LOCK, wire.START_LOCK):
        (folder / name).write_text("12345")
    assert home.window().count() == 0


def test_only_the_owner_can_read_anything(home):
    home.run("store", "A secret")
    for path in (home.data, *home.data.rglob("*")):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


def connect(home, token=None):
    address = json.loads((home.settings().run_dir / wire.ADDRESS_FILE).read_text())
    peer = socket.socket(socket.AF_UNIX)
    peer.connect(address["socket"])
    peer.sendall(wire.encode({"token": token or address["token"], "caller": {}}))
    return peer


def test_a_wrong_token_or_a_hung_client_holds_nobody_up(home):
    window = home.window()
    window.store("First")
    with connect(home, token="wrong") as stranger, connect(home) as hung:
        assert stranger.recv(100) == b""
        hung.sendall(b'{"id": "1", "operation": "store_memory", "argum')
        window.store("Second")
    assert window.count() == 2


def test_without_unix_sockets_it_listens_on_loopback(home):
    folder = home.settings().run_dir
    folder.mkdir(parents=True)
    program = (
        "from memorygraph import wire; from memorygraph.daemon import server;"
        "from memorygraph.interfaces.mcp.relay import Relay;"
        "wire.has_unix_sockets = lambda: False; server.main(Relay, lambda: None)"
    )
    daemon = subprocess.Popen([sys.executable, "-c", program], env=home.env)
    eventually((folder / wire.ADDRESS_FILE).exists)
    assert pid_of(home.window()) == daemon.pid
    assert {c.laddr.ip for c in psutil.Process(daemon.pid).net_connections()} == {"127.0.0.1"}
    home.stop()
    assert daemon.wait() == 0


def test_a_home_that_cannot_be_made_is_explained(home):
    (home.path / "file").touch()
    with pytest.raises(DatabaseConnectionError, match="set MEMORYGRAPH_HOME"):
        home.window(MEMORYGRAPH_HOME=str(home.path / "file/inside")).count()


def test_a_store_that_is_a_symbolic_link_opens(home):
    home.data.mkdir()
    (home.data / "graph.lbug").symlink_to(home.path / "elsewhere.lbug")
    assert home.window().store("Linked")
    assert (home.path / "elsewhere.lbug").stat().st_size


def test_a_home_that_is_not_ascii_works_without_pythons_utf_8_mode(homes):
    plain = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    home = homes("José", **plain)
    assert id_in(home.run("store", "Walrus").stdout) in home.run("recall", "walrus").stdout


def test_a_stale_port_that_another_program_has_is_not_believed(home):
    folder = home.settings().run_dir
    folder.mkdir(parents=True)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = {"token": "x", "pid": 1, "port": silent.getsockname()[1]}
        (folder / wire.ADDRESS_FILE).write_text(json.dumps(address))
        assert home.window().count() == 0
        silent.setblocking(False)
        with pytest.raises(BlockingIOError):
            silent.accept()


def test_a_suspended_daemon_is_named_and_the_request_is_dropped(home):
    window = home.window()
    daemon = psutil.Process(pid_of(window))
    daemon.send_signal(signal.SIGSTOP)
    try:
        for caller in (window, home.window()):
            with pytest.raises(DatabaseConnectionError, match=f"kill -CONT {daemon.pid}"):
                caller.count()
    finally:
        daemon.send_signal(signal.SIGCONT)
    assert window.count() == 0


def test_a_running_query_is_interrupted_at_its_deadline(agent):
    endless = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN sum(a * b % 7)"
    deadline = Deadline()
    with closing(agent.kept.db.engine.connect()) as line:
        deadline.limit(0.3)
        with pytest.raises(StoppedError, match="stopped after"):
            line.run(Query("endless", "", "", {}, (endless,)), {}, deadline)


def test_a_window_calls_in_parallel_and_a_cancelled_write_that_waits_is_not_carried_out(home):
    window, blocking, waiting = home.window(), Deadline(), Deadline()
    key = window.store("Kept")
    endless = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b WITH sum(a * b) AS n "
    script = {"query": endless + "MATCH (m:Memory) SET m.usage_count = 1", "may_write": True}
    is_writing = "MATCH (s:MemorySetting {name: 'raw_write'}) RETURN s.value"
    with ThreadPoolExecutor(2) as pool:
        raw = pool.submit(window.call, "run_query", script | {"seconds": 120}, blocking)
        eventually(lambda: window.data("run_query", query=is_writing)["rows"])
        delete = pool.submit(window.call, "delete_memory", {"memory_id": key}, waiting)
        assert window.memory(key)["content"] == "Kept"
        for deadline, sent in ((waiting, delete), (blocking, raw)):
            deadline.cancel()
            with pytest.raises(StoppedError):
                sent.result(30)
    window.store("The writer is free again")
    assert window.count() == 2


def test_a_daemon_whose_socket_is_hidden_is_not_waited_for(home, monkeypatch):
    monkeypatch.setattr("memorygraph.client.connection.UNREACHABLE_SECONDS", 0)
    home.window().count()
    address = json.loads((home.settings().run_dir / wire.ADDRESS_FILE).read_text())
    socket_file = Path(address["socket"])
    hidden = socket_file.rename(socket_file.with_suffix(".hidden"))
    try:
        with pytest.raises(DatabaseConnectionError, match="is running, but"):
            home.window().count()
    finally:
        hidden.rename(socket_file)
