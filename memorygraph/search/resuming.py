"""Answers the questions that have no subject: what is open, and what was done at some time."""

from collections.abc import Sequence
from datetime import timedelta

from memorygraph.models.kinds import REPLACING, SOLVING, MemoryType
from memorygraph.store import activity, search
from memorygraph.store.reader import Reader
from memorygraph.store.search import Filter
from memorygraph.text.dates import Span

TASKS = 10
OF_A_TIME = 200


def open_tasks(reader: Reader, project: Sequence[str] | None) -> list[str]:
    """A project's newest tasks that are not retired, solved or replaced."""
    standing = activity.Standing(reader, activity.Scope(project), recent=reader.now)
    return standing.newest([MemoryType.TASK], REPLACING | SOLVING, TASKS).ids


def of_a_time(reader: Reader, span: Span, among: Filter, project: Sequence[str]) -> list[str]:
    """The memories of a time: first those stored on purpose in a project, then all others."""
    dated = among._replace(valid_after=span.start, valid_before=span.end - timedelta.resolution)
    own = dated._replace(in_scope_of=project, is_captured=False)
    ids = [*search.filtered(reader, own, OF_A_TIME), *search.filtered(reader, dated, OF_A_TIME)]
    return list(dict.fromkeys(ids))
