"""Every operation, defined once: its arguments, what answers it, its text, and who may call it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from memorygraph.models import commands, requests
from memorygraph.models.records import Change
from memorygraph.models.requests import Nothing
from memorygraph.models.results import Imported, Keys, Result, Written
from memorygraph.operations import (
    bulk,
    console,
    links,
    memories,
    overview,
    reads,
    team,
    tenancy,
    upkeep,
)
from memorygraph.operations.context import Caller, Workspace
from memorygraph.replies import briefing, hits, records
from memorygraph.store.store import Store


@dataclass(frozen=True)
class Read:
    """An operation that plans no change. One that runs `aside` lets others run meanwhile."""

    request: type[requests.Request]
    answer: Callable[[Workspace, Caller, Any], Result]
    text: Callable[[Any], str] = Result.model_dump_json
    uses_index: bool = False
    aside: bool = False


@dataclass(frozen=True)
class Write:
    """An operation that plans a change, which the service then commits."""

    request: type[requests.Request]
    plan: Callable[[Store, Caller, Any], tuple[Change, Result]]
    text: Callable[[Any], str] = Result.model_dump_json
    uses_index: bool = False
    result: type[Result] = Written
    # An extra, given the request, the change and the answer. The write stands if it fails.
    afterwards: Callable[[Workspace, Any, Change, Any], None] | None = None


_FOR_READERS: dict[str, Read | Write] = {
    "get_memory": Read(requests.GetMemory, reads.get_memory, records.detail),
    "recall_memories": Read(
        requests.RecallMemories, reads.recall_memories, hits.recalled, uses_index=True
    ),
    "search_memories": Read(
        requests.SearchQuery, reads.search_memories, hits.searched, uses_index=True
    ),
    "contextual_search": Read(
        requests.ContextualSearch, reads.contextual_search, hits.in_context, uses_index=True
    ),
    "about_file": Read(requests.AboutFile, reads.about_file, uses_index=True),
    "get_related_memories": Read(requests.GetRelated, reads.get_related_memories, hits.related),
    "get_relationship": Read(requests.GetRelationship, reads.get_relationship),
    "get_relationship_history": Read(requests.LinkHistory, reads.get_relationship_history),
    "search_relationships_by_context": Read(
        requests.SearchLinks, reads.search_relationships_by_context, hits.by_context
    ),
    "neighbourhood": Read(requests.Neighbourhood, reads.neighbourhood),
    "get_recent_activity": Read(
        requests.RecentActivity, overview.get_recent_activity, briefing.activity
    ),
    "briefing": Read(requests.RecentActivity, overview.briefing, briefing.opening),
    "what_changed": Read(requests.WhatChanged, overview.what_changed),
    "get_memory_statistics": Read(Nothing, overview.get_memory_statistics, briefing.statistics),
    "health": Read(Nothing, overview.health),
    "export_page": Read(commands.ExportPage, bulk.export_page),
    "changes": Read(commands.ChangesAfter, team.changes),
}
_FOR_WRITERS: dict[str, Read | Write] = {
    "store_memory": Write(
        requests.StoreMemory,
        memories.store_memory,
        records.stored,
        uses_index=True,
        afterwards=memories.point_out_similar,
    ),
    "put_memory": Write(requests.PutMemory, memories.put_memory, uses_index=True),
    "update_memory": Write(requests.UpdateMemory, memories.update_memory, records.updated),
    "delete_memory": Write(requests.DeleteMemory, memories.delete_memory, records.deleted),
    "create_relationship": Write(
        requests.CreateRelationship, links.create_relationship, records.linked
    ),
    "end_relationship": Write(requests.EndRelationship, links.end_relationship),
    "import_records": Write(commands.ImportRecords, bulk.import_records, result=Imported),
    "preview_import": Read(commands.ImportRecords, bulk.preview_import),
    "apply_change": Write(
        commands.ApplyChange, bulk.apply_change, result=Result, afterwards=bulk.keep_vectors
    ),
    "as_stored": Read(commands.ApplyChange, tenancy.as_stored),
    "catch_up": Read(Nothing, bulk.catch_up),
}
_FOR_THE_OPERATOR: dict[str, Read | Write] = {
    "query_graph": Read(requests.QueryGraph, console.query_graph, console.as_text, aside=True),
    "run_query": Read(commands.RunQuery, console.run_query, aside=True),
    "cancel_query": Read(commands.CancelQuery, console.cancel_query, aside=True),
    "reindex": Read(Nothing, bulk.reindex),
    "backup": Read(Nothing, upkeep.backup, aside=True),
    "restore": Read(commands.Restore, upkeep.restore, aside=True),
    "scrub": Read(requests.DeleteMemory, upkeep.scrub, aside=True),
    "check": Read(Nothing, upkeep.check, aside=True),
    "assign_tenant": Write(commands.AssignTenant, tenancy.assign, result=Imported),
    "create_key": Write(commands.CreateKey, team.create_key, result=Keys),
    "revoke_key": Write(commands.RevokeKey, team.revoke_key, result=Keys),
    "list_keys": Read(Nothing, team.list_keys),
    "authenticate": Read(commands.Authenticate, team.authenticate),
    "start_log": Write(Nothing, team.start_log, result=Result),
    "log_refusal": Read(commands.Refusal, team.log_refusal),
}
_BY_ROLE: dict[str, dict[str, Read | Write]] = {
    "reader": _FOR_READERS,
    "writer": _FOR_WRITERS,
    "admin": {"audit": Read(commands.Audit, team.audit)},
    "operator": _FOR_THE_OPERATOR,
}

OPERATIONS = {name: found for group in _BY_ROLE.values() for name, found in group.items()}
# The least role that may call each. The operator is whoever can reach the store without a key.
ROLE_FOR = {name: role for role, group in _BY_ROLE.items() for name in group}
# What agents write. Imports and programs store their text as it is.
REDACTED = ("store_memory", "update_memory", "create_relationship")
