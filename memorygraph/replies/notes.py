"""What a hook adds to a conversation."""

from memorygraph.models import Memory
from memorygraph.models.results import Notes
from memorygraph.replies import records, wording
from memorygraph.replies.wording import line


def listed(found: Notes, subject: str = "that apply here") -> str:
    """Nothing at all if there are no notes."""
    lines = _entries(found)
    return "\n".join([f"MemoryGraph's notes {subject}. {wording.FACTS}", *lines]) if lines else ""


def stopped(found: Notes) -> str:
    """The reason that a command is denied with."""
    advice = "Follow the rule. If the user wants this very command anyway, run it again."
    heading = "MemoryGraph stopped this command once, because a stored rule forbids it:"
    given = [command for note in found.notes for command in note.memory.forbids or []]
    return "\n".join([heading, *_entries(found), *records.forbidding(given), advice])


def request_for_a_rule(rivals: list[Memory]) -> str:
    """One line. The agent judges whether the prompt really holds a rule."""
    request = (
        "MemoryGraph noticed that this prompt may hold a lasting rule. If so, keep it now with "
        'store_memory: tags ["rule"], and any shell commands that it rules out in `forbids`.'
    )
    names = " or ".join(
        f'"{line(rule.title, 80)}" [{wording.short_key(rule.id)}]' for rule in rivals
    )
    return f"{request} If it replaces {names}, give that id in `supersedes`." if names else request


def _entries(found: Notes) -> list[str]:
    lines = []
    for note in found.notes:
        memory = note.memory
        title, text = wording.without_repeat(wording.title(memory, 160), line(note.text, 600))
        problem = f', for "{line(note.solves.title, 80)}"' if note.solves else ""
        day, origin = (
            wording.day(memory.valid_from),
            "" if memory.commit else wording.origin(memory),
        )
        kind = ", ".join(filter(None, (wording.kind(memory), origin)))
        lines.append(f"- {day}, {kind}: {title}{problem} ({wording.short_name(memory)})")
        lines += wording.remarks(memory.id, found)
        if text:
            lines.append(f"  {text}")
    return lines
