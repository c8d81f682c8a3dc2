"""The store's side of following files. The comparison is made where the files are."""

from memorygraph.errors import ValidationError
from memorygraph.models import ledgers
from memorygraph.models.ledgers import Ledger, LedgerKind
from memorygraph.models.records import Change
from memorygraph.models.results import Result
from memorygraph.models.sources import (
    NEW,
    ListCommits,
    ListSources,
    ReadLedger,
    ReadSources,
    Sourced,
    SourceIds,
    StoredCommits,
    StoredLedger,
    WriteSources,
)
from memorygraph.operations import tenancy
from memorygraph.operations.runtime import ownership, write_policy
from memorygraph.operations.runtime.calls import StoreClient, call
from memorygraph.operations.runtime.context import Caller, Context
from memorygraph.operations.runtime.registry import read, write
from memorygraph.operations.update import edit
from memorygraph.repository.projects import Project
from memorygraph.store import sources


@read()
def read_ledger(context: Context, request: ReadLedger) -> StoredLedger:
    """Read what the caller has imported into a project."""
    caller, kind, parts = context.caller, request.kind, ["", *request.parts]
    # A project that has gained a remote finds each part under its earlier name.
    projects = request.projects or [""]
    names = {part: [_ledger_name(caller, p, kind, part) for p in projects] for part in parts}
    stored = context.reader.settings_named([name for part in parts for name in names[part]])
    texts = [next((stored[name] for name in names[part] if name in stored), "{}") for part in parts]
    ledger, *others = map(Ledger.model_validate_json, texts)
    for other in others:
        ledger.digests |= other.digests
    return StoredLedger(ledger=ledger)


@read()
def list_sources(context: Context, request: ListSources) -> SourceIds:
    """List a project's memories that come from files."""
    return SourceIds(ids=sources.ids_of_project(context.reader, request))


@read()
def list_commits(context: Context, request: ListCommits) -> StoredCommits:
    """List a project's memories that come from commits."""
    return StoredCommits(commits=sources.commits_of_project(context.reader, request))


def has_commits(store: StoreClient, project: Project) -> bool:
    return bool(call(store, list_commits, ListCommits(projects=project.names, limit=1)).commits)


@read()
def read_sources(context: Context, request: ReadSources) -> Sourced:
    """Read memories and their links, to compare them with their files."""
    reader = context.reader
    found = reader.memories(request.ids)
    if who := context.caller.tenant:
        asked = {tenancy.own_id(who, key): key for key in request.ids if key not in found}
        found |= {asked[key]: memory for key, memory in reader.memories(asked).items()}
    edited = [memory.id for memory in found.values() if memory.version > 1 and not memory.source]
    return Sourced(
        memories=found,
        links=reader.links_leaving(memory.id for memory in found.values()),
        first_versions={v.memory.id: v.memory for v in reversed(reader.versions(edited))},
    )


@write(in_parts=True, ignores_project=True)
def write_sources(context: Context, request: WriteSources) -> tuple[Change, Result]:
    """Write what an import has planned, unless a memory has changed since it was read."""
    reader, change = context.reader, Change()
    given, reasons = write_policy.acceptable(request.change, context.caller)
    if reasons:
        raise ValidationError(f"Validation error: {reasons[0]} Mend its file, and import again.")
    stored = reader.memories(memory.id for memory in given.memories)
    for memory in given.memories:
        current = stored.get(memory.id)
        if memory.version != (current.version if current else NEW):
            raise ValidationError(
                f"The memory {memory.title[:80]!r} changed while it was being compared with its "
                "file. Nothing is lost: run the command again."
            )
        if current:
            # The request was redacted whole, but a text that it only repeats stays as it is.
            differing = memory.differences(context.caller.redactor().model(current))
            edited = edit(current, {name: getattr(memory, name) for name in differing}, reader.now)
            change.memories += edited.memories
            change.versions += edited.versions
        else:
            change.memories.append(memory.model_copy(update={"version": 1}))
    present = reader.titles(given.links).keys() | {memory.id for memory in change.memories}
    change.links = [link for link in given.links if link.id and present.issuperset(link.ends)]
    if request.ledger:
        project = next(iter(request.projects), "")
        texts = {
            _ledger_name(context.caller, project, request.kind, part): ledger.as_setting()
            for part, ledger in request.ledger.split(request.parts).items()
        }
        kept = reader.settings_named(list(texts))
        change.settings = {
            name: text for name, text in texts.items() if text != kept.get(name, "{}")
        }
    return change, Result()


@write(in_parts=True, ignores_project=True, is_automatic=True)
def follow_sources(context: Context, request: WriteSources) -> tuple[Change, Result]:
    """Write what an import has planned that runs by itself, in the background."""
    return write_sources(context, request)


def _ledger_name(caller: Caller, project: str, kind: LedgerKind, part: str) -> str:
    return ledgers.setting(ownership.own_settings(caller), project, kind, part)
