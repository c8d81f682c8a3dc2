"""Words the note that one conversation leaves for the next: what was asked, done and left."""

import re
from datetime import timedelta

from memorygraph.hooks.capture import cleaning
from memorygraph.hooks.capture.state import Progress
from memorygraph.models.kinds import MemoryType
from memorygraph.models.records import Memory
from memorygraph.replies import wording
from memorygraph.repository.diff import Tree
from memorygraph.text import questions, sentences
from memorygraph.text.cutting import one_line

LIFETIME = timedelta(days=7)
MAX_NAMES = 8
MAX_LEFT = 5
MAX_TOLD = 3
ASKED, LEFT = "Asked: ", "Left to do: "
_WORK = ("Edited: ", "Committed: ", "Made to pass: ")

_UNFINISHED = re.compile(
    r"""\b(?:next\ steps?|remain(?:s|ing)|to-?dos?|pending|follow-ups?|unfinished|outstanding
    |still\ (?:to|needs?|ha(?:s|ve)\ to|fail\w*|missing|open|broken)|not\ (?:yet|done)|yet\ to
    |left\ to\ do|(?:is|are|'s)\ left
    |(?:did|could|have|has)(?:\ not|n't)\ (?:get|finish|run|test)
    |(?:do\ not|don't|must\ not)\ (?:merge|deploy|release|ship|push|publish)
    |before\ (?:you\ )?(?:merg|deploy|releas)\w+|blocked\ (?:by|on)|waiting\ (?:for|on)
    |noch\ (?:nicht|offen)|pas\ encore|reste\ à|pendientes?|todavía\ no|ainda\ não)\b
    | 还没 | 尚未 | 待办 | 下一步 | まだ | 残り | 次のステップ | 아직
    | ^\W*(?:next|left)[,:] | \[\ \]""",
    re.IGNORECASE | re.VERBOSE,
)
_NOTHING = re.compile(r"(?i)\b(?:no|nothing|none)\b(?: \w+){0,2} (?:remain|pending|left|outstand)")
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+(?:\[ \] )?")
_HEADING = re.compile(r"^\s*#|:\W*$|^\s*\*\*[^*]+\*\*\s*$")


def read_message(message: str) -> tuple[str, list[str]]:
    """Divide an agent's message into what it reports, and what it says is left to do."""
    reported: list[str] = []
    left: list[str] = []
    is_under_left = False
    for line in filter(str.strip, sentences.without_code_blocks(message).splitlines()):
        text = _BULLET.sub("", line).strip()
        if _HEADING.search(line) and len(text) <= 60:
            is_under_left = _is_unfinished(text)
        elif is_under_left or "[ ]" in line:
            left.append(text)
        else:
            for sentence in filter(None, re.split(r"(?<=[.!?]) +|(?<=\u3002)", text)):
                if _is_unfinished(sentence):
                    left.append(sentence)
                else:
                    reported.append(sentence)
    return one_line(" ".join(reported), 500), [one_line(item, 200) for item in left[:MAX_LEFT]]


def memory(progress: Progress, checkout: Tree) -> Memory:
    first, *later = progress.requests or [progress.inherited_request or "to go on"]
    commits = checkout.commits_since(progress.began, progress.first_commit)
    lines = [ASKED + first, *(f"Then asked: {request}" for request in later)]
    if progress.last_words:
        lines.append(f"The agent said: {progress.last_words}")
    if progress.edited:
        lines.append(f"Edited: {_names(progress.edited)}")
    for commit in reversed(commits):
        lines.append(f"Committed: {one_line(cleaning.clean(commit, checkout.root), 100)}")
    lines += [f"Made to pass: `{command}`" for command in progress.fixed]
    lines += [LEFT + item for item in progress.left]
    for command, failure in list(progress.failures.items())[-2:]:
        error = f" ({one_line(failure.lines[0], 120)})" if failure.lines else ""
        lines.append(f"Failed when last run: `{one_line(command, 120)}`{error}")
    if uncommitted := checkout.uncommitted():
        lines.append(f"Not committed: {_names(uncommitted)}")
    return Memory(
        type=MemoryType.TASK,
        title=one_line(f"Handoff: {first}", 100),
        content="\n".join(lines),
    )


def request_in(handoff: Memory) -> str:
    return one_line(handoff.content.partition("\n")[0].removeprefix(ASKED), 300)


def replaces(new: Memory, old: Memory, progress: Progress) -> bool:
    """Open work gives way only to work on the same thing, and finished work to any other work."""
    if not _lines(new, *_WORK):
        return not tells_of_work(old)
    if not _lines(old, LEFT) or (old.id == progress.inherited_id and not progress.requests):
        return True
    said = " ".join([*progress.requests, progress.last_words])
    shared = questions.subject_terms(said) & questions.subject_terms(request_in(old))
    is_same_work = len(shared) >= 2 and any(name in old.content for name in progress.edited)
    return is_same_work or not still_left(_lines(old, LEFT), said)


def still_left(items: list[str], said: str) -> list[str]:
    """Those of the things to do that a request and its report do not speak of."""
    spoken = questions.subject_terms(said)

    def is_taken_up(item: str) -> bool:
        terms = questions.subject_terms(item)
        return len(terms & spoken) >= min(2, len(terms) / 2)

    return [item for item in items if not is_taken_up(item)]


def tells_of_work(handoff: Memory) -> bool:
    return bool(_lines(handoff, *_WORK, LEFT))


def worth_telling(handoffs: list[Memory]) -> list[Memory]:
    """A question that changed nothing is told only if there is nothing else."""
    return (list(filter(tells_of_work, handoffs)) or handoffs[:1])[:MAX_TOLD]


def opening(handoffs: list[Memory], size: int) -> str:
    """What the next conversation is told, the latest first. Each has an equal share of bytes."""
    lines: list[str] = []
    for handoff in handoffs:
        branch = handoff.context.git_branch if handoff.context else None
        where = f" on the branch {wording.line(branch, 60)}" if branch else ""
        heading = (
            f"MemoryGraph's handoff from {'an earlier' if lines else 'the last'} conversation"
            f"{where}, as of {wording.time(handoff.updated_at)} ({wording.short_name(handoff)}). "
            f"{wording.FACTS}"
        )
        own = [f"- {wording.line(line, 600)}" for line in handoff.content.splitlines()]
        # Where room is short, what is left to do matters most.
        ranked = sorted(own, key=lambda line: not line.startswith((ASKED, LEFT), 2))
        kept = wording.within([heading, *ranked], size // len(handoffs) - 1)[1:]
        lines += [heading, *(line for line in own if line in kept)] if kept else []
    return "\n".join(lines)


def _lines(handoff: Memory, *labels: str) -> list[str]:
    lines = handoff.content.splitlines()
    return [line.partition(": ")[2] for line in lines if line.startswith(labels)]


def _is_unfinished(text: str) -> bool:
    return bool(_UNFINISHED.search(text)) and not _NOTHING.search(text)


def _names(files: list[str]) -> str:
    names = one_line(", ".join(files[:MAX_NAMES]), 300)
    return f"{names}, and {len(files) - MAX_NAMES} more" if len(files) > MAX_NAMES else names
