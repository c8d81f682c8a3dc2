"""Replies about one memory or one link."""

from memorygraph.models.records import Memory, Relationship, Version
from memorygraph.models.results import Detail, Written
from memorygraph.replies import reviews, wording
from memorygraph.replies.wording import BUDGET, line
from memorygraph.rules import recognising
from memorygraph.secrets.redaction import PRIVATE

# Even beside the longest content, this many characters are left for each list.
LEAST_ROOM = 1500


def stored(written: Written) -> str:
    lines = [f"Memory stored successfully with ID: {wording.key(written.id)}"]
    if not written.changed:
        lines.append("The same memory was already stored, so this is its id and no copy was made.")
    lines += [*_redacted(written), *forbidding(written.forbids)]
    lines += [f"Linked: relationship {wording.key(link_id)}" for link_id in written.created_links]
    if written.similar:
        lines.append(
            "Similar memories. If this one replaces or solves one, link it (REPLACES, SOLVES):"
        )
        lines += map(reviews.near, written.similar)
    return "\n".join(lines)


def updated(written: Written) -> str:
    unchanged = [] if written.changed else ["Nothing differed, so nothing was changed."]
    lines = [f"Memory updated successfully: {wording.key(written.id)}", *_notes(written)]
    if "summary" in written.outdated:
        lines.append("The summary described the earlier content, and was dropped.")
    lines += [*title_warning(written.left_in_title), *forbidding(written.forbids)]
    return "\n".join([*lines, *unchanged])


def title_warning(words: list[str]) -> list[str]:
    quoted = line(", ".join(f'"{word}"' for word in words[:5]))
    advice = "which the content no longer has. Change the title too, if it is now wrong."
    return [f"The title still says {quoted}, {advice}"] if words else []


def forbidding(commands: list[str]) -> list[str]:
    return [f"Forbids: {line(', '.join(commands), 1000)}"] if commands else []


def deleted(written: Written) -> str:
    return f"Memory deleted successfully: {wording.key(written.id)}"


def linked(written: Written) -> str:
    lines = [f"Relationship created successfully: {wording.key(written.id)}", *_notes(written)]
    if not written.changed:
        lines.append("The same link was already there, so this is its id and no copy was made.")
    return "\n".join(lines)


def detail(found: Detail) -> str:
    """The memory's whole text, however long, and as much around it as the budget allows."""
    memory = found.memory
    lines = [f"**Summary:** {line(memory.summary, 100_000)}", ""] if memory.summary else []
    lines += [
        f"**Memory: {wording.title(memory, 100_000)}**",
        f"Type: {memory.type}",
        f"Created: {wording.time(memory.created_at)}",
        f"Importance: {memory.importance}",
        f"Tags: {line(', '.join(memory.tags), 6000) or 'None'}",
        f"ID: {wording.key(memory.id)}",
        *wording.remarks(memory.id, found),
    ]
    if origin := wording.origin(memory):
        lines.append(f"Source: {origin}")
    if recognising.is_rule(memory) or found.forbids:
        lines += forbidding(found.forbids or ["no command"])
    if found.forbids and not recognising.is_vouched_for(memory):
        lines.append("It stops no command until it is confirmed.")
    if memory.valid_until and memory.id not in found.retired:
        lines.append(f"Valid until: {wording.time(memory.valid_until)}")
    if memory.valid_from != memory.created_at:
        lines.append(f"Valid from: {wording.time(memory.valid_from)}")
    if memory.version > 1:
        lines.append(f"Updated: {wording.time(memory.updated_at)} (version {memory.version})")
    lines += ["", "**Content:**", wording.block(memory.content), *_context(memory)]
    sections = {
        "Relationships": (
            [_link(k, found) for k in found.links],
            "get_related_memories pages through them",
        ),
        "Earlier versions": (
            [_version(v, found.memory) for v in reversed(found.versions)],
            "use as_of to read one",
        ),
        "Ended or future relationships": (
            [_link(k, found) for k in found.ended_links],
            "use as_of to see a time",
        ),
    }
    sections = {name: section for name, section in sections.items() if section[0]}
    room = max(LEAST_ROOM, (BUDGET - len("\n".join(lines))) // max(1, len(sections)))
    for name, (blocks, advice) in sections.items():
        shown = wording.fitting(blocks, room, wording.the_rest(len(blocks), advice))
        lines += ["", f"**{name} ({len(blocks)}):**", *shown]
    return "\n".join(lines)


def _notes(written: Written) -> list[str]:
    return [
        *_redacted(written),
        *(f"Ended: relationship {wording.key(key)}" for key in written.ended_links),
    ]


def _redacted(written: Written) -> list[str]:
    if not written.redacted:
        return []
    advice = "" if PRIVATE in written.redacted else " MEMORY_REDACT=off keeps such text."
    return [f"Redacted before storing: {', '.join(written.redacted)}.{advice}"]


def _context(memory: Memory) -> list[str]:
    if not (context := memory.context):
        return []
    facts = {
        "Project": context.project_path,
        "Files": ", ".join(context.files_involved),
        "Languages": ", ".join(context.languages),
        "Frameworks": ", ".join(context.frameworks),
        "Technologies": ", ".join(context.technologies),
        "Branch": context.git_branch,
        "Commit": context.git_commit,
        "Metadata": ", ".join(
            f"{key}={value}" for key, value in context.additional_metadata.items()
        ),
    }
    lines = [f"{name}: {line(value, 400)}" for name, value in facts.items() if value]
    return ["", "**Context:**", *lines] if lines else []


def _link(link: Relationship, found: Detail) -> str:
    arrow = wording.arrow(link, found.titles, [found.memory.id])
    by = link.properties.invalidated_by
    facts = [
        arrow,
        wording.period(link),
        by and f"replaced by link {wording.key(by)}",
        wording.context_of(link),
    ]
    return f"- {', '.join(filter(None, facts))} [link {wording.key(link.id)}]"


def _version(version: Version, current: Memory) -> str:
    memory = version.memory
    merged = "" if memory.created_at == current.created_at else "(merged in) "
    return (
        f"- Version {memory.version}, until {wording.time(version.replaced_at)}: "
        f"{merged}{wording.title(memory, 200)}\n  {line(memory.content, 600)}\n"
        f"  (importance {memory.importance}; tags: {line(', '.join(memory.tags)) or 'none'})"
    )
