"""Finds the day, week or month that a question names."""

import re
from datetime import UTC, date, datetime, time, timedelta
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
_RELATIVE = re.compile(r"\b(?:today|yesterday|(?:this|last) (?:week|month))\b", re.I)
# People tell of things a few days after they happen.
TOLD_WITHIN = timedelta(days=7)


class Span(NamedTuple):
    """When a memory of the named time would have been made, and the words that name it."""

    start: datetime
    end: datetime
    words: str

    def holds(self, instant: datetime) -> bool:
        return self.start <= instant < self.end


def named_in(question: str, now: datetime) -> Span | None:
    """Find the first date in a question. One without a year is its latest occurrence."""
    if found := _ISO.search(question):
        return _span(int(found[1]), int(found[2]), found[3], found[0])
    for found in _WRITTEN.finditer(question):
        day, year = found[1] or found[3], found[4]
        # Alone, "may" and "march" are more often verbs.
        if day or year or _PREPOSITION.search(question[: found.start()]):
            month = [name[:3] for name in _MONTHS].index(found[2][:3].lower()) + 1
            today = now.astimezone()
            is_ahead = (month, int(day or 1)) > (today.month, today.day)
            return _span(int(year or today.year - is_ahead), month, day, found[0])
    found = _RELATIVE.search(question)
    return _relative(found[0], now) if found else None


def _relative(words: str, now: datetime) -> Span | None:
    """Days, weeks and months are those of the calendar, in this machine's time zone."""
    try:
        today, day = now.astimezone().date(), timedelta(days=1)
        monday, first = today - today.weekday() * day, today.replace(day=1)
        start, end = {
            "today": (today, today + day),
            "yesterday": (today - day, today),
            "this week": (monday, today + day),
            "last week": (monday - 7 * day, monday),
            "this month": (first, today + day),
            "last month": ((first - day).replace(day=1), first),
        }[words.lower()]
        return Span(_midnight(start), _midnight(end), words)
    except (KeyError, ValueError, OverflowError, OSError):
        return None


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time.min).astimezone().astimezone(UTC)


def _span(year: int, month: int, day: str | None, words: str) -> Span | None:
    try:
        start = datetime(year, month, int(day or 1), tzinfo=UTC)
        return Span(start, start + timedelta(days=1 if day else 31) + TOLD_WITHIN, words)
    except (ValueError, OverflowError):
        return None
