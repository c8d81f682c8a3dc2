"""Eight windows make mixed calls while their daemon is killed. Nothing may be lost or doubled."""

import argparse
import os
import random
import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from memorygraph import settings
from memorygraph.client import connection
from memorygraph.client.client import Client
from memorygraph.importers import files
from scripts import pages

WORDS = [f"{a}{b}{c}" for a in "bdfgklmnprst" for b in ("a", "e", "ou") for c in ("ck", "ng", "x")]
WORDS += [f"{first}{second}" for first in WORDS for second in WORDS[:30]]
MIX = {"store": 25, "edit": 15, "link": 15, "delete": 10, "read": 25, "recall": 10}


class Window:
    """Works on memories of its own, so it knows what each must read at the end."""

    def __init__(self, config: settings.Settings, seed: int) -> None:
        self.client, self.chance, self.done = Client(config), random.Random(seed), 0
        self.memories: dict[str, tuple[str, int]] = {}
        self.links: dict[str, list[str]] = {}
        self.longest_wait = 0.0

    def run(self, operations: int) -> None:
        for verb in self.chance.choices(list(MIX), list(MIX.values()), k=operations):
            began = time.monotonic()
            self.step(verb if len(self.memories) > 2 else "store")
            self.longest_wait = max(self.longest_wait, time.monotonic() - began)
            self.done += 1

    def step(self, verb: str) -> None:
        chance, call = self.chance, self.client.call
        text = " ".join(WORDS[int(len(WORDS) * chance.random() ** 3)] for _ in range(40))
        ends = chance.sample(list(self.memories), 2) if verb != "store" else []
        if verb == "store":
            # Turns may repeat, so only the request's id stands between a retry and a copy.
            key = call("store_memory", {"type": "conversation", "content": text})["id"]
            self.memories[key] = text, 1
        elif verb == "edit":
            call("update_memory", {"memory_id": ends[0], "content": text})
            self.memories[ends[0]] = text, self.memories[ends[0]][1] + 1
        elif verb == "link":
            link = {"from_memory_id": ends[0], "to_memory_id": ends[1]}
            key = call("create_relationship", link | {"relationship_type": "RELATED_TO"})["id"]
            self.links[key] = ends
        elif verb == "delete":
            call("delete_memory", {"memory_id": ends[0]})
            del self.memories[ends[0]]
        elif verb == "read":
            found = call("get_memory", {"memory_id": ends[0]})["memory"]
            assert (found["content"], found["version"]) == self.memories[ends[0]]
        else:
            call("recall_memories", {"query": text[:30], "limit": 5})


def faults(windows: list[Window], client: Client) -> int:
    """Count the records that are lost, doubled or different."""
    found: Counter[object] = Counter()
    for page in files.pages(client):
        found.update((m.id, m.content, m.version) for m in page.memories)
        found.update((link.id, *link.ends) for link in page.links)
    for window in windows:
        found.subtract((key, *state) for key, state in window.memories.items())
        alive = window.memories.keys()
        found.subtract((key, *ends) for key, ends in window.links.items() if alive >= {*ends})
    return sum(map(abs, found.values()))


def soak(home: Path, operations: int, kills: int) -> dict[str, float]:
    config = settings.load({"MEMORYGRAPH_HOME": str(home / "used"), "MEMORY_EMBEDDINGS": "off"})
    windows, watcher = [Window(config, seed) for seed in range(8)], Client(config)
    began, memory, killed = time.monotonic(), [], 0
    # The last quarter has no kills, to show whether one daemon's memory grows.
    with ThreadPoolExecutor(len(windows)) as pool:
        work = [pool.submit(window.run, operations // len(windows)) for window in windows]
        while not all(job.done() for job in work):
            daemon = psutil.Process(watcher.call("health")["daemon_pid"])
            time.sleep(random.uniform(0.05, 0.5))
            with suppress(psutil.NoSuchProcess):
                if killed == kills:
                    memory.append(daemon.memory_info().rss / 2**20)
                elif sum(w.done for w in windows) > 0.75 * operations * (killed + 1) / kills:
                    daemon.kill()
                    killed += 1
        for job in work:
            job.result()
    fifth = max(1, len(memory) // 5)
    result = {"kills": killed, "minutes": (time.monotonic() - began) / 60}
    result |= {"early": statistics.median(memory[fifth : 2 * fifth])}
    result |= {"late": statistics.median(memory[-fifth:]), "faults": faults(windows, watcher)}
    result["wait"] = max(window.longest_wait for window in windows)
    result["memories"], _ = files.export(watcher, home / "all.json", "json")
    fresh = Client(settings.load({**config.variables, "MEMORYGRAPH_HOME": str(home / "fresh")}))
    files.import_file(fresh, home / "all.json")
    for name, client in (("size", watcher), ("fresh", fresh)):
        result[name] = client.call("health")["database_size_bytes"] / 2**20
        connection.stop(client.settings.run_dir)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.soak", description=__doc__)
    parser.add_argument("--operations", type=int, default=100_000)
    parser.add_argument("--kills", type=int, default=200)
    options = parser.parse_args()
    for name in filter(settings.VARIABLE.match, list(os.environ)):
        del os.environ[name]
    with TemporaryDirectory() as home:
        found = soak(Path(home), options.operations, options.kills)
    rows = {
        "Operations, by 8 windows": f"{options.operations:,} in {found['minutes']:.0f} minutes",
        "Kills of the daemon": f"{found['kills']:.0f}",
        "Records lost, doubled or different": f"{found['faults']:.0f}",
        "The longest wait, restarts included": f"{found['wait']:.1f} s",
        "Memories at the end": f"{found['memories']:,.0f}",
        "Daemon, early and late in the last quarter": "{early:.0f} MB, {late:.0f} MB".format(
            **found
        ),
        "File, and a freshly imported one": "{size:.0f} MB, {fresh:.0f} MB".format(**found),
    }
    pages.publish({"soak": pages.table(["Measure", "Result"], rows.items())})
    has_grown = found["size"] > 3 * found["fresh"] or found["late"] > 1.25 * found["early"]
    raise SystemExit(bool(found["faults"]) or has_grown)


if __name__ == "__main__":
    main()
