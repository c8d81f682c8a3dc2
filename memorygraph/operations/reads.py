"""Answers the questions about memories and their links."""

from collections.abc import Collection
from datetime import UTC, datetime

from memorygraph.errors import MemoryNotFoundError
from memorygraph.models import requests
from memorygraph.models.kinds import RelationshipType
from memorygraph.models.records import Relationship
from memorygraph.models.results import Detail, Graph, Hit, Hits, Links, Neighbour, Related
from memorygraph.operations import links
from memorygraph.operations.context import Caller, Workspace
from memorygraph.search import exact, graph
from memorygraph.search.filters import Filter
from memorygraph.search.recall import Recall
from memorygraph.store.store import PRESENT, Store, When

RELATED_PAGE = 1000
DRAWN = 50


def recall_memories(space: Workspace, caller: Caller, request: requests.RecallMemories) -> Hits:
    vectors = space.vectors if caller.embeddings else None
    among = Filter.of(request, caller.named_project)
    return Recall(space.store, vectors, request, among, caller.project).hits()


def search_memories(space: Workspace, caller: Caller, request: requests.SearchQuery) -> Hits:
    return exact.search(space.store, request, Filter.of(request, caller.named_project))


def contextual_search(space: Workspace, _: Caller, request: requests.ContextualSearch) -> Hits:
    around = _walk(space.store, space.store.memory(request.memory_id).id, request.max_depth)
    return exact.search(space.store, requests.SearchQuery(query=request.query), Filter(), around)


def get_memory(space: Workspace, _: Caller, request: requests.GetMemory) -> Detail:
    store, when = space.store, When(request.as_of, request.known_at)
    memory = store.memory(request.memory_id, when)
    if when.known_at and when.known_at < memory.created_at:
        raise MemoryNotFoundError(
            f"{memory.id} (it was first stored at {memory.created_at:%FT%T+00:00})"
        )
    if when.as_of and when.as_of < memory.valid_from:
        raise MemoryNotFoundError(f"{memory.id} (it is valid from {memory.valid_from:%FT%T+00:00})")
    detail = Detail(memory=memory)
    if request.include_relationships or request.include_history:
        detail.links = store.links_at([memory.id], when)
    if request.include_history:
        current = {link.id for link in detail.links}
        ever = store.links_during([memory.id], latest=when.as_of, known_at=when.known_at)
        detail.ended_links = _by_start([link for link in ever if link.id not in current])
        detail.versions = [
            v for v in store.versions([memory.id]) if v.memory.version < memory.version
        ]
    detail.titles = store.titles([*detail.links, *detail.ended_links], when)
    return detail


def get_related_memories(space: Workspace, _: Caller, request: requests.GetRelated) -> Related:
    store, when = space.store, When(request.as_of, request.known_at)
    reached = _walk(store, request.memory_id, request.max_depth, when, request.relationship_types)
    page = store.memories(list(reached)[request.offset : request.offset + RELATED_PAGE], when)
    neighbours = [
        Neighbour(memory=memory, depth=reached[key][0], links=reached[key][1])
        for key, memory in page.items()
    ]
    titles = store.titles((link for near in neighbours for link in near.links), when)
    return Related(neighbours=neighbours, total=len(reached), offset=request.offset, titles=titles)


def get_relationship(space: Workspace, _: Caller, request: requests.GetRelationship) -> Links:
    return Links(links=[links.stored_link(space.store, request.relationship_id)])


def get_relationship_history(space: Workspace, _: Caller, request: requests.LinkHistory) -> Links:
    ever = space.store.links_during([request.memory_id], types=request.relationship_types)
    return Links(links=_by_start(ever)[request.offset : request.offset + request.limit])


def search_relationships_by_context(
    space: Workspace, _: Caller, request: requests.SearchLinks
) -> Links:
    filters: dict[str, list[str]] = {
        "all": [""],
        "scope": [request.scope] if request.scope else [],
        "conditions": request.conditions,
        "evidence": request.evidence,
        "components": request.components,
        "temporal": [request.temporal] if request.temporal else [],
    }
    wanted = [
        {"kind": f"{k}:", "text": text.lower()} for k, texts in filters.items() for text in texts
    ]
    ids = space.store.db.column(
        "links/by_context",
        wanted=wanted,
        kinds=sum(map(bool, filters.values())),
        has_evidence=request.has_evidence,
        now=space.store.now(),
        limit=request.limit,
    )
    found = space.store.links(ids)
    return Links(links=[found[key] for key in ids], titles=space.store.titles(found.values()))


def about_file(space: Workspace, caller: Caller, request: requests.AboutFile) -> Hits:
    """The standing memories of the caller's project that list a file, or mention its path."""
    store = space.store
    ids = store.db.column("search/about_file", names=request.names, projects=caller.project)
    if "." in request.names[0] or "/" in request.names[0]:
        ids += sorted(store.db.column("search/posted", term=request.names[0].casefold()))[:50]
    replaced = graph.replaced(store, ids)
    found = store.memories(key for key in ids if key not in replaced).values()
    hits = [Hit(memory=m) for m in found if m.project is None or m.project in caller.project]
    return Hits(hits=hits, total=len(hits))


def neighbourhood(space: Workspace, _: Caller, request: requests.Neighbourhood) -> Graph:
    """Two hops along links of any time, the strongest first, as far as a picture can show."""
    store, ever = space.store, datetime.min.replace(tzinfo=UTC)
    ids = [request.memory_id] if request.memory_id else []
    latest = {"since": ever, "projects": None, "unassigned": True, "limit": DRAWN // 2}
    reached = dict.fromkeys(ids or store.db.column("activity/stored", **latest))
    for _hop in range(2):
        around = store.links_during(list(reached)[:DRAWN])
        reached |= dict.fromkeys(end for link in around for end in link.ends)
    shown = store.memories(list(reached)[:DRAWN])
    return Graph(
        memories=[memory.model_copy(update={"content": ""}) for memory in shown.values()],
        links=[link for link in store.links_during(shown) if shown.keys() >= {*link.ends}][:400],
        left_out=max(0, len(reached) - DRAWN),
    )


def _walk(
    store: Store,
    start: str,
    depth: int,
    when: When = PRESENT,
    types: Collection[RelationshipType] = (),
) -> dict[str, tuple[int, list[Relationship]]]:
    """Map each memory within reach to its distance and the links that arrive there, nearest first.

    One query a hop reads each link at most twice. A variable-length pattern would list every
    path, and a dense graph has too many.
    """
    reached: dict[str, tuple[int, list[Relationship]]] = {}
    front = {start}
    for hops in range(1, depth + 1):
        arrivals: dict[str, list[Relationship]] = {}
        for link in store.links_at(front, when, types):
            for end in link.ends:
                if end != start and end not in reached:
                    arrivals.setdefault(end, []).append(link)
        reached |= {key: (hops, last) for key, last in arrivals.items()}
        front = set(arrivals)
    return reached


def _by_start(found: list[Relationship]) -> list[Relationship]:
    return sorted(found, key=lambda link: (link.properties.valid_from, link.properties.recorded_at))
