"""What only a server, or FalkorDBLite's own process, can do to us."""

import json
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta

import psutil
import pytest

from memorygraph.engines import opening
from memorygraph.models import DatabaseConnectionError, RelationshipError
from memorygraph.transfer import endpoints, maintenance
from scripts.servers import free_port
from tests.compat.test_switching import ID
from tests.support import FIXTURES, NEO4J, Remote, eventually, new_key, raw, serving

pytestmark = pytest.mark.engines

on_servers = pytest.mark.parametrize("engine_name", ["falkordb", NEO4J])
STRANGERS = (
    "CREATE (:Memory {name: 'theirs'})-[:SOLVES]->(:Term {text: 'cache'}), (:Entry {key: 1})"
)


@on_servers
def test_two_clients_make_no_cycle_and_lose_no_edit(homes, engine, agents):
    pair = [agents(homes(name).settings(**engine)) for name in "ab"]
    ids = [pair[0].store(f"Note {n}", title="Note") for n in range(21)]
    together = threading.Barrier(2)

    def work(side):
        for n in range(10):
            ends = [ids[2 * n], ids[2 * n + 1]][:: 1 - 2 * side]
            together.wait(20)
            with suppress(RelationshipError):
                pair[side].link(ends[0], "CAUSES", ends[1])
            together.wait(20)
            field = ("title", "content")[side]
            pair[side].tool("update_memory", memory_id=ids[20], **{field: f"{field} {n}"})

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, [0, 1]))
    assert len(pair[1].everything()["links"]) == 10
    memory = pair[0].memory(ids[20])
    assert (memory["title"], memory["content"], memory["version"]) == ("title 9", "content 9", 21)
    assert [pair[0].store("Walrus")] == pair[1].recall("walrus")


@on_servers
def test_a_server_that_restarts_is_reconnected(agent, servers, engine_name):
    key = agent.store("Before")
    servers(engine_name).stop()
    try:
        with pytest.raises(DatabaseConnectionError, match="Cannot reach"):
            agent.store("During")
    finally:
        servers(engine_name).start()
    after = agent.store("After")
    assert set(agent.search()) == {key, after}


@on_servers
def test_a_wrong_password_or_port_is_one_line(home, engine):
    wrong = {name: "wrong" for name in engine if "PASSWORD" in name}
    port = str(free_port())
    down = {"MEMORY_FALKORDB_PORT": port, "MEMORY_NEO4J_URI": f"bolt://127.0.0.1:{port}"}
    for fault, complaint in ((wrong, "refused the login"), (down, "Cannot reach")):
        (line,) = home.run("recall", "x", env=engine | fault, code=1).stderr.splitlines()
        assert complaint in line


def test_falkordb_by_uri(home, empty):
    server = empty("falkordb")
    key = home.json("store", "By host and port", env=server)["id"]
    uri = (
        f"redis://:{server['MEMORY_FALKORDB_PASSWORD']}@127.0.0.1:{server['MEMORY_FALKORDB_PORT']}"
    )
    by_uri = {"MEMORY_BACKEND": "falkordb", "MEMORY_FALKORDB_URI": uri}
    by_uri["MEMORY_FALKORDB_GRAPH"] = server["MEMORY_FALKORDB_GRAPH"]
    assert home.json("show", key, env=by_uri)["memory"]["id"] == key
    assert "test-password" not in json.dumps(home.health(env=by_uri))


@pytest.mark.neo4j
def test_auto_takes_a_server_that_answers_and_then_stays_with_it(home, empty, servers):
    auto = empty("neo4j") | {"MEMORY_BACKEND": "auto"}
    down = auto | {"MEMORY_NEO4J_URI": f"bolt://127.0.0.1:{free_port()}"}
    assert home.health(env=down)["backend_type"] == "ladybugdb"
    assert home.health(env=auto)["backend_type"] == "neo4j"
    home.settings(**down | {"MEMORY_BACKEND": "neo4j"}).run_dir.mkdir()
    assert home.health(env=down, code=1)["backend_type"] == "neo4j"


def write_as_the_original(engine):
    """The fixture store, as memorygraphMCP's statements put it on a server."""
    with closing(sqlite3.connect(f"file:{FIXTURES}/original/memory.db?mode=ro", uri=True)) as old:
        for (text,) in old.execute("SELECT properties FROM nodes"):
            node = json.loads(text) | {"updated_at": 1_700_000_000_000}
            raw(engine, "MERGE (m:Memory {id: $id}) SET m += $node", id=node["id"], node=node)
        for a, b, kind, text in old.execute(
            "SELECT from_id, to_id, rel_type, properties FROM relationships"
        ):
            edge = {name: value for name, value in json.loads(text).items() if value is not None}
            for name in ("valid_from", "recorded_at") if engine.name == "neo4j" else ():
                edge[name] = datetime.fromisoformat(edge[name])
            ends = "MATCH (a:Memory {id: $a}) MATCH (b:Memory {id: $b})"
            raw(engine, f"{ends} CREATE (a)-[r:{kind}]->(b) SET r += $edge", a=a, b=b, edge=edge)
    raw(engine, STRANGERS)


def properties(engine):
    nodes = raw(engine, "MATCH (n) RETURN id(n) AS id, n AS has")
    edges = raw(engine, "MATCH ()-[r]->() RETURN id(r) AS id, r AS has")
    return {(n, row["id"]): row["has"] for n, rows in enumerate([nodes, edges]) for row in rows}


def assert_usable(agent):
    assert [len(records) for records in agent.everything().values()] == [26, 0, 26]
    assert agent.count() == len(agent.search()) == 26
    assert agent.recall("nightly warehouse csv")[0] == ID["csv"]
    assert agent.related(ID["project"], as_of="2024-03-01T00:00:00Z") == [ID["csv"]]
    assert agent.memory(ID["project"])["context"]["languages"] == ["python", "sql"]
    assert agent.search(project_path="/srv/lantern-shop")
    assert agent.data("search_relationships_by_context", scope="partial")["links"]


@on_servers
def test_the_originals_graph_is_upgraded_by_adding_only(home, engine, agents):
    config = home.settings(**engine)
    with closing(opening.connect(config.location)) as direct:
        write_as_the_original(direct)
        before = properties(direct)
        pages = list(endpoints.Graph(config).pages([]))
        assert properties(direct) == before
        agent = agents(config)
        agent.data("reindex")
        assert_usable(agent)
        after = properties(direct)
    for key, had in before.items():
        assert after[key].items() >= had.items() if "id" in had else after[key] == had
    previewed = [k.model_dump(mode="json") for page in pages for k in page.records.links]
    assert sorted(previewed, key=str) == sorted(agent.everything()["links"], key=str)
    link = agent.data("get_relationship_history", memory_id=ID["csv"])["links"][0]
    agent.data("end_relationship", relationship_id=link["id"])
    assert link["id"] not in agent.tool("get_memory", memory_id=ID["csv"])


def test_the_originals_falkordblite_file_is_read_from_a_copy(home, agents):
    maker = home.settings(MEMORY_BACKEND="falkordblite", FALKORDBLITE_PATH=str(home.path / "make"))
    with closing(opening.connect(maker.location)) as direct:
        write_as_the_original(direct)
        direct._graph.client.connection.save()
    file = (maker.location.file / "dump.rdb").rename(home.path / "falkordblite.db")
    before = file.read_bytes()
    agent = agents(home.settings(MEMORY_BACKEND="falkordblite", FALKORDBLITE_PATH=str(file)))
    agent.restart()
    assert_usable(agent)
    assert file.read_bytes() == before


def test_falkordblite_keeps_every_write_through_races_and_kills(homes):
    home = homes("Zoë O'Neil", MEMORY_BACKEND="falkordblite")
    together, seen = threading.Barrier(4), []

    def work(number):
        window = home.window()
        together.wait()
        for turn in range(12):
            yield window.store(f"w{number} t{turn}")
            if number == 0 and turn % 3 == 0:
                daemon = psutil.Process(window.data("health")["daemon_pid"])
                family = daemon.children(recursive=True)
                seen.extend(family)
                server = next(p for p in family if p.name() == "redis-server")
                (server if turn % 2 else daemon).kill()

    with ThreadPoolExecutor(4) as pool:
        acknowledged = [key for keys in pool.map(lambda n: list(work(n)), range(4)) for key in keys]
    home.stop()
    eventually(lambda: not any(p.is_running() and p.status() != "zombie" for p in seen))
    assert sorted(home.window().search(limit=100)) == sorted(acknowledged)


@on_servers
def test_two_servers_on_one_database_agree(homes, engine):
    shared = engine | {"MEMORY_MULTI_TENANT_MODE": "true"}
    one, two = homes("one", **shared), homes("two", **shared)
    with serving(one, "serve", "--port", 0) as first, serving(two, "serve", "--port", 0) as second:
        key = new_key(one.window())
        here, there = Remote(first.url, key), Remote(second.url, key)
        with there.http.stream("GET", "/api/v1/changes") as stream:
            stored = here.store("Walrus")
            assert stored in next(line for line in stream.iter_lines() if line.startswith("data"))
        assert there.recall("walrus") == [stored]
        one.run("keys", "revoke", key)
        assert there.http.get("/api/v1/memories").status_code == 401


def test_falkordblite_is_repaired_and_purged(homes):
    home = homes(MEMORY_BACKEND="falkordblite")
    window = home.window()
    kept, secret = window.store("Kept"), window.store("swordfish")
    home.run("delete", secret, "--purge")
    home.stop()
    assert not any(b"swordfish" in f.read_bytes() for f in home.data.rglob("*") if f.is_file())
    for log in home.settings().location.file.glob("appendonlydir/*.aof"):
        log.write_text("ruined")
    assert "memorygraph repair" in home.run("recall", code=1).stderr
    home.run("repair", "--yes")
    assert window.search() == [kept]


@on_servers
def test_a_purge_leaves_the_text_nowhere_in_the_graph(home, engine, agents):
    first = agents(home.settings(**engine))
    keep, other = first.store("Kept"), first.store("Deleted, but not purged")
    merged, deleted = first.store("zqxwalrus one", tags=["zqxwalrus"]), first.store("zqxwalrus two")
    first.tool("update_memory", memory_id=deleted, content="zqxwalrus three")
    first.link(deleted, "CAUSES", keep, context="zqxwalrus")
    first.data("merge_memories", memory_id=keep, others=[merged])
    for key in (deleted, other):
        first.tool("delete_memory", memory_id=key)
    # Another process purges, which knows nothing of what the first one has deleted.
    second = agents(home.settings(**engine))
    with closing(opening.connect(second.settings.location)) as direct:
        assert "zqxwalrus" in str(properties(direct))
        for key in (merged, deleted):
            maintenance.purge(second, key)
        assert "zqxwalru" not in str(properties(direct))
    assert [memory["id"] for memory in second.data("undo")["brought_back"]] == [other]


@on_servers
def test_what_was_deleted_is_forgotten_after_thirty_days(agent):
    agent.tool("delete_memory", memory_id=agent.store("zqxwalrus"))
    with closing(opening.connect(agent.settings.location)) as direct:
        for days, is_kept in ((29, True), (31, False)):
            agent.kept.db.clock.advance_to(datetime.now(UTC) + timedelta(days))
            agent.kept.prune()
            assert ("zqxwalru" in str(properties(direct))) == is_kept
