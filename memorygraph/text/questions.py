"""Recognises the questions that are about the work as a whole, and not about a subject."""

import re

from memorygraph.text import analysis

_RESUMING = re.compile(
    r"\b(?:(?:leave|left) off|where (?:were|was|are) (?:we|i)|what(?:.s| is| was) (?:left|next)"
    r"|(?:open|unfinished|remaining|pending) (?:tasks|work)|still open"
    r"|what (?:was|were) (?:i|we) (?:doing|working on))\b",
    re.IGNORECASE,
)
_GENERAL_WORDS = analysis.terms(
    """again all anything back change continue done else everything get go going got happen hello
    here hey hi just last learn learned learnt let list make made memories morning new news note now
    ok okay pick please progress project recap remind resume save session show start still store
    stuff summarise summarize summary tell thing time today up update went work yesterday"""
)


def has_no_subject(text: str) -> bool:
    """Whether a text only asks what was done, as "what did we work on" does."""
    return analysis.terms(text).keys() <= _GENERAL_WORDS.keys()


def asks_to_resume(text: str) -> bool:
    """Whether a text asks where the work stands, as "where did we leave off?" does."""
    rest, count = _RESUMING.subn(" ", text)
    return count > 0 and has_no_subject(rest)
