"""Answers the questions about memories and their links."""

from collections.abc import Collection

from memorygraph.models import requests
from memorygraph.models.kinds import RelationshipType
from memorygraph.models.records import Relationship
from memorygraph.models.results import Detail, Hits, Links, Neighbour, Related
from memorygraph.operations import links, recalling
from memorygraph.operations.runtime.context import Context
from memorygraph.operations.runtime.registry import read
from memorygraph.replies import hits, records
from memorygraph.rules import recognising
from memorygraph.search import exact, files, filters
from memorygraph.search.recall import Recall
from memorygraph.store import activity, search
from memorygraph.store.reader import Reader
from memorygraph.store.session import When
from memorygraph.text import questions

RELATED_PAGE = 1000


@read(text=hits.recalled, uses="meaning", in_checkout=recalling.in_checkout)
def recall_memories(context: Context, request: requests.RecallMemories) -> Hits:
    """Find the memories that answer a question."""
    caller = context.caller
    vectors = context.workspace.vectors if caller.embeddings else None
    among = filters.filter_for(request, caller.named_project)
    reader = _at_time(context, request)
    recall = Recall(reader, vectors, request, among, caller.project)
    found = recall.hits()
    is_about_today = not (request.as_of or request.known_at or request.offset)
    if is_about_today and questions.is_about_code(request.query):
        found.votes = files.votes(reader, recall.own_leaders())
    found.may_be_trimmed = bool(request.query) and request.limit == requests.DEFAULT_LIMIT
    found.is_for_a_report = questions.is_report(request.query)
    return context.with_warnings(found, reader.moment)


@read(text=hits.searched, uses="keywords")
def search_memories(context: Context, request: requests.SearchQuery) -> Hits:
    """Find every memory that has some words and passes some filters."""
    among = filters.filter_for(request, context.caller.named_project)
    reader = _at_time(context, request)
    return context.with_warnings(exact.search(reader, request, among), reader.moment)


@read(text=hits.in_context, uses="keywords")
def contextual_search(context: Context, request: requests.ContextualSearch) -> Hits:
    """Search among the memories that are linked to one."""
    reader = context.reader
    around = _walk(reader, reader.memory(request.memory_id).id, request.max_depth)
    among = search.Filter(ids_among=list(around))
    return context.with_warnings(
        exact.search(reader, requests.SearchQuery(query=request.query), among)
    )


@read(text=records.detail)
def get_memory(context: Context, request: requests.GetMemory) -> Detail:
    """Read one memory in full."""
    reader = _at_time(context, request)
    memory = reader.memory(request.memory_id)
    detail = Detail(memory=memory, forbids=recognising.forbidden(memory))
    if request.include_relationships or request.include_history:
        detail.links = reader.links_at([memory.id])
    if request.include_history:
        current = {link.id for link in detail.links}
        ever = reader.links_during([memory.id], latest=request.as_of)
        detail.ended_links = _by_start([link for link in ever if link.id not in current])
        detail.versions = [
            v for v in reader.versions([memory.id]) if v.memory.version < memory.version
        ]
    detail.titles = reader.titles([*detail.links, *detail.ended_links])
    return context.with_warnings(detail, reader.moment)


@read(text=hits.related)
def get_related_memories(context: Context, request: requests.GetRelated) -> Related:
    """List the memories within some hops of one."""
    reader = _at_time(context, request)
    reached = _walk(reader, request.memory_id, request.max_depth, request.relationship_types)
    page = reader.memories(list(reached)[request.offset : request.offset + RELATED_PAGE])
    neighbours = [
        Neighbour(memory=memory, depth=reached[key][0], links=reached[key][1])
        for key, memory in page.items()
    ]
    titles = reader.titles(link for near in neighbours for link in near.links)
    found = Related(neighbours=neighbours, total=len(reached), offset=request.offset, titles=titles)
    return context.with_warnings(found, reader.moment)


@read()
def get_relationship(context: Context, request: requests.GetRelationship) -> Links:
    """Read one link."""
    return Links(links=[links.stored_link(context.reader, request.relationship_id)])


@read()
def get_relationship_history(context: Context, request: requests.LinkHistory) -> Links:
    """List a memory's links, ended ones too, the earliest first."""
    end = request.offset + request.limit
    found = context.reader.link_history(request.memory_id, request.relationship_types, end)
    return Links(links=found[request.offset :])


@read(text=hits.by_context)
def search_relationships_by_context(context: Context, request: requests.SearchLinks) -> Links:
    """Find current links by what their context says."""
    facets: dict[str, list[str]] = {
        "scope": [request.scope] if request.scope else [],
        "conditions": request.conditions,
        "evidence": request.evidence,
        "components": request.components,
        "temporal": [request.temporal] if request.temporal else [],
    }
    found = activity.links_by_context(context.reader, facets, request.has_evidence, request.limit)
    return Links(links=found, titles=context.reader.titles(found))


def _at_time(context: Context, request: requests.AtATime) -> Reader:
    return context.reader.at(When(request.as_of, request.known_at))


def _walk(
    reader: Reader,
    start: str,
    depth: int,
    types: Collection[RelationshipType] = (),
) -> dict[str, tuple[int, list[Relationship]]]:
    """Map each memory within reach to its distance and the links that arrive there, nearest first.

    One query a hop reads each link at most twice. A variable-length pattern would list every
    path, and a dense graph has too many.
    """
    reached: dict[str, tuple[int, list[Relationship]]] = {}
    frontier = {start}
    for hops in range(1, depth + 1):
        arrivals: dict[str, list[Relationship]] = {}
        for link in reader.links_at(frontier, types):
            for end in link.ends:
                if end != start and end not in reached:
                    arrivals.setdefault(end, []).append(link)
        reached |= {key: (hops, last) for key, last in arrivals.items()}
        frontier = set(arrivals)
    return reached


def _by_start(found: list[Relationship]) -> list[Relationship]:
    return sorted(found, key=lambda link: (link.properties.valid_from, link.properties.recorded_at))
