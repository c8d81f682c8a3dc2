"""Replies about a whole project or store."""

from memorygraph.models.records import Memory
from memorygraph.models.results import Activity, Briefing, Statistics
from memorygraph.replies import wording
from memorygraph.replies.wording import BUDGET

# Characters: about 800 tokens, of which ids take many.
OPENING_BUDGET = 2300


def opening(found: Briefing) -> str:
    """Nothing at all for a project without memories."""
    where = wording.line(found.project or "all projects", 80)
    sections = [
        (name, memories, found.counts[key])
        for key, name, memories in (
            ("decisions", "Standing decisions", found.decisions),
            ("problems", "Open problems", found.problems),
            ("news", "Recently stored or changed", found.news),
        )
        if memories
    ]
    lines = [f"MemoryGraph's notes on {where}. {wording.FACTS}"]
    for done, (name, memories, total) in enumerate(sections, 1):
        left = OPENING_BUDGET - len("\n".join(lines))
        room = left if done == len(sections) else 0.6 * left
        blocks = [
            f"- {wording.day(m.valid_from)}: {wording.title(m, 90)} (ID: {wording.key(m.id)})"
            for m in memories
        ]
        rest = wording.the_rest(total, "see recall_memories")
        lines += [f"{name}:", *wording.fitting(blocks, int(room), rest)]
    return "\n".join(lines) if sections else ""


def activity(found: Activity) -> str:
    lines = [
        f"**Recent Activity** since {wording.time(found.since)}",
        f"Project: {wording.line(found.project or 'all')}",
        "",
        f"**Total Memories**: {found.total_count}",
        *(f"- {kind}: {count}" for kind, count in found.memories_by_type.items()),
    ]
    if not found.total_count and found.project:
        lines.append('Nothing new in this project. Use project="*" to see all projects.')
    named: set[str] = set()
    changes = []
    for verb, links in (
        ("Ended", found.invalidated_relationships),
        ("Linked", found.new_relationships),
    ):
        for link in links:
            changes.append(f"- {verb}: {wording.arrow(link, found.titles, named)}")
            named.update(link.ends)
    sections = [
        (
            f"Unresolved Problems ({found.unresolved_count})",
            _listed(found.unresolved_problems),
            found.unresolved_count,
        ),
        ("Decisions", _listed(found.decisions), 0),
        ("Recent Memories", _listed(found.recent_memories), found.total_count),
        ("Edited", _listed(found.edited_memories), 0),
        ("Changed Links", changes, 0),
        ("Older Open Problems", _listed(found.older_problems), 0),
    ]
    sections = [section for section in sections if section[1]]
    for done, (name, blocks, total) in enumerate(sections):
        # Earlier sections matter more, and may take more than an even share.
        left = BUDGET - len("\n".join(lines))
        room = min(left - 400 * (len(sections) - done - 1), 2 * left // (len(sections) - done + 1))
        rest = wording.the_rest(max(total, len(blocks)), "use search_memories or a later `since`")
        lines += ["", f"**{name}**", *wording.fitting(blocks, room, rest)]
    return "\n".join(lines)


def statistics(found: Statistics) -> str:
    return "\n".join(
        [
            "**Memory Database Statistics**",
            "",
            f"Total Memories: {found.memory_count}",
            *(f"- {kind}: {count}" for kind, count in found.memories_by_type.items()),
            "",
            f"Total Relationships: {found.relationship_count}",
            f"Ended Relationships: {found.ended_relationship_count}",
            f"Average Importance: {found.average_importance:.2f}",
            f"Average Confidence: {found.average_confidence:.2f}",
        ]
    )


def _listed(memories: list[Memory]) -> list[str]:
    return [
        f"- {wording.title(memory, 90)} ({memory.type}, {wording.day(memory.valid_from)}) "
        f"(ID: {wording.key(memory.id)})"
        for memory in memories
    ]
