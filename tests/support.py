"""Ways to drive the product: as an agent in this process, and as a user with a home folder."""

import json
import os
import re
import subprocess
import sys
import time
import uuid
from contextlib import asynccontextmanager, closing, contextmanager
from pathlib import Path

import httpx2
import mcp
import pytest
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from memorygraph import settings
from memorygraph.catalogue import Query
from memorygraph.client import connection
from memorygraph.client.client import Client
from memorygraph.daemon import routing
from memorygraph.daemon.service import Service
from memorygraph.deadline import Deadline
from memorygraph.errors import from_wire
from memorygraph.hooks import history
from memorygraph.hooks.capture import background
from memorygraph.interfaces.http import credentials
from memorygraph.repository import projects

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests/fixtures"
# `make test` puts the embedding model and the other programs that tests need here.
TOOLS = ROOT / ".tools"
MODEL = TOOLS / "model"
COMMAND = str(Path(sys.executable).with_name("memorygraph"))
NEO4J = pytest.param("neo4j", marks=pytest.mark.neo4j)


def tool_path(name):
    assert (TOOLS / name).exists(), f"{TOOLS / name} is missing. Run the tests with make."
    return TOOLS / name


def raw(engine, statement, **arguments):
    """Run Cypher straight on an engine, as another program would."""
    with closing(engine.connect()) as line:
        return line.run(Query("raw", "", "", {}, (statement,)), arguments, Deadline())


def id_in(reply):
    return re.match(r".*successfully(?: with ID)?: (\S+)", reply)[1]


def numbered(reply):
    """The ids of a reply's ranked hits, in order."""
    return re.findall(r"^(?:\*\*)?\d+\. .*\(ID: (\S+)\)$", reply, re.MULTILINE)


def has_all(found, wanted):
    """Compare JSON data, to which a later release may have added fields."""
    if isinstance(wanted, dict):
        return all(has_all(found[name], value) for name, value in wanted.items())
    if isinstance(wanted, list):
        return len(found) == len(wanted) and all(map(has_all, found, wanted))
    return found == wanted


def eventually(check, seconds=60):
    deadline = time.monotonic() + seconds
    while not (outcome := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return outcome


class Verbs:
    """Short forms of the common calls, for anything that has `text` and `call`."""

    def tool(self, operation, /, **arguments):
        return self.text(operation, arguments)

    def data(self, operation, /, **arguments):
        return self.call(operation, arguments)

    def store(self, content, **arguments):
        return id_in(self.tool("store_memory", content=content, **arguments))

    def link(self, source, kind, target, **arguments):
        ends = {"from_memory_id": source, "to_memory_id": target}
        return id_in(self.tool("create_relationship", relationship_type=kind, **ends, **arguments))

    def memory(self, memory_id, **arguments):
        return self.data("get_memory", memory_id=memory_id, **arguments)["memory"]

    def recall(self, query, **arguments):
        return numbered(self.tool("recall_memories", query=query, **arguments))

    def search(self, query="", **arguments):
        return numbered(self.tool("search_memories", query=query, **arguments))

    def related(self, memory_id, **arguments):
        return numbered(self.tool("get_related_memories", memory_id=memory_id, **arguments))

    def count(self):
        return self.data("get_memory_statistics")["memory_count"]

    def everything(self):
        """Every record of the store."""
        found, after = {"memories": [], "versions": [], "links": []}, ""
        while (page := self.data("export_page", after=after)["records"])["memories"]:
            found = {name: records + page[name] for name, records in found.items()}
            after = page["memories"][-1]["id"]
        return found

    def load(self, memories=(), links=()):
        """Add many records at once. A link is (from, type, to)."""
        records = {
            "memories": [{"type": "general", "title": m["content"][:60]} | m for m in memories],
            "links": [{"from_memory_id": a, "type": t, "to_memory_id": b} for a, t, b in links],
        }
        return self.data("import_records", records=records)

    def embedded(self):
        eventually(
            lambda: (
                (health := self.data("health"))["embeddings"] == "ready"
                and not health["pending_embeddings"]
            )
        )


class Window(Verbs, Client):
    """The real client, with its daemon."""


class Agent(Window):
    """The real client with the service in this process, which is quicker than a daemon."""

    def __init__(self, config, service=None):
        super().__init__(config)
        self.service = service or Service(config)
        self.service.handle({"caller": self.caller})

    def _exchange(self, message, attempts, deadline):
        return json.loads(
            json.dumps(routing.answer(self.service, self.settings, json.loads(message), deadline))
        )

    def beside(self, folder=None, **changed):
        """Another window on the same service, in another folder or with other settings."""
        before = Path.cwd()
        os.chdir(folder or before)
        try:
            return Agent(self.settings._replace(**changed), self.service)
        finally:
            os.chdir(before)

    @property
    def kept(self):
        """The store itself."""
        return self.service.workspace.store

    def rested(self):
        """Wait until no chore is under way."""
        background.finish(60)
        history.finish(60)
        eventually(lambda: not self.service.housekeeping.is_working)

    def shut(self):
        self.rested()
        self.service.close()

    def restart(self, meanwhile=lambda: None):
        self.shut()
        meanwhile()
        self.service = Service(self.settings)
        self.service.handle({"caller": self.caller})

    def raw(self, operation, arguments, request_id=None, **caller):
        """Send what no released client would."""
        message = {"operation": operation, "arguments": arguments, "as_text": False}
        message |= {"id": request_id or uuid.uuid4().hex, "caller": self.caller | caller}
        return self.send(message)["result"]


class Home:
    """A scratch home folder, and the installed command run in it."""

    def __init__(self, path, **variables):
        self.path = Path(path)
        self.project = self.path / "project"
        self.project.mkdir(parents=True, exist_ok=True)
        self.data = self.path / ".memorygraph"
        self.env = os.environ | {"HOME": str(self.path), "MEMORYGRAPH_HOME": str(self.data)}
        self.env |= variables

    def settings(self, **variables):
        return settings.load(self.env | variables)

    def window(self, **variables):
        return Window(self.settings(**variables))

    def run(self, *arguments, stdin="", code=0, env=None, cwd=None, **options):
        done = subprocess.run(
            [COMMAND, *map(str, arguments)],
            input=stdin if isinstance(stdin, bytes) else stdin.encode(),
            env=self.env | (env or {}),
            cwd=cwd or self.project,
            capture_output=True,
            timeout=300,
            **options,
        )
        done.stdout, done.stderr = (s.decode(errors="replace") for s in (done.stdout, done.stderr))
        assert code in (None, done.returncode), done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def health(self, **options):
        return json.loads(self.run("--health-json", "--health-timeout", 60, **options).stdout)

    def popen(self, *arguments, env=None, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            [COMMAND, *map(str, arguments)],
            env=self.env | (env or {}),
            cwd=self.project,
            **pipes | options,
        )

    @asynccontextmanager
    async def mcp(self, *arguments, mode="auto", env=None, command=COMMAND):
        """The real MCP client on the real server."""
        server = mcp.StdioServerParameters(
            command=str(command), args=list(arguments), env=self.env | (env or {}), cwd=self.project
        )
        with (self.path / "stderr.log").open("a") as log:
            async with mcp.Client(stdio_client(server, log), mode=mode) as client:
                yield client

    def stop(self):
        """End every daemon of this home."""
        for folder in self.data.glob("run/*"):
            connection.stop(folder)


async def ask(client, tool, /, fails=False, **arguments):
    result = await client.call_tool(tool, arguments)
    (block,) = result.content
    assert result.is_error == fails, block.text
    return block.text


@contextmanager
def serving(home, *arguments, env=None, **options):
    """Run `serve` or `ui`, and give its process with its `url`."""
    log = home.path / f"server-{uuid.uuid4().hex}.log"
    with log.open("w") as output:
        server = home.popen(*arguments, env=env, stdout=output, stderr=output, **options)
    try:
        pattern = r"https?://127\S+(?=\n)"
        eventually(lambda: re.search(pattern, log.read_text()) or server.poll() is not None)
        assert server.poll() is None, log.read_text()
        server.url = re.findall(pattern, log.read_text())[-1]
        yield server
    finally:
        server.terminate()
        server.communicate()
    assert "Traceback" not in log.read_text(), log.read_text()


def new_key(window, user="ana", tenant="acme", role="writer", **covers):
    secret = credentials.new_key()
    identity = {"tenant": tenant, "user": user, "role": role, **covers}
    window.data("create_key", identity=identity, digest=credentials.digest(secret))
    return secret


class Remote(Verbs):
    """Someone with a credential for a server."""

    def __init__(self, url, key, **options):
        self.url, self.key, self.settings = url, key, settings.load()
        headers = {"Authorization": f"Bearer {key}"}
        self.http = httpx2.Client(base_url=url, headers=headers, timeout=60, **options)

    def call(self, operation, arguments, as_text=False):
        body = {"arguments": arguments, "as_text": as_text}
        answer = self.http.post(f"/api/v1/operations/{operation}", json=body).json()
        if "error" in answer:
            raise from_wire(answer["error"])
        return answer["result"]

    def text(self, operation, arguments):
        return self.call(operation, arguments, as_text=True)

    def project_of(self, folder):
        return projects.identify(folder)

    @asynccontextmanager
    async def mcp(self, mode="auto"):
        async with (
            httpx2.AsyncClient(headers={"X-API-Key": self.key}) as http,
            mcp.Client(
                streamable_http_client(f"{self.url}/mcp", http_client=http), mode=mode
            ) as client,
        ):
            yield client
