"""The queries that complete the beginning of an id."""

from collections.abc import Collection

from memorygraph.store.reader import Reader


def memories_starting(reader: Reader, prefix: str) -> list[str]:
    return reader.session.column("ids/memories_starting", prefix=prefix)


def commits_starting(reader: Reader, prefix: str, projects: Collection[str]) -> list[str]:
    """A fork has the same commits, so those of the caller's own projects come before others."""
    rows = reader.session.run("ids/commits_starting", prefix=prefix)
    own = [row for row in rows if row["project"] in projects]
    return [row["id"] for row in own or rows]


def links_starting(reader: Reader, prefix: str) -> list[str]:
    return reader.session.column("ids/links_starting", prefix=prefix)


def merged_into(reader: Reader, memory_id: str, may_be_prefix: bool) -> list[str]:
    """The memories into which one with this id was merged."""
    prefix = memory_id if may_be_prefix else None
    return reader.session.column("ids/merged_into", id=memory_id, prefix=prefix)
