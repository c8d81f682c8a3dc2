"""`memorygraph hook`: passes a client's event to the daemon, and prints what that answers.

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
GREETING_SECONDS = 0.5


def main() -> None:
    """Exit with 0 whatever happens. Any other code could block the user's work."""
    try:
        event = b"" if sys.stdin.isatty() else sys.stdin.buffer.read(MAX_EVENT_BYTES)
        folder = os.fsencode(os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd())
        flags = os.fsencode(" ".join(sys.argv[2:]))
        arguments = {"event": event.hex(), "folder": folder.hex(), "flags": flags.hex()}
        follows_entry = "--entry" in sys.argv
        note = _note_path(flags + folder if follows_entry else b"")
        # A client reads the server's entry when it starts, so that is when we read it again.
        is_due = follows_entry and b'"sessionstart"' in event.lower()
        try:
            if is_due:
                os.remove(note)
            answer = _quickly(note, arguments)
        except TimeoutError:
            raise
        except (OSError, ValueError):
            answer = _thoroughly(note, arguments)
        os.write(1, bytes.fromhex(answer))
    except BaseException as error:
        os.write(2, ascii(f"memorygraph hook: {error}").encode() + b"\n")
    finally:
        os._exit(0)


def _note_path(entry: bytes) -> str:
    """Another configuration, or another installation, has another note."""
    ours = ("MEM", "NEO4J", "FALKORDB", "LADYBUGDB", "TURSO")
    variables = sorted(item for item in os.environ.items() if item[0].startswith(ours))
    # A relative path means another store in another folder.
    paths = [os.path.abspath(value) for name, value in variables if name.endswith(("PATH", "HOME"))]
    key = zlib.crc32(ascii([variables, paths, entry, os.stat(__file__).st_mtime]).encode())
    home = os.path.expanduser(os.environ.get("MEMORYGRAPH_HOME", "").strip() or "~/.memorygraph")
    return os.path.join(home, "run", f"hook-{key:08x}")


def _quickly(note: str, arguments: dict[str, str]) -> str:
    with open(note, "rb") as file:
        address, greeting, request = file.read().split(b"\n", 2)
    for name, value in arguments.items():
        request = request.replace(f"<{name}>".encode(), value.encode(), 1)
    if address.isdigit():
        connection = _socket.socket(_socket.AF_INET)
        # Windows takes two seconds to refuse a connection to a daemon that has gone.
        connection.settimeout(GREETING_SECONDS)
        if connection.connect_ex(("127.0.0.1", int(address))):
            raise ConnectionError
    else:
        connection = _socket.socket(getattr(_socket, "AF_UNIX"))  # noqa: B009 (not on Windows)
        connection.settimeout(GREETING_SECONDS)
        connection.connect(address)
    # Another program may have the port by now, and must not be sent the event.
    connection.sendall(greeting + b"\n")
    try:
        is_ours = _line(connection).startswith(b'{"release":')
    except TimeoutError:
        is_ours = False
    if not is_ours:
        raise ConnectionError
    connection.settimeout(SECONDS)
    connection.sendall(request)
    _, answer = _line(connection).split(b'{"result":"', 1)
    return answer.partition(b'"')[0].decode()


def _line(connection: _socket.socket) -> bytes:
    received = b""
    while not received.endswith(b"\n"):
        if not (more := connection.recv(2**16)):
            raise ConnectionError
        received += more
    return received


def _thoroughly(note: str, arguments: dict[str, str]) -> str:
    import json
    import threading
    from contextlib import suppress
    from itertools import pairwise
    from pathlib import Path

    from memorygraph import settings, wire
    from memorygraph.client.client import Client
    from memorygraph.disk import replacing

    # The daemon goes on starting without us, and the next event finds it.
    threading.Timer(SECONDS, os._exit, [0]).start()
    flags = dict(pairwise(sys.argv[2:]))
    if "--entry" in flags:
        from memorygraph.agents import entry_settings

        folder = Path(os.fsdecode(bytes.fromhex(arguments["folder"])))
        config = entry_settings.load(flags["--entry"], flags.get("--scope"), folder)
    else:
        config = settings.load()
    client = Client(config)
    if not client.settings.hooks.are_on:
        return ""
    answer: str = client.call("hook", arguments)
    address = json.loads((client.settings.run_dir / wire.ADDRESS_FILE).read_bytes())
    blanks = {name: f"<{name}>" for name in arguments}
    request = {"operation": "hook", "arguments": blanks, "caller": client.caller}
    greeting = {"token": address["token"], "caller": client.caller}
    # On Windows this fails while another hook reads the note, which is then written next time.
    with suppress(OSError), replacing(Path(note)) as out:
        out.buffer.write(os.fsencode(str(address.get("socket") or address["port"])) + b"\n")
        out.buffer.write(wire.encode(greeting) + wire.encode(request))
    return answer
