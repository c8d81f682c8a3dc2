"""The daemon's program: it leaves the process that started it, and serves the store and MCP."""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress


def main() -> None:
    announce = _detach()
    from memorygraph.daemon import server
    from memorygraph.interfaces.mcp.relay import Relay

    server.main(Relay, announce)


def _detach() -> Callable[[], None]:
    """Carry on in a child process, and give the function by which it announces that it listens.

    The parent ends then, with 0, or earlier in the way that the child did. The daemon is thus no
    descendant of an agent's client, some of which end all their descendants when they close.
    """
    if sys.platform == "win32":
        return lambda: None
    reader, writer = os.pipe()
    if not (child := os.fork()):
        os.close(reader)
        return lambda: _announce(writer)
    os.close(writer)
    if os.read(reader, 1):
        os._exit(0)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if code < 0:
        os.kill(os.getpid(), signal.SIGKILL)
    os._exit(code or 1)


def _announce(pipe: int) -> None:
    # The parent may have been ended already.
    with suppress(OSError):
        os.write(pipe, b"!")
    os.close(pipe)


if __name__ == "__main__":
    main()
