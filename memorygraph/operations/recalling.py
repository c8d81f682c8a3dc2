"""The part of a recall that needs the caller's checkout: why lines are so, and where to look."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memorygraph.errors import ValidationError
from memorygraph.history import likely_files
from memorygraph.models.requests import RecallMemories
from memorygraph.models.results import Hits, Story
from memorygraph.operations import why
from memorygraph.operations.sources import has_commits
from memorygraph.repository import checkouts, staleness
from memorygraph.repository.git import REQUEST_SECONDS, Git, GitError
from memorygraph.text import questions

if TYPE_CHECKING:
    from memorygraph.operations.runtime.window import Window

MAX_RANGES = 3
STORY_LENGTH = 8

_searchers = ThreadPoolExecutor(4, "files")


def in_checkout(
    window: "Window", arguments: Mapping[str, Any], ask: Callable[[Mapping[str, Any]], Hits]
) -> Hits:
    """`ask` gives the store's answer."""
    request = RecallMemories.parse(arguments)
    targets = [why.split(name, window.project.root) for name in request.files]
    # The lines' story says more than a list of all that is known about their file.
    only_why = not request.query.strip() and targets and all(target.lines for target in targets)
    names = [target.name for target in targets]
    git, by_text = Git(window.project.root, REQUEST_SECONDS), None
    if _may_name_files(window, request):
        # Git searches the checkout while the store is asked.
        by_text = _searchers.submit(likely_files.scores_by_text, git, request.query)
    found = Hits(hits=[], total=0) if only_why else ask({**arguments, "files": names})
    if by_text and found.votes:
        with suppress(GitError):
            scores = by_text.result()
            found.likely_files = likely_files.best_of(git, request.query, scores, found.votes)
    found.votes = {}
    ranges = [target for target in targets if target.lines] if not request.offset else []
    for target in ranges[:MAX_RANGES]:
        try:
            story = _story(window, target, min(request.limit, STORY_LENGTH))
        except ValidationError as error:
            if only_why and len(ranges) == 1:
                raise
            found.notices.append(f"{target.name}: {error.message}")
        else:
            found.stories.append(story)
    if len(ranges) > MAX_RANGES:
        found.notices.append(f"Only the first {MAX_RANGES} ranges of lines are explained.")
    return found


def _may_name_files(window: "Window", request: RecallMemories) -> bool:
    if not window.project.is_checkout or not questions.is_about_code(request.query):
        return False
    return has_commits(window, window.project.whole)


def _story(window: "Window", target: why.Target, limit: int) -> Story:
    assert target.lines
    root = window.project.root
    file = root / (staleness.within(root, Path(window.folder), target.name) or target.name)
    is_ours = checkouts.root_of(file) in (None, root)
    there = window if is_ours else window.at(str(file.parent))
    story = why.story(there, file, target.lines, limit)
    first, last = target.lines
    story.subject = f"{target.name}:{first}" + (f"-{last}" if last > first else "")
    return story
