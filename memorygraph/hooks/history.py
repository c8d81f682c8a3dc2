"""What a conversation gets from imported history: new commits, and the reasons for edited lines."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

from memorygraph.agents.events import Event
from memorygraph.history import explaining
from memorygraph.history.edits import Edit
from memorygraph.history.explaining import Explained
from memorygraph.hooks import conversation
from memorygraph.importers.commits import following, importing
from memorygraph.models.projects import AboutProject
from memorygraph.operations import why
from memorygraph.operations.projects import project_status
from memorygraph.operations.runtime.calls import call
from memorygraph.operations.runtime.window import Window
from memorygraph.operations.sources import has_commits
from memorygraph.replies import file_history
from memorygraph.repository import checkouts
from memorygraph.repository.git import GitError

# Of the time that an edit may wait, Git has this much to find the latest commits.
BLAME_SECONDS = 0.33

log = logging.getLogger(__name__)
_importer = ThreadPoolExecutor(1, "history")
_blamer = ThreadPoolExecutor(1, "blame")


def catch_up_later(window: Window) -> None:
    """Bring in the repository's new commits, in the background."""

    def work() -> None:
        try:
            following.catch_up(window.unhurried(), window.project.whole)
        except Exception:
            log.exception("The new commits of %s could not be imported", window.folder)

    if window.project.is_checkout:
        _importer.submit(work)


def finish(seconds: float) -> None:
    """Wait until the commits so far are imported, and the edits so far are explained."""
    wait([_blamer.submit(lambda: None)], seconds)
    wait([_importer.submit(lambda: None)], seconds)


def reasons_for(
    window: Window, event: Event, file: Path, edits: list[Edit], tell_later: Callable[[str], None]
) -> str:
    """Tell the commits that explain the lines of an edit, unless they have been told.

    Those that Git finds only after the edit's time is up are passed to `tell_later`.
    """
    file = file.resolve()
    if not file.is_file() or not (root := checkouts.root_of(file)):
        return ""
    there = window.at(str(file.parent))
    project = there.project.whole
    if not has_commits(there, project) or call(there, project_status, AboutProject()).off:
        return ""
    lines = explaining.changed_by(root, file, edits)
    if not lines.numbers:
        return ""

    def finish_blame() -> None:
        with suppress(GitError):
            tell_later(_news(there, event, root, file, explaining.commits(root, lines)))

    try:
        explained = explaining.commits(root, lines, BLAME_SECONDS)
    except GitError:
        return ""
    text = _news(there, event, root, file, explained)
    if not explained.is_final:
        _blamer.submit(finish_blame)
    return text


def _news(there: Window, event: Event, root: Path, file: Path, explained: Explained) -> str:
    if not (commits := [lesson.commit for lesson in explained.lessons]):
        return ""
    story = why.of_commits(there, root, [], commits, len(commits))
    if unstored := [memory.commit or "" for memory in story.memories if not memory.id]:
        if following.is_followed(there, there.project.whole):
            # Once it is stored, every tool takes its hash, and a person can retire it.
            options = importing.CommitOptions(is_requested=False, is_whole=False, hashes=unstored)
            _importer.submit(importing.bring_in, there, root, options)
        else:
            story.memories = [memory for memory in story.memories if memory.id]
    with conversation.opened(there.settings.home, event) as so_far:
        new = [m for m in story.memories if m.id not in story.retired and not so_far.knows(m)]
        so_far.hear(new)
    return file_history.on_lines(story.model_copy(update={"memories": new}), file.name)
