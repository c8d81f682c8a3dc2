"""Takes out of a text what must not be kept: credentials, and what our own hooks said."""

import re
import zlib
from collections.abc import Collection
from pathlib import Path

from memorygraph.agents.tool_events import COLOUR
from memorygraph.secrets import redaction

# Of any text, only this much is read.
MAX_CHARACTERS = 20_000
# Our own text is recognised by runs of this many words.
RUN_WORDS = 5

_OUR_FRAME = re.compile(
    r"MemoryGraph(?:'s (?:notes|handoff|briefing)| noticed| stopped)|\(ID: \S+\)"
)
_SENTENCE_END = re.compile(r"(?<=[.!?]) +")


def clean(text: str, root: Path, *, keeps_end: bool = False) -> str:
    """Redact a text, and name the project's files without the folders of this machine."""
    # The cut comes after the redaction, since half a secret would not be recognised.
    text = redaction.redacted(COLOUR.sub("", text))
    text = text[-MAX_CHARACTERS:] if keeps_end else text[:MAX_CHARACTERS]
    text = re.sub(rf"{re.escape(str(root))}[/\\]", "", text)
    return re.sub(rf"{re.escape(str(Path.home()))}(?=[/\\])", "~", text)


def is_from_a_hook(text: str) -> bool:
    return bool(_OUR_FRAME.search(text))


def runs_of(text: str) -> list[int]:
    """A checksum of each run of words, by which the text is known when it comes back."""
    words = re.findall(r"\w+", text.lower())
    starts = range(len(words) - RUN_WORDS + 1)
    return [zlib.crc32(" ".join(words[at : at + RUN_WORDS]).encode()) for at in starts]


def without_echoes(text: str, said: Collection[int]) -> str:
    """Leave out the sentences that repeat what a hook said, given as `runs_of` gives it."""
    known = set(said)

    def is_echo(sentence: str) -> bool:
        runs = runs_of(sentence)
        return bool(runs) and sum(run in known for run in runs) >= len(runs) / 2

    lines = []
    for line in text.splitlines():
        if not is_from_a_hook(line):
            own = [sentence for sentence in _SENTENCE_END.split(line) if not is_echo(sentence)]
            lines.append(" ".join(own))
    return "\n".join(lines)
