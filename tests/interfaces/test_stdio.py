"""The stdio process: what it answers by itself, what it passes on, and where it works."""

import json
import signal
import subprocess
import sys

import mcp
import psutil
import pytest
from mcp.client.stdio import stdio_client

from memorygraph.interfaces.mcp import prompts, quick, roots, server
from memorygraph.interfaces.mcp.session import exchange
from scripts.mcp_answers import METHODS, envelope, handshake, request
from tests.interfaces.test_mcp import call, greeted
from tests.support import COMMAND, ask

MODERN = envelope("2026-07-28")


def say(window, *messages):
    window.stdin.write(b"".join(json.dumps(message).encode() + b"\n" for message in messages))
    window.stdin.flush()


def hear(window):
    return json.loads(window.stdout.readline())


def unusable(home):
    """A home folder that cannot be made."""
    (home.path / "file").touch()
    return str(home.path / "file/home")


def tool_call(key, tool, **arguments):
    return request("tools/call", {"name": tool, "arguments": arguments}) | {"id": key}


@pytest.mark.parametrize("profile", ["core", "extended", "cypher"])
@pytest.mark.parametrize("version", ["2024-11-05", "2025-06-18", "2025-11-25", "1999", None])
def test_the_quick_answers_are_the_sdks_own(profile, version):
    first = version and handshake(version)
    opening = first or request("server/discover", MODERN)
    lists = [request(method, {} if first else MODERN) for method in METHODS]
    for message, before in [(opening, None), *((each, first) for each in lists)]:
        expected = json.loads(exchange(server.build(profile, None), message, before))
        found = quick.QuickAnswers(profile).find(message, before)
        assert {"jsonrpc": "2.0", "id": 1, **found} == expected, "Run `make docs`."


def test_the_lists_need_no_parser_no_sdk_and_no_daemon(home):
    messages = [
        request("server/discover", MODERN),
        handshake("2025-11-25"),
        request("tools/list", {}),
    ]
    done = subprocess.run(
        [sys.executable, "-X", "importtime", COMMAND, "--profile=extended", "--backend", "sqlite"],
        env=home.env | {"MEMORYGRAPH_HOME": unusable(home)},
        input="".join(json.dumps(message) + "\n" for message in messages),
        capture_output=True,
        text=True,
    )
    discovered, initialized, listed = (json.loads(x)["result"] for x in done.stdout.splitlines())
    assert discovered["supportedVersions"] == ["2026-07-28"]
    assert (initialized["protocolVersion"], len(listed["tools"])) == ("2025-11-25", 12)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert not loaded & {"mcp", "pydantic", "click", "anyio"}


def test_what_is_unusual_gets_an_error_and_the_window_goes_on(home):
    window = home.popen()
    window.stdin.write(b"not json\n[]\n\n")
    codes = []
    for message in (
        request("tools/list", {}),
        request("initialize", {}),
        request("tools/list", envelope("2099-01-01")),
        request("nothing/known", MODERN),
        request("tools/call", MODERN),
        request("tools/call", [1]),
        request("ping", {}) | {"id": None},
    ):
        say(window, message)
        codes.append(hear(window)["error"]["code"])
    assert codes == [-32602, -32602, -32022, -32601, -32602, -32600, -32600]
    assert window.communicate()[0] == b""


def test_a_daemon_that_cannot_start_is_the_tools_error(home):
    window = greeted(home, env={"MEMORYGRAPH_HOME": unusable(home)})
    assert "MEMORYGRAPH_HOME" in call(window, "recall_memories", query="x")
    window.communicate()


def test_a_cancelled_call_that_still_waits_is_not_run(home):
    window = greeted(home)
    call(window, "store_memory", content="First")
    daemon = psutil.Process(home.health()["daemon_pid"])
    cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": "a"}}
    daemon.send_signal(signal.SIGSTOP)
    try:
        say(window, tool_call("a", "store_memory", content="Unwanted"), cancel, request("ping", {}))
        assert hear(window)["id"] == 1
    finally:
        daemon.send_signal(signal.SIGCONT)
    call(window, "store_memory", content="Last")
    assert window.communicate()[0] == b""
    assert {m["content"] for m in home.window().everything()["memories"]} == {"First", "Last"}


def test_the_daemon_is_no_descendant_of_the_window_that_started_it(home):
    """OpenCode ends every descendant of a server when it closes."""
    window = greeted(home)
    call(window, "store_memory", content="First")
    parents = psutil.Process(home.health()["daemon_pid"]).parents()
    assert window.pid not in [parent.pid for parent in parents]
    window.communicate()


@pytest.mark.anyio
@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_server_in_the_home_folder_works_in_the_clients_root(home, mode):
    (project := home.path / "my café").mkdir()

    async def list_roots(_):
        return mcp.types.ListRootsResult(roots=[mcp.types.Root(uri=project.as_uri())])

    started = mcp.StdioServerParameters(command=COMMAND, env=home.env, cwd=home.path)
    with (home.path / "stderr.log").open("w") as log:
        transport = stdio_client(started, log)
        async with mcp.Client(transport, mode=mode, list_roots_callback=list_roots) as client:
            await ask(client, "store_memory", content="Use tabs", type="decision")
            listed = (await client.list_prompts()).prompts
            texts = [(await client.get_prompt(p.name)).messages[0].content.text for p in listed]
    assert [m["project"] for m in home.window().everything()["memories"]] == [str(project)]
    for text, prompt in zip(texts, prompts.PROMPTS.values(), strict=True):
        assert text.startswith(prompt.text)


@pytest.mark.anyio
async def test_without_a_change_notice_each_call_asks_for_the_roots(home):
    folders = [home.path / "one", home.path / "two"]

    async def list_roots(_):
        return mcp.types.ListRootsResult(roots=[mcp.types.Root(uri=folder.as_uri())])

    started = mcp.StdioServerParameters(command=COMMAND, env=home.env, cwd=home.path)
    with (home.path / "stderr.log").open("w") as log:
        async with mcp.Client(stdio_client(started, log), list_roots_callback=list_roots) as client:
            for folder in folders:
                folder.mkdir()
                await ask(client, "store_memory", content="Use tabs")
    stored = home.window().everything()["memories"]
    assert {memory["project"] for memory in stored} == set(map(str, folders))


def test_a_batch_is_answered_as_one(home):
    window = home.popen()
    say(window, handshake("2025-03-26"))
    hear(window)
    notice = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    say(window, [notice, tool_call("a", "store_memory", content="One"), request("tools/list", {})])
    assert {answer["id"] for answer in hear(window) if "result" in answer} == {"a", 1}
    say(window, [notice], tool_call("b", "get_memory_statistics"))
    assert hear(window)["id"] == "b"
    window.communicate()


def test_a_root_that_is_no_project_is_passed_over(home):
    own = str(home.project)
    useless = [
        home.path.as_uri(),
        "file:///",
        "file:///no/such",
        "https://example.com/",
        "file://[",
    ]
    assert roots.choose(own, useless) == own
    assert roots.choose(str(home.path), [*useless, home.project.as_uri()]) == own


def test_the_beginning_of_the_instructions_stands_alone():
    beginning = prompts.INSTRUCTIONS[:250].strip()
    assert beginning.endswith(".")
    assert "recall_memories" in beginning
    assert "store_memory" in beginning
