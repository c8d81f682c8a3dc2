"""Copies records between stores as they are, and rebuilds the index."""

from memorygraph.errors import ValidationError
from memorygraph.models import commands, requests
from memorygraph.models.pages import Page
from memorygraph.models.records import Change
from memorygraph.models.results import Indexed, Result
from memorygraph.operations.runtime import ownership, write_policy
from memorygraph.operations.runtime.context import Context, Job
from memorygraph.operations.runtime.registry import maintenance, read, write
from memorygraph.store import paging


@read(ignores_project=True)
def export_page(context: Context, request: commands.ExportPage) -> Page:
    """Read the memories that follow an id, with their versions and the links that leave them."""
    reader = context.reader
    ids = paging.ids_after(reader, request.after, request.limit)
    page = paging.page(reader, ids, request.with_vectors)
    page.total = reader.count()
    if request.with_ids:
        page.ids = paging.ids_after(reader)
    return page


def _keep_vectors(job: Job, request: commands.ApplyChange) -> None:
    # A team server computes its own, since nobody could check those of a credential.
    if request.model and request.vectors and not job.caller.identity:
        vectors = Page(records=Change(), vectors=request.vectors).unpacked_vectors()
        job.workspace.vectors.take(request.model, vectors)


@write(keeps_text=True, afterwards=_keep_vectors, in_parts=True, ignores_project=True)
def apply_change(context: Context, request: commands.ApplyChange) -> tuple[Change, Result]:
    """Write another store's records. A credential's are admitted like any other write of it."""
    if request.change.settings:
        raise ValidationError(
            "Validation error: change.settings: settings are not data. Remove them."
        )
    change, reasons = write_policy.acceptable(request.change, context.caller)
    if not all(link.id for link in change.links):
        reasons.append("A link has no id.")
    if reasons:
        raise ValidationError(f"Validation error: {reasons[0]} Nothing was written.")
    return change, Result()


@read("writer")
def as_stored(context: Context, request: commands.ApplyChange) -> Page:
    """Tell how records would read here, so that a migration can verify its copy."""
    caller = context.caller
    change, reasons = write_policy.acceptable(request.change, caller)
    stored = context.reader.memories(memory.id for memory in change.memories)
    change.memories = [ownership.owned(m, stored.get(m.id), caller) for m in change.memories]
    change.versions = [
        ownership.owned_version(version, stored.get(version.memory.id), caller)
        for version in change.versions
    ]
    return Page(records=change, skipped=reasons)


@maintenance("writer", ignores_project=True)
def catch_up(job: Job, _: requests.Nothing) -> Indexed:
    """Index one batch of the memories that the keyword index lacks."""
    job.workspace.store.keywords.flush()
    remaining = job.workspace.store.keywords.catch_up()
    # For a tenant, the number would count others' memories. Its next search finishes the job.
    return Indexed(remaining=0 if job.caller.tenant else remaining)


@maintenance(ignores_project=True)
def reindex(job: Job, _: requests.Nothing) -> Indexed:
    """Empty the search index, so that it is built anew."""
    job.workspace.store.keywords.clear()
    job.workspace.vectors.clear()
    return Indexed(remaining=job.read(lambda context: context.reader.count()))
