"""Real database servers on loopback, for the tests and the benchmarks."""

import os
import socket
import subprocess
import time
from pathlib import Path

import neo4j

PASSWORD = "test-password"
TOOLS = Path(__file__).parent.parent / ".tools"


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
                self.command(), cwd=self.folder, stdout=output, stderr=output
            )
        while self.ready not in log.read_text():
            if self.process.poll() is not None:
                raise RuntimeError(log.read_text())
            time.sleep(0.05)

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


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


class Neo4j(Server):
    """The release of Neo4j that `make` has fetched last. It tells nobody that it is running."""

    ready = "Started."

    def __init__(self, folder: Path, *, is_large: bool = False) -> None:
        self._is_large = is_large
        is_new = not (folder / "data").exists()
        super().__init__(folder)
        if is_new:
            self._set_password()

    def command(self) -> list[str]:
        jars = (TOOLS / "neo4j").resolve(strict=True)
        is_5 = jars.name.startswith("neo4j-5.")
        settings = {
            "server.default_listen_address": "127.0.0.1",
            "server.bolt.listen_address": f"127.0.0.1:{self.port}",
            "server.http.enabled": "false",
            "server.memory.pagecache.size": "6g" if self._is_large else "128m",
            "db.tx_log.preallocate": "false",
            "dbms.security.auth_enabled": "true",
            # A test's wrong password must not lock the next test out.
            "dbms.security.auth_max_failed_attempts": "0",
            "dbms.usage_report.enabled": "false",
        }
        if not is_5:
            settings["dbms.fleet_manager.enabled"] = "false"
            settings["server.fleet_discovery.enabled"] = "false"
        lines = [f"{name}={value}\n" for name, value in settings.items()]
        (self.folder / "neo4j.conf").write_text("".join(lines))
        java = Path(os.environ["JAVA_HOME"], "bin/java") if "JAVA_HOME" in os.environ else "java"
        packages = ("java.nio", "java.io", "sun.nio.ch")
        return [
            str(java),
            "-Xmx4g" if self._is_large else "-Xmx1g",
            *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in packages),
            f"--class-path={jars}/*",
            f"org.neo4j.server.{'CommunityEntryPoint' if is_5 else 'Neo4jCommunity'}",
            f"--home-dir={self.folder}",
            f"--config-dir={self.folder}",
            "--console-mode",
        ]

    def variables(self) -> dict[str, str]:
        return {
            "MEMORY_BACKEND": "neo4j",
            "MEMORY_NEO4J_URI": f"bolt://127.0.0.1:{self.port}",
            "MEMORY_NEO4J_PASSWORD": PASSWORD,
        }

    def _set_password(self) -> None:
        change = "ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO $password"
        uri = self.variables()["MEMORY_NEO4J_URI"]
        with neo4j.GraphDatabase.driver(uri, auth=("neo4j", "neo4j")) as driver:
            driver.execute_query(change, password=PASSWORD, database_="system")


class Turso(Server):
    """Turso's own sync server."""

    def command(self) -> list[str]:
        packages = TOOLS / "turso/node_modules/@tursodatabase"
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
