"""Counts in words that people read."""


def memories(count: int) -> str:
    return "1 memory" if count == 1 else f"{count} memories"


def records(memory_count: int, links: int) -> str:
    return f"{memories(memory_count)} and {counted(links, 'relationship')}"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"
