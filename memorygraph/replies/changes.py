"""Says in one sentence what a logged change did."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from memorygraph.models.records import Memory, Relationship
from memorygraph.models.tending import Logged
from memorygraph.replies import wording
from memorygraph.text import numbers

# What each operation is said to do to the memories that it adds. Any other has "Stored".
_ADDING = {
    "import_records": "Imported",
    "write_sources": "Imported",
    "follow_sources": "Imported",
    "import_conversations": "Imported",
    "apply_change": "Migrated",
    "keep_handoff": "Captured the handoff",
    "keep_fix": "Captured",
    "keep_rule": "Captured the rule",
}
_LINKING = {
    "delete_relationship": "Removed the link",
    "undo": "Undid a change to the link",
}
_FIELD_NAMES = {"forbids": "forbidden commands", "valid_from": "start", "valid_until": "end"}


@dataclass
class Facts:
    """What is still known of the memory or the link that a change is about."""

    titles: Mapping[str, str]
    before: Memory | None = None
    after: Memory | None = None
    link: Relationship | None = None
    is_ending: bool = False
    deleted: Sequence[str] = ()

    def name(self, key: str) -> str:
        title = self.titles.get(key)
        return f'"{wording.line(title, 80)}"' if title else "a memory that is gone"


def sentence(change: Logged, facts: Facts) -> str:
    if change.is_one_link:
        verb = _LINKING.get(change.operation, f"{'Ended' if facts.is_ending else 'Made'} the link")
        if not (link := facts.link):
            return f"{verb}, which is gone now."
        source, target = map(facts.name, link.ends)
        return f"{verb}: {source} {link.type.replace('_', ' ').lower()} {target}."
    if change.operation == "undo":
        effects = _effects(change, facts, "brought back", "reverted", "removed")
        return f"Undid a change, and so {effects}."
    if change.subject and change.operation == "merge_memories":
        others = [facts.name(key) for key in facts.deleted[:3]]
        others += [f"{len(facts.deleted) - 3} more"] if len(facts.deleted) > 3 else []
        return f"Merged {_joined(others)} into {facts.name(change.subject.id)}."
    if change.subject and facts.before and facts.after:
        return f"{_edit(facts.before, facts.after, change.fields, facts.name(change.subject.id))}."
    if change.operation == "rename_project":
        return f"Moved {numbers.memories(change.edited)} to another project."
    deleting = "replaced" if change.operation == "keep_handoff" else "deleted"
    said = _effects(change, facts, _ADDING.get(change.operation, "Stored"), "edited", deleting)
    return f"{said[:1].upper()}{said[1:]}."


def _effects(change: Logged, facts: Facts, *verbs: str) -> str:
    """The verbs are for the memories that it added, edited and deleted."""
    name = facts.name(change.subject.id) if change.subject else ""
    parts = []
    for verb, count in zip(verbs, (change.stored, change.edited, change.deleted), strict=True):
        if count:
            parts.append(f"{verb} {name or numbers.memories(count)}")
            name = ""
    links = numbers.counted(change.links, "link")
    if not parts:
        return f"changed {links}"
    return _joined(parts) + (f", with {links}" if change.links else "")


def _edit(before: Memory, after: Memory, changed: Sequence[str], name: str) -> str:
    # The context and the source also change when the code is recorded anew.
    fields = [field for field in changed if field not in ("context", "source")]
    if "context" in changed and _given_context(before) != _given_context(after):
        fields += [] if "project" in fields else ["context"]
    if not fields:
        return f"Confirmed {name}"
    if fields == ["pinned"]:
        return f"{'Pinned' if after.pinned else 'Unpinned'} {name}"
    if fields == ["valid_until"]:
        if not after.valid_until:
            return f"Reopened {name}"
        if after.is_retired(after.updated_at):
            return f"Retired {name}"
        return f"Set {name} to expire on {wording.day(after.valid_until)}"
    if fields == ["project"]:
        return f"Moved {name} to {wording.line(after.project or 'no project', 80)}"
    return f"Changed the {_joined([_FIELD_NAMES.get(field, field) for field in fields])} of {name}"


def _given_context(memory: Memory) -> dict[str, object]:
    recorded = {"git_branch", "git_commit", "file_digests", "timestamp"}
    return (
        memory.context.model_dump(exclude=recorded, exclude_defaults=True) if memory.context else {}
    )


def _joined(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
