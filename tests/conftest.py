import os
import re

import hypothesis
import pytest

from tests.support import Agent, Home, tool_path

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

OURS = re.compile(
    "(MEMORY|MEMORYGRAPH|NEO4J|FALKORDB|FALKORDBLITE|LADYBUGDB|TURSO|CLAUDE|HF|XDG|CODEX)_"
)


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
        agent.service.close()


@pytest.fixture
def engine():
    """The variables that choose an empty store."""
    return {}


@pytest.fixture
def agent(home, engine, agents):
    return agents(home.settings(**engine))


@pytest.fixture
def with_model():
    return {"MEMORY_EMBEDDINGS": "on", "MEMORY_EMBEDDING_MODEL": str(tool_path("model"))}


@pytest.fixture
def reader(home, engine, agents, with_model):
    """An agent whose store has embeddings."""
    return agents(home.settings(**engine, **with_model))
