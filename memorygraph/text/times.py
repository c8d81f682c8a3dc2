"""Reads a time as people type it, and writes one as they read it. Both are in local time."""

import re
from datetime import date, datetime, time, timedelta

_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_UNITS = {
    timedelta(seconds=1): "s sec second",
    timedelta(minutes=1): "m min minute",
    timedelta(hours=1): "h hr hour",
    timedelta(days=1): "d day",
    timedelta(days=7): "w week",
    timedelta(days=30): "mo month",
    timedelta(days=365): "y year",
}
_LENGTHS = {name: length for length, names in _UNITS.items() for name in names.split()}
_SPAN = re.compile(rf"(in )?(\d+ ?|an? |last |next )({'|'.join(_LENGTHS)})s?( ago)?")
_CLOCK = re.compile(r"(?:([a-z ]+?) (?:at )?)?(\d{1,2}:\d\d(?::\d\d)?)")


def read(text: str) -> datetime:
    """Read ISO 8601, or such words as "yesterday", "5 minutes ago", "in 2 weeks" and "18:44".

    A day stands for its beginning. Anything else raises `ValueError`, and a time that is out of
    range may raise `OverflowError` or `OSError`.
    """
    words, now = " ".join(text.lower().split()), datetime.now().astimezone()
    if words == "now":
        return now
    if span := _SPAN.fullmatch(words):
        count = int(span[2]) if span[2][0].isdigit() else 1
        is_ahead = not span[4] and (span[1] or span[2] == "next ")
        return now + (count if is_ahead else -count) * _LENGTHS[span[3]]
    day, clock = words, time()
    if found := _CLOCK.fullmatch(words):
        hour, _, rest = found[2].partition(":")
        day, clock = found[1] or "today", time.fromisoformat(f"{hour:0>2}:{rest}")
    if named := _day(day, now.date()):
        return datetime.combine(named, clock).astimezone()
    return datetime.fromisoformat(words.upper()).astimezone()


def local(instant: str) -> str:
    """Write an instant, given in ISO 8601, to the minute."""
    return datetime.fromisoformat(instant).astimezone().strftime("%Y-%m-%d %H:%M")


def _day(words: str, today: date) -> date | None:
    if words in _DAYS:
        return today + timedelta(days=_DAYS[words])
    if (name := words.removeprefix("last ")) in _WEEKDAYS:
        return today - timedelta(days=(today.weekday() - _WEEKDAYS.index(name)) % 7 or 7)
    return None
