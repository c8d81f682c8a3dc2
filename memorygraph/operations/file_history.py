"""Gathers the decisions, fixes and causes behind a file."""

from datetime import datetime

from memorygraph.models.kinds import RelationshipType
from memorygraph.models.records import Memory
from memorygraph.models.requests import GetStory
from memorygraph.models.results import Story
from memorygraph.models.sources import ListCommits
from memorygraph.operations.runtime.context import Context
from memorygraph.operations.runtime.registry import read
from memorygraph.search import files, graph
from memorygraph.store import search, sources
from memorygraph.store.search import Filter

# Of a file's memories, this many of the latest are considered.
CONSIDERED = 1000


def in_order_of_time(memory: Memory) -> tuple[datetime, datetime]:
    """Commits of one second were stored oldest first."""
    return memory.valid_from, memory.created_at


@read(uses="keywords")
def story_of_file(context: Context, request: GetStory) -> Story:
    """Tell what was stored on purpose about a file, and the commits there that matter most."""
    reader = context.reader.living_at(request.as_of)
    project = context.caller.named_project or context.caller.project
    names = files.spellings(request.files, project)
    curated = Filter(in_scope_of=project.scope, is_captured=False)
    stored = files.about(reader, names, curated, CONSIDERED)
    if request.commit_keys is None:
        among = curated._replace(is_captured=True)
        ids = [key for key, _ in search.listing_files(reader, list(names), among, CONSIDERED)]
    else:
        asked = ListCommits(projects=project.scope, keys=request.commit_keys)
        ids = [each.id for each in sources.commits_of_project(reader, asked)] if asked.keys else []
    captured = list(reader.memories(ids).values())

    # Where there are too many, neither kind crowds out the other.
    room = max(request.limit // 2, request.limit - len(captured), 1)
    chosen: list[Memory] = [*stored[:room], *files.weightiest(captured)][: request.limit]
    chosen.sort(key=in_order_of_time)
    links = reader.steps_at([m.id for m in chosen], {*graph.STORY, RelationshipType.BUILDS_ON})
    return Story(
        memories=chosen,
        total=len(stored) + len(captured),
        links=sorted(links, key=lambda link: link.valid_from),
        ends=reader.memories(end for link in links for end in link.ends),
        retired={m.id: m.valid_until for m in chosen if m.valid_until and m.is_retired(reader.now)},
    )
