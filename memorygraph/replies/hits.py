"""Replies that are lists of what was found."""

from collections.abc import Callable

from memorygraph.models.records import Memory, Step
from memorygraph.models.results import Hit, Hits, Links, Related
from memorygraph.replies import file_history, wording
from memorygraph.replies.wording import BUDGET, line

# A page of a search that is too long is told more briefly before any hit is left out.
SNIPPET_WIDTHS = (250, 150, 80, 0)
MARKER = "**Found {} relevant memories:**"
NOTHING = "No memories found. Try other words or fewer filters."
CUT = "Texts are cut; get_memory gives a whole one."

# The characters of a recall whose caller chose no limit, and of one hit's text.
RECALL_BUDGET = 2700
RECALL_WIDTH = 650
# A hit gets its text only if that leaves room to name this many more.
NAMED_AFTER = 3
# With less than this share of the best score, a low match is weak, and any hit is far behind.
WEAK, FAR_BEHIND = 0.65, 0.3
WEAK_LISTED = 3
# For the stories of all the lines that a recall asks about.
STORIES_BUDGET = 4000

Heading = Callable[[int, Memory], str]


def recalled(found: Hits) -> str:
    """The marker line comes first, then what the checkout has added, and then the hits."""
    added = [line(notice, 300) for notice in found.notices]
    if found.likely_files:
        added.append(f"Likely files: {', '.join(line(path) for path in found.likely_files)}")
    for story in found.stories:
        added += ["", file_history.for_an_agent(story, STORIES_BUDGET // len(found.stories))]
    told = sum(len(story.memories) for story in found.stories)
    if told and not found.hits:
        return "\n".join([MARKER.format(told), *added])
    marker, *rest = _ranked(found, BUDGET - _size(added)).split("\n")
    return "\n".join([marker, *added, *rest])


def _ranked(found: Hits, room: int) -> str:
    """The best hits get their text and their links, and the others are only named."""
    if not found.hits:
        return _none(found)
    if not found.hits[0].match:
        return _page(found, MARKER, _numbered, room=room)
    best = found.hits[0].score
    weak = [hit.match == "low" and hit.score < WEAK * best for hit in found.hits]
    # A reply names all hits that were asked for by number, and otherwise all that are sure.
    count = named = len(found.hits)
    budget, with_text = room, 1
    if found.may_be_trimmed:
        count = _worth_listing(found.hits, weak)
        sure = [n for n, hit in enumerate(found.hits[:count], 1) if hit.match == "high"]
        named, budget, with_text = max(sure, default=0), RECALL_BUDGET, 2
    full = _blocks(found, _numbered, RECALL_WIDTH)
    blocks = _blocks(found, _numbered, 0)[:count]
    for at in range(count):
        size = _size([*full[: at + 1], *blocks[at + 1 : max(named, at + 1 + NAMED_AFTER)]])
        if weak[at] or (at >= with_text and size > budget):
            break
        blocks[at] = full[at]
    if found.may_be_trimmed and found.is_for_a_report:
        # Among the many that match a report in part, a bare title tells nothing.
        blocks = [block for block in blocks if block in full] or blocks[:1]
    budget = min(room, max(budget, _size(blocks[:named])))
    shown = wording.fitting(blocks, budget, wording.next_page(found.total, found.offset))
    is_cut = blocks != full[:count] or any(hit.snippet.endswith("…") for hit in found.hits[:count])
    return _assembled(found, MARKER.format(sum(b in blocks for b in shown)), shown, is_cut)


def searched(found: Hits) -> str:
    return _page(found, "Found {} memories:", _numbered) if found.hits else _none(found)


def in_context(found: Hits) -> str:
    if not found.hits:
        return "No matches found among the related memories. Try a greater max_depth."
    heading = "{}. **{}** (ID: {})"
    return _page(
        found,
        "Found {} matches:",
        lambda n, memory: heading.format(n, wording.title(memory), wording.key(memory.id)),
        wording.the_rest(found.total, "narrow the query"),
    )


def related(found: Related) -> str:
    if not found.neighbours:
        return "No related memories found."
    blocks = []
    for number, near in enumerate(found.neighbours, found.offset + 1):
        lines = [_numbered(number, near.memory)]
        for link in near.links[:3]:
            lines += [
                f"Relationship: {link.type} (strength: {link.properties.strength})",
                f"  {wording.arrow(link, found.titles, link.ends)}",
                f"  {wording.period(link)} [link {wording.key(link.id)}]",
                *([f"  {context}"] if (context := wording.context_of(link)) else []),
            ]
        lines += wording.remarks(near.memory.id, found)
        lines += [_kind(near.memory), *([f"Depth: {near.depth}"] if near.depth > 1 else [])]
        blocks.append("\n".join([*lines, ""]))
    shown = wording.fitting(blocks, BUDGET, wording.next_page(found.total, found.offset))
    return "\n".join([f"Found {found.total} related memories:", "", *shown]).rstrip()


def by_context(found: Links) -> str:
    if not found.links:
        return "No relationships found with such a context."
    blocks = [
        f"{number}. **{link.type}**\n"
        f"   - ID: {wording.key(link.id)}\n"
        f"   - From: {wording.key(link.from_memory_id)}\n"
        f"   - To: {wording.key(link.to_memory_id)}\n"
        f"   - Strength: {link.properties.strength}\n"
        f"   - Context: {wording.context_of(link, 300) or 'none'}\n"
        f"   {wording.arrow(link, found.titles, link.ends)}\n"
        for number, link in enumerate(found.links, 1)
    ]
    shown = wording.fitting(blocks, BUDGET, wording.the_rest(len(blocks), "add a filter"))
    return "\n".join([f"**Found {len(blocks)} relationships:**", "", *shown]).rstrip()


def _none(found: Hits) -> str:
    return f"No memories found at this offset; there are {found.total}." if found.total else NOTHING


def _worth_listing(hits: list[Hit], weak: list[bool]) -> int:
    """How many hits come before those that are far behind, or after the first few weak ones."""
    for at, hit in enumerate(hits):
        is_far_behind = hit.match != "high" and hit.score < FAR_BEHIND * hits[0].score
        if is_far_behind or sum(weak[: at + 1]) > WEAK_LISTED:
            return at
    return len(hits)


def _size(blocks: list[str]) -> int:
    return sum(len(block) + 1 for block in blocks)


def _page(
    found: Hits,
    marker: str,
    heading: Heading,
    left_out: Callable[[int], str] | None = None,
    room: int = BUDGET,
) -> str:
    for width in SNIPPET_WIDTHS:
        blocks = _blocks(found, heading, width)
        if _size(blocks) <= room:
            break
    shown = wording.fitting(blocks, room, left_out or wording.next_page(found.total, found.offset))
    is_cut = any(len(hit.snippet) > width or hit.snippet.endswith("…") for hit in found.hits)
    return _assembled(found, marker.format(sum(b in blocks for b in shown)), shown, is_cut)


def _assembled(found: Hits, marker: str, shown: list[str], is_cut: bool) -> str:
    notes = [f'Read "{word}" as: {terms}' for word, terms in found.corrections.items()]
    lines = [marker, *notes[:4], "", *shown]
    return "\n".join([*lines, CUT] if is_cut else lines).rstrip()


def _blocks(found: Hits, heading: Heading, width: int) -> list[str]:
    """Word each hit with this much text. With none, it is only named."""
    told: set[str] = set()
    identified = {hit.memory.id for hit in found.hits[:3]}
    blocks: list[str] = []
    for number, hit in enumerate(found.hits, found.offset + 1):
        memory = hit.memory
        lines = [heading(number, memory), _kind(memory)]
        lines += [f"Match: {hit.match}"] if hit.match else []
        lines += [f"Date: {wording.day(memory.valid_from)}", *wording.remarks(memory.id, found)]
        lines += _source(memory, with_files=bool(width))
        if hit.replaced_by:
            lines.append(f"Superseded by: {wording.mention(hit.replaced_by, found.titles)}")
        if width:
            lines += _text(hit, width, name_project=not blocks and memory.id not in found.elsewhere)
        # Where space is short, only the first hits keep their chains.
        if hit.link_count and (width > SNIPPET_WIDTHS[2] or (width and len(blocks) < 3)):
            chain = [link for link in hit.chain if link.id not in told]
            told.update(link.id for link in chain)
            lines += [f"Relationships: {hit.link_count}", *_chains(chain, found, identified)]
        blocks.append("\n".join([*lines, ""]))
    return blocks


def _source(memory: Memory, *, with_files: bool) -> list[str]:
    """A commit's message seldom says where it made its change."""
    if not (origin := wording.origin(memory)):
        return []
    files = memory.context.files_involved if memory.context and with_files else []
    return [f"Source: {origin}, in {line(', '.join(files), 160)}" if files else f"Source: {origin}"]


def _text(hit: Hit, width: int, *, name_project: bool) -> list[str]:
    memory = hit.memory
    project = memory.context and memory.context.project_path
    lines = [f"Context: {line(project, 100)}"] if project and name_project else []
    if memory.summary:
        lines.append(f"Summary: {line(memory.summary, width)}")
    if hit.snippet != wording.title(memory) and (width > SNIPPET_WIDTHS[2] or not memory.summary):
        lines.append(f"Content: {line(hit.snippet, width)}")
    tags = line(", ".join(memory.tags), min(width, 250))
    return [*lines, f"Tags: {tags}"] if tags else lines


def _chains(links: list[Step], found: Hits, identified: set[str]) -> list[str]:
    """Join links into lines that read from cause to effect, giving each memory's id once."""

    def name(key: str) -> str:
        text = wording.mention(key, found.titles, identified)
        identified.add(key)
        return text

    lines, rest = [], list(links)
    while rest:
        targets = {link.to_memory_id for link in rest}
        step: Step | None = min(rest, key=lambda link: link.from_memory_id in targets)
        text = f"  {name(step.from_memory_id)}" if step else ""
        while step:
            rest.remove(step)
            text += f" -{step.type}-> {name(step.to_memory_id)}"
            step = next((link for link in rest if link.from_memory_id == step.to_memory_id), None)
        lines.append(text)
    return lines


def _numbered(number: int, memory: Memory) -> str:
    return f"**{number}. {wording.title(memory, 200)}** (ID: {wording.key(memory.id)})"


def _kind(memory: Memory) -> str:
    return f"Type: {memory.type} | Importance: {memory.importance}"
