"""The cloud backend against a real server, and through a proxy that loses answers."""

import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import pytest

from memorygraph.importers import files
from memorygraph.models import DatabaseConnectionError
from tests.hooks.test_hooks import hook
from tests.support import FIXTURES

pytestmark = pytest.mark.slow


def cloud(url, key):
    return {"MEMORY_BACKEND": "cloud", "MEMORYGRAPH_API_URL": url, "MEMORYGRAPH_API_KEY": key}


def test_two_devices_share_tools_hooks_and_exports(server, homes, monkeypatch):
    laptop, desktop = (homes(name, **cloud(server.url, server.join(name).key)) for name in "ab")
    for device, size in ((laptop, 10), (desktop, 20)):
        (device.project / ".git").mkdir()
        (device.project / ".git/config").write_text('[remote "origin"]\nurl = git@example.com:a/b')
        (device.project / "pool.py").write_text(f"SIZE = {size}")
    key = laptop.json("store", "The pool holds ten", "--type", "decision", "--file", "pool.py")[
        "id"
    ]
    assert f"(ID: {key[:8]})\n  May be stale: pool.py has changed." in hook(desktop, "SessionStart")
    assert "stale" not in laptop.run("recall", "pool").stdout
    assert key in desktop.run("export", "--output", "-").stdout
    assert desktop.health()["backend_type"] == "cloud"
    assert "operator" in desktop.run("shell", "-c", "RETURN 1", code=1).stderr
    assert (
        "refused MEMORYGRAPH_API_KEY"
        in desktop.run("recall", env={"MEMORYGRAPH_API_KEY": "mg_x"}, code=1).stderr
    )


def test_migration_there_and_back(server, homes):
    device = homes(
        "device", **cloud(server.url, server.join().key) | {"MEMORY_BACKEND": "ladybugdb"}
    )
    files.import_file(device.window(), FIXTURES / "original/memory.db")
    assert [device.json("migrate", "--to", "cloud")["written"] for _ in range(2)] == [52, 0]
    back = device.json("migrate", "--from", "cloud", "--to", "ladybugdb", "--to-path", "back.lbug")
    assert (back["memories"], back["relationships"], back["verified"]) == (26, 26, True)


def test_without_an_address_it_explains(home):
    said = home.run("--backend", "cloud", "recall", code=1).stderr
    assert ("memorygraph serve" in said, "export" in said) == (True, True)


def test_retries_write_once_and_the_breaker_opens_and_closes(server, homes):
    seen, faults = [], []

    class Flaky(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            answer = httpx2.post(server.url + self.path, content=body, headers=dict(self.headers))
            seen.append(self.path)
            if (fault := faults.pop() if faults else None) != "lost":
                self.send_response(fault or answer.status_code)
                self.end_headers()
                self.wfile.write(answer.content)

    with ThreadingHTTPServer(("127.0.0.1", 0), Flaky) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        quick = {"MEMORYGRAPH_RETRY_BACKOFF": "0.01", "MEMORYGRAPH_CB_TIMEOUT": "3"}
        url = f"http://127.0.0.1:{proxy.server_port}"
        window = homes("device", **cloud(url, server.join().key), **quick).window()
        faults += ["lost", 502, 429]
        window.store("Said once", type="conversation")
        assert (len(seen), server.operator.count()) == (4, 1)
        faults += [503] * 5
        for complaint in ("status 503", "suspended", "suspended"):
            with pytest.raises(DatabaseConnectionError, match=complaint):
                window.count()
        assert len(seen) == 9
        time.sleep(3)
        assert window.count() == 1
        proxy.shutdown()
