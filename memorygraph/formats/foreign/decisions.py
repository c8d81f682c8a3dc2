"""Reads architecture decision records, in the styles of adr-tools and MADR."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import unquote

from memorygraph import projects
from memorygraph.formats.foreign.common import key_of, link, memory, when
from memorygraph.formats.foreign.documents import Document
from memorygraph.formats.records import Record

_NUMBER = re.compile(r"(?:adr[-_ ]?)?(\d+)\b(?!-\d\d-\d\d)", re.IGNORECASE)
_FOLDER = re.compile(r"adrs?|.*decisions?(-records)?", re.IGNORECASE)
_SUPERSEDING = re.compile(r"(?:super[sc]ede|replace)(d[ -]by|s)\b", re.IGNORECASE)
_REFERENCE = re.compile(
    r"\[[^\]]*\]\((?P<file>[^)#]+)[^)]*\)|(?<![\w.-])(?:adr[-_ ]?|#)?(?P<number>\d+)\b(?!-\d)", re.I
)
_STATES = "super[sc]eded|replaced|deprecated|rejected|withdrawn|obsolete|proposed|draft|accepted"


@dataclass
class _Decision:
    document: Document
    key: str
    number: int | None
    title: str
    status: str
    date: datetime | None


def is_decision(document: Document) -> bool:
    name = document.path.stem
    if name.lower() in ("readme", "index") or "template" in name.lower():
        return False
    if _FOLDER.fullmatch(document.path.parent.name):
        return bool(_NUMBER.match(name.replace("_", "-")) or _status(document))
    return bool(_NUMBER.match(name.replace("_", "-")) and _status(document))


def read(documents: list[Document]) -> Iterator[Record]:
    """Only what stands is a `decision`. A proposal or a rejection is `general`, with a tag."""
    decisions = [_decision(document) for document in documents]
    links: list[Record] = []
    replaced = set()
    for decision in decisions:
        for name, other in _references(decision, decisions):
            if not other:
                links.append(f"{decision.document.path}: what it names after {name!r} is not here.")
                continue
            later = decision if name != "SUPERSEDED_BY" else other
            links.append(link(decision.key, name, other.key, since=later.date or decision.date))
            if name in ("SUPERSEDED_BY", "REPLACES"):
                replaced.add(other.key if later is decision else decision.key)
    for decision in decisions:
        states = re.findall(rf"\b({_STATES})\b(?![^\[]*\])", decision.status.lower())
        state = "superseded" if decision.key in replaced else [*states, "accepted"][0]
        state = next((s for s in states if s not in ("accepted", "proposed", "draft")), state)
        # A replaced one keeps its type: the link says since when it no longer stands.
        stands = state == "accepted" or decision.key in replaced
        document = decision.document
        if not decision.date and (written := _field(document, "date")):
            yield f"{document.path}: the date {written[:40]!r} is unclear. The file's is used."
        yield from memory(
            decision.key,
            decision.title if stands else f"{decision.title} ({state})",
            document.body,
            kind="decision" if stands else "general",
            tags=["adr", state.replace("superceded", "superseded")],
            created=decision.date or document.path.stat().st_mtime,
            context=document.context or None,
        )
    yield from links


def _decision(document: Document) -> _Decision:
    path, found = document.path, _NUMBER.match(document.path.stem.replace("_", "-"))
    heading = next((s.headings[0] for s in document.sections() if s.headings), path.stem)
    title = re.sub(r"^(?:adr[-_ ]?)?\d+[.:) -]+", "", heading, flags=re.IGNORECASE)
    # The same record in another clone is the same memory.
    names = projects.identify(str(path.parent))
    place = path.parent.relative_to(names[-1]).as_posix()
    return _Decision(
        document,
        key_of("adr", names[0], place, path.stem),
        int(found[1]) if found else None,
        str(document.front.get("title") or title),
        _status(document),
        when(_field(document, "date")),
    )


def _field(document: Document, name: str) -> str:
    """Find a value in the front matter, in a line such as `* Status: ...`, or under a heading."""
    line = re.search(rf"^[-* \t]*{name}\**:\**(.+)$", document.prose, re.IGNORECASE | re.MULTILINE)
    under = (s.text for s in document.sections() if s.headings and s.headings[-1].lower() == name)
    return str(document.front.get(name) or next(under, "") or (line[1] if line else "")).strip()


def _status(document: Document) -> str:
    return _field(document, "status")


def _references(
    decision: _Decision, decisions: list[_Decision]
) -> Iterator[tuple[str, _Decision | None]]:
    """Yield each link's name with the record that it points to, if that is among these."""
    document = decision.document
    lines = decision.status.split("\n")
    lines += [
        f"{key} {value}".replace("_", " ")
        for key, value in document.front.items()
        if "super" in key
    ]
    lines += re.findall(r"(?im)^[-* \t]*(super[sc]ede(?:s|d by)\b.*)", document.prose)
    for line in dict.fromkeys(lines):
        verb = _SUPERSEDING.search(line)
        for found in _REFERENCE.finditer(line, verb.end() if verb else 0):
            if found["file"]:
                target = (document.path.parent / unquote(found["file"])).resolve()
                other = next((d for d in decisions if d.document.path == target), None)
            elif verb:
                siblings = (d for d in decisions if d.document.path.parent == document.path.parent)
                other = next((d for d in siblings if d.number == int(found["number"][:9])), None)
            else:
                continue
            name = line[: found.start()].strip(" -*:") or "refers to"
            if verb:
                name = "REPLACES" if verb[1].lower() == "s" else "SUPERSEDED_BY"
            if other is not decision and (other or verb):
                yield name, other
