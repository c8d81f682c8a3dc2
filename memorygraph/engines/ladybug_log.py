"""Makes a torn log safe to replay.

LadybugDB ignores a torn last record, unless the tear falls just after the start of one of the log's
pages. Then it crashes the process, at every start. So a log is first tried in another process, and
loses its last part of a page if that process crashes. The journal has the writes that were in it.
"""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from memorygraph.engines import ladybug_reader

PAGE = 4096


def cut_if_torn(path: Path, log: Path) -> None:
    size = log.stat().st_size if log.exists() else 0
    if size < PAGE or not size % PAGE:
        return
    command = [sys.executable, "-X", "utf8", "-P", "-m", __name__, str(path)]
    tried = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    # 1 is how Python ends after an exception, which is no crash.
    if tried.returncode not in (0, 1):
        os.truncate(log, size - size % PAGE)


if __name__ == "__main__":
    # Whoever opens the store next reports any other fault.
    with suppress(RuntimeError):
        ladybug_reader.database(sys.argv[1], read_only=True)
