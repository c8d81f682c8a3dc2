"""What a hook adds to a conversation."""

from memorygraph.models.results import Notes
from memorygraph.replies import wording
from memorygraph.replies.wording import line


def listed(found: Notes, subject: str = "that apply here") -> str:
    """Nothing at all if there are no notes."""
    lines = []
    for note in found.notes:
        memory, title = note.memory, wording.title(note.memory, 160)
        problem = f', for "{line(note.solves.title, 80)}"' if note.solves else ""
        day = wording.day(memory.valid_from)
        kind = ", ".join(filter(None, (memory.type, wording.origin(memory))))
        lines.append(f"- {day}, {kind}: {title}{problem} (ID: {wording.key(memory.id)})")
        lines += wording.remarks(memory.id, found)
        if (text := line(note.text, 600)) != title:
            lines.append(f"  {text}")
    return "\n".join([f"MemoryGraph's notes {subject}. {wording.FACTS}", *lines]) if lines else ""
