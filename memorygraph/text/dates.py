"""Finds the day, week or month that a question names."""

import re
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

_MONTHS = """january february march april may june july august september october november
    december""".split()
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS)
_DAY = r"(\d{1,2})(?:st|nd|rd|th)?"
_WRITTEN = re.compile(
    rf"\b(?:{_DAY} (?:of )?)?({_MONTH})\b\.?,?(?: {_DAY}\b,?)?(?: (\d{{4}})\b)?", re.I
)
_ISO = re.compile(r"(?<![\w.-])(\d{4})-(\d\d)(?:-(\d\d))?(?![\w-]| \d\d:)")
_PREPOSITION = re.compile(r"\b(?:in|during) $", re.I)
# Days back from now. They are generous, because the asker's day need not be the day in UTC.
_RELATIVE = {
    "today": (1, 0),
    "yesterday": (2, 0),
    "this week": (7, 0),
    "last week": (14, 0),
    "this month": (31, 0),
    "last month": (62, 0),
}
# People tell of things a few days after they happen.
TOLD_WITHIN = timedelta(days=7)


class Span(NamedTuple):
    """When a memory of the named time would have been made, and the words that name it."""

    start: datetime
    end: datetime
    words: str


def named_in(question: str, now: datetime) -> Span | None:
    """Find the first date in a question. One without a year is its latest occurrence."""
    if found := _ISO.search(question):
        return _span(int(found[1]), int(found[2]), found[3], found[0])
    for found in _WRITTEN.finditer(question):
        day, year = found[1] or found[3], found[4]
        # Alone, "may" and "march" are more often verbs.
        if day or year or _PREPOSITION.search(question[: found.start()]):
            month = [name[:3] for name in _MONTHS].index(found[2][:3].lower()) + 1
            return _span(int(year or now.year - (month > now.month)), month, day, found[0])
    for words, (first, last) in _RELATIVE.items():
        if found := re.search(rf"\b{words}\b", question, re.I):
            return Span(now - timedelta(days=first), now - timedelta(days=last), found[0])
    return None


def _span(year: int, month: int, day: str | None, words: str) -> Span | None:
    try:
        start = datetime(year, month, int(day or 1), tzinfo=UTC)
        return Span(start, start + timedelta(days=1 if day else 31) + TOLD_WITHIN, words)
    except (ValueError, OverflowError):
        return None
