"""A real server, from the `memorygraph` on the PATH. The SDK's environments do not have it."""

import os
import re
import subprocess

import pytest

from memorygraphsdk import MemoryGraphClient

os.environ |= {"CREWAI_DISABLE_TELEMETRY": "true", "OTEL_SDK_DISABLED": "true"}
os.environ["CREWAI_TRACING_ENABLED"] = "false"


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("MEMORY")]:
            patch.delenv(name)
        patch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("MEMORY_EMBEDDINGS", "off")
        patch.setenv("MEMORY_MULTI_TENANT_MODE", "true")
        yield
        run("stop")


def run(*arguments):
    return subprocess.check_output(["memorygraph", *arguments], text=True).strip()


@pytest.fixture(scope="session")
def url():
    command = ["memorygraph", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        yield re.search(r"http://\S+", server.stderr.readline())[0]
        server.terminate()


@pytest.fixture
def access(url):
    """An empty tenant."""
    key = run("keys", "create", "--tenant", os.urandom(8).hex(), "--user", "ana")
    return {"api_key": key, "api_url": url}


@pytest.fixture
def client(access):
    with MemoryGraphClient(**access) as client:
        yield client
