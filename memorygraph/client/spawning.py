"""Starts the daemon's process, so that it outlives the window and shows no console."""

import subprocess
import sys
from contextlib import suppress
from typing import BinaryIO

from memorygraph.engines import openssl
from memorygraph.settings import Settings

COMMAND = [sys.executable, "-X", "utf8", "-P", "-m", "memorygraph.interfaces.daemon"]
_QUIET = {"HF_HUB_DISABLE_PROGRESS_BARS": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
# Without these, every thread grows a heap of its own, and NumPy starts a thread a core.
_LEAN = {"MALLOC_ARENA_MAX": "2", "OPENBLAS_NUM_THREADS": "1"}


def spawn(settings: Settings, log: BinaryIO) -> subprocess.Popen[bytes]:
    """On Unix the process ends with 0 once the daemon, which is its child, listens."""

    def start(flags: int = 0) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            COMMAND,
            env=_QUIET | _LEAN | settings.environment() | openssl.variables(),
            cwd=settings.run_dir,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            creationflags=flags,
        )

    if sys.platform != "win32":
        return start()
    # DETACHED_PROCESS would make a virtual environment's launcher open a console for its child.
    flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    # A client may end its whole job when it closes, and may or may not let us leave that job.
    with suppress(PermissionError):
        return start(flags | subprocess.CREATE_BREAKAWAY_FROM_JOB)
    return start(flags)
