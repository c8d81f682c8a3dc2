"""Real database servers on loopback, for the tests and the benchmarks."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

PASSWORD = "test-password"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Server:
    """It keeps its data in `folder`, and can be stopped and started again."""

    ready = ""

    def __init__(self, folder: Path) -> None:
        self.folder, self.port = folder, free_port()
        folder.mkdir(parents=True, exist_ok=True)
        self.start()

    def command(self) -> list[str]:
        raise NotImplementedError

    def variables(self) -> dict[str, str]:
        """The environment that points MemoryGraph at it."""
        raise NotImplementedError

    def start(self) -> None:
        log = self.folder / "server.log"
        with log.open("w") as output:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, stdin=subprocess.PIPE, stdout=output, stderr=output
            )
        while self.ready not in log.read_text():
            if self.process.poll() is not None:
                raise RuntimeError(log.read_text())
            time.sleep(0.05)

    def stop(self) -> None:
        self.process.terminate()
        self.process.communicate()


class Falkor(Server):
    """FalkorDB with a password, and with caps on rows and time as its container image has."""

    ready = "Ready to accept"

    def command(self) -> list[str]:
        import falkordb_bin

        options = f"--bind 127.0.0.1 --port {self.port} --requirepass {PASSWORD} --appendonly yes"
        module = [falkordb_bin.get_falkordb_module(), "RESULTSET_SIZE", "400", "TIMEOUT", "1000"]
        return [falkordb_bin.get_redis_server(), *options.split(), "--loadmodule", *module]

    def variables(self) -> dict[str, str]:
        return {
            "MEMORY_BACKEND": "falkordb",
            "MEMORY_FALKORDB_HOST": "127.0.0.1",
            "MEMORY_FALKORDB_PORT": str(self.port),
            "MEMORY_FALKORDB_PASSWORD": PASSWORD,
        }


class Bolt(Server):
    """ArcadeDB, which speaks Bolt and Neo4j's Cypher."""

    ready = "READY"

    def command(self) -> list[str]:
        return [sys.executable, __file__, str(self.port)]

    def variables(self) -> dict[str, str]:
        return {
            "MEMORY_BACKEND": "neo4j",
            "MEMORY_NEO4J_URI": f"bolt://127.0.0.1:{self.port}",
            "MEMORY_NEO4J_USER": "root",
            "MEMORY_NEO4J_PASSWORD": PASSWORD,
            "MEMORY_NEO4J_DATABASE": "memory",
        }

    def stop(self) -> None:
        self.process.communicate()


class Turso(Server):
    """Turso's own sync server."""

    def command(self) -> list[str]:
        packages = Path(__file__).parent.parent / ".tools/turso/node_modules/@tursodatabase"
        program = next(packages.glob("cli-*/tursodb"))
        return [str(program), "memory.db", "--sync-server", f"127.0.0.1:{self.port}"]

    def variables(self) -> dict[str, str]:
        return {"MEMORY_BACKEND": "turso", "TURSO_DATABASE_URL": f"http://127.0.0.1:{self.port}"}

    def start(self) -> None:
        super().start()
        while self.process.poll() is None:
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", self.port)):
                    return
            time.sleep(0.05)


def _serve_bolt(port: int) -> None:
    from arcadedb_embedded.server import ArcadeDBServer

    options = {"host": "127.0.0.1", "http_port": free_port(), "bolt_port": port}
    options |= {"server_plugins": "Bolt:com.arcadedb.bolt.BoltProtocolPlugin"}
    options |= {"bolt_host": "127.0.0.1", "bolt_defaultDatabase": "memory", "serverMetrics": False}
    is_new = not Path("databases/memory").exists()
    server = ArcadeDBServer(str(Path.cwd()), PASSWORD, options, jvm_kwargs={"heap_size": "1g"})
    server.start()
    if is_new:
        server.create_database("memory")
    print(Bolt.ready, flush=True)
    sys.stdin.read()
    server.stop()
    # The JVM would wait for ever for its threads.
    os._exit(0)


if __name__ == "__main__":
    _serve_bolt(int(sys.argv[1]))
