"""Makes the README's figures from the tables of the benchmarks."""

import textwrap

from scripts import pages

SYSTEMS = ("MemoryGraph", "mcp-memory-service", "memorygraphMCP")
SETS = {"history": "commit history", "hive": "bug reports", "locomo": "conversations"}
SPEEDS = {
    "Recall, ms": "Recall at 2,500 memories, ms",
    "Store, ms": "Store, ms",
    "Initialize, s": "Start, until the handshake is answered, s",
    "Memory, MB": "Memory, MB",
}


def sections() -> dict[str, str]:
    return {"history": _history(), "comparison": _comparison()}


def _row(rows: list[dict[str, str]], column: str, beginning: str) -> dict[str, str]:
    return next(row for row in rows if row[column].startswith(beginning))


def _history() -> str:
    edits, issues = pages.rows("history-edits"), pages.rows("history-issues")
    ours, blame = (_row(edits, "", name) for name in ("MemoryGraph", "The two latest"))
    likely, _, by_words = issues
    reads, changes = pages.rows("history-cost")
    points = [
        "We replayed fixes whose authors named the commit that caused the bug. The hooks told that "
        f"commit for {ours['ovs']} of them in Open vSwitch and {ours['libuv']} in libuv. The two "
        f"latest commits in `git blame` had it for {blame['ovs']} and {blame['libuv']}.",
        f"For real bug reports, recall named the right file first for {likely['First']}, and among "
        f"five for {likely['In five']}. A keyword search of the code reached {by_words['First']} "
        f"and {by_words['In five']}.",
        f"In pytest, reading 40 busy files adds {reads['pytest']} characters to a conversation, "
        f"and ten edits add {changes['pytest']}.",
    ]
    return "\n".join(textwrap.fill(f"- {point}", 100, subsequent_indent="  ") for point in points)


def _comparison() -> str:
    quality, speed, rows = pages.rows("quality"), pages.rows("speed"), []
    for name, label in SETS.items():
        own = [row for row in quality if row["Set"] == name]
        shares = (_row(own, "System", system)["recall@10"].split()[0] for system in SYSTEMS)
        rows.append([f"Recall@10, {label}", *(f"{float(share):.2f}" for share in shares)])
    for column, label in SPEEDS.items():
        rows.append([label, *(_row(speed, "System", system)[column] for system in SYSTEMS)])
    return pages.table(["", *SYSTEMS], rows)
