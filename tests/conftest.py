import os
import re
from contextlib import closing
from urllib.parse import urlsplit

import hypothesis
import pytest

from memorygraph import settings
from memorygraph.engines import opening
from scripts import servers as programs
from tests.people import Person
from tests.repositories import commit, git, repository
from tests.support import Agent, Home, Remote, new_key, raw, serving, tool_path

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.register_profile("long", max_examples=3000, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

OURS = re.compile(f"{settings.VARIABLE.pattern}|(CLAUDE|HF|XDG|CODEX)_")
SERVERS = {"falkordb": programs.Falkor, "neo4j": programs.Neo4j}
WIPE = "MATCH (n) WITH n LIMIT 2000 DETACH DELETE n RETURN count(*) AS deleted"


def pytest_addoption(parser):
    parser.addoption(
        "--engine",
        action="append",
        help="run tests/behaviour on ladybugdb, falkordblite, falkordb, neo4j, or on a server of "
        "yours, WHICH IS EMPTIED: neo4j=bolt://user:password@host:port, memgraph=bolt://host:port",
    )


def pytest_generate_tests(metafunc):
    names = metafunc.config.getoption("engine")
    if names and "engine_name" in metafunc.fixturenames and "behaviour" in metafunc.module.__name__:
        marks = {"falkordb": pytest.mark.engines, "neo4j": pytest.mark.neo4j}
        engines = [pytest.param(name, marks=marks.get(name, ())) for name in names]
        metafunc.parametrize("engine_name", engines, ids=lambda name: name.partition("=")[0])


@pytest.fixture(scope="session", autouse=True)
def _scratch_environment(tmp_path_factory):
    """No test reads the user's configuration or reaches the model hub."""
    with pytest.MonkeyPatch.context() as patch:
        for name in filter(OURS.match, list(os.environ)):
            patch.delenv(name)
        patch.setenv("HOME", str(tmp_path_factory.mktemp("nobody")))
        patch.setenv("HF_HUB_OFFLINE", "1")
        patch.setenv("MEMORY_EMBEDDINGS", "off")
        patch.setenv("MEMORYGRAPH_IDLE_SECONDS", "20")
        patch.setenv("TZ", "UTC")
        yield


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture
def homes(tmp_path):
    """Makes scratch homes, and ends their daemons afterwards."""
    made = []

    def make(name="home", **variables):
        made.append(Home(tmp_path / name, **variables))
        return made[-1]

    yield make
    for home in made:
        home.stop()


@pytest.fixture
def home(homes, monkeypatch):
    home = homes()
    monkeypatch.chdir(home.project)
    monkeypatch.setenv("HOME", str(home.path))
    return home


@pytest.fixture
def agents():
    """Opens stores in this process, and closes them afterwards."""
    made = []

    def make(config):
        made.append(Agent(config))
        return made[-1]

    yield make
    for agent in made:
        agent.shut()


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    """Starts each kind of server when it is first asked for."""
    running = {}

    def get(name):
        if name not in running:
            running[name] = SERVERS[name](tmp_path_factory.mktemp(name))
        return running[name]

    yield get
    for server in running.values():
        server.stop()


@pytest.fixture
def empty(servers):
    """Gives the variables that choose an empty store on an engine."""

    def variables(name):
        if name in ("ladybugdb", "falkordblite"):
            return {"MEMORY_BACKEND": name}
        if name == "falkordb":
            # A graph that does not exist yet behaves differently from one that was emptied.
            return servers(name).variables() | {"MEMORY_FALKORDB_GRAPH": os.urandom(8).hex()}
        chosen = servers(name).variables() if name in SERVERS else _at_uri(name)
        with closing(opening.connect(settings.load(chosen).location)) as engine:
            while raw(engine, WIPE)[0]["deleted"]:
                pass
        return chosen

    return variables


def _at_uri(uri):
    """Read neo4j=bolt://user:password@host:port, or the same for memgraph."""
    backend, _, address = uri.partition("=")
    parts, prefix = urlsplit(address), f"MEMORY_{backend.upper()}"
    return {
        "MEMORY_BACKEND": backend,
        f"{prefix}_URI": f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}",
        f"{prefix}_USER": parts.username or "",
        f"{prefix}_PASSWORD": parts.password or "",
        f"{prefix}_DATABASE": parts.path.strip("/"),
    }


@pytest.fixture
def engine_name():
    return "ladybugdb"


@pytest.fixture
def engine(engine_name, empty):
    return empty(engine_name)


@pytest.fixture
def agent(home, engine, agents):
    return agents(home.settings(**engine))


@pytest.fixture
def server(home, engine):
    """`memorygraph serve` with tenants. `join` makes a key, and gives its holder."""
    home.env |= engine | {"MEMORY_MULTI_TENANT_MODE": "true", "MEMORY_TOOL_PROFILE": "cypher"}
    with serving(home, "serve", "--port", 0) as server:
        server.operator = home.window()
        server.join = lambda *who, **more: Remote(
            server.url, new_key(server.operator, *who, **more)
        )
        yield server


@pytest.fixture
def with_model():
    return {"MEMORY_EMBEDDINGS": "on", "MEMORY_EMBEDDING_MODEL": str(tool_path("model"))}


@pytest.fixture
def reader(home, engine, agents, with_model):
    """An agent whose store has embeddings."""
    return agents(home.settings(**engine, **with_model))


@pytest.fixture
def join(tmp_path, homes, agents):
    """Makes the people of a team, each with a clone of one repository."""
    commit(repository(tmp_path / "start"))
    git(tmp_path, "clone", "--bare", "start", "origin.git")

    def person(name):
        home = homes(name)
        git(tmp_path, "clone", "origin.git", home.project)
        return Person(agents(home.settings()).beside(home.project), home.project)

    return person


@pytest.fixture
def ana(join):
    return join("ana")


@pytest.fixture
def bo(join):
    return join("bo")
