"""Tells what the logged changes did. The log itself holds only ids and numbers."""

from memorygraph.backup import restoring
from memorygraph.models.changes import Write
from memorygraph.models.records import Change, Memory
from memorygraph.models.results import Named
from memorygraph.models.tending import Logged
from memorygraph.operations.runtime.context import Context
from memorygraph.replies import changes as replies
from memorygraph.store import changes, removals
from memorygraph.store.changes import ChangeFilter
from memorygraph.store.reader import Reader
from memorygraph.store.session import EVERYTHING


def entries(context: Context, among: ChangeFilter, limit: int, offset: int = 0) -> list[Logged]:
    """The changes, the latest first. One that is about one memory or one link names it."""
    reader = context.reader
    found = changes.summaries(reader, among, limit, offset)
    single = [change.id for change in found if change.subject or change.is_one_link]
    writes = changes.writes(reader, among._replace(changes=single), EVERYTHING)[0] if single else []
    removed = removed_by(context, writes).values()
    touched = {write.change: write.touched for write in writes if write.touched.size}

    link_ids = [key for each in touched.values() for key in each.links if len(each.links) == 1]
    links = {link.id: link for gone in removed for link in gone.links} | reader.links(link_ids)
    titles = {memory.id: memory.title for gone in removed for memory in gone.memories}
    titles |= reader.titles(links.values(), [each.subject.id for each in found if each.subject])
    versions = _versions(reader, writes)

    for change in found:
        facts = replies.Facts(titles)
        if change.subject:
            change.subject = Named(id=change.subject.id, title=titles.get(change.subject.id, ""))
        if own := touched.get(change.id):
            facts.deleted = own.deleted
            if change.is_one_link:
                facts.link = links.get([*own.links, *own.deleted_links][0])
                facts.is_ending = any(step.before for step in own.links.values())
            for key, step in own.memories.items():
                facts.before = versions.get((key, step.before))
                facts.after = versions.get((key, step.after))
        if facts.before and facts.after and not change.deleted:
            change.fields = [n for n in facts.before.differences(facts.after) if n != "updated_by"]
        change.summary = replies.sentence(change, facts)
    return found


def removed_by(context: Context, writes: list[Write]) -> dict[str, Change]:
    """By the id of each write, the records that it deleted."""
    writes = [each for each in writes if each.touched.has_removed]
    if backups := context.workspace.backups:
        return restoring.removed_by(backups, writes)
    return removals.of(context.reader.session, [each.id for each in writes])


def _versions(reader: Reader, writes: list[Write]) -> dict[tuple[str, int | None], Memory]:
    """By id and number, each version of the memories that were edited."""
    steps = (item for write in writes for item in write.touched.memories.items())
    current = reader.memories(key for key, step in steps if step.before)
    earlier = [version.memory for version in reader.versions(list(current))]
    return {(memory.id, memory.version): memory for memory in [*earlier, *current.values()]}
