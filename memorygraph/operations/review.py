"""Finds secrets, twins, rivals, unlinked fixes and stale notes, and keeps the dismissals."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime, timedelta

from memorygraph.erasing import redacting
from memorygraph.models import fields
from memorygraph.models.kinds import SOLVABLE
from memorygraph.models.records import Change, Memory
from memorygraph.models.results import Result
from memorygraph.models.tending import (
    DismissFinding,
    Excerpt,
    FindingKind,
    Review,
    ReviewFinding,
    ReviewMemories,
)
from memorygraph.operations.runtime import ownership
from memorygraph.operations.runtime.context import Context
from memorygraph.operations.runtime.registry import read, write
from memorygraph.replies import reviews
from memorygraph.rules import recognising
from memorygraph.search import duplicates, rules
from memorygraph.search.duplicates import Candidate, Verdict
from memorygraph.secrets.redaction import MARK, Redactor
from memorygraph.store import paging
from memorygraph.store import review as queries
from memorygraph.store.review import Outline

# A memory is in at most this many findings, so that a family of similar ones cannot fill a review.
FINDINGS_EACH = 3
OPEN_FOR = timedelta(days=90)
TEMPORARY_FOR = timedelta(days=30)
EXCERPT = 400
PAGE = 100
_CAPTURED = "It was kept from a prompt, and stops no command until you confirm it."
_TEMPORARY = re.compile(
    r"\b(?:for now|for the time being|temporar(?:y|ily) (?:fix|workaround|disabled|pinned)"
    r"|this (?:week|sprint)|next (?:week|sprint))\b",
    re.IGNORECASE,
)


@read(text=reviews.task, uses="meaning")
def review(context: Context, request: ReviewMemories) -> Review:
    """Find likely twins, rivals, fixes of open problems and stale notes. This changes nothing."""
    from memorygraph.search import pairing

    reader = context.reader
    projects = context.caller.project.scope if request.here else request.projects
    dismissed = reader.settings(_prefix(context))

    def offered(found: Iterable[tuple[str, ReviewFinding]]) -> Iterator[ReviewFinding]:
        for setting, finding in found:
            finding.is_dismissed = setting in dismissed
            if request.with_dismissed or not finding.is_dismissed:
                yield finding

    findings = list(offered(_secrets(context, projects or None))) if context.caller.redacts else []
    # Any other finding would quote the secret.
    with_secrets = {finding.ids[0] for finding in findings}
    current = queries.outlines(reader, projects or None)
    outlines = [outline for outline in current if outline.id not in with_secrets]
    solved = queries.solved(reader)
    model = context.workspace.vectors.model
    meanings = pairing.vectors(
        reader, [o.id for o in outlines] if context.caller.embeddings else []
    )
    pairs = pairing.pairs(reader, list(map(Candidate.of, outlines)), meanings, model)
    judged = (duplicates.judge(one, other, cosine, solved) for one, other, cosine in pairs)
    verdicts = {(each.first.id, each.second.id): each for each in judged if each}
    standing = [r for r in rules.standing(reader, projects or None) if r.id not in with_secrets]
    for newer, older, how in rules.conflicts(standing):
        pair = Outline.of(newer), Outline.of(older)
        verdicts[newer.id, older.id] = Verdict("rival", *pair, 2, f"These rules conflict: {how}.")
    unlinked = (verdicts[pair] for pair in queries.unlinked(reader, list(verdicts)))
    found: list[tuple[list[Outline], FindingKind, str, float]] = [
        ([verdict.first, verdict.second], verdict.kind, verdict.reason, verdict.score)
        for verdict in _likeliest(unlinked)
    ]
    captured = list(filter(recognising.awaits_confirmation, standing))
    found += [([Outline.of(rule)], "rule", _CAPTURED, 0) for rule in captured]
    for outline in outlines:
        if reason := _staleness(outline, request.changed.get(outline.id), solved, reader.now):
            found.append(([outline], "stale", reason, 0))
    findings += offered((_name(context, each[0]), _finding(*each)) for each in found)
    return Review(
        findings=findings[: request.limit],
        total=len(findings),
        reviewed=len(current) + len(captured),
        without_meaning=len(outlines) - len(meanings),
    )


@write()
def dismiss_finding(context: Context, request: DismissFinding) -> tuple[Change, Result]:
    """Leave a finding out of the caller's reviews: a pair for good, a stale note until edited."""
    memories = [context.reader.memory(key) for key in request.ids]
    names = [_name(context, list(map(Outline.of, memories)))]
    if request.kind == "secret":
        names = [_secret_name(context, memory) for memory in memories]
    return Change(settings=dict.fromkeys(names, "" if request.undo else "yes")), Result()


def _secrets(
    context: Context, projects: Sequence[str] | None
) -> Iterator[tuple[str, ReviewFinding]]:
    """The memories that hold what would be redacted today, each with its dismissal's setting."""
    ids = queries.ids_in(context.reader, projects)
    for start in range(0, len(ids), PAGE):
        records = paging.page(context.reader, ids[start : start + PAGE]).records
        kinds = redacting.kinds_by_memory(records)
        for memory in records.memories:
            if memory.id in kinds:
                yield _secret_name(context, memory), _secret_finding(memory, kinds[memory.id])


def _secret_finding(memory: Memory, kinds: list[str]) -> ReviewFinding:
    """It shows the place, and not the secret."""
    clean = Redactor().model(memory)
    where = "It" if clean != memory else "An earlier version or a link of it"
    start = max(0, clean.content.find(MARK) - EXCERPT // 2)
    excerpt = Excerpt(
        id=memory.id,
        title=clean.title,
        type=memory.type,
        text=clean.content[start : start + EXCERPT],
        valid_from=memory.valid_from,
    )
    reason = f"{where} holds {' and '.join(kinds)}."
    return ReviewFinding(kind="secret", ids=[memory.id], reason=reason, score=1, memories=[excerpt])


def _likeliest(verdicts: Iterable[Verdict]) -> Iterator[Verdict]:
    """The best first. A problem is offered only its likeliest fix."""
    counts: Counter[str] = Counter()
    offered = set()
    for verdict in sorted(verdicts, key=lambda v: (-round(v.score, 3), v.first.id, v.second.id)):
        ids = verdict.first.id, verdict.second.id
        if any(counts[key] >= FINDINGS_EACH for key in ids):
            continue
        if verdict.kind == "fix":
            if verdict.second.id in offered:
                continue
            offered.add(verdict.second.id)
        counts.update(ids)
        yield verdict


def _staleness(
    outline: Outline, code_change: str | None, solved: Collection[str], now: datetime
) -> str | None:
    if code_change:
        return f"The code that it names is not as it was: {code_change}."
    age = now - fields.instant(outline.updated_at)
    if outline.pinned or outline.id in solved or age < TEMPORARY_FOR:
        return None
    if age > OPEN_FOR and outline.type in SOLVABLE:
        return f"This {outline.type} is open, and has not been touched for {age.days} days."
    if words := _TEMPORARY.search(f"{outline.title}\n{outline.opening}"):
        return f'It says "{words[0]}", and has not been touched for {age.days} days.'
    return None


def _finding(
    outlines: Sequence[Outline], kind: FindingKind, reason: str, score: float
) -> ReviewFinding:
    memories = [
        Excerpt.model_validate(outline._asdict() | {"text": outline.opening[:EXCERPT]})
        for outline in outlines
    ]
    ids = [outline.id for outline in outlines]
    return ReviewFinding(
        kind=kind, ids=ids, reason=reason, score=round(score, 3), memories=memories
    )


def _prefix(context: Context) -> str:
    return f"{ownership.own_settings(context.caller)}dismissed:"


def _name(context: Context, outlines: Sequence[Outline]) -> str:
    """The setting that says that a finding about these memories was dismissed."""
    about = sorted(outline.id for outline in outlines)
    if len(outlines) == 1:
        about.append(outlines[0].updated_at)
    return _setting(context, about)


def _secret_name(context: Context, memory: Memory) -> str:
    return _setting(context, ["secret", memory.id, memory.version])


def _setting(context: Context, about: Sequence[object]) -> str:
    return _prefix(context) + hashlib.sha256(ascii(about).encode()).hexdigest()[:32]
