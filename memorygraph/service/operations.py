"""Every operation, defined once: its arguments, what answers it, and how that reads as text."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from memorygraph.models import requests
from memorygraph.models.records import Change
from memorygraph.models.results import Imported, Result, Written
from memorygraph.service import bulk, console, links, memories, overview, reads, upkeep
from memorygraph.service.context import Caller, Workspace
from memorygraph.service.replies import briefing, hits, records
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


OPERATIONS: dict[str, Read | Write] = {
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
    "import_records": Write(requests.ImportRecords, bulk.import_records, result=Imported),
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
    "get_related_memories": Read(requests.GetRelated, reads.get_related_memories, hits.related),
    "get_relationship_history": Read(requests.LinkHistory, reads.get_relationship_history),
    "search_relationships_by_context": Read(
        requests.SearchLinks, reads.search_relationships_by_context, hits.by_context
    ),
    "get_recent_activity": Read(
        requests.RecentActivity, overview.get_recent_activity, briefing.activity
    ),
    "briefing": Read(requests.RecentActivity, overview.briefing, briefing.opening),
    "about_file": Read(requests.AboutFile, reads.about_file, uses_index=True),
    "neighbourhood": Read(requests.Neighbourhood, reads.neighbourhood),
    "preview_import": Read(requests.ImportRecords, bulk.preview_import),
    "what_changed": Read(requests.WhatChanged, overview.what_changed),
    "get_memory_statistics": Read(
        requests.Nothing, overview.get_memory_statistics, briefing.statistics
    ),
    "health": Read(requests.Nothing, overview.health),
    "export_page": Read(requests.ExportPage, bulk.export_page),
    "apply_change": Write(
        requests.ApplyChange, bulk.apply_change, result=Result, afterwards=bulk.keep_vectors
    ),
    "query_graph": Read(requests.QueryGraph, console.query_graph, console.as_text, aside=True),
    "run_query": Read(requests.RunQuery, console.run_query, aside=True),
    "cancel_query": Read(requests.CancelQuery, console.cancel_query, aside=True),
    "backup": Read(requests.Nothing, upkeep.backup, aside=True),
    "restore": Read(requests.Restore, upkeep.restore, aside=True),
    "scrub": Read(requests.DeleteMemory, upkeep.scrub, aside=True),
    "check": Read(requests.Nothing, upkeep.check, aside=True),
    "catch_up": Read(requests.Nothing, bulk.catch_up),
    "reindex": Read(requests.Nothing, bulk.reindex),
}

# What agents write. Imports and programs store their text as it is.
REDACTED = ("store_memory", "update_memory", "create_relationship")
