"""Turns ranked ids into one page of hits, each with its snippet and its links."""

from collections.abc import Mapping, Sequence

from memorygraph.models.requests import Find
from memorygraph.models.results import Hit, Hits
from memorygraph.search.graph import Neighbourhood
from memorygraph.search.keywords import Keywords
from memorygraph.search.snippets import snippet
from memorygraph.store.store import Store, When


def of(
    store: Store,
    graph: Neighbourhood,
    ranked: Sequence[str],
    request: Find,
    keywords: Keywords | None = None,
    positions: Mapping[str, float] | None = None,
) -> Hits:
    """Cut out the page that the request asks for."""
    when = When(request.as_of, request.known_at)
    memories = store.memories(ranked[request.offset : request.offset + request.limit], when)
    chains = graph.chains(list(memories))
    successors = graph.successors(memories)
    weights = keywords.weights if keywords else {}
    hits = [
        Hit(
            memory=memory,
            snippet=snippet(memory.content, weights, (positions or {}).get(key, 0)),
            chain=chains[key],
            link_count=len(graph.links(key)),
            replaced_by=successors[key][-1] if key in successors else None,
        )
        for key, memory in memories.items()
    ]
    named = [hit.replaced_by for hit in hits if hit.replaced_by]
    return Hits(
        hits=hits,
        total=len(ranked),
        offset=request.offset,
        titles=store.titles((link for hit in hits for link in hit.chain), when, also=named),
        corrections={w: ", ".join(t) for w, t in keywords.corrections.items()} if keywords else {},
    )
