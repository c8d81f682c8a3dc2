"""Turns text into search terms, the same way for memories and for queries."""

import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

import Stemmer

# Raise this with any change to the terms that a text gives: the index then rebuilds itself.
RULES_VERSION = 3
VERSION = f"{RULES_VERSION}/snowball-{Stemmer.version()}"

MAX_TERM_LENGTH = 80

STOP_WORDS = frozenset(
    """a about am an and any are as at be been being but by can could did do does for from had has
    have he her him his how i if in into is it its me my of on or our she should so some than that
    the their them then there these they this those to us was we were what when where which while
    who whom why will with would you your""".split()
)

# Scripts that are written without spaces, or that glue particles to words.
_UNSPACED = (
    "\u0e00-\u0eff\u1100-\u11ff\u3040-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
    "\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003134f"
)
# Indic vowel signs belong to their word, although \w leaves them out.
_LETTER = rf"(?:[^\W{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"
_WORD = r"(?:(?<![\w-])--?)?{0}+(?:(?:[./\\-]|::){0}+)*(?:(?:\+\+|#)(?!\w))?"
_TOKEN = re.compile(f"[{_UNSPACED}]+|{_WORD.format(_LETTER)}")
# The same, several times faster.
_ASCII_TOKEN = re.compile(_WORD.format(r"\w"), re.ASCII)
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_SEPARATOR = re.compile(r"[./\\:-]+")
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_CLITIC = re.compile(r"['\u2019](?i:(?<=\w.)(?:s|d|m|re|ve|ll)\b|(?<=n.)(?=t\b))")
# Line and column numbers change with every edit, so they say nothing about an error.
_POSITION = re.compile(r'(\.[a-z]{1,6})(?::\d+){1,2}\b|(", line )\d+')
_UNDECOMPOSED = str.maketrans("øØłŁđĐ\u0131", "oOlLdDi")

_stemmer = Stemmer.Stemmer("english")
_stemmer_lock = threading.Lock()


def fold(text: str) -> str:
    """Drop accents and typographic variants. Case stays, because it marks an identifier's parts."""
    if text.isascii():
        return text
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).translate(_UNDECOMPOSED)


def terms(text: str) -> Counter[str]:
    """Count the terms of a text: words, and identifiers both whole and by their parts."""
    return Counter(chain.from_iterable(map(token_terms, tokens(text))))


def tokens(text: str) -> list[str]:
    """List words, identifiers and runs of unspaced script, in order."""
    text = _POSITION.sub(lambda found: found[1] or found[2], _CLITIC.sub("", fold(text)))
    return (_ASCII_TOKEN if text.isascii() else _TOKEN).findall(text)


@lru_cache(maxsize=30_000)
def token_terms(token: str) -> tuple[str, ...]:
    """Give the distinct terms of one token: its parts, its segments and itself."""
    if _IS_UNSPACED.match(token):
        return (*token, *(token[at : at + 2] for at in range(len(token) - 1)))
    segments = _SEPARATOR.split(token)
    found = [term for segment in segments for term in _whole(segment)]
    found += [term for segment in segments for term in _parts(segment)]
    if segments != [token]:
        found.append(token.casefold().replace("\\", "/")[:MAX_TERM_LENGTH])
    return tuple(dict.fromkeys(found))


def parts(identifier: str) -> list[str]:
    """Give the terms of an identifier's smallest parts. Unspaced script parts into pairs."""
    found: list[str] = []
    for token in tokens(identifier):
        if _IS_UNSPACED.match(token):
            found += [token[at : at + 2] for at in range(max(1, len(token) - 1))]
        else:
            found += chain.from_iterable(map(_parts, _SEPARATOR.split(token)))
    return list(dict.fromkeys(found))


def stem(word: str) -> str:
    """Reduce a lower-case word to its English stem."""
    with _stemmer_lock:
        return str(_stemmer.stemWord(word[:MAX_TERM_LENGTH]))


@lru_cache(maxsize=10_000)
def _whole(segment: str) -> tuple[str, ...]:
    # Without underscores, get_user and getUser are the same name.
    return _stems([segment.replace("_", "")])


@lru_cache(maxsize=10_000)
def _parts(segment: str) -> tuple[str, ...]:
    is_divisible = segment.isascii() and not segment.endswith(("+", "#"))
    return _stems(_PART.findall(segment) if is_divisible else segment.split("_"))


def _stems(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(stem(word) for word in map(str.casefold, words) if word and word not in STOP_WORDS)
