"""`memorygraph hook`: passes a Claude Code event to the daemon, and prints what that answers.

It runs before every prompt and every read of a file, so the usual path imports nothing: not even
`json` or `socket`, which would double its time. The first run leaves a note of where the daemon
listens and what to say to it.
"""

import _socket
import os
import sys
import zlib

MAX_EVENT_BYTES = 8 * 2**20
SECONDS = 8


def main() -> None:
    """Exit with 0 whatever happens. Any other code could block the user's work."""
    try:
        event = b"" if sys.stdin.isatty() else sys.stdin.buffer.read(MAX_EVENT_BYTES)
        folder = os.fsencode(os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd())
        note = _note_path()
        try:
            answer = _quickly(note, event, folder)
        except TimeoutError:
            raise
        except (OSError, ValueError):
            answer = _thoroughly(note, event, folder)
        os.write(1, bytes.fromhex(answer))
    except BaseException as error:
        os.write(2, ascii(f"memorygraph hook: {error}").encode() + b"\n")
    finally:
        os._exit(0)


def _note_path() -> str:
    """Another configuration, or another installation, has another note."""
    ours = ("MEM", "NEO4J", "FALKORDB", "LADYBUGDB", "TURSO")
    variables = sorted(item for item in os.environ.items() if item[0].startswith(ours))
    # A relative path means another store in another folder.
    paths = [os.path.abspath(value) for name, value in variables if name.endswith(("PATH", "HOME"))]
    key = zlib.crc32(ascii([variables, paths, os.stat(__file__).st_mtime]).encode())
    home = os.path.expanduser(os.environ.get("MEMORYGRAPH_HOME", "").strip() or "~/.memorygraph")
    return os.path.join(home, "run", f"hook-{key:08x}")


def _quickly(note: str, event: bytes, folder: bytes) -> str:
    with open(note, "rb") as file:
        address, greeting, request = file.read().split(b"\n", 2)
    request = request.replace(b"<folder>", folder.hex().encode(), 1)
    connection = _socket.socket(_socket.AF_UNIX)
    connection.settimeout(SECONDS)
    connection.connect(address)
    connection.sendall(greeting + b"\n" + request.replace(b"<event>", event.hex().encode(), 1))
    received = b""
    while received.count(b"\n") < 2:
        if not (more := connection.recv(2**16)):
            raise ConnectionError
        received += more
    _, answer = received.split(b'\n{"result":"')
    return answer.partition(b'"')[0].decode()


def _thoroughly(note: str, event: bytes, folder: bytes) -> str:
    import json
    import threading
    from pathlib import Path

    from memorygraph import settings, wire
    from memorygraph.client.client import Client
    from memorygraph.disk import replacing

    # The daemon goes on starting without us, and the next event finds it.
    threading.Timer(SECONDS, os._exit, [0]).start()
    client = Client(settings.load())
    answer: str = client.call("hook", {"event": event.hex(), "folder": folder.hex()})
    address = json.loads((client.settings.run_dir / wire.ADDRESS_FILE).read_bytes())
    if "socket" in address:
        blanks = {"event": "<event>", "folder": "<folder>"}
        request = {"operation": "hook", "arguments": blanks, "caller": client.caller}
        greeting = {"token": address["token"], "caller": client.caller}
        with replacing(Path(note)) as out:
            parts = (os.fsencode(address["socket"]), b"\n", *map(wire.encode, (greeting, request)))
            out.buffer.write(b"".join(parts))
    return answer
