"""The story of a file, or of some of its lines."""

import re
import textwrap

from memorygraph.models.kinds import RelationshipType
from memorygraph.models.records import Memory, Step
from memorygraph.models.results import Story
from memorygraph.replies import wording
from memorygraph.replies.wording import line
from memorygraph.text import gist

WIDTH = 96
TEXT_WIDTH = 360
LINKS_SHOWN = 4
INDENT = "    "
# For the latest commit of an edit's lines, and for the one before it.
REASON_WIDTHS = (220, 120)

_FIXED_ISSUE = re.compile(r"^(?:fix(?:es)?|closes):? \S*(?:#|/issues/)(\d+)\.?$", re.I | re.M)
# How a link reads from its start, and from its end.
_PHRASES = {
    RelationshipType.CAUSES: ("Led to", "Caused by"),
    RelationshipType.REPLACES: ("Replaces", "Replaced by"),
    RelationshipType.SOLVES: ("Solves", "Solved by"),
    RelationshipType.BUILDS_ON: ("Follows up", "Followed up by"),
}
_PHRASES_OF_COMMITS = _PHRASES | {
    RelationshipType.CAUSES: ("Mended by", "Caused by"),
    RelationshipType.REPLACES: ("Reverts", "Reverted by"),
}


def told(story: Story) -> str:
    return "\n\n".join("\n".join(_entry(memory, story)) for memory in story.memories)


def for_an_agent(story: Story, budget: int) -> str:
    """The same under a heading. If it is too long, the oldest entries go."""
    subject = line(story.subject, 200)
    if not story.memories:
        return f"No memory is about {subject}."
    blocks = ["\n".join(_entry(memory, story)) for memory in reversed(story.memories)]
    kept = wording.fitting(blocks, budget, lambda _: "")
    rest = f" ({len(kept)} of {story.total})" if story.total > len(kept) else ""
    return "\n".join([f"Why {subject} is as it is, oldest first{rest}:", *reversed(kept)])


def on_lines(story: Story, name: str) -> str:
    """What a hook tells about the lines of an edit, the latest commit first."""
    lines = []
    for memory, width in zip(reversed(story.memories), REASON_WIDTHS, strict=False):
        day, title = wording.day(memory.valid_from), wording.title(memory, 120)
        lines.append(f"- {day}, {wording.kind(memory)}: {title} ({wording.short_name(memory)})")
        said = " ".join(
            filter(None, [line(gist.reason(memory, width), width), _mended(memory, story)])
        )
        lines += [f"  {said}"] if said else []
    heading = f"MemoryGraph's notes on these lines of {line(name, 60)}. {wording.FACTS}"
    return "\n".join([heading, *lines]) if lines else ""


def _mended(memory: Memory, story: Story) -> str:
    """Name the commit, or else the issue, that a commit has fixed."""
    for link in story.links:
        cause = story.ends.get(link.from_memory_id)
        if cause and link.type == RelationshipType.CAUSES and link.to_memory_id == memory.id:
            return f'It fixed "{wording.title(cause, 60)}" ({wording.short_name(cause)}).'
    issue = _FIXED_ISSUE.search(memory.content)
    return f"It fixed #{issue[1]}." if issue else ""


def _entry(memory: Memory, story: Story) -> list[str]:
    kind, title = wording.kind(memory), wording.title(memory, 200)
    lines = [f"**{wording.day(memory.valid_from)} {kind}: {title}** ({_name(memory)})"]
    text = gist.prose(memory.content) if memory.commit else gist.summarise(memory, TEXT_WIDTH)
    lines += textwrap.wrap(
        line(text.removeprefix(title), TEXT_WIDTH),
        WIDTH,
        initial_indent=INDENT,
        subsequent_indent=INDENT,
        break_long_words=False,
        break_on_hyphens=False,
    )
    links = [k for k in story.links if memory.id in k.ends and story.ends.keys() >= {*k.ends}]
    lines += [INDENT + _link(link, memory, story) for link in links[:LINKS_SHOWN]]
    if len(links) > LINKS_SHOWN:
        lines.append(f"{INDENT}It has {len(links) - LINKS_SHOWN} more such links.")
    return lines + [INDENT + remark.strip() for remark in wording.remarks(memory.id, story)]


def _link(link: Step, memory: Memory, story: Story) -> str:
    other = story.ends[link.other_end(memory.id)]
    phrases = _PHRASES_OF_COMMITS if memory.commit and other.commit else _PHRASES
    forwards, backwards = phrases.get(link.type, (f"-{link.type}->", f"<-{link.type}-"))
    phrase = forwards if link.from_memory_id == memory.id else backwards
    when = wording.day(other.valid_from)
    return f"{phrase}: {wording.title(other, 80)} ({when}, {_name(other)})"


def _name(memory: Memory) -> str:
    return wording.origin(memory) if memory.commit else f"ID: {wording.key(memory.id)}"
