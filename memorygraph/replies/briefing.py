"""Replies about a whole project or store."""

from memorygraph.models.records import Memory
from memorygraph.models.results import Activity, Briefing, Statistics, WithWarnings
from memorygraph.replies import wording
from memorygraph.replies.wording import BUDGET, size_in_bytes
from memorygraph.rules import recognising
from memorygraph.text import gist

# Bytes: about 600 tokens. Pinned memories and rules come on top of that.
OPENING_BUDGET = 2300
PINNED_BUDGET = 3000
RULES_BUDGET = 3000
PINNED_WIDTH = 400
# Each later section keeps at least this much room.
LEAST_ROOM = 250


def opening(found: Briefing) -> str:
    """Nothing at all for a project without memories."""
    where = f" on {wording.line(found.project, 80)}" if found.project else ""
    lines = [f"MemoryGraph's notes{where}. {wording.FACTS}"]

    def room(usual: int) -> int:
        return usual if found.size is None else found.size - size_in_bytes("\n".join(lines))

    if pinned := [_in_full(memory, found) for memory in _here(found.pinned, found)]:
        rest = wording.the_rest(len(pinned), "see get_recent_activity")
        lines += ["Pinned:", *wording.fitting(pinned, room(PINNED_BUDGET), rest, size_in_bytes)]
    lines += _rules(found, room(RULES_BUDGET))
    lines += _sections(found, room(OPENING_BUDGET))
    if found.size is not None:
        lines = wording.within(lines, found.size)
    # A heading is of no use without an entry.
    while lines and not lines[-1].startswith("- ") and "not shown" not in lines[-1]:
        lines.pop()
    return "\n".join(lines)


def told_in_full(found: Briefing, text: str) -> list[Memory]:
    """The pinned memories whose whole content a briefing's text gives."""
    short = [memory for memory in found.pinned if len(memory.content) <= PINNED_WIDTH]
    return [memory for memory in short if _in_full(memory, found) in text]


def _rules(found: Briefing, room: int) -> list[str]:
    """Every rule is named before any gets its text."""
    if not (rules := _here(found.rules, found)):
        return []
    blocks = [_entry(rule, found, "", PINNED_WIDTH) for rule in rules]
    spare = room - size_in_bytes("\n".join(blocks)) - LEAST_ROOM
    for place, rule in enumerate(rules):
        full = _in_full(rule, found)
        if (cost := size_in_bytes(full) - size_in_bytes(blocks[place])) <= spare:
            blocks[place], spare = full, spare - cost
    left_out = found.counts["rules"] - len(found.rules)
    rest = wording.the_rest(len(rules) + left_out, "see recall_memories")
    return ["Rules:", *wording.fitting(blocks, room, rest, size_in_bytes)]


def _sections(found: Briefing, budget: int) -> list[str]:
    groups = {
        "preferences": ("Preferences", found.preferences),
        "tasks": ("Open tasks", found.tasks),
        "decisions": ("Standing decisions", found.decisions),
        "problems": ("Open problems", found.problems),
        "news": ("Recently stored or changed", found.news),
    }
    sections = []
    for key, (name, memories) in groups.items():
        here = _here(memories, found)
        left_out = found.counts.get(key, len(memories)) - len(memories)
        sections.append((name, here, len(here) + left_out))
    apart = [memory for memory in found.shown() if memory.id in found.unmerged]
    sections.append(("From branches that are not merged", apart, len(apart)))
    sections = [section for section in sections if section[1]]
    lines: list[str] = []
    for done, (name, memories, total) in enumerate(sections, 1):
        left, later = budget - size_in_bytes("\n".join(lines)), len(sections) - done
        room = min(left - LEAST_ROOM * later, 2 * left // (later + 2))
        blocks = [_entry(memory, found, gist.decision_of(memory), 160) for memory in memories]
        rest = wording.the_rest(total, "see recall_memories")
        lines += [f"{name}:", *wording.fitting(blocks, room, rest, size_in_bytes)]
    return lines


def _here(memories: list[Memory], found: Briefing) -> list[Memory]:
    return [memory for memory in memories if memory.id not in found.unmerged]


def _in_full(memory: Memory, found: Briefing) -> str:
    return _entry(memory, found, gist.summarise(memory, PINNED_WIDTH), PINNED_WIDTH)


def _entry(memory: Memory, found: Briefing, text: str, width: int) -> str:
    title, text = wording.without_repeat(wording.title(memory, 90), wording.line(text, width))
    lines = [f"- {wording.day(memory.valid_from)}: {title} ({wording.short_name(memory)})"]
    lines += wording.remarks(memory.id, found)
    if recognising.awaits_confirmation(memory):
        lines.append("  Captured from a prompt, and not confirmed.")
    return "\n".join([*lines, f"  {text}"] if text else lines)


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
        ("Pinned", _listed(found.pinned, found), 0),
        (
            f"Unresolved Problems ({found.unresolved_count})",
            _listed(found.unresolved_problems, found),
            found.unresolved_count,
        ),
        (
            f"Open Tasks ({found.open_task_count})",
            _listed(found.open_tasks, found),
            found.open_task_count,
        ),
        ("Decisions", _listed(found.decisions, found), 0),
        ("Recent Memories", _listed(found.recent_memories, found), found.total_count),
        ("Edited", _listed(found.edited_memories, found), 0),
        ("Changed Links", changes, 0),
        ("Older Open Problems", _listed(found.older_problems, found), 0),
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


def _listed(memories: list[Memory], found: WithWarnings) -> list[str]:
    blocks = []
    for memory in memories:
        title, day = wording.title(memory, 90), wording.day(memory.valid_from)
        heading = f"- {title} ({memory.type}, {day}) (ID: {wording.key(memory.id)})"
        blocks.append("\n".join([heading, *wording.remarks(memory.id, found)]))
    return blocks
