"""The MCP tools: which operations agents see, and how they are described."""

from typing import Literal, NamedTuple

from memorygraph.models import requests
from memorygraph.models.schema import SCHEMA


class Tool(NamedTuple):
    """An operation as a tool. `unlisted` arguments work, but are not worth their tokens."""

    request: type[requests.Request]
    description: str
    effect: Literal["reads", "adds", "destroys"] = "reads"
    unlisted: tuple[str, ...] = ()
    # Whether `setup` leaves it to the person to allow each call.
    needs_consent: bool = False
    # What comes before the reason when a call fails.
    failure: str = ""


CORE = {
    "store_memory": Tool(
        requests.StoreMemory,
        "Save what was learned: a problem, fix, decision or pattern.",
        "adds",
        unlisted=("confidence", "no_project"),
    ),
    "get_memory": Tool(requests.GetMemory, "Read one memory in full, with its links."),
    "update_memory": Tool(
        requests.UpdateMemory,
        "Correct, confirm or retire a memory, or end its links. History is kept.",
        "adds",
        unlisted=("add_tags", "remove_tags", "project", "no_project", "confidence"),
    ),
    "delete_memory": Tool(
        requests.DeleteMemory,
        "Delete a memory with its history. If only outdated, retire it.",
        "destroys",
        needs_consent=True,
        failure="Failed to delete memory. ",
    ),
    "recall_memories": Tool(
        requests.RecallMemories,
        "Start here. Find memories by meaning and words, with causes, fixes and replacements.",
        unlisted=("tags", "min_importance"),
    ),
    "search_memories": Tool(
        requests.SearchQuery,
        "List every memory with given words, tags or filters, or all of them.",
        unlisted=(
            "languages",
            "frameworks",
            "min_confidence",
            "min_effectiveness",
            "created_after",
            "created_before",
            "include_relationships",
        ),
    ),
    "create_relationship": Tool(
        requests.CreateRelationship,
        "Link two memories, read as: from TYPE to. A fix SOLVES a problem.",
        "adds",
        unlisted=("properties",),
    ),
    "get_related_memories": Tool(requests.GetRelated, "List the memories linked to one."),
    "get_recent_activity": Tool(
        requests.RecentActivity, "Briefing: open problems, recent decisions and what changed."
    ),
}
EXTENDED = CORE | {
    "get_memory_statistics": Tool(requests.Nothing, "Count the memories and links."),
    "search_relationships_by_context": Tool(
        requests.SearchLinks, "Find links by the scope, conditions or evidence in their context."
    ),
    "contextual_search": Tool(
        requests.ContextualSearch, "Search only among the memories linked to one."
    ),
}
CYPHER = EXTENDED | {
    "query_graph": Tool(
        requests.QueryGraph,
        "Run one read-only Cypher query: at most 100 rows and 10 seconds. Schema: "
        + " ".join(SCHEMA.values()),
        needs_consent=True,
    )
}
PROFILES = {"core": CORE, "extended": EXTENDED, "cypher": CYPHER}
