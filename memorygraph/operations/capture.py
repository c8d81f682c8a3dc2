"""The store's side of capture: handoffs, rules, and errors with their fixes."""

import uuid
from datetime import timedelta

from memorygraph.models import limits
from memorygraph.models.capture import (
    HANDOFF_TAG,
    FindHandoffs,
    Handoffs,
    KeepFix,
    KeepHandoff,
    KeepRule,
    Kept,
    PastConversations,
)
from memorygraph.models.kinds import RelationshipType
from memorygraph.models.records import Change, Memory, MemoryContext
from memorygraph.models.results import Result
from memorygraph.operations import links
from memorygraph.operations.runtime import ownership
from memorygraph.operations.runtime.context import Context
from memorygraph.operations.runtime.registry import read, write
from memorygraph.rules import recognising, subjects
from memorygraph.search import rules
from memorygraph.store import search, sources
from memorygraph.text.digests import key_of

MAX_HANDOFFS = 200
# An agent that stores a correction does so within this time, and in words of its own.
STORED_WITHIN = timedelta(hours=6)
REWORDED = 0.3


@read()
def list_handoffs(context: Context, request: FindHandoffs) -> Handoffs:
    """Read the caller's handoffs for a branch of their project, but for the expired ones."""
    current = [each for each in _handoffs(context) if not each.is_retired(context.reader.now)]
    return Handoffs(memories=[each for each in current if _branch(each) == request.branch])


@write(uses="keywords", is_automatic=True)
def keep_handoff(context: Context, request: KeepHandoff) -> tuple[Change, Result]:
    """Store a handoff in place of its conversation's last, of those named, and of expired ones."""
    memory = _private(context, _new(context, request.memory))
    memory.tags = [HANDOFF_TAG]

    def is_outdated(old: Memory) -> bool:
        is_earlier = (_conversation(old), _branch(old)) == (_conversation(memory), _branch(memory))
        return is_earlier or old.id in request.replaces or old.is_retired(context.reader.now)

    # One that somebody has edited or pinned is theirs now.
    outdated = [old.id for old in _handoffs(context) if old.version == 1 and is_outdated(old)]
    return Change(memories=[memory], deleted=outdated), Result()


@write(uses="keywords", is_automatic=True)
def keep_fix(context: Context, request: KeepFix) -> tuple[Change, Result]:
    """Store an error and the fix that solves it, unless they are stored."""
    error, fix = _new(context, request.error), _new(context, request.fix)
    if context.reader.memories([error.id, fix.id]):
        return Change(), Result()
    now = context.reader.now
    solves = links.new(fix.id, error.id, RelationshipType.SOLVES, now, fix.valid_from)
    return Change(memories=[error, fix], links=[solves]), Result()


@write(uses="keywords", is_automatic=True)
def keep_rule(context: Context, request: KeepRule) -> tuple[Change, Result]:
    """Store a sentence of a prompt as a rule, unless the agent or an earlier prompt has."""
    rule = _private(context, _new(context, request.memory))
    is_stored = context.reader.memories([rule.id]) or _is_said(context, rule)
    return Change(memories=[] if is_stored else [rule]), Result()


@write(uses="keywords", in_parts=True)
def import_conversations(context: Context, request: PastConversations) -> tuple[Change, Kept]:
    """Store what was captured from transcripts, but for what is stored already."""
    parts = [keep_fix(context, each)[0] for each in request.fixes]
    parts += [keep_rule(context, each)[0] for each in request.rules]
    if request.handoff:
        past = request.handoff.memory
        later = [each for each in _handoffs(context) if each.created_at >= past.created_at]
        if not any(_branch(each) == _branch(past) for each in later):
            parts.append(keep_handoff(context, request.handoff)[0])
    change = Change(
        memories=[memory for part in parts for memory in part.memories],
        links=[link for part in parts for link in part.links],
        deleted=[key for part in parts for key in part.deleted],
    )
    return change, Kept(memories=change.memories)


@read("writer", uses="keywords")
def preview_conversations(context: Context, request: PastConversations) -> Kept:
    """Tell what `import_conversations` would store."""
    return import_conversations(context, request)[1]


def _new(context: Context, given: Memory) -> Memory:
    """A memory with a key in its source gets the same id each time."""
    limits.check_memory(given)
    at, key = min(given.created_at, context.reader.now), str(uuid.uuid4())
    if given.source and given.source.key:
        owner = ownership.own_settings(context.caller)
        key = key_of("captured", owner, given.project, given.type.value, given.source.key)
    times = {"created_at": at, "updated_at": at, "valid_from": at}
    return given.model_copy(deep=True, update={"id": key, "version": 1, **times})


def _private(context: Context, memory: Memory) -> Memory:
    """What quotes a person's prompts is theirs alone."""
    memory.context = memory.context or MemoryContext()
    memory.context.visibility, memory.context.created_by = "private", _author(context)
    return memory


def _is_said(context: Context, rule: Memory) -> bool:
    reader, scope, at = context.reader, context.caller.project.scope, rule.created_at
    period = search.Filter(created_after=at, created_before=at + STORED_WITHIN)
    since = search.filtered(reader, period._replace(in_scope_of=scope, is_captured=False), 50)
    stored = list(reader.memories(since).values())
    new_rules = filter(recognising.is_rule, stored)
    reworded = (subjects.repeats(rule.content, other, REWORDED) for other in new_rules)
    same = (subjects.repeats(rule.content, m) for m in [*stored, *rules.standing(reader, scope)])
    return any(reworded) or any(same)


def _conversation(memory: Memory) -> str:
    return memory.source.name if memory.source else ""


def _handoffs(context: Context) -> list[Memory]:
    """The caller's own handoffs in their project, the newest first."""
    reader, caller = context.reader, context.caller
    if not caller.project:
        return []
    found = reader.memories(sources.handoffs(reader, caller.project.names, MAX_HANDOFFS)).values()
    return [old for old in found if old.context and old.context.created_by == _author(context)]


def _author(context: Context) -> str | None:
    return ownership.user_of(context.caller) or context.workspace.person


def _branch(memory: Memory) -> str:
    return (memory.context.git_branch if memory.context else None) or ""
