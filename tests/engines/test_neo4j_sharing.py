"""Several processes on one Neo4j, while they and the database stall and die."""

import threading
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx2
import psutil
import pytest

from memorygraph.engines import bolt
from tests.support import Remote, eventually, new_key, serving

pytestmark = pytest.mark.neo4j

TENANTS, CLIENTS = 5, 50


@pytest.fixture
def engine_name():
    return "neo4j"


def test_a_suspended_writer_loses_its_turn_and_then_writes_once(homes, engine, agents, monkeypatch):
    slow, other = (agents(homes(name).settings(**engine)) for name in "ab")
    monkeypatch.setattr(bolt, "TURN_SECONDS", 1)
    has_lock, may_go_on = threading.Event(), threading.Event()

    def stall(*_):
        has_lock.set()
        assert may_go_on.wait(60)

    slow.kept._observers = slow.kept._observers._replace(before_commit=stall)
    with ThreadPoolExecutor(1) as pool:
        late = pool.submit(slow.store, "Late")
        assert has_lock.wait(60)
        prompt = other.store("Prompt")
        may_go_on.set()
        assert sorted([late.result(), prompt]) == sorted(other.search())


class Crowd:
    """Clients that store and recall in turn. A write is sent to either server until it is taken."""

    def __init__(self, urls, keys):
        self.urls, self.keys, self.is_over = urls, keys, threading.Event()
        self.acknowledged = [{} for _ in keys]
        self.seen = [set() for _ in keys]

    def work(self, number):
        tenant = number % TENANTS
        with httpx2.Client(headers={"X-API-Key": self.keys[tenant]}, timeout=120) as http:
            while not self.is_over.is_set():
                mark = uuid.uuid4().hex
                # A turn of a conversation is stored again each time, so a doubled write would show.
                note = {"type": "conversation", "content": f"Walrus {mark}"}
                stored = self._insist(http, number, "POST", "memories", mark, json=note)
                self.acknowledged[tenant][stored["id"]] = note["content"]
                found = self._insist(http, number, "GET", "memories/recall?query=walrus", mark)
                self.seen[tenant].update(memory["id"] for memory in found["memories"])

    def await_writes(self, more):
        goal = sum(map(len, self.acknowledged)) + more
        eventually(lambda: sum(map(len, self.acknowledged)) >= goal, 120)

    def _insist(self, http, number, method, path, mark, **body):
        for attempt in range(number, number + 200):
            url = f"{self.urls[attempt % 2]}/api/v1/{path}"
            with suppress(httpx2.TransportError):
                answer = http.request(method, url, headers={"Idempotency-Key": mark}, **body)
                if answer.status_code < 500:
                    return answer.raise_for_status().json()
            threading.Event().wait(1)
        raise AssertionError("no server answered")


def test_no_write_is_lost_or_doubled_when_a_server_and_the_database_are_killed(
    homes, engine, servers
):
    shared = engine | {"MEMORY_MULTI_TENANT_MODE": "true"}
    one, two = homes("one", **shared), homes("two", **shared)
    keys = [new_key(one.window(), tenant=f"t{n}") for n in range(TENANTS)]
    with ExitStack() as running, ThreadPoolExecutor(CLIENTS) as pool:
        first, second = (
            running.enter_context(serving(home, "serve", "--port", 0)) for home in (one, two)
        )
        crowd = Crowd([first.url, second.url], keys)
        clients = [pool.submit(crowd.work, number) for number in range(CLIENTS)]
        try:
            crowd.await_writes(60)
            psutil.Process(one.health()["daemon_pid"]).kill()
            first.kill()
            crowd.await_writes(30)
            crowd.urls[0] = running.enter_context(serving(one, "serve", "--port", 0)).url
            crowd.await_writes(30)
            servers("neo4j").kill()
            servers("neo4j").start()
            crowd.await_writes(60)
        finally:
            crowd.is_over.set()
        for client in clients:
            client.result()
        for key, acknowledged, seen in zip(keys, crowd.acknowledged, crowd.seen, strict=True):
            stored = Remote(second.url, key).everything()["memories"]
            assert Counter(m["content"] for m in stored) == Counter(acknowledged.values())
            assert {memory["id"] for memory in stored} == acknowledged.keys() >= seen != set()
