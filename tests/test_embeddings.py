"""The model comes from a hub or a folder, and nothing depends on it."""

import hashlib
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support import eventually, tool_path

PUPPY = "Our puppy needs a trainer"


@pytest.fixture
def hub():
    """A model hub on loopback, which answers once it is `open`."""

    class Files(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.open.wait()
            file = tool_path("model") / self.path.rpartition("/")[2]
            known = "/Xenova/all-MiniLM-L6-v2/resolve/" in self.path and file.is_file()
            body = file.read_bytes() if known else b""
            self.send_response(200 if known else 404)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    server = ThreadingHTTPServer(("127.0.0.1", 0), Files)
    server.open = threading.Event()
    threading.Thread(target=server.serve_forever).start()
    yield server
    server.open.set()
    server.shutdown()
    server.server_close()


def test_the_model_is_fetched_in_the_background_and_only_once(home, hub, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
    monkeypatch.setenv("HF_HUB_OFFLINE", "0")
    window = home.window(MEMORY_EMBEDDINGS="on")
    key = window.store(PUPPY)
    assert window.recall("puppy") == [key]
    health = window.data("health")
    assert (health["embeddings"].split()[0], health["pending_embeddings"]) == ("loading", 1)
    hub.open.set()
    window.embedded()
    assert window.recall("canine obedience") == [key]
    home.stop()
    hub.open.clear()
    window.embedded()
    assert window.recall("canine obedience") == [key]


def test_offline_everything_works_by_keywords_and_health_says_why(home):
    window = home.window(MEMORY_EMBEDDINGS="on")
    key = window.store(PUPPY)
    eventually(lambda: window.data("health")["embeddings"].startswith("unavailable"))
    assert window.recall("puppy") == [key]
    assert "MEMORY_EMBEDDING_MODEL" in home.run("--health", env={"MEMORY_EMBEDDINGS": "on"}).stderr


def test_a_failing_model_loses_no_write(reader, monkeypatch):
    reader.embedded()
    monkeypatch.setattr("memorygraph.text.embedding.Model._states", lambda *_: 1 / 0)
    assert reader.recall("anything") == []
    key = reader.store(PUPPY)
    assert reader.recall("puppy") == [key]
    assert reader.data("health")["pending_embeddings"] == 1


def test_another_model_embeds_again_and_a_misspelt_one_costs_nothing(reader, tmp_path):
    key = reader.store(PUPPY)
    reader.embedded()
    vectors = reader.service.space.vectors
    reader.beside(embedding_model=str(tmp_path / "missing"))
    eventually(lambda: "needs tokenizer.json" in vectors.state)
    reader.beside().embedded()
    assert reader.kept.passages.batches == 1
    shutil.copytree(tool_path("model"), tmp_path / "another")
    reader.beside(embedding_model=str(tmp_path / "another")).embedded()
    assert reader.kept.passages.batches == 2
    assert reader.recall("canine obedience") == [key]
    assert reader.beside(embeddings=False).recall("canine obedience") == []


def test_the_models_runtime_leaves_no_identifier_for_telemetry(home, with_model):
    # It would hold back by itself on a machine that says it is CI.
    home.env = {name: home.env[name] for name in ("HOME", "MEMORYGRAPH_HOME")} | with_model
    home.run("store", PUPPY)
    eventually(lambda: home.health()["embeddings"] == "ready")
    assert {path.name for path in home.path.iterdir()} == {".memorygraph", "project"}
